"""The parts of Lichess's answers that we read. The fields have Lichess's names."""

from msgspec import Struct

GAMES = {"standard": "chess", "fromPosition": "chess", "chess960": "chess960"}
"""The variants that we play, with the names of our rules for them."""
CORRESPONDENCE = "correspondence"
GOING_ON = ("created", "started")
"""The statuses of a game that has not ended."""


class Typed(Struct, frozen=True):
    type: str = ""


class Created(Struct, frozen=True):
    id: str = ""
    done: str = ""


class Token(Struct, frozen=True):
    access_token: str


class Account(Struct, frozen=True):
    id: str
    username: str


class Variant(Struct, frozen=True):
    key: str = "standard"
    name: str = ""


class Compat(Struct, frozen=True):
    board: bool = True


class Opponent(Struct, frozen=True):
    username: str = "?"


class Ongoing(Struct, frozen=True):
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


class Exported(Struct, frozen=True):
    id: str
    createdAt: int
    status: str
    rated: bool = False
    variant: str = "standard"
    pgn: str = ""


class Playing(Struct, frozen=True):
    nowPlaying: tuple[Ongoing, ...]


class GameEvent(Struct, frozen=True):
    game: Ongoing


class Player(Struct, frozen=True):
    id: str | None = None
    name: str = "?"
    rating: int | None = None
    aiLevel: int | None = None


class ChallengeClock(Struct, frozen=True):
    limit: int | None = None
    increment: int = 0
    daysPerTurn: int | None = None


class Challenge(Struct, frozen=True):
    id: str
    challenger: Player | None = None
    destUser: Player | None = None
    variant: Variant = Variant()
    rated: bool = False
    timeControl: ChallengeClock = ChallengeClock()
    declineReason: str = ""
    initialFen: str | None = None


class ChallengeEvent(Struct, frozen=True):
    challenge: Challenge
    compat: Compat = Compat()


class Expiration(Struct, frozen=True):
    idleMillis: int
    millisToMove: int


class GameState(Struct, frozen=True):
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


class GameClock(Struct, frozen=True):
    initial: int
    increment: int


class GameFull(Struct, frozen=True):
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


class ChatEvent(Struct, frozen=True):
    username: str
    text: str
    room: str


class PastChatLine(Struct, frozen=True):
    user: str
    text: str


class OpponentGone(Struct, frozen=True):
    gone: bool
    claimWinInSeconds: int | None = None
