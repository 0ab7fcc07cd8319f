"""What a trap is: a sound move after which many people choose a reply that the engine punishes.

The shares come from the model of people. Each claim about a move's worth comes from the engine, which first glances at
many positions and then searches again, for longer, those on which a trap rests.
"""

from itertools import pairwise
from typing import NamedTuple

from frontend.evaluation.accuracy import LOSSES, Judgement
from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.judging import chances_of
from frontend.evaluation.steps import Steps, evaluate, forecast
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.game.score import Score
from frontend.message import PotezaError
from frontend.protocols.messages import Limit, Request
from frontend.required import required

SOUND_LOSS = LOSSES[Judgement.INACCURACY]
"""A sound move gives away fewer points of winning percentage than this."""
_COSTLY_SLIP, _CLEARLY_WORSE = 8, 42
"""A reply that gives away this many points is punished too, if it leaves its player with no more than that many."""
LEAST_SHARE = 0.3
"""At least this part of the players who face a trap must go wrong."""
LEAST_REACH = 0.2
"""A line is followed in search of a later trap while this part of all players would stay in it."""
GLANCE = Limit(depth=9, seconds=0.05)
PROOF = Limit(depth=18, seconds=0.3)
# A reply that most people play is worth this much time, if the proof leaves it just short of being wrong.
CLOSE_LOOK = Limit(depth=22, seconds=1)
_MOST_PEOPLE = 0.5
# A slow engine or a busy computer gets more time, because a very shallow search proves nothing.
_SECOND_TRY = Limit(depth=6, seconds=2)
_MOST_REPLIES = 6
_RAREST_REPLY = 0.04
# A glance may see only a part of a loss, so it sends smaller ones to be proven too.
_GLANCE_MARGIN = 3
_SHORTEST_LINE, _LONGEST_LINE = 3, 7


class Assessed(NamedTuple):
    """A position with the engine's evaluation. One in which the game is over has none."""

    position: Position
    evaluation: Evaluation | None

    @property
    def score(self) -> Score | None:
        return self.evaluation.score if self.evaluation else None

    @property
    def best_move(self) -> str | None:
        return self.evaluation.move if self.evaluation else None

    @property
    def line(self) -> list[Position]:
        """The first positions of the engine's best line."""
        if self.evaluation is None or self.best_move is None:
            return []
        return self.evaluation.best_line()[:_LONGEST_LINE] or [self.position.after(self.best_move)]

    def chances(self, side: Side) -> float:
        return required(chances_of(self.position, self.evaluation, side))


class Reply(NamedTuple):
    share: float
    after: Assessed


class Trap(NamedTuple):
    path: tuple[Position, ...]
    """The moves from the position that was searched. The last one sets the trap, and those before lead up to it."""
    reach: float
    """The part of all players who follow the path. It is 1 for a trap that is set at once."""
    defended: Assessed
    """The trap as it is set. Its line is the right defence."""
    falls: tuple[Reply, ...]
    """The wrong replies, the likeliest first. The line of each is its punishment."""

    @property
    def share(self) -> float:
        """The part of the players who go wrong, of those who face the trap."""
        return sum(fall.share for fall in self.falls)

    @property
    def overall_share(self) -> float:
        return self.reach * self.share

    @property
    def idea(self) -> tuple[str, str | None]:
        """The likeliest wrong reply and its punishment. Many quiet moves can leave the same pair in the position."""
        return self.falls[0].after.position.move, self.falls[0].after.best_move


def assess(position: Position, limit: Limit, lines: int = 1) -> Steps[Assessed]:
    if position.outcome() or not position.gestures():
        return Assessed(position, None)
    found = yield from evaluate(Request(position, limit, lines=lines))
    is_shallow = found.depth < required(_SECOND_TRY.depth) and not (found.score and found.score.mate)
    if found.score is None or (limit in (PROOF, CLOSE_LOOK) and is_shallow):
        found = yield from evaluate(Request(position, _SECOND_TRY, lines=lines))
    if found.score is None:
        raise PotezaError("{engine} gives no scores. Choose another engine for analysis.", engine=found.engine)
    return Assessed(position, found)


def loss_of(before: Assessed, after: Assessed) -> float:
    """Returns the points of winning percentage that the move between two positions gives away."""
    mover = before.position.side
    return 0 if after.position.move == before.best_move else max(0, before.chances(mover) - after.chances(mover))


