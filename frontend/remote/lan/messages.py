"""The messages between a host and its visitors. Each is one JSON object, whose `type` is its class's name."""

import json
from dataclasses import dataclass
from enum import Enum
from types import UnionType
from typing import Any, get_args

from msgspec import convert, to_builtins

from frontend.game.outcome import Outcome, Side
from frontend.game.rules import Square
from frontend.message import mark
from frontend.remote import outside_json
from frontend.remote.driver import DRAW_OFFERED, TAKE_BACK_ASKED, Played
from frontend.remote.plain_text import plain_line

VERSION = 2
MOST_VISITOR_BYTES = 4096
MOST_HOST_BYTES = 2**21
MOST_PLIES = 2000
MOST_CHAT_LINES = 50
LONGEST_NAME = 40
HEARTBEAT_SECONDS = 2
SILENCE_SECONDS = 7
"""After this long without a message, either end takes the link for dropped."""
LAG_ALLOWANCE = 1.0
"""The most seconds of each move that are put down to the link, and not charged."""


class OfferKind(Enum):
    DRAW = "draw"
    TAKE_BACK = "take-back"
    REMATCH = "rematch"
    HELP = "help"


QUESTIONS = {
    OfferKind.DRAW: DRAW_OFFERED,
    OfferKind.TAKE_BACK: TAKE_BACK_ASKED,
    OfferKind.REMATCH: mark("{name} offers a rematch."),
    OfferKind.HELP: mark("{name} asks to allow engines, books and tables in this game."),
}


class News(Enum):
    """What has become of an offer that was not accepted."""

    DECLINED = "declined"
    TOO_SOON = "too-soon"
    POINTLESS = "pointless"
    DRAW_LAPSED = "draw-lapsed"
    TAKE_BACK_LAPSED = "take-back-lapsed"
    HELP_LAPSED = "help-lapsed"


NEWS = {
    News.DECLINED: mark("{name} has declined."),
    News.TOO_SOON: mark("{name} has just declined that. You can ask again after the next move."),
    News.POINTLESS: mark("Your offer has come too late."),
    News.DRAW_LAPSED: mark("The offer of a draw has lapsed."),
    News.TAKE_BACK_LAPSED: mark("The request to take a move back has lapsed."),
    News.HELP_LAPSED: mark("The request to allow help has lapsed."),
}


class Reason(Enum):
    VERSION = "version"
    INVITATION = "invitation"
    TRIES = "tries"
    DECLINED = "declined"
    FULL = "full"
    REPLACED = "replaced"
    RUBBISH = "rubbish"
    GARBLED = "garbled"
    FLOOD = "flood"
    CLOSED = "closed"
    MOVE = "move"


REFUSALS = {
    Reason.VERSION: mark(
        "The host speaks version {theirs} of the protocol, and this is version {ours}. Update the older."
    ),
    Reason.INVITATION: mark("The invitation is wrong, or no longer valid."),
    Reason.TRIES: mark("The short code has been tried too often from your address. Wait a minute, or use the link."),
    Reason.DECLINED: mark("The host has not let you in."),
    Reason.FULL: mark("Too many people are watching this game."),
    Reason.REPLACED: mark("You have opened this game somewhere else."),
    Reason.RUBBISH: mark("The host did not understand a message."),
    Reason.GARBLED: mark("A message was changed on its way to the host. Reconnecting…"),
    Reason.FLOOD: mark("The host has had too many messages from you."),
    Reason.CLOSED: mark("The host has closed the game."),
    Reason.MOVE: mark("The host has refused your move."),
}


@dataclass(frozen=True, slots=True)
class Hello:
    """A visitor's first message, and the only one that it sends in the clear. Bytes are written in hexadecimal."""

    version: int
    nonce: str
    proof: str = ""
    """It shows which link's key the visitor has."""
    share: str = ""
    """SPAKE2's message, from a visitor who has only the short code."""


@dataclass(frozen=True, slots=True)
class Keys:
    """The host's answer to `Hello`. Everything after it is encrypted with the key that is `sealed` here."""

    nonce: str
    sealed: str
    share: str = ""


@dataclass(frozen=True, slots=True)
class Join:
    secret: str
    """The visitor makes it up. Whoever has a seat's secret and the link's key has the seat."""
    name: str = ""
    languages: tuple[str, ...] = ()
    wants_view: bool = False
    wants_seat: bool = False
    """Whether the visitor asks for the guest's seat if it is free. A watcher who merely comes back does not."""


@dataclass(frozen=True, slots=True)
class Pong:
    revision: int
    """That of the latest `State` that has arrived."""


@dataclass(frozen=True, slots=True)
class Move:
    number: int
    """A player's actions are numbered. Each is sent until a `State` confirms it, and takes effect only once."""
    game: int
    ply: int
    """How many moves come before this one."""
    move: str
    seconds: float = 0
    """How long the player has thought."""
    is_typed: bool = False
    """Whether the move is as a person has typed it, in any notation."""


@dataclass(frozen=True, slots=True)
class Offer:
    number: int
    game: int
    kind: OfferKind


