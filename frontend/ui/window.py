"""The main window: its parts, and its size from one start to the next."""

from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent
from PyQt6.QtWidgets import QMainWindow, QSplitter

from frontend.config import settings as keys
from frontend.game.rules import Position
from frontend.message import PotezaError, mark
from frontend.play.setup import Setup
from frontend.ui.board.controller import BoardController
from frontend.ui.board.view import BoardView
from frontend.ui.commands.navigation import NavigationCommands
from frontend.ui.commands.parts import Parts
from frontend.ui.commands.play import PlayCommands
from frontend.ui.context import AppContext
from frontend.ui.menus import Menus
from frontend.ui.panels.drawer import Drawer
from frontend.ui.panels.engine_panel import EnginePanel
from frontend.ui.panels.side_panel import SidePanel
from frontend.ui.stage import Stage

if TYPE_CHECKING:
    from frontend.ui.commands.extras import Extras

_DRAWER_SHARES = (0.21, 0.26)
"""Of the height: without tabs, and with."""


class Window(QMainWindow):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.context = context
        self.board = BoardController(context, BoardView(context.look))
        self.side = SidePanel(context, self.board)
        self.drawer = Drawer()
        self.engine_panel = EnginePanel(context)
        self.drawer.open(self.engine_panel, mark("Game"))
        self.menus = Menus(self, context)
        self.drawer.changed.connect(self.menus.refresh)
        stage = Stage(self.board.view, self.side)

        self.parts = parts = Parts(self, context, self.menus, self.board, self.side, self.drawer, stage)
        self.play = PlayCommands(parts)
        self.navigation = NavigationCommands(parts)
        self.extras: Extras | None = None

        self._splitter = splitter = QSplitter(Qt.Orientation.Vertical)
        splitter.setContentsMargins(8, 6, 8, 8)
        splitter.setHandleWidth(6)
        splitter.setChildrenCollapsible(False)
        splitter.addWidget(stage)
        splitter.addWidget(self.drawer)
        self._drawer_share = 0.0
        self._make_room_for_tabs()
        self.drawer.changed.connect(self._make_room_for_tabs)
        self.setCentralWidget(splitter)
        self.setWindowTitle("Poteza")
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(context.look.pixmap(next(iter(context.look.rules.piece_names)), 128, 1)))
        self._restore_size()
        self.board.view.setFocus()

    def begin(self, start: Position, setup: Setup) -> None:
        self.context.session.new_game(start, setup)

    def welcome(self, file: Path | None, encoding: str | None = None) -> None:
        """What can wait until the board is on the screen."""
        from frontend.ui.commands.extras import Extras

        self.board.view.squares.create()
        self.context.notices.problems(self.context.engines.problems, key="engine list")
        self.extras = extras = Extras(self.parts, self.play)
        self.menus.attempt(lambda: extras.files.open(file, encoding) if file else extras.files.offer_to_resume())
        self.context.session.refresh()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        """A move can be typed wherever the focus is."""
        if event and (event.text().isalnum() or event.text() == "+"):
            self.side.entry.begin(event.text())
        else:
            super().keyPressEvent(event)

    def _make_room_for_tabs(self) -> None:
        share = _DRAWER_SHARES[self.drawer.count() > 1]
        if share != self._drawer_share:
            self._drawer_share = share
            self._splitter.setSizes([round(10_000 * (1 - share)), round(10_000 * share)])

    def dragEnterEvent(self, event: QDragEnterEvent | None) -> None:
        if event and (event.mimeData().hasUrls() or event.mimeData().hasText()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent | None) -> None:
        if event and self.extras:
            files, text = self.extras.files, event.mimeData().text()
            paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
            self.menus.attempt(lambda: files.open(paths[0]) if paths else files.paste(text))

    def _restore_size(self) -> None:
        settings, room = self.context.settings, self.screen().availableSize()
        self.resize(min(settings[keys.WIDTH], room.width()), min(settings[keys.HEIGHT], room.height()))
        self._opening_size = self.size()
        if settings[keys.MAXIMIZED]:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def closeEvent(self, event: QCloseEvent | None) -> None:
        assert event
        try:
            self.context.session.require_saved()
        except PotezaError as error:
            self.context.notices.problem(error.message, "unsaved")
            event.ignore()
            return
        self.context.session.close()
        self.parts.closing.emit()
        self.context.settings[keys.MAXIMIZED] = self.isMaximized()
        if not self.isMaximized() and self.size() != self._opening_size:
            self.context.settings.update({keys.WIDTH: self.width(), keys.HEIGHT: self.height()})