def is_costly(lost: float, left: float) -> bool:
    """Says whether a player has gone wrong who gives away `lost` points of winning percentage and keeps `left`.

    A mistake counts if it leaves them no better off than the opponent. So does a bad inaccuracy that leaves them
    clearly worse, because many well-known traps win about a pawn, which is just on the border of a mistake.
    """
    return (lost >= LOSSES[Judgement.MISTAKE] and left <= 50) or (lost >= _COSTLY_SLIP and left <= _CLEARLY_WORSE)


def is_punished(before: Assessed, after: Assessed, margin: float = 0) -> bool:
    return is_costly(loss_of(before, after) + margin, after.chances(before.position.side) - margin)


def likely_replies(baited: Assessed, rating: int) -> Steps[list[Reply]]:
    """Glances at people's replies, the likeliest first, until the rest can neither make a trap nor lead to one."""
    replies: list[Reply] = []
    if baited.evaluation is None:
        return replies
    choices = (yield from forecast(baited.position, rating)).choices[:_MOST_REPLIES]
    choices = tuple(choice for choice in choices if choice.share >= _RAREST_REPLY)
    possible = sum(choice.share for choice in choices)
    for choice in choices:
        if possible < LEAST_SHARE and choice.share < LEAST_REACH:
            break
        replies.append(Reply(choice.share, (yield from assess(baited.position.after(choice.move), GLANCE))))
        if not is_punished(baited, replies[-1].after, _GLANCE_MARGIN):
            possible -= choice.share
    return replies


def suspected_trap(path: tuple[Position, ...], reach: float, baited: Assessed, replies: list[Reply]) -> Trap | None:
    """Returns the trap that glances suggest. It must be proven before it is shown."""
    falls = tuple(reply for reply in replies if is_punished(baited, reply.after, _GLANCE_MARGIN))
    trap = Trap(path, reach, baited, falls)
    return trap if trap.share >= LEAST_SHARE else None


def _limit_for(suspect: Trap) -> Steps[Limit]:
    share, glanced = suspect.falls[0]
    if share < _MOST_PEOPLE:
        return PROOF
    before, after = (yield from assess(suspect.path[-1], PROOF)), (yield from assess(glanced.position, PROOF))
    return CLOSE_LOOK if is_punished(before, after, _GLANCE_MARGIN) and not is_punished(before, after) else PROOF


def prove(suspect: Trap) -> Steps[Trap | None]:
    """Searches again all that a trap claims, and returns it with those wrong replies that are confirmed."""
    limit = yield from _limit_for(suspect)
    baited = yield from assess(suspect.path[-1], limit)
    falls, possible = [], suspect.share
    for share, glanced in suspect.falls:
        after = yield from assess(glanced.position, limit if share >= _MOST_PEOPLE else PROOF)
        if is_punished(baited, after):
            falls.append(Reply(share, after))
        elif (possible := possible - share) < LEAST_SHARE:
            return None
    if not baited.line:
        return None
    # The defence is played out too, since an engine may think better of a move than of the position that it leads to.
    held = yield from assess(baited.line[0], limit)
    defender = baited.position.side
    kept = ((one, one.after.chances(defender)) for one in falls)
    confirmed = tuple(one for one, left in kept if is_costly(held.chances(defender) - left, left))
    trap = suspect._replace(defended=baited, falls=confirmed)
    if trap.share < LEAST_SHARE:
        return None
    lost = 0.0
    for before, reached in list(pairwise((required(trap.path[0].parent), *trap.path)))[::2]:
        lost += loss_of((yield from assess(before, PROOF)), (yield from assess(reached, PROOF)))
    if lost >= SOUND_LOSS:
        return None
    falls = []
    for share, after in trap.falls:
        falls.append(Reply(share, (yield from _played_out(after))))
    return trap._replace(defended=(yield from _played_out(baited)), falls=tuple(falls))


def _played_out(assessed: Assessed) -> Steps[Assessed]:
    """Lengthens a line that is too short to show its point, as an engine's often is when its time runs out."""
    line, evaluation = assessed.line, assessed.evaluation
    if evaluation is None or not line:
        return assessed
    while len(line) < _SHORTEST_LINE and (more := (yield from assess(line[-1], GLANCE)).line):
        line += more
    best = evaluation.lines[0]._replace(moves=tuple(position.move for position in line))
    return assessed._replace(evaluation=evaluation._replace(lines=(best,)))
