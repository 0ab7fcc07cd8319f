"""The story of a reviewed game: accuracy by phase, the moments that decided it, and one thing to work on.

All of it comes from the game's notes, so a game that is opened again has the same story.
"""

from collections import defaultdict
from typing import NamedTuple

from frontend.coach.reasons import Merit, Motif, main_reason
from frontend.evaluation.accuracy import Judgement, chances, judgement_of, summarise
from frontend.evaluation.phases import PHASES, phase_of
from frontend.game.outcome import Side
from frontend.game.tree import Game, Node
from frontend.required import required
from frontend.study.verdict import best_move, merit_of, reasons_of

FEWEST_MOMENTS, MOST_MOMENTS = 2, 4
_MOST_PRAISED = 2
# These two are winning percentages.
_STILL_OPEN, _CLEARLY_WORSE = 35, 30
_NEAR_PLIES, _LEAST_PLIES_OF_A_PHASE = 4, 6


class Moment(NamedTuple):
    """A move that the review has marked or praised."""

    node: Node
    before: float | None
    after: float | None
    """These two are the winning percentages of the side that made the move."""

    @staticmethod
    def of(node: Node) -> "Moment":
        side = node.position.side.other
        return Moment(node, _chances_of(required(node.parent), side), _chances_of(node, side))

    @property
    def side(self) -> Side:
        return self.node.position.side.other

    @property
    def is_praise(self) -> bool:
        return merit_of(self.node) is not None

    @property
    def loss(self) -> float:
        return 0 if self.before is None or self.after is None else max(0, self.before - self.after)

    @property
    def motif(self) -> Motif | None:
        """The motif under which a mistake is counted. A reason that merely lies deep gives none."""
        reason = main_reason(reasons_of(self.node))
        return reason.motif if reason and reason.motif is not Motif.DEEP else None


class Focus(NamedTuple):
    """What a side should work on: the motif that cost it most or, if its mistakes have none, the phase."""

    side: Side
    motif: Motif | None
    phase: str
    mistakes: list[Moment]

    @property
    def is_missed(self) -> bool:
        """Whether the worst of these mistakes passed up a chance, and did not give the opponent one."""
        reason = main_reason(reasons_of(max(self.mistakes, key=lambda one: one.loss).node))
        return bool(reason and reason.is_missed)


class Story(NamedTuple):
    side: Side | None
    """Whom the story is about. With `None` it is about both."""
    accuracies: dict[str, list[float | None]]
    """Both sides' accuracy in the whole game, whose key is empty, and in each phase that lasted long enough to tell."""
    turn: Moment | None
    moments: list[Moment]
    focus: Focus | None


def _chances_of(node: Node, side: Side) -> float | None:
    percent = chances(node)
    return 100 - percent if percent is not None and side is Side.SECOND else percent


def _phase(node: Node) -> str:
    return phase_of(required(node.parent).position)


def is_reviewed(game: Game) -> bool:
    return any(node.notes.command("judged") or judgement_of(node) for node in game.main_line if node.notes.comments)


def _marked(game: Game) -> list[Moment]:
    nodes = (node for node in game.main_line[1:] if node.notes.comments)
    return [Moment.of(node) for node in nodes if judgement_of(node) or merit_of(node)]


def _turn(game: Game, marked: list[Moment]) -> Moment | None:
    """Returns the mistake that spoiled an open game for good. A game that its maker did not lose has none."""
    winner = game.outcome.winner if game.outcome else None
    for one in reversed(marked):
        if one.is_praise or (one.before or 0) < _STILL_OPEN or one.after is None or one.after > _CLEARLY_WORSE:
            continue
        later = (_chances_of(node, one.side) for node in one.node.continuation())
        is_lost = winner is one.side.other or game.outcome is None
        return one if is_lost and all((percent or 0) < _STILL_OPEN for percent in later) else None
    return None


def _is_repeated(one: Moment, other: Moment) -> bool:
    """Whether two moves tell the same thing, as when a piece hangs for several moves or a combination goes on."""
    if one.side is not other.side or one.is_praise != other.is_praise:
        return False
    is_near = abs(one.node.ply - other.node.ply) <= _NEAR_PLIES
    return is_near and (one.is_praise or best_move(one.node) == best_move(other.node) is not None)


def _chosen(marked: list[Moment], turn: Moment | None, side: Side | None) -> list[Moment]:
    """The side's worst mistakes come first, but leave a place for praise. Small faults only fill up a short story."""
    faults = sorted((one for one in marked if not one.is_praise), key=lambda one: (one != turn, -one.loss))
    grave = [one for one in faults if one == turn or judgement_of(one.node) is not Judgement.INACCURACY]
    merits = [one for merit in Merit if merit is not Merit.HARD for one in marked if merit_of(one.node) is merit]
    finds = [one for one in marked if merit_of(one.node) is Merit.HARD]
    chosen: list[Moment] = []

    def take(candidates: list[Moment], until: int, whose: Side | None = side) -> None:
        for one in candidates:
            if len(chosen) < until and whose in (None, one.side):
                chosen.extend([] if any(one == old or _is_repeated(one, old) for old in chosen) else [one])

    take(grave, MOST_MOMENTS - 1)
    take(merits, min(MOST_MOMENTS, len(chosen) + _MOST_PRAISED))
    take(grave, MOST_MOMENTS)
    take(finds, min(MOST_MOMENTS, len(chosen) + 1))
    take(faults, FEWEST_MOMENTS)
    take(grave, FEWEST_MOMENTS, whose=None)
    return sorted(chosen, key=lambda one: one.node.ply)


def moments_of(game: Game, side: Side | None) -> list[Moment]:
    """Returns the moments that decided the game for a side, or for both, in the order of play."""
    marked = _marked(game)
    return _chosen(marked, _turn(game, marked), side)


def _focus(marked: list[Moment], side: Side | None) -> Focus | None:
    """In a story about both sides, the focus is that of the side which lost more by its mistakes."""
    faults = [one for one in marked if not one.is_praise and side in (None, one.side)]
    if not faults:
        return None
    side = max({one.side for one in faults}, key=lambda own: (sum(one.loss for one in faults if one.side is own), own))
    groups = defaultdict[tuple[Motif | None, str], list[Moment]](list)
    for one in (one for one in faults if one.side is side):
        motif = one.motif
        groups[motif, "" if motif else _phase(one.node)].append(one)

    def weight(key: tuple[Motif | None, str]) -> float:
        """A motif can be trained and a phase hardly can, so a phase has to have cost far more."""
        return sum(1 + one.loss for one in groups[key]) * (3 if key[0] else 1)

    key = max(groups, key=weight)
    return Focus(side, *key, groups[key])


def story_of(game: Game, side: Side | None) -> Story:
    phases = {node: _phase(node) for node in game.main_line[1:]}
    accuracies = {"": [one.accuracy for one in summarise(game)]}
    for phase in PHASES:
        moves = {node for node, own in phases.items() if own == phase}
        if len(moves) >= _LEAST_PLIES_OF_A_PHASE:
            accuracies[phase] = [one.accuracy for one in summarise(game, moves)]
    marked = _marked(game)
    turn = _turn(game, marked)
    return Story(side, accuracies, turn, _chosen(marked, turn, side), _focus(marked, side))
