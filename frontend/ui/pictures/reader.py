"""From pictures to a tab: they are read in a worker, and the user checks the result in a dialog."""

from functools import partial

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtGui import QImage
from PyQt6.QtWidgets import QApplication

from frontend.config.i18n import say
from frontend.game.tree import Game
from frontend.message import Message, mark
from frontend.play.setup import Setup
from frontend.required import required
from frontend.rules.formats import write_game
from frontend.scan.picture_request import Found, ReadPicture
from frontend.scan.scanner import ScanJob, Scanner
from frontend.ui.announcing import announce
from frontend.ui.dialog import ask
from frontend.ui.editing.position_editor import PositionEditor
from frontend.ui.open_games.tab_set import TabSet
from frontend.ui.pictures.diagram_editor import DiagramEditor, Pictured

_NOTICE = "picture"


class PictureReader(QObject):
    """Pictures that come together, such as dropped files, share one dialog."""

    dialog_opened = pyqtSignal(DiagramEditor)
    games_read = pyqtSignal(str)
    """Emitted with the PGN of all diagrams, if the user wants them all."""

    def __init__(self, tabs: TabSet) -> None:
        super().__init__(tabs)
        self._tabs, self._context = tabs, tabs.context
        self._scanner = Scanner(self)
        self.jobs: list[ScanJob] = []
        self._found: list[Pictured] = []
        self._problems: list[Message] = []
        self._dialog: DiagramEditor | None = None
        tabs.closing.connect(self._close)
        self._context.engine_service.ban_changed.connect(self._on_ban_changed)

    def read(self, request: ReadPicture) -> None:
        self._context.engine_service.require_no_ban()
        job = self._scanner.ask(request)
        self.jobs.append(job)
        job.done.connect(partial(self._take, request))
        job.failed.connect(lambda problem: self._problems.append(problem))
        job.ended.connect(partial(self._on_ended, job))
        self._context.notices.inform(Message("Reading the picture…"), _NOTICE, [(mark("Cancel"), self.cancel)])

    def cancel(self) -> None:
        self._found, self._problems = [], []
        for job in self.jobs[::-1]:
            job.cancel()

    def _close(self) -> None:
        self.cancel()
        self._scanner.close()

    def _on_ban_changed(self) -> None:
        if self._context.engine_service.ban:
            self.cancel()
            if self._dialog:
                self._dialog.reject()

    def _take(self, request: ReadPicture, found: list[Found]) -> None:
        self._found += [Pictured(diagram, QImage.fromData(board)) for diagram, board in found]
        if found:
            return
        if self._tabs.current.model.rules.family != "chess":
            problem = Message("Poteza reads only chess diagrams, and has found none in this picture.")
        else:
            problem = Message("No chess board was found in this picture. The whole board must be in view.")
        self._problems.append(
            Message("{file}: {problem}", file=request.name, problem=problem) if request.path else problem
        )

    def _on_ended(self, job: ScanJob) -> None:
        self.jobs.remove(job)
        if self.jobs:
            return
        found, problems, self._found, self._problems = self._found, self._problems, [], []
        self._context.notices.problems(problems, _NOTICE)
        editor = modal if isinstance(modal := QApplication.activeModalWidget(), PositionEditor) else None
        if found:
            self._show(found, editor)
        elif problems and editor:  # The dialog may cover the notice.
            editor.problem.setText(say(problems[0]))

    def _show(self, found: list[Pictured], editor: PositionEditor | None) -> None:
        """An open position editor waits behind the dialog, so that cancelling loses nothing of it."""
        if self._dialog:
            self._dialog.add(found)
            return
        self._dialog = dialog = DiagramEditor(editor or required(self._tabs.window()), self._context, found)
        dialog.finished.connect(lambda: setattr(self, "_dialog", None))
        ask(dialog, self._context.notices, partial(self._use, dialog, editor))
        dialog.all_wanted.connect(partial(self._use_all, editor))
        self.dialog_opened.emit(dialog)
        announce(dialog.doubts.text())

    def _use_all(self, editor: PositionEditor | None, games: list[Game]) -> None:
        if editor:
            editor.reject()
        self.games_read.emit("\n\n".join(write_game(game).rstrip("\n") for game in games))

    def _use(self, dialog: DiagramEditor, editor: PositionEditor | None) -> None:
        tabs = self._tabs
        tab = tabs.new_game(required(dialog.position), Setup(), may_reuse=not tabs.current.model.is_contest)
        tab.model.set_flipped(dialog.diagram.is_flipped)
        if editor:
            editor.reject()
