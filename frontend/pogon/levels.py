"""Playing at a rating as people do: looking only so far ahead, and often preferring the natural move to the best."""

import bisect
import math
import random
from collections.abc import Iterator
from typing import NamedTuple

from frontend.evaluation.forecast import MAIA, OWN

_MOPPING_UP_NODES = 5000
_OPENING_CARE = 1.5
_SMALL_LOSS = 40  # Players tell a small loss from none much better than a large loss from a larger one.
_MOST_ALTERNATIVES = 8
_SCORE_UNITS = {"chess": 1.0, "shogi": 2.0}
_PLAIN_IS_EQUAL_UP_TO, _PLAIN_SLOPE = 1200, 0.45


class Level(NamedTuple):
    nodes: float
    """No new iteration begins past this. A level is never limited by time, so that it plays the same on any machine."""
    care: float
    """How much a loss of score counts against a move's looking natural."""
    largest_loss: float
    """A move that the level sees to lose this much is never played, however natural."""
    sharpness: float
    """What the policy's logits are multiplied by. At 1 the moves vary as a crowd's do, and at 0 they are random."""
    unit: float = 1
    """The game's score for an advantage like a centipawn's in chess."""

    def mopping_up(self) -> "Level":
        """Far ahead, every level plays its best move and looks far enough to finish the game."""
        return self._replace(nodes=max(self.nodes, _MOPPING_UP_NODES), largest_loss=0)

    def in_the_opening(self) -> "Level":
        """Players choose their openings by taste, so even the strongest level varies them."""
        return self._replace(care=min(self.care, _OPENING_CARE), sharpness=min(self.sharpness, 1))

    def alternatives(self, logits: dict[str, float], best: str) -> Iterator[tuple[str, float]]:
        """Yields the moves that appeal more than the best one this time, each with the margin, the largest first.

        Taking the largest of logits with Gumbel noise picks each move as often as its logit says.
        """
        appeal = {move: self.sharpness * logit - math.log(random.expovariate(1)) for move, logit in logits.items()}
        for move in sorted(appeal, key=appeal.__getitem__, reverse=True)[:_MOST_ALTERNATIVES]:
            if move == best:
                return
            yield move, appeal[move] - appeal[best]

    def cost(self, loss: int) -> float:
        return self.care * math.log1p(max(loss, 0) / self.unit / _SMALL_LOSS)

    def affordable_loss(self, margin: float) -> int:
        """Returns the loss whose cost is `margin`."""
        return round(self.unit * min(_SMALL_LOSS * math.expm1(min(margin / self.care, 10)), self.largest_loss))


# Each row begins a `Level`. docs/measurements.md says how they were rated. The ratings between are interpolated.
_SHOGI = {
    400: (1, 0.1, 3000, 0.39),
    600: (1, 0.1, 3000, 0.54),
    780: (1, 0.1, 3000, 0.76),
    1100: (1, 0.13, 1400, 1.35),
    1240: (1, 0.16, 480, 1.5),
    1390: (20, 0.8, 480, 2),
    1570: (110, 1.9, 450, 2),
    1850: (370, 3, 420, 2),
    2120: (1100, 4.2, 390, 2),
    2500: (2500, 6.5, 310, 2),
}
_MAIA = {
    400: (1, 0.02, 3000, 0.48),
    600: (1, 0.04, 3000, 0.6),
    900: (1, 0.08, 1200, 0.83),
    1100: (1, 0.115, 480, 0.88),
    1200: (1, 0.14, 480, 0.9),
    1400: (24, 0.25, 480, 0.955),
    1500: (50, 0.29, 480, 0.965),
    1800: (300, 0.5, 480, 1),
    2100: (1200, 0.95, 420, 1),
    2300: (2600, 1.5, 340, 1),
    2500: (5500, 2.4, 260, 1),
}
_OWN = {
    400: (1, 0.02, 3000, 0.5),
    600: (1, 0.05, 3000, 0.65),
    900: (1, 0.15, 1400, 0.88),
    1100: (1, 0.22, 480, 0.95),
    1200: (1, 0.3, 480, 1),
    1400: (45, 0.45, 480, 1),
    1500: (90, 0.52, 480, 1),
    1600: (210, 0.68, 480, 1),
    1800: (560, 1, 480, 1),
    2100: (1650, 1.5, 420, 1),
    2300: (3200, 2.1, 340, 1),
    2500: (6000, 3, 260, 1),
}
_LEVELS = {("chess", MAIA): _MAIA, ("chess", OWN): _OWN, ("shogi", OWN): _SHOGI}


def plain_rating(rating: int, family: str) -> int:
    """Returns the rating whose level the plain search needs in order to play as well as the compiled one at `rating`.

    In chess it gains less from each node. In shogi, and at the lowest ratings, matches have shown no difference.
    """
    extra = _PLAIN_SLOPE * max(rating - _PLAIN_IS_EQUAL_UP_TO, 0) if family == "chess" else 0
    return rating + round(extra)


def level_for(rating: int, family: str, model: str = OWN) -> Level:
    rows = _LEVELS[family, model]
    ratings = list(rows)
    index = bisect.bisect_left(ratings, rating, 1, len(ratings) - 1)
    low, high = ratings[index - 1 : index + 1]
    share = min(max((rating - low) / (high - low), 0), 1)
    pairs = zip(rows[low], rows[high], strict=True)
    nodes, care, largest_loss, sharpness = (a ** (1 - share) * b**share for a, b in pairs)
    return Level(nodes, care, largest_loss, sharpness, _SCORE_UNITS[family])
