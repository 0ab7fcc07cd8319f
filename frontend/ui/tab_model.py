"""What a tab shows. Its views listen here, so they need not know when the document or the driver is replaced."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from PyQt6.QtCore import QObject, pyqtBoundSignal, pyqtSignal
from PyQt6.QtWidgets import QWidget

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.document.document import Change, GameDocument
from frontend.drawing.look import Look
from frontend.drawing.scene import Shape
from frontend.game.outcome import HUMAN_NAME, Side
from frontend.game.rules import Position, Rules
from frontend.game.score import Score
from frontend.game.tree import Game, Node
from frontend.message import Message, PotezaError
from frontend.play.driver import Driver
from frontend.play.parts import ChatLine
from frontend.ui.context import AppContext
from frontend.ui.notices import Notices

if TYPE_CHECKING:
    from frontend.game.files import Entry
    from frontend.rules.source import Source
    from frontend.study.player_ratings import User


_UNNAMED = (HUMAN_NAME, "?", "")


class Pasted(NamedTuple):
    """Where a game came from that is in no file."""

    source: "Source"
    entry: "Entry"


class Pane(NamedTuple):
    """A feature's own widget, which takes the place of the notation."""

    when: Callable[["TabModel"], object]
    """Whether the pane is shown just now. Of several, the one that was registered last wins."""
    make: Callable[["TabModel"], QWidget]
    """Builds the widget, once for each tab and only when it is first shown."""
    shows_prompt: bool = False
    """Whether the widget shows the driver's prompt and status, which then get no notice and no banner."""
    has_steps: bool = True
    """Whether the buttons that step through the game, and the field for typing a move, stay below it."""
    is_alone: bool = False
    """Whether it has its own way to go on, so that the opening's name, the result and the driver's buttons give way."""