@dataclass(frozen=True, slots=True)
class Answer:
    number: int
    offer: int
    accepts: bool


@dataclass(frozen=True, slots=True)
class Resign:
    number: int
    game: int


@dataclass(frozen=True, slots=True)
class Declare:
    number: int
    game: int
    ply: int


@dataclass(frozen=True, slots=True)
class Chat:
    number: int
    text: str


@dataclass(frozen=True, slots=True)
class OpenOffer:
    id: int
    side: Side
    kind: OfferKind

    @property
    def terms(self) -> tuple[Side, OfferKind]:
        """Says who offers what, which is the same when an offer is repeated."""
        return self.side, self.kind


@dataclass(frozen=True, slots=True)
class Notice:
    news: News
    side: Side | None
    """Whom it concerns, or `None` for both players."""
    last_ply: int
    """It is dropped when the game has more moves than this."""


@dataclass(frozen=True, slots=True)
class Said:
    name: str
    text: str
    side: Side | None = None


@dataclass(frozen=True, slots=True)
class Table:
    """What the players know of the game, and what the host keeps on disk. Watchers get it without the chat."""

    game: int
    """It counts the games, so a rematch adds one."""
    rules: str
    start: str
    control: str
    names: tuple[str, str]
    moves: tuple[Played, ...] = ()
    clocks: tuple[float, ...] = ()
    outcome: Outcome | None = None
    offer: OpenOffer | None = None
    declined: OpenOffer | None = None
    allows_help: bool = False
    chat: tuple[Said, ...] = ()
    notice: Notice | None = None


@dataclass(frozen=True, slots=True)
class Placed:
    square: Square
    piece: str
    held: int = 0
    """How many there are, in a hand."""


@dataclass(frozen=True, slots=True)
class Entry:
    """One way to enter a move on the board. It has the fields of a `Gesture`."""

    origin: Square
    target: Square
    move: str
    captures: bool = False
    becomes: str | None = None


@dataclass(frozen=True, slots=True)
class GameFile:
    name: str
    text: str


@dataclass(frozen=True, slots=True)
class View:
    """The game for a visitor that knows no rule."""

    side: Side
    pieces: tuple[Placed, ...]
    last_move: tuple[Square, ...]
    checked: Square | None
    gestures: tuple[Entry, ...]
    premoves: tuple[Entry, ...]
    notation: tuple[str, ...]
    result: str
    may_declare: bool
    file: GameFile


@dataclass(frozen=True, slots=True)
class State:
    revision: int
    """It grows with each change, also across restarts of the host."""
    key: str
    """The link's key, for a visitor who has come by the short code."""
    table: Table
    side: Side | None
    """The visitor's own; `None` for one who watches."""
    handled: int
    """The number of the visitor's last action that has been dealt with."""
    has_guest: bool
    present: tuple[bool, bool]
    running: Side | None
    watchers: int
    may_sit: bool = False
    """Whether the guest's seat is free, and this watcher may take it."""
    view: View | None = None


@dataclass(frozen=True, slots=True)
class Art:
    piece: str
    name: str
    picture: str
    """A `data:` address."""


@dataclass(frozen=True, slots=True)
class Theme:
    columns: tuple[str, ...]
    rows: tuple[str, ...]
    is_chequered: bool
    is_flipped: bool
    has_coordinates: bool
    hands: tuple[Placed, ...]
    side_names: tuple[str, ...]
    white: Side
    move_prompt: str
    styles: tuple[tuple[str, str], ...]
    """The names and values of the page's CSS variables."""
    art: tuple[Art, ...]


@dataclass(frozen=True, slots=True)
class Ping:
    pass


@dataclass(frozen=True, slots=True)
class AwaitingConsent:
    pass


@dataclass(frozen=True, slots=True)
class Refusal:
    """The host then closes the connection, unless it has only refused a move. Every version has this message."""

    reason: Reason
    version: int = VERSION
    detail: str = ""
    """Why a typed move was refused, in the visitor's language."""


GameAction = Move | Offer | Answer | Resign | Declare
Action = GameAction | Chat
FromVisitor = Hello | Join | Pong | Action
FromHost = Keys | State | Theme | Ping | AwaitingConsent | Refusal


class VersionError(ValueError):
    pass


def plain_name(text: str) -> str:
    return plain_line(text, LONGEST_NAME)


def encode(message: FromVisitor | FromHost) -> str:
    return json.dumps({"type": type(message).__name__} | to_builtins(message), separators=(",", ":"))


def from_visitor(text: str) -> FromVisitor:
    message: FromVisitor = _decode(text, FromVisitor)
    return message


def from_host(text: str) -> FromHost:
    message: FromHost = _decode(text, FromHost)
    return message


def _decode(text: str, union: UnionType) -> Any:
    """Raises `ValueError` for anything that is not one of the union's messages."""
    data = outside_json.parse(text)
    kind = next((one for one in get_args(union) if isinstance(data, dict) and data.get("type") == one.__name__), None)
    if kind is None:
        raise ValueError("no known message")
    if kind is Hello and data.get("version") != VERSION:  # The rest may have another form in another version.
        raise VersionError
    return convert(data, kind)
