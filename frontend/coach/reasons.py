"""What the coach can say about a move: a motif, the line that proves it, and the squares that matter."""

from enum import Enum, StrEnum
from typing import NamedTuple

from frontend.game.rules import Position, Square
from frontend.required import required


class Motif(StrEnum):
    """The values are stored in games and printed by `review --json`. The first seventeen are Lichess's names."""

    MATE = "mate"
    BACK_RANK_MATE = "backRankMate"
    SMOTHERED_MATE = "smotheredMate"
    HANGING_PIECE = "hangingPiece"
    FORK = "fork"
    PIN = "pin"
    SKEWER = "skewer"
    DISCOVERED_ATTACK = "discoveredAttack"
    DOUBLE_CHECK = "doubleCheck"
    TRAPPED_PIECE = "trappedPiece"
    CAPTURING_DEFENDER = "capturingDefender"
    DEFLECTION = "deflection"
    ATTRACTION = "attraction"
    INTERFERENCE = "interference"
    INTERMEZZO = "intermezzo"
    PROMOTION = "promotion"
    MATERIAL = "material"

    MATE_THREAT = "mateThreat"
    PERPETUAL_CHECK = "perpetualCheck"
    DRAW = "draw"
    IGNORED_THREAT = "ignoredThreat"
    DEFENDER_MOVED = "defenderMoved"
    BAD_TRADE = "badTrade"
    WON_ENDING = "wonEnding"
    DRAWN_ENDING = "drawnEnding"

    KING_SHELTER = "kingShelter"
    KING_ATTACK = "kingAttack"
    CASTLING = "castling"
    PASSED_PAWN = "passedPawn"
    WEAK_PAWN = "weakPawn"
    SHUT_IN = "shutIn"
    DEVELOPMENT = "development"
    SEVENTH_RANK = "seventhRank"
    BISHOP_PAIR = "bishopPair"
    TEMPO = "tempo"
    SPACE = "space"
    ACTIVITY = "activity"
    KING_ACTIVITY = "kingActivity"
    DEEP = "deep"

    ONLY_MOVE = "onlyMove"
    SACRIFICE = "sacrifice"
    THREAT = "threat"
    DEFENCE = "defence"


TACTICS = tuple(Motif)[: tuple(Motif).index(Motif.IGNORED_THREAT)]
"""These motifs name what a line wins or saves, and how."""
CAUSES = Motif.IGNORED_THREAT, Motif.DEFENDER_MOVED, Motif.BAD_TRADE
"""These say what the move did to allow a tactic, and mostly come together with one."""
NAMED_MATES = Motif.BACK_RANK_MATE, Motif.SMOTHERED_MATE
ENDINGS = Motif.WON_ENDING, Motif.DRAWN_ENDING
POSITIONAL = tuple(Motif)[tuple(Motif).index(Motif.KING_SHELTER) : tuple(Motif).index(Motif.DEEP)]


class Merit(StrEnum):
    """Why a move is praised. The values are stored in games, and are judgements in `review --json`."""

    SACRIFICE = "sacrifice"
    ONLY_MOVE = "only"
    CHANCE = "chance"
    HARD = "hard"


class Start(Enum):
    """Where a reason's line begins. The values are stored in games."""

    AFTER = "after"
    """The line is the opponent's answer to the move."""
    INSTEAD = "instead"
    """The line begins with a better move, in place of the one that was played."""
    WITH = "with"
    """The line begins with the move itself, and shows why it is good."""


class Pattern(NamedTuple):
    motif: Motif
    ply: int = 0
    """The place in the line of the move that makes the point. At the line's length it means the line's end."""
    squares: tuple[Square, ...] = ()
    """What these are depends on the motif. They are squares of the position before that move."""


class Reason(NamedTuple):
    motif: Motif
    start: Start
    tried: Position
    """The position after the move that is explained."""
    line: list[Position]
    """The position after each move of the proof."""
    ply: int = 0
    squares: tuple[Square, ...] = ()
    number: int = 0
    """The length of a mate in plies, or how much of something the line changes."""

    @staticmethod
    def of(pattern: Pattern, start: Start, tried: Position, line: list[Position], number: int = 0) -> "Reason":
        return Reason(pattern.motif, start, tried, line, pattern.ply, pattern.squares, number)

    @property
    def is_missed(self) -> bool:
        return self.start is Start.INSTEAD

    @property
    def origin(self) -> Position:
        """The position in which the line begins."""
        return self.tried if self.start is Start.AFTER else required(self.tried.parent)

    @property
    def position(self) -> Position:
        """The position that `squares` are about."""
        return [self.origin, *self.line][self.ply]


def main_reason(reasons: list[Reason]) -> Reason | None:
    """Returns the reason under which a mistake is counted and trained."""
    own = [reason for reason in reasons if reason.start is reasons[0].start]
    named_mates = (reason for reason in own if reason.motif in NAMED_MATES)
    return next(named_mates, next((reason for reason in own if reason.motif not in CAUSES), own[0] if own else None))
