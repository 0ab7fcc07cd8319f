"""Who moves next in a tab, and what the user may do there."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from types import MappingProxyType
from typing import NamedTuple

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.document.document import GameDocument
from frontend.game.outcome import Outcome, Side
from frontend.game.rules import Position
from frontend.game.tree import Node
from frontend.message import Message, PotezaError, mark
from frontend.play.parts import Chat, Coach, Exercise, Seats

Choice = tuple[str, Callable[[], object]]
"""A button's text, marked for translation, and what it does."""

_EMPTY_SEATS = Seats()


class Phase(Enum):
    STUDY = auto()
    PLAYING = auto()
    PAUSED = auto()
    OVER = auto()


class Permissions(NamedTuple):
    """What the user may do while this driver runs the game."""

    edit: bool = True
    engine_help: bool = True
    reuse_tab: bool = True
    """Whether another game may take the tab while its board is empty."""
    no_help: Message | None = None
    """Why `engine_help` is withheld, if the user should be told."""


class Actions(NamedTuple):
    """What can be done in a game just now. Everything is named by the id of a command, such as `play.resign`."""

    buttons: Sequence[str] = ()
    """The commands that are shown as buttons beside the board, in order. Any command of the window can be one."""
    main: Sequence[str] = ()
    """Those of the buttons that are emphasised."""
    handlers: Mapping[str, Callable[[], object]] = MappingProxyType({})
    """The commands that the driver carries out itself. Such a command is off while it is not in here."""


class Prompt(NamedTuple):
    """A question or a message. It lasts for as long as the driver keeps it, so it cannot outlive its game."""

    message: Message
    choices: tuple[Choice, ...] = ()
    is_problem: bool = False


def draw_or_declaration(position: Position, user_sides: Sequence[Side]) -> str:
    """Returns the id of the button that offers a draw, or of the one that declares a win where that would hold."""
    try:
        may_declare = position.rules.has_declaration and position.side in user_sides and position.declare()
    except PotezaError:
        may_declare = False
    return "play.declare" if may_declare else "play.offer_draw"


class Driver(QObject):
    """By itself it stands for a game that nobody is playing: any move may be made, and is an edit."""

    changed = pyqtSignal()
    moved = pyqtSignal(Position)
    ended = pyqtSignal()
    """Emitted when the game has just been decided."""
    finished = pyqtSignal()
    """Emitted when the driver has nothing more to do, and the tab should let it go."""
    player_wanted = pyqtSignal(Side)
    """Emitted when the user should be asked who takes this side. The answer goes to `Seats.replace_player`."""
    succeeded = pyqtSignal(object)
    """Emitted with the driver of the next game against the same opponent, which has a document of its own."""

    exercise: Exercise | None = None
    tab_text = mark("Drill")
    """What the tab of an exercise is called."""
    coach: Coach | None = None

    def __init__(self, document: GameDocument) -> None:
        super().__init__()
        self.document = document
        self.prompt: Prompt | None = None

    @property
    def seats(self) -> Seats:
        """Returns the players and their clocks. The seats are empty where nobody plays a game."""
        return _EMPTY_SEATS

    @property
    def chat(self) -> Chat | None:
        return None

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
    def status(self) -> Message | None:
        """Returns what the game is waiting for, other than a move."""
        return None

    @property
    def head(self) -> Node | None:
        """Returns the move at which play stands."""
        return None

    @property
    def is_at_head(self) -> bool:
        return self.document.cursor is self.head

    @property
    def position(self) -> Position:
        """Returns the position that the board shows."""
        return self.document.cursor.position

    @property
    def arrows(self) -> list[tuple[str, str]]:
        """Returns the moves in `position` to point out, each with the letter of its colour."""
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
        """Returns the sides that are played at this board."""
        return []

    @property
    def can_move(self) -> bool:
        return True

    @property
    def can_premove(self) -> bool:
        return False

    def actions(self) -> Actions:
        """Returns what can be done just now. The window asks after every change, so it must be quick."""
        if self.phase is Phase.OVER:
            return Actions(
                ("play.rematch", "review.run", "analysis.toggle"), ("play.rematch", "review.run") * self.is_at_head
            )
        if self.is_live and not self.is_at_head:
            return Actions(("play.back_to_game", "analysis.toggle"))
        if self.document.game.root.children:
            return Actions(("play.play_on", "review.run", "analysis.toggle"))
        return Actions(("play.new_game", "files.open", "analysis.toggle"))

    def can(self, command_id: str) -> bool:
        return command_id in self.actions().handlers

    def do(self, command_id: str) -> None:
        """Carries out one of the driver's own commands, unless it cannot be done just now."""
        if handler := self.actions().handlers.get(command_id):
            handler()

    def submit_move(self, move: str) -> None:
        if self.can_move and self.position.legal_move(move) == move:
            self.document.add_line([move])
            self.moved.emit(self.position)

    def dismiss_prompt(self) -> None:
        self._set_prompt(None)

    def begin(self) -> None:
        """Is called when a tab has begun to show the game, for a driver that has to wait for that."""

    def leave(self) -> None:
        """Is called before `close` when the user closes the tab, and not just the window."""

    def close(self) -> None:
        pass

    def _ask(self, question: Message, yes: Choice, no: str) -> None:
        self._set_prompt(Prompt(question, (yes, (no, self.dismiss_prompt))))

    def _set_prompt(self, prompt: Prompt | None) -> None:
        self.prompt = prompt
        self.changed.emit()
