"""The main window: its tabs and menus, the order of its start, and its size from one start to the next."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PyQt6.QtWidgets import QMainWindow

from frontend.config import settings as keys
from frontend.game.rules import Position
from frontend.message import PotezaError
from frontend.required import required
from frontend.ui.context import AppContext
from frontend.ui.first_frame import FirstFrame
from frontend.ui.shell.menus import Menus

if TYPE_CHECKING:
    from frontend.config.tab_list import Fields
    from frontend.play.setup import Setup
    from frontend.ui.open_games.tab_set import TabSet
    from frontend.ui.shell.page import Page

_SMALLEST = 640, 380
_STARTS_AN_ENTRY = "+-=!?$±∓∞"


class Launch(NamedTuple):
    """What the command line asks for."""

    start: Position
    setup: "Setup | None" = None
    """`None` if it asks for no game."""
    files: Sequence[Path] = ()
    encoding: str | None = None
    remote: "Callable[[TabSet], object] | None" = None
    """Hosts or joins a game. If it raises a `PotezaError`, the window closes and the command fails."""


class Window(QMainWindow):
    def __init__(self, context: AppContext, launch: Launch) -> None:
        """Only what the first frame shows is built here. `complete` does the rest."""
        super().__init__()
        self.context = context
        self._launch = launch
        self.is_open = False
        self.failure: PotezaError | None = None
        self.menus = Menus(self)
        self.first_frame = FirstFrame(context, launch.start)
        self.setCentralWidget(self.first_frame)
        self.setWindowTitle("Poteza")
        self.setAcceptDrops(True)
        self.setMinimumSize(*_SMALLEST)
        self._restore_size()

    def complete(self) -> None:
        from frontend.config.atomic import remove_leftovers
        from frontend.config.paths import games_folder
        from frontend.play.setup import Setup
        from frontend.ui.features import FEATURES
        from frontend.ui.files.commands import FileCommands
        from frontend.ui.open_games.feature import Frame
        from frontend.ui.open_games.tab_set import TabSet
        from frontend.ui.shell.commands import CommandSet
        from frontend.ui.shell.memory import TabMemory
        from frontend.ui.shell.slots import Slot

        launch, look = self._launch, self.first_frame.board.look
        # A set-up position would keep the first tab from being reused for the game that is asked for.
        tabs = self.tabs = TabSet(self.context, look.rules.start() if launch.setup else launch.start)
        self.setCentralWidget(tabs)
        tabs.show()
        tabs.current.setFocus()
        self.slot = Slot(self)
        self.context.own_folder = self.slot.folder
        self.memory = TabMemory(tabs, self.slot.folder)
        self.commands = CommandSet(tabs, self.menus)
        self.frame = Frame(tabs, self.commands, self.memory, {})
        with QSignalBlocker(tabs):  # No feature may hear of a change while another's commands are still missing.
            features = [kind(self.frame) for kind in FEATURES]
        self._files: FileCommands = features[0].feature(FileCommands)
        tabs.register("", self._reopen_game)
        self.is_open = True
        tabs.changed.connect(self._show_title)
        self.context.notices.problems(self.context.engines.problems, key="engine list")
        self.memory.restore()
        model = tabs.current.model
        if launch.setup:
            tabs.new_game(launch.start, launch.setup, may_reuse=not model.is_contest)
        elif len(tabs.pages) == 1 and model.driver.head is None and model.is_blank:
            is_flipped = model.flipped
            tabs.new_game(model.game.root.position, Setup()).model.set_flipped(is_flipped)
        if launch.remote:
            try:
                launch.remote(tabs)
            except PotezaError as error:
                self.failure = error
                self.close()
                return
        elif launch.files:
            self._files.open_all(launch.files, launch.encoding)
        self.slot.files_handed_over.connect(self._open_handed_over)
        self.slot.take_requests()
        remove_leftovers(games_folder())
        tabs.changed.emit()

    def _reopen_game(self, fields: "Fields") -> "Page":
        from frontend.ui.game_page.record import TabRecord
        from frontend.ui.open_games.reopening import reopen

        return reopen(self.tabs, TabRecord.from_json(fields))

    def _open_handed_over(self, files: list[Path], encoding: str | None) -> None:
        self._files.open_all(files, encoding)
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()

    def _show_title(self) -> None:
        page = self.tabs.page
        self.setWindowTitle(f"{page.window_title} – Poteza" if page.window_title else "Poteza")
        if page.is_modified != self.isWindowModified():
            self.setWindowModified(page.is_modified)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        """A move or a symbol can be typed wherever the focus is."""
        if (
            event
            and self.is_open
            and self.tabs.page is self.tabs.current
            and event.text()
            and (event.text().isalnum() or event.text() in _STARTS_AN_ENTRY)
        ):
            self.tabs.current.side.entry.begin(event.text())
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, next: bool) -> bool:
        from frontend.ui.shell.tab_order import focus_next

        return focus_next(self, next)

    def dragEnterEvent(self, event: QDragEnterEvent | None) -> None:
        if event and (data := event.mimeData()) and (data.hasUrls() or data.hasText() or data.hasImage()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent | None) -> None:
        if event and self.is_open and (data := event.mimeData()):
            self.commands.attempt(lambda: self._files.take(data))

    def _restore_size(self) -> None:
        settings, room = self.context.settings, required(self.screen()).availableSize()
        self.resize(min(settings[keys.WIDTH], room.width()), min(settings[keys.HEIGHT], room.height()))
        self._opening_size = self.size()
        if settings[keys.MAXIMIZED]:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def closeEvent(self, event: QCloseEvent | None) -> None:
        assert event
        if not self.is_open:
            return
        try:
            self.tabs.close_all()
        except PotezaError as error:
            self.context.notices.problem(error.message)
            event.ignore()
            return
        self.is_open = False
        self.slot.release()
        self.context.opening_names.stop()
        self.context.settings[keys.MAXIMIZED] = self.isMaximized()
        if not self.isMaximized() and self.size() != self._opening_size:
            self.context.settings.update({keys.WIDTH: self.width(), keys.HEIGHT: self.height()})
