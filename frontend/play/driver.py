"""Who moves next in a tab, and what the user may do there."""

from collections.abc import Callable
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.document.document import GameDocument
from frontend.game.outcome import Outcome, Side
from frontend.game.rules import Position
from frontend.game.tree import Node
from frontend.message import Message

if TYPE_CHECKING:
    from frontend.engines.engine import Engine
    from frontend.game.clock import TimeControl
    from frontend.play.setup import Seat, Setup

LONGEST_CHAT_LINE = 200

Choice = tuple[str, Callable[[], object]]
"""A button's text, marked for translation, and what it does."""


class Phase(Enum):
    STUDY = auto()
    PLAYING = auto()
    PAUSED = auto()
    OVER = auto()


class Permissions(NamedTuple):
    """What the user may do while this driver runs the game."""

    take_back: bool = False
    pause: bool = False
    edit: bool = True
    engine_help: bool = True
    browse: bool = True
    """Whether the notation is shown and can be stepped through."""
    change_players: bool = False


class Prompt(NamedTuple):
    """A question or a message. It lasts for as long as the driver keeps it, so it cannot outlive its game."""

    message: Message
    choices: tuple[Choice, ...] = ()
    is_problem: bool = False


class ChatLine(NamedTuple):
    name: str
    text: str


class Invitation(NamedTuple):
    links: tuple[str, ...]
    """One for each of this computer's addresses, the likeliest first."""
    codes: tuple[str, ...]
    """The short code for each link, or nothing where its address has none."""
    chosen: int = 0
    """Which of the links the host listens on."""
    choose: Callable[[int], object] | None = None
    """Makes the host listen on another of the links instead."""
    for_watchers: str = ""
    """A link that leads to the game, but neither to a seat nor to the players' chat."""


class Remote(NamedTuple):
    """What a game against someone elsewhere has besides its moves."""

    chat: tuple[ChatLine, ...] = ()
    has_begun: bool = False
    """Whether the user has a seat and an opponent, and so can chat, offer and resign."""
    choices: tuple[Choice, ...] = ()
    invitation: Invitation | None = None
    is_waiting_for_guest: bool = False
    watchers: int = 0
    no_help: Message | None = None
    """Why the user may have no help."""
    bans_all_help: bool = False
    """Whether `no_help` holds for the other tabs too."""


class Driver(QObject):
    """By itself it stands for a game that nobody is playing: any move may be made, and is an edit."""

    changed = pyqtSignal()
    moved = pyqtSignal(Position)
    ended = pyqtSignal()
    """The game has just been decided."""
    finished = pyqtSignal()
    """The driver has nothing more to do, and the tab should let it go."""
    player_wanted = pyqtSignal(Side)
    """The user should be asked who takes this side. The answer goes to `replace_player`."""
    succeeded = pyqtSignal(object)
    """Carries the driver of the next game with the same opponent, which has a document of its own."""

    def __init__(self, document: GameDocument) -> None:
        super().__init__()
        self.document = document
        self.prompt: Prompt | None = None
        self.setup: Setup | None = None
        """The players and terms, if the game can be played again on them."""

    @property
    def permissions(self) -> Permissions:
        return Permissions()

    @property
    def phase(self) -> Phase:
        return Phase.STUDY

    @property
    def is_live(self) -> bool:
        return self.phase in (Phase.PLAYING, Phase.PAUSED)

    @property
    def is_contest(self) -> bool:
        """Whether the game is against an opponent, and not one person's trying out of moves."""
        return bool(self.setup and self.setup.is_contest)

    @property
    def is_side_line(self) -> bool:
        """Whether play goes on in a variation, so that its players and its result are not those of the game."""
        return bool(self.setup and not self.setup.main_line)

    @property
    def shows_side_line(self) -> bool:
        """Whether the move on show was played in that variation."""
        game, node, start, head = self.document.game, self.document.cursor, self.start, self.head
        if not (self.is_side_line and start and head):
            return False
        return node is head or (
            node.ply >= start.ply and not game.is_main(node) and game.ancestor(head, node.ply) is node
        )

    @property
    def status(self) -> Message | None:
        """What the game is waiting for, other than a move."""
        return None

    @property
    def is_drill(self) -> bool:
        """Whether it asks an exercise of the user's training."""
        return False

    @property
    def remote(self) -> "Remote | None":
        return None

    @property
    def can_rematch(self) -> bool:
        return self.phase is Phase.OVER

    @property
    def start(self) -> Node | None:
        """Where play began."""
        return None

    @property
    def head(self) -> Node | None:
        """Where play stands."""
        return None

    @property
    def is_at_head(self) -> bool:
        return self.document.cursor is self.head

    @property
    def position(self) -> Position:
        """What the board shows."""
        return self.document.cursor.position

    @property
    def arrows(self) -> list[tuple[str, str]]:
        """Moves in `position` to point out, each with the letter of its colour."""
        return []

    @property
    def outcome(self) -> Outcome | None:
        game, node = self.document.game, self.document.cursor
        if not game.is_main(node):
            return node.position.outcome()
        stated, seen = game.outcome, game.end.position.outcome()
        return seen if seen and (not stated or stated.winner is seen.winner) else stated

    @property
    def user_sides(self) -> list[Side]:
        """The sides that are played at this board."""
        return []

    @property
    def engines(self) -> "list[Engine]":
        """Those that play."""
        return []

    @property
    def can_move(self) -> bool:
        return True

    @property
    def can_premove(self) -> bool:
        return False

    @property
    def has_hint(self) -> bool:
        return False

    @property
    def can_hurry(self) -> bool:
        return False

    @property
    def is_clock_running(self) -> bool:
        return False

    def player_name(self, side: Side) -> str:
        """Returns who has this side in the game itself."""
        game = self.document.game
        return game.tags.get(game.rules.side_names[side], "?")

    def seated_name(self, side: Side) -> str:
        """Returns who makes this side's moves now, which in a side line is not the game's own player."""
        return self.player_name(side)

    def clock(self, side: Side) -> "tuple[float, TimeControl] | None":
        """The seconds that are left, and the time control."""
        return None

    def submit_move(self, move: str) -> None:
        if self.can_move and self.position.legal_move(move) == move:
            self.document.add_line([move])
            self.moved.emit(self.position)

    def resign(self) -> None:
        pass

    def offer_draw(self) -> None:
        pass

    def declare_win(self) -> None:
        pass

    def take_back(self) -> None:
        pass

    def pause(self) -> None:
        pass

    def resume(self) -> None:
        pass

    def move_now(self) -> None:
        pass

    def hint(self) -> None:
        """For a drill, which needs no engine for that."""

    def take_over(self) -> None:
        """The user takes an engine's side."""

    def hand_over(self) -> None:
        """An engine takes the user's side."""

    def replace_player(self, side: Side, seat: "Seat") -> None:
        pass

    def begin(self) -> None:
        """The tab now shows the game. It is called for a driver that `succeeded` has carried."""

    def ask_for_rematch(self) -> None:
        """For a game without a `setup`, whose opponent has to agree."""

    def say(self, text: str) -> None:
        """Sends a line of chat."""

    def leave(self) -> None:
        """The user is closing the tab, and not just the window. `close` follows."""

    def dismiss_prompt(self) -> None:
        self._set_prompt(None)

    def close(self) -> None:
        pass

    def _ask(self, question: Message, yes: Choice, no: str) -> None:
        self._set_prompt(Prompt(question, (yes, (no, self.dismiss_prompt))))

    def _set_prompt(self, prompt: Prompt | None) -> None:
        self.prompt = prompt
        self.changed.emit()
