"""The ways in which a picture comes in: a file, the clipboard, a drop, and the position editor."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QEvent, QMimeData, QObject, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QKeySequence
from PyQt6.QtWidgets import QApplication, QWidget

from frontend.config.i18n import say, tr
from frontend.message import PotezaError
from frontend.required import required
from frontend.ui import places
from frontend.ui.controls import button
from frontend.ui.editing.commands import EditCommands
from frontend.ui.open_games.feature import Feature, Frame

if TYPE_CHECKING:
    from frontend.ui.editing.position_editor import PositionEditor
    from frontend.ui.pictures.reader import PictureReader


class PictureCommands(Feature):
    name = "pictures"

    games_read = pyqtSignal(str)
    """Emitted with the PGN of several diagrams, which are to be listed."""

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self.window_command(
            "pictures.open", "Position from a picture…", lambda: self._browse(self.window), place=places.NEW_POSITION
        )
        self.feature(EditCommands).editor_opened.connect(self._equip)

    @functools.cached_property
    def reader(self) -> "PictureReader":
        from frontend.ui.pictures.reader import PictureReader

        reader = PictureReader(self.tabs)
        reader.dialog_opened.connect(self._take_pastes)
        reader.games_read.connect(self.games_read)
        return reader

    def open(self, path: Path) -> None:
        from frontend.scan.picture_request import ReadPicture

        self.reader.read(ReadPicture(path.name, path.absolute()))

    def paste(self, data: QMimeData) -> None:
        """Reads the pictures that have been pasted or dropped, as files or by themselves."""
        from frontend.scan.picture_kinds import is_picture
        from frontend.scan.picture_request import ReadPicture
        from frontend.ui.pictures.offered import local_files, picture_bytes

        if paths := list(filter(is_picture, local_files(data))):
            for path in paths:
                self.open(path)
        else:
            self.reader.read(ReadPicture(tr("clipboard"), data=picture_bytes(data, tr("clipboard"))))

    def _browse(self, parent: QWidget) -> None:
        from frontend.scan.requests import require_packages
        from frontend.ui.dialog import ask_file
        from frontend.ui.widgets import file_kinds

        self.context.engine_service.require_no_ban()
        require_packages()
        ask_file(parent, self.notices, tr("Position from a picture"), file_kinds.pictures(), self.open)

    def _equip(self, editor: "PositionEditor") -> None:
        if editor.board.look.rules.family == "chess":
            entry = button("From a picture…", lambda: _attempt(editor, lambda: self._browse(editor)))
            entry.setToolTip(tr("You can also paste a screenshot."))
            editor.tools.addWidget(entry)
            self._take_pastes(editor)

    def _take_pastes(self, editor: "PositionEditor") -> None:
        for widget in (editor, editor.fen):
            widget.installEventFilter(self)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        """A dialog blocks the window's shortcuts, so an editor has to take a pasted picture itself."""
        from frontend.ui.editing.position_editor import PositionEditor
        from frontend.ui.pictures.offered import has_own_text, has_picture, local_files

        if not (isinstance(event, QKeyEvent) and event.type() is QEvent.Type.KeyPress):
            return False
        editor = watched.window() if isinstance(watched, QWidget) else None
        if not (event.matches(QKeySequence.StandardKey.Paste) and isinstance(editor, PositionEditor)):
            return False
        data = required(QApplication.clipboard()).mimeData()
        if not (data and has_picture(data)) or (has_own_text(data) and not local_files(data)):
            return False
        _attempt(editor, lambda: self.paste(data))
        return True


def _attempt(editor: "PositionEditor", act: Callable[[], object]) -> None:
    try:
        act()
    except PotezaError as error:
        editor.problem.setText(say(error.message))
