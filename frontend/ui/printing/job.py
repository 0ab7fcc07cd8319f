"""Printing and exporting handouts, between frames and with a way to cancel."""

import sys
import tempfile
from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QCoreApplication, QObject
from PyQt6.QtWidgets import QWidget

from frontend.config import settings as keys
from frontend.config.atomic import write_file
from frontend.config.i18n import tr
from frontend.jobs.idle_task import IdleTask
from frontend.message import Message, PotezaError, mark
from frontend.required import required
from frontend.study.handout.export import write_blocks
from frontend.study.handout.pages import page_layout, print_blocks
from frontend.study.handout.pdf_text import UsedLetters
from frontend.ui.context import AppContext
from frontend.ui.dialog import ask, ask_file
from frontend.ui.printing.material import Order

if TYPE_CHECKING:
    from PyQt6.QtPrintSupport import QPrinter

_PROBLEMS = "handout problems"

Steps = Generator[None, None, None]


class HandoutJob(QObject):
    """One handout, from the question where it should go to the notice that it is there."""

    def __init__(self, window: QWidget, context: AppContext, order: Order) -> None:
        super().__init__()  # The window owns it only while it works, so a dismissed dialog leaves nothing behind.
        self._window, self._order = window, order
        self._notices, self._settings = context.notices, context.settings
        self._key = f"handout {id(self)}"
        """Each handout has a notice of its own, so that each can be cancelled."""
        self._problems: list[Message] = []
        self._steps: Steps | None = None
        self._printer: QPrinter | None = None
        self.task = IdleTask(self)
        self.task.failed.connect(partial(self._notices.problem, key=_PROBLEMS))
        self.task.ended.connect(self._end)

    def ask_to_save(self, parent: QWidget, chosen: Callable[[], object] = lambda: None) -> None:
        def write(path: Path) -> None:
            chosen()
            self._refuse_to_overwrite(path)
            warn, is_landscape = self._problems.append, self._order.is_landscape
            steps = write_blocks(self._order.blocks(self._settings, warn), path, self._settings, warn, is_landscape)
            self._run(steps, Message("Saved as {file}.", file=path))

        kinds = f"PDF (*.pdf);;{tr('Web page')} (*.html)"
        ask_file(parent, self._notices, tr("Export"), kinds, write, str(self._order.material.name))

    def ask_to_print(self, parent: QWidget, chosen: Callable[[], object]) -> None:
        try:
            from PyQt6.QtPrintSupport import QPrintDialog, QPrinter
        except ImportError as error:
            raise PotezaError("Qt cannot be loaded: {reason}.", reason=error) from error

        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        if sys.platform == "win32" and printer.outputFormat() is QPrinter.OutputFormat.PdfFormat:
            raise PotezaError("No printer is installed. You can export the handout as a PDF instead.")
        layout = page_layout(self._settings[keys.PAPER], self._order.is_landscape)
        printer.setPageSize(layout.pageSize())
        printer.setPageOrientation(layout.orientation())
        printer.setDocName(self._order.material.name.stem)

        def begin() -> None:
            chosen()
            self._print_on(printer)

        ask(QPrintDialog(printer, parent), self._notices, begin)

    def _print_on(self, printer: "QPrinter") -> None:
        warn = self._problems.append
        steps = print_blocks(self._order.blocks(self._settings, warn), printer, self._settings, warn)
        if name := printer.outputFileName():
            self._refuse_to_overwrite(Path(name))
            self._run(_printed_to_file(steps, printer, Path(name)), Message("Saved as {file}.", file=name))
        else:
            self._printer = printer
            self._run(steps, Message("The handout has gone to the printer."))

    def cancel(self) -> None:
        self.task.cancel()
        if self._printer:
            self._printer.abort()
        if self._steps:
            self._steps.close()

    def _refuse_to_overwrite(self, path: Path) -> None:
        if self._order.material.is_in(path):
            raise PotezaError("{file} holds the games. Give the handout another name.", file=path)

    def _run(self, steps: Generator[None, None, object], done: Message) -> None:
        def work() -> Steps:
            yield from steps
            self._notices.problems(self._problems, _PROBLEMS)
            self._notices.inform(done)

        self._steps = work()
        self.setParent(self._window)
        self.task.start(self._steps)
        required(QCoreApplication.instance()).aboutToQuit.connect(self.cancel)
        self._notices.inform(Message("Making the handout…"), self._key, [(mark("Cancel"), self.cancel)], self.cancel)

    def _end(self) -> None:
        self._notices.clear(self._key)
        self.deleteLater()


def _printed_to_file(steps: Generator[None, None, UsedLetters], printer: "QPrinter", path: Path) -> Steps:
    """Qt empties its file at the first page, so it gets another one until the last page is done."""
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder) / "handout.pdf"
        printer.setOutputFileName(str(draft))
        letters = yield from steps
        write_file(path, letters.corrected(draft.read_bytes()))
