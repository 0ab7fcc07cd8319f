"""Printing and exporting handouts, between frames and with a way to cancel."""

import sys
import tempfile
from collections.abc import Generator, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QCoreApplication, QObject
from PyQt6.QtWidgets import QWidget

from frontend.config.atomic import write_file
from frontend.config.i18n import tr
from frontend.game.tree import Game
from frontend.jobs.idle_task import IdleTask
from frontend.message import Message, PotezaError, mark
from frontend.required import required
from frontend.rules.files import open_source
from frontend.rules.formats import write_game
from frontend.rules.source import Source
from frontend.ui.dialog import ask, ask_file
from frontend.ui.tab_model import TabModel

if TYPE_CHECKING:
    from PyQt6.QtPrintSupport import QPrinter

    from frontend.study.handout.pdf_text import UsedLetters

_PROBLEMS = "handout problems"

Steps = Generator[None, None, None]


class Handouts(QObject):
    """One handout of the game that is on show now, or of its file."""

    def __init__(self, window: QWidget, model: TabModel) -> None:
        super().__init__()  # The window owns it only while it works, so a dismissed dialog leaves nothing behind.
        self._window = window
        self._notices, self._settings = model.context.notices, model.context.settings
        self._origin, self._pasted = model.document.storage.origin, model.pasted
        self._text = write_game(model.game)
        """The handout is made from a copy, so the user can go on editing meanwhile."""
        self._name = self._origin.path.with_suffix(".pdf") if self._origin else Path(tr("game") + ".pdf")
        self._key = f"handout {id(self)}"
        """Each handout has a notice of its own, so that each can be cancelled."""
        self._problems: list[Message] = []
        self._steps: Steps | None = None
        self._printer: QPrinter | None = None
        self.task = IdleTask(self)
        self.task.failed.connect(partial(self._notices.problem, key=_PROBLEMS))
        self.task.ended.connect(self._end)

    def export(self, whole_file: bool) -> None:
        kinds, name = f"PDF (*.pdf);;{tr('Web page')} (*.html)", str(self._name)
        ask_file(self._window, self._notices, tr("Export"), kinds, lambda path: self.write(path, whole_file), name)

    def write(self, path: Path, whole_file: bool) -> None:
        from frontend.study.handout.export import write_handout

        self._refuse_to_overwrite(path)
        steps = write_handout(self._games(whole_file), path, self._settings, self._problems.append)
        self._run(steps, Message("Saved as {file}.", file=path))

    def print(self, whole_file: bool) -> None:
        try:
            from PyQt6.QtPrintSupport import QPrintDialog, QPrinter
        except ImportError as error:
            raise PotezaError("Qt cannot be loaded: {reason}.", reason=error) from error

        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        if sys.platform == "win32" and printer.outputFormat() is QPrinter.OutputFormat.PdfFormat:
            raise PotezaError("No printer is installed. You can export the handout as a PDF instead.")
        printer.setDocName(self._name.stem)
        ask(QPrintDialog(printer, self._window), self._notices, lambda: self.print_on(printer, whole_file))

    def print_on(self, printer: "QPrinter", whole_file: bool) -> None:
        from frontend.study.handout.pages import print_handout

        steps = print_handout(self._games(whole_file), printer, self._settings, self._problems.append)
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
        if self._origin and self._origin.is_in(path):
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

    def _games(self, whole_file: bool) -> Iterator[Game]:
        """The games of a file appear with the changes that My games holds for them."""
        from frontend.document.opening import first_entry, open_game

        own = open_source(Path(tr("game")), contents=self._text.encode(errors="replace"))
        source: Source | None = self._pasted.source if self._pasted else None
        shown = self._pasted.entry if self._pasted else None
        if whole_file and self._origin:
            source = open_source(self._origin.path, self._origin.encoding)
            shown = self._origin.locate(source)
        for entry in source.entries() if source and whole_file else [None]:
            if source and entry and not (shown and entry.number == shown.number):
                reading = open_game(source, entry).reading
            else:
                reading = own.read(first_entry(own))
            self._problems += [problem for _, problem in reading.damage]
            if reading.game:
                yield reading.game


def _printed_to_file(steps: "Generator[None, None, UsedLetters]", printer: "QPrinter", path: Path) -> Steps:
    """Qt empties its file at the first page, so it gets another one until the last page is done."""
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder) / "handout.pdf"
        printer.setOutputFileName(str(draft))
        letters = yield from steps
        write_file(path, letters.corrected(draft.read_bytes()))
