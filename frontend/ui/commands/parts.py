"""The parts of the window that commands work on."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject, Qt, pyqtSignal
from PyQt6.QtWidgets import QDialog, QFileDialog, QMainWindow

from frontend.ui.board.controller import BoardController
from frontend.ui.context import AppContext
from frontend.ui.menus import Menus
from frontend.ui.panels.drawer import Drawer
from frontend.ui.panels.side_panel import SidePanel
from frontend.ui.stage import Stage

if TYPE_CHECKING:
    from frontend.engines.engine import Engine


class Parts(QObject):
    closing = pyqtSignal()
    engines_changed = pyqtSignal()

    def __init__(
        self,
        window: QMainWindow,
        context: AppContext,
        menus: Menus,
        board: BoardController,
        side: SidePanel,
        drawer: Drawer,
        stage: Stage,
    ) -> None:
        super().__init__(window)
        self.window = window
        self.context = context
        self.menus = menus
        self.board = board
        self.side = side
        self.drawer = drawer
        self.stage = stage
        self._helpers: dict[str, list[Engine]] = {}
        context.session.seated.connect(self.engines_changed)

    def set_helpers(self, job: str, engines: "list[Engine]") -> None:
        """Engines that work beside the game's own, for the log."""
        self._helpers[job] = engines
        self.engines_changed.emit()

    def engines(self) -> "list[Engine]":
        players = [player.engine for player in self.context.session.engine_players()]
        return players + [engine for engines in self._helpers.values() for engine in engines]

    def ask(self, dialog: QDialog, accepted: Callable[[], object] | None = None) -> None:
        """Without an event loop of its own, so that nothing is left waiting on the stack."""
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if accepted:
            dialog.accepted.connect(lambda: self.menus.attempt(accepted))
        dialog.open()

    def ask_file(
        self,
        title: str,
        kinds: str,
        chosen: Callable[[Path], object],
        save_as: str | None = None,
        replaces: bool = True,
    ) -> None:
        dialog = QFileDialog(self.window, title, filter=kinds)
        if save_as is None:
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        else:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setDefaultSuffix(Path(save_as).suffix)
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replaces)
            dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kind.rpartition(".")[2].rstrip(")")))
            dialog.selectFile(save_as)
        self.ask(dialog, lambda: chosen(Path(dialog.selectedFiles()[0])))


class Commands(QObject):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts.window)
        self.parts = parts
        self.context = parts.context
        self.menus = parts.menus
        self.session = parts.context.session
        self.settings = parts.context.settings
        self.notices = parts.context.notices