class TabModel(QObject):
    changed = pyqtSignal()
    """Emitted once for each change of the cursor, the tree, the driver's state or the orientation."""
    tree_changed = pyqtSignal(Change)
    leaving = pyqtSignal()
    """Emitted just before the document is replaced or closed."""
    replaced = pyqtSignal()
    driver_replaced = pyqtSignal()
    storage_changed = pyqtSignal()
    saved = pyqtSignal()
    """Emitted when the game has been saved to a file outside My games."""
    shown_changed = pyqtSignal()
    advice_changed = pyqtSignal()
    moved = pyqtSignal(Position)
    ended = pyqtSignal()
    taken_back = pyqtSignal()
    """Emitted when play has gone back, so that what the engines said of the last moves no longer holds."""
    player_wanted = pyqtSignal(Side)
    retry_wanted = pyqtSignal(Side)
    """Emitted when this side's mistakes should be drilled at once."""
    training_wanted = pyqtSignal(Side)
    """Emitted with the side whose mistakes should become cards."""
    story_wanted = pyqtSignal()
    """Emitted when the guided review should open."""
    proof_wanted = pyqtSignal(object)
    """Emitted with the node of a reviewed move whose proof should be played."""
    why_wanted = pyqtSignal(object)
    """Emitted with the position after a move that the coach should explain, or with `None` if the user will name it."""
    hinted = pyqtSignal()
    """Emitted just before the analysis engine's hint is shown."""
    succeeded = pyqtSignal(Driver)
    board_wanted = pyqtSignal()
    """Emitted by a view that gives the keyboard back to the board."""

    def __init__(self, context: AppContext, document: GameDocument) -> None:
        super().__init__()
        self.context = context
        self.notices = Notices()
        self.document = document
        self.pasted: Pasted | None = None
        self.is_for_study = False
        """Whether the user has asked for a study board, so that no game is offered beside it while it is empty."""
        self.is_beside_book = False
        """Whether the board shows a book's diagrams, so that no new game is offered beside it."""
        self.explorer: dict[str, Any] = {}
        """What the explorer remembers with this tab, as JSON values."""
        self.is_shown = False
        """Whether this is the current tab."""
        self.chat_seen: tuple[ChatLine, ...] = ()
        """The chat as it was when the tab was last left."""
        self._panes: list[Pane] = []
        self.flipped = False
        self.live_score: Score | None = None
        """The analysis's latest score is kept until the next one comes, so that the evaluation bar does not flicker."""
        self.driver = Driver(document)
        self.take_move: Callable[[str], bool] = lambda move: False
        """It is offered each move of the user's, and returns whether it has used that to mend the game."""
        self._advice: dict[str, tuple[Position, list[Shape]]] = {}
        self._given_up_at: int | None = None
        self._listen(True)
        context.engine_service.ban_changed.connect(self._on_ban_changed)

    @property
    def game(self) -> Game:
        return self.document.game

    @property
    def cursor(self) -> Node:
        return self.document.cursor

    @property
    def rules(self) -> Rules:
        return self.document.game.rules

    @property
    def look(self) -> Look:
        return self.context.look_of(self.rules)

    @property
    def is_contest(self) -> bool:
        """Whether a game against an opponent is going on."""
        driver = self.driver
        return driver.is_live and driver.seats.is_contest

    @property
    def may_rewrite(self) -> bool:
        """Whether moves that have been played may be replaced."""
        return self.driver.permissions.edit and not self.is_contest and not self.driver.exercise

    @property
    def no_help(self) -> Message | None:
        """Returns why a game against someone elsewhere, in this tab or in another, rules out all help here."""
        return self.driver.permissions.no_help or self.context.engine_service.ban

    @property
    def may_help(self) -> bool:
        """Whether engines, books and tables may be used."""
        return self.driver.permissions.engine_help and not self.context.engine_service.ban

    @property
    def shows_scores(self) -> bool:
        """Whether scores are on show. The user can turn them off for as long as a game is being played."""
        return self.context.settings[keys.SHOW_LINES] or not self.driver.is_live

    @property
    def is_blank(self) -> bool:
        """Whether nothing would be lost if another game took this tab."""
        game, storage = self.game, self.document.storage
        if (
            game.root.children
            or game.root.notes.comments
            or storage.keeps_empty_game
            or storage.origin
            or self.driver.exercise
        ):
            return False
        return game.rules.is_shuffled or game.root.position.is_usual_start()

    @property
    def pane(self) -> Pane | None:
        """Returns the pane that takes the place of the notation just now."""
        return next((one for one in reversed(self._panes) if one.when(self)), None)

    @property
    def is_prompt_in_pane(self) -> bool:
        return bool((pane := self.pane) and pane.shows_prompt)

    @property
    def is_pane_alone(self) -> bool:
        return bool((pane := self.pane) and pane.is_alone)

    def add_pane(self, pane: Pane) -> None:
        self._panes.append(pane)
        if pane.when(self):
            self.changed.emit()

    def is_named(self, side: Side) -> bool:
        """Whether the game's own player of this side has a name."""
        return self._own_name(side) not in _UNNAMED

    def player_name(self, side: Side) -> str:
        """Returns the name of the game's own player, whoever plays on in a side line."""
        return self._name(side, self._own_name(side), not self.driver.seats.is_side_line)

    def name_at_board(self, side: Side) -> str:
        """Returns the name of whoever played the line on show."""
        seats = self.driver.seats
        return self._name(side, seats.seated_name(side), True) if seats.shows_side_line else self.player_name(side)

    def _own_name(self, side: Side) -> str:
        return self.driver.seats.player_name(side) or self.game.tags.get(self.rules.side_names[side], "?")

    def _name(self, side: Side, name: str, may_be_user: bool) -> str:
        if name not in _UNNAMED:
            return name
        return tr("You") if may_be_user and self.driver.user_sides == [side] else tr(self.rules.side_names[side])

    @property
    def reviewed_user(self) -> "User | None":
        """The user's side and rating, if the game has a review that speaks of ratings."""
        if not self.game.root.notes.command("risk"):
            return None
        from frontend.study.player_ratings import user_of

        return user_of(self.game, self.context.settings)

    def is_taken_back(self, node: Node) -> bool:
        """Whether a move was played and then taken back, with no other played in its place yet."""
        driver = self.driver
        head, seats = driver.head, driver.seats
        if head is None or not driver.is_live or (seats.is_side_line and head is seats.start):
            return False
        return node is not head and self.game.ancestor(node, head.ply) is head

    def set_flipped(self, flipped: bool) -> None:
        self.flipped = flipped
        self.changed.emit()

    def set_for_study(self, is_for_study: bool) -> None:
        self.is_for_study = is_for_study
        self.changed.emit()

    def set_shown(self, is_shown: bool) -> None:
        self.is_shown, chat = is_shown, self.driver.chat
        self.chat_seen = chat.lines if chat else ()
        self.shown_changed.emit()

    def set_live_score(self, score: Score | None) -> None:
        if score != self.live_score:
            self.live_score = score
            self.advice_changed.emit()

    def advise(self, source: str, position: Position, arrows: list[Shape]) -> None:
        """Sets arrows that are no part of the game. They show only in the position that they are about."""
        if self._advice.get(source) != (position, arrows):
            self._advice[source] = position, arrows
            self.advice_changed.emit()

    def advice(self, position: Position) -> list[Shape]:
        return [arrow for about, arrows in self._advice.values() if about is position for arrow in arrows]

    def submit_move(self, move: str) -> None:
        """Takes a legal move that the user has made on the board or typed."""
        if not self.take_move(move):
            self.driver.submit_move(move)

    def step(self, forward: bool) -> None:
        """Shows the next move or the one before. Forward leads towards where play stands, if that lies ahead."""
        node, head = self.cursor, self.driver.head
        to_head = self.game.ancestor(head, node.ply + 1) if head and forward else None
        ahead = to_head if to_head and to_head.parent is node else (*node.children, node)[0]
        self.document.go_to(ahead if forward else node.parent or node)

    def set_driver(self, driver: Driver | None) -> None:
        """Replaces the driver, which must have been closed. With `None`, nobody plays."""
        self._listen(False)
        self.driver = driver or Driver(self.document)
        self._listen(True)
        self._announce_driver()

    def load(self, document: GameDocument, driver: Driver | None = None) -> None:
        """Shows another game in this tab. `require_stored` must have been called for the old one."""
        self.close()
        self._listen(False)
        self.document, self.driver = document, driver or Driver(document)
        self.pasted, self.live_score, self._advice, self._given_up_at = None, None, {}, None
        self.is_for_study = False
        self._listen(True)
        self.notices.clear(*self.notices.current)
        self.replaced.emit()
        self._announce_driver()
        self.storage_changed.emit()

    def require_stored(self) -> None:
        """Refuses to let go of a game that is on no disk, the first time that it is asked."""
        self.leaving.emit()
        self.driver.do("play.pause")
        storage, revision = self.document.storage, self.game.journal.revision
        storage.flush()
        if storage.is_at_risk and self._given_up_at != revision:
            self._given_up_at = revision
            raise PotezaError("This game could not be saved. Use Game → Save as, or do the same again to give it up.")

    def close(self) -> None:
        self.driver.close()

    def _announce_driver(self) -> None:
        if len(sides := self.driver.user_sides) == 1:
            self.flipped = sides[0] is Side.SECOND
        self.driver_replaced.emit()
        self.changed.emit()

    def _on_tree_changed(self, change: Change) -> None:
        self.tree_changed.emit(change)
        if (old := change.old_head) and self.game.ancestor(self.game.head, old.ply) is not old:
            self.taken_back.emit()

    def _listen(self, is_on: bool) -> None:
        document, driver = self.document, self.driver
        links: list[tuple[pyqtBoundSignal, Any]] = [
            (document.tree_changed, self._on_tree_changed),
            (document.changed, self.changed),
            (document.storage.changed, self.storage_changed),
            (document.storage.saved, self.saved),
            (driver.changed, document.note_change),
            (driver.moved, self.moved),
            (driver.ended, self.ended),
            (driver.player_wanted, self.player_wanted),
            (self.driver.finished, self._on_game_finished),
            (self.driver.succeeded, self._on_succeeded),
        ]
        for signal, slot in links:
            (signal.connect if is_on else signal.disconnect)(slot)

    def _on_succeeded(self, driver: Driver) -> None:
        self.succeeded.emit(driver)

    def _on_ban_changed(self) -> None:
        """An engine that plays shows its lines too, so its game has to wait."""
        if self.context.engine_service.ban:
            self._advice, self.live_score = {}, None
            if self.driver.seats.engines:
                self.driver.do("play.pause")
        self.changed.emit()

    def _on_game_finished(self) -> None:
        self.close()
        self.set_driver(None)
