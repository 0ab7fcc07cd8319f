"""What a mistake has cost, and the topics under which it is counted."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from frontend.coach import stored
from frontend.coach.explaining import Explanation
from frontend.coach.plies import last_ply
from frontend.coach.reasons import TACTICS, Motif, Reason, main_reason
from frontend.evaluation.judging import JudgedMove
from frontend.evaluation.phases import phase_of
from frontend.game.notes import NO_NOTES
from frontend.game.outcome import Side
from frontend.game.rules import NULL_MOVE, Position
from frontend.game.tree import Game, Node
from frontend.required import required
from frontend.rules import rules_for
from frontend.study.times import time_control

WON_FROM, LOST_FROM = 80, 20
"""A position is won, or lost, from this winning percentage on."""
CLOCK_SHARES = (50, 25, 10, 0)
"""A move is counted under the first of these percentages of the starting time that was still left."""
WON, LOST = "won", "lost"


class Group(StrEnum):
    """The values are stored, and printed by `insights --json`."""

    ALL = "all"
    ALLOWED = "allowed"
    MISSED = "missed"
    POSITIONAL = "positional"
    DEEP = "deep"
    """The coach has no name for the reason, so the mistake goes by the kind of its move."""
    PHASE = "phase"
    OPENING = "opening"
    CLOCK = "clock"
    COURSE = "course"


MOTIF_GROUPS = Group.ALLOWED, Group.MISSED, Group.POSITIONAL, Group.DEEP


class Topic(NamedTuple):
    group: Group
    name: str = ""

    @property
    def key(self) -> str:
        return f"{self.group} {self.name}".strip()

    @staticmethod
    def of(key: str) -> "Topic":
        group, _, name = key.partition(" ")
        return Topic(Group(group), name)


class Moment(NamedTuple):
    """All that it takes to show a mistake, and to ask for a better move, without its game."""

    game: str
    ply: int
    fen: str
    lead_in: list[str]
    """The opponent's last move, which is played from `fen`. It is empty at a game's start."""
    played: str
    best: str
    refutation: list[str]
    why: str
    """The coach's reasons, as a move's notes would have them."""
    sort: str = "piece"
    """The kind of the move that was played, as `sort_of` names it."""

    @property
    def start(self) -> Position:
        return rules_for(self.game).read_position(self.fen)

    @property
    def position(self) -> Position:
        """The position in which the mistake was made."""
        return self.start.after(self.lead_in[0]) if self.lead_in else self.start

    @property
    def reasons(self) -> list[Reason]:
        return stored.read_reasons(NO_NOTES.with_command(stored.COMMAND, self.why), self.position.after(self.played))


class Loss(NamedTuple):
    points: float
    phase: str
    kind: str
    """A `Motif`'s value. It is empty where an earlier version could name none."""
    clock: float | None
    """The share of the starting time that was left."""
    is_missed: bool
    moment: Moment | None
    """Earlier versions kept none."""


class Expectation(NamedTuple):
    """What people of a rating would have lost in one game's positions."""

    rating: int
    points: dict[str, float]
    """The points under each topic's key."""
    is_provisional: bool = False
    """Whether the model's forecasts were rough, so that the comparison is to be made again."""


class Course(NamedTuple):
    """How a game went for the player."""

    game: str
    side: Side
    players: list[str]
    score: float | None
    """The player's share of the point. An unfinished game has none."""
    turns: dict[str, int]
    """The ply of the player's first move in a won position and in a lost one, under `WON` and `LOST`."""
    has_clock: bool
    mistakes: int
    """By this number a recovery knows whether it has all of the game's losses."""
    expected: Expectation | None = None


def lead_in_of(position: Position) -> list[str]:
    """Returns the position before the last move and that move, if there is one."""
    return [position.parent.fen(), position.move] if position.parent and position.move != NULL_MOVE else []


def sort_of(tried: Position) -> str:
    """Returns what kind of move has led to a position. It takes the first name that fits."""
    ply = required(last_ply(tried))
    side, scene = ply.piece.side, ply.before
    if ply.origin not in scene.pieces:
        return "drop"
    fitting = {
        "capture": ply.victim is not None,
        "check": ply.is_check,
        "king": ply.piece.is_king,
        "pawn": scene.pieces[ply.origin].is_pawn,
        "retreat": scene.row(ply.target, side) < scene.row(ply.origin, side),
    }
    return next((name for name, fits in fitting.items() if fits), "piece")


def _clock_share(game: Game, node: Node) -> float | None:
    control, left = time_control(game, node.position.side.other), node.notes.clock
    return left / control.seconds if control and control.seconds and left is not None else None


def loss_of(game: Game, node: Node, judged: JudgedMove, explanation: Explanation) -> Loss | None:
    """Returns what a move has cost if the coach finds fault with it. It is the node's move, or one in its place."""
    if explanation.judgement is None or judged.loss is None:
        return None
    position, reason = judged.best.position, main_reason(explanation.reasons)
    fen, *lead_in = lead_in_of(position) or [position.fen()]
    why = stored.with_reasons(NO_NOTES, explanation.reasons).command(stored.COMMAND) or ""
    refutation, best = [one.move for one in judged.refutation], explanation.best or ""
    played, sort = judged.tried.move, sort_of(judged.tried)
    moment = Moment(game.rules.name, node.ply, fen, lead_in, played, best, refutation, why, sort)
    kind, is_missed = (reason.motif, reason.is_missed) if reason else (Motif.DEEP, False)
    return Loss(judged.loss, phase_of(position), kind.value, _clock_share(game, node), is_missed, moment)


def course_of(game: Game, side: Side, moves: Mapping[Node, JudgedMove], mistakes: int) -> Course:
    """Takes the side's own moves, in their order."""
    turns, outcome = dict[str, int](), game.outcome
    for node, judged in moves.items():
        if judged.before is not None and not LOST_FROM < judged.before < WON_FROM:
            turns.setdefault(WON if judged.before >= WON_FROM else LOST, node.ply)
    score = None if outcome is None else 0.5 if outcome.winner is None else float(outcome.winner is side)
    players = [game.tags.get(name, "?")[:100] for name in game.rules.side_names]
    has_clock = any(_clock_share(game, node) is not None for node in moves)
    return Course(game.rules.name, side, players, score, turns, has_clock, mistakes)


def topics_of(loss: Loss, course: Course | None) -> list[Topic]:
    """Returns all topics under which a loss is counted, except for its game's opening."""
    topics = [Topic(Group.ALL), Topic(Group.PHASE, loss.phase)]
    if loss.kind == Motif.DEEP and loss.moment:
        topics.append(Topic(Group.DEEP, loss.moment.sort))
    elif loss.kind:
        group = Group.POSITIONAL if loss.kind not in TACTICS else Group.MISSED if loss.is_missed else Group.ALLOWED
        topics.append(Topic(group, loss.kind))
    if loss.clock is not None:
        topics.append(Topic(Group.CLOCK, str(next((one for one in CLOCK_SHARES if 100 * loss.clock >= one), 0))))
    if course and course.score is not None and loss.moment:
        topics += [Topic(Group.COURSE, name) for name, ply in course.turns.items() if loss.moment.ply >= ply]
    return topics
