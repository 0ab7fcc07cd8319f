"""The dialogs that back up the user's folder and restore it. A worker does the work, and can be cancelled."""

import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PyQt6.QtWidgets import QWidget

from frontend.backup import leftovers, swapping
from frontend.backup.running import require_alone
from frontend.backup.swapping import Plan
from frontend.backup.tasks import BackUp, Unpack
from frontend.config.i18n import tr
from frontend.library.requests import Task
from frontend.message import Message, PotezaError
from frontend.required import required
from frontend.ui.controls import check_box, label, plain_label
from frontend.ui.dialog import Dialog, ask, ask_file
from frontend.ui.notices import Notice
from frontend.ui.open_games.tab_set import TabSet
from frontend.ui.widgets.job_bar import JobBar

T = TypeVar("T")

_WIDTH = 440


class Backups:
    def __init__(self, tabs: TabSet) -> None:
        self._tabs = tabs
        self._window = required(tabs.window())
        self._context = tabs.context
        self._notices = tabs.context.notices

    def _dialog(self, title: str, confirm: str, *parts: QWidget) -> Dialog:
        dialog = Dialog(self._window, title, confirm)
        dialog.fill(*parts, None)
        dialog.setMinimumWidth(_WIDTH)
        return dialog

    def _kinds(self) -> str:
        return tr("Backups") + " (*.zip)"

    def ask_to_back_up(self) -> None:
        text = label(
            "A backup is one ZIP file with your games, repertoires, training, tabs, settings and engine list. It has no"
            " passwords. Keep it on another disk.",
            wrap=True,
        )
        with_library = check_box("With the library", checked=True)

        def ask_where() -> None:
            back_up = partial(self.back_up, with_library=with_library.isChecked())
            ask_file(self._window, self._notices, tr("Back up"), self._kinds(), back_up, time.strftime("Poteza %F.zip"))

        ask(self._dialog(tr("Back up"), tr("Back up…"), text, with_library), self._notices, ask_where)

    def back_up(self, target: Path, with_library: bool) -> None:
        for tab in self._tabs.all:
            tab.model.document.storage.flush()
        task = BackUp(target.absolute(), with_library)
        self._run(tr("Back up"), task, self._notices.inform, partial(leftovers.remove_unfinished_backup, task.target))

    def ask_to_restore(self) -> None:
        require_alone(self._context.own_folder)
        ask_file(self._window, self._notices, tr("Restore a backup"), self._kinds(), self.confirm_restore)

    def confirm_restore(self, backup: Path) -> None:
        text = label(
            "Your games, training and settings will be those of this backup, and so will the library if it has one."
            " All that is replaced is kept in your folder. Poteza will start again.",
            wrap=True,
        )
        name = plain_label(backup.name, role="strong", wrap=True)
        ask(
            self._dialog(tr("Restore a backup"), tr("Restore"), name, text), self._notices, lambda: self._unpack(backup)
        )

    def _unpack(self, backup: Path) -> None:
        self._run(tr("Restore a backup"), Unpack(backup.absolute()), self._restart, leftovers.remove_unfinished_restore)

    def _restart(self, plan: Plan) -> None:
        """The files are swapped by the next start, when this window and its workers have let go of them."""
        try:
            require_alone(self._context.own_folder)
            swapping.commit(plan)
        except PotezaError:
            swapping.discard()
            raise
        self._context.starts_again = self._window.close()
        if not self._context.starts_again:  # The window has said which game it could not save.
            swapping.discard()
            self._notices.problem(Message("The backup was not restored, because the window could not close."), "backup")

    def _run(self, title: str, task: Task[T], done: Callable[[T], object], tidy_up: Callable[[], None]) -> None:
        answers: list[T] = []
        job = self._context.library.start(task, answers.append, self._context.library.where)
        dialog = self._dialog(title, title, JobBar(job, can_cancel=False))
        dialog.confirm.hide()

        def on_ended() -> None:
            dialog.accept()
            self._notices.clear("backup")
            if job.problems or job.remarks:
                self._notices.add("backup", Notice(job.problems + job.remarks, bool(job.problems)))
            if answers:
                self._notices.attempt(lambda: done(answers[0]))
            else:
                threading.Thread(target=tidy_up).start()

        job.ended.connect(on_ended)
        dialog.rejected.connect(job.cancel)
        ask(dialog, self._notices)
