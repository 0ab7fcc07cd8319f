"""The parts of Lichess's answers that we read. The fields have Lichess's names."""

import json
from typing import NamedTuple, TypeVar

from frontend.remote.typed_json import from_json

T = TypeVar("T")

GAMES = {"standard": "chess", "fromPosition": "chess", "chess960": "chess960"}
"""The variants that we play, with the names of our rules for them."""
CORRESPONDENCE = "correspondence"
GOING_ON = ("created", "started")
"""The statuses of a game that has not ended."""


def read(kind: type[T], text: bytes) -> T:
    """Raises `ValueError` if the text does not fit."""
    try:
        return from_json(kind, json.loads(text))
    except RecursionError as error:
        raise ValueError("nested too deeply") from error


class Typed(NamedTuple):
    type: str = ""


class Created(NamedTuple):
    id: str = ""
    done: str = ""


class Token(NamedTuple):
    access_token: str


class Account(NamedTuple):
    id: str
    username: str


class Variant(NamedTuple):
    key: str = "standard"
    name: str = ""


class Compat(NamedTuple):
    board: bool = True


class Opponent(NamedTuple):
    username: str = "?"


class Ongoing(NamedTuple):
    gameId: str
    opponent: Opponent = Opponent()
    variant: Variant = Variant()
    speed: str = ""
    isMyTurn: bool = False
    compat: Compat = Compat()

    @property
    def is_real_time(self) -> bool:
        return self.speed != CORRESPONDENCE

    @property
    def is_playable(self) -> bool:
        return self.compat.board and self.variant.key in GAMES


class Exported(NamedTuple):
    id: str
    createdAt: int
    status: str
    rated: bool = False
    variant: str = "standard"
    pgn: str = ""


class Playing(NamedTuple):
    nowPlaying: tuple[Ongoing, ...]


class GameEvent(NamedTuple):
    game: Ongoing


class Player(NamedTuple):
    id: str | None = None
    name: str = "?"
    rating: int | None = None
    aiLevel: int | None = None


class ChallengeClock(NamedTuple):
    limit: int | None = None
    increment: int = 0
    daysPerTurn: int | None = None


class Challenge(NamedTuple):
    id: str
    challenger: Player | None = None
    destUser: Player | None = None
    variant: Variant = Variant()
    rated: bool = False
    timeControl: ChallengeClock = ChallengeClock()
    declineReason: str = ""
    initialFen: str | None = None


class ChallengeEvent(NamedTuple):
    challenge: Challenge
    compat: Compat = Compat()


class Expiration(NamedTuple):
    idleMillis: int
    millisToMove: int


class GameState(NamedTuple):
    moves: str
    wtime: int
    btime: int
    status: str
    winner: str | None = None
    wdraw: bool = False
    bdraw: bool = False
    wtakeback: bool = False
    btakeback: bool = False
    expiration: Expiration | None = None

    @property
    def is_over(self) -> bool:
        return self.status not in GOING_ON


class GameClock(NamedTuple):
    initial: int
    increment: int


class GameFull(NamedTuple):
    white: Player
    black: Player
    state: GameState
    variant: Variant = Variant()
    initialFen: str = "startpos"
    clock: GameClock | None = None
    daysPerTurn: int | None = None
    rated: bool = False
    speed: str = ""
    createdAt: int = 0


class ChatEvent(NamedTuple):
    username: str
    text: str
    room: str


class PastChatLine(NamedTuple):
    user: str
    text: str


class OpponentGone(NamedTuple):
    gone: bool
    claimWinInSeconds: int | None = None
