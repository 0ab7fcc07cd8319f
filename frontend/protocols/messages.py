"""What is said to and by an engine, whatever the protocol."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from frontend.game.clock import ClockReading
from frontend.game.rules import Position
from frontend.game.score import Score


class Limit(NamedTuple):
    """A search ends at whichever of these it reaches first. With none, it runs until it is stopped."""

    depth: int | None = None
    seconds: float | None = None
    nodes: int | None = None

    def __bool__(self) -> bool:
        return bool(self.depth or self.seconds or self.nodes)


NO_LIMIT = Limit()


@dataclass(frozen=True, slots=True)
class Request:
    position: Position
    limit: Limit = NO_LIMIT
    clocks: ClockReading | None = None
    lines: int | None = None
    """How many best lines to report; `None` leaves it to the engine's options."""
    ponder: bool = False
    seeks_mate: bool = False
    """Whether the engine is to find a mate by checks alone (tsume), in place of a best move."""
    moves: tuple[str, ...] = ()
    """If any are given, only these first moves are searched. The result is then no evaluation of the position."""

    @property
    def is_endless(self) -> bool:
        return not self.limit and self.clocks is None


class OptionKind(Enum):
    CHECK = "check"
    SPIN = "spin"
    COMBO = "combo"
    BUTTON = "button"
    STRING = "string"


class Option(NamedTuple):
    name: str
    kind: OptionKind
    default: str = ""
    low: int | None = None
    high: int | None = None
    choices: tuple[str, ...] = ()


class Identity(NamedTuple):
    name: str


class Greeted:
    """The handshake is over."""


class Synced:
    """All that was sent before `Protocol.sync` has been dealt with."""


@dataclass(slots=True)
class Info:
    """One report from a search. The score is from the mover's view, and the line is as the engine spelt it."""

    fields: dict[str, int | str] = field(default_factory=dict)
    score: Score | None = None
    line: tuple[str, ...] = ()

    def number(self, name: str) -> int | None:
        value = self.fields.get(name)
        return value if isinstance(value, int) else None

    @property
    def rank(self) -> int:
        """The line's rank among several (MultiPV), which is 1 for the best."""
        return self.number("multipv") or 1

    @property
    def odds(self) -> tuple[int, ...]:
        """The mover's wins, draws and losses in a thousand games, or nothing if the engine gives none."""
        odds = tuple(map(int, str(self.fields.get("wdl", "")).split()))
        return odds if len(odds) == 3 and min(odds) >= 0 and any(odds) else ()


class Remark(NamedTuple):
    text: str


class ErrorReport:
    """The engine has met an error, which a `Remark` has told, and may never answer."""


class BestMove(NamedTuple):
    move: str
    ponder: str | None = None


class Resignation:
    """In place of a move, the engine resigns."""


class Declaration:
    """In place of a move, the engine claims to have won."""


class MateAnswer(NamedTuple):
    moves: tuple[str, ...]
    """The mating line, which is empty if no mate was found."""
    is_certain: bool


Answer = BestMove | Resignation | Declaration | MateAnswer


class Refusal(NamedTuple):
    """The engine claims that the game is over, or that our last move is illegal. A move may still follow."""

    text: str


Event = Option | Identity | Greeted | Synced | Info | Remark | ErrorReport | Answer | Refusal
HANDSHAKE_TICK_MS = 100


class Protocol(ABC):
    """One conversation with one engine. A method that stands for a command returns the lines to send."""

    name: str

    def __init__(self) -> None:
        self.options: dict[str, Option] = {}
        """What the engine has declared, by lower-case name."""
        self.loading_seconds: float | None = None
        """How long the engine may take to load, if it has asked for time or is known to need it."""

    @abstractmethod
    def parse(self, line: str) -> list[Event]: ...

    @abstractmethod
    def is_progress(self, line: str) -> bool:
        """Whether the line may be skipped when an engine sends more than can be read. The test must be quick."""

    @abstractmethod
    def greet(self) -> list[str]: ...

    @abstractmethod
    def set_option(self, option: Option, value: str) -> list[str]: ...

    @abstractmethod
    def plays(self, game: str) -> bool: ...

    @abstractmethod
    def implied_options(self, request: Request) -> dict[str, str]:
        """Options that must have these values for this request, if the engine has them."""

    @abstractmethod
    def new_game(self) -> list[str]: ...

    @abstractmethod
    def sync(self) -> list[str]:
        """Returns the lines that ask for `Synced`, or no lines if the engine has no such command."""

    def sync_before_search(self) -> list[str]:
        """Returns the sync that precedes each search. A protocol in which that has side effects returns no lines."""
        return self.sync()

    @abstractmethod
    def search(self, request: Request) -> list[str]: ...

    @abstractmethod
    def stop(self) -> list[str]: ...

    @property
    def can_ponder(self) -> bool:
        return False

    @property
    def can_analyse(self) -> bool:
        return True

    @property
    def can_limit_moves(self) -> bool:
        """Whether the engine can be told `Request.moves`. Some engines are told, and search all moves even so."""
        return True

    @property
    def survives_analysis(self) -> bool:
        """Whether the engine is fit for another search once its analysis has been stopped."""
        return True

    def can_set_up(self, position: Position) -> bool:
        """Whether the engine can be told this position exactly."""
        return True

    def needs_new_process(self, request: Request, is_new_game: bool) -> bool:
        """Whether this process is unfit for the request, because it can play only one game."""
        return False

    def replies(self) -> list[str]:
        """Returns the replies that the lines parsed so far call for, each only once."""
        return []

    def handshake_tick(self) -> list[Event]:
        """Is called every `HANDSHAKE_TICK_MS` of the handshake, to prompt the engine or to stop waiting for it."""
        return []

    def retry(self) -> list[str]:
        """After a `Refusal`, returns the lines that ask for the same search in another way, if there is one."""
        return []

    def ponder_hit(self) -> list[str]:
        return []

    def end_game(self, has_won: bool | None) -> list[str]:
        return []

    def quit(self) -> list[str]:
        return ["quit"]
