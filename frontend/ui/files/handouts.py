"""Printing and exporting handouts, between frames and with a way to cancel."""

from collections.abc import Callable, Generator, Iterator
from pathlib import Path

from PyQt6.QtCore import QObject
from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import tr
from frontend.game.tree import Game
from frontend.idle_task import IdleTask
from frontend.message import Message, PotezaError, mark
from frontend.rules.files import open_source
from frontend.rules.formats import write_game
from frontend.rules.source import Source
from frontend.ui.dialog import ask, ask_file
from frontend.ui.tab.model import TabModel

_KEY = "handout"


class Handouts(QObject):
    """One handout of the game that is on show now, or of its file."""

    def __init__(self, window: QWidget, model: TabModel) -> None:
        super().__init__(window)
        self._window = window
        self._notices, self._settings = model.context.notices, model.context.settings
        self._origin, self._pasted = model.document.storage.origin, model.pasted
        self._text = write_game(model.game)
        """The handout is made from a copy, so the user can go on editing meanwhile."""
        self._damage: list[Message] = []
        self.task = IdleTask(self)
        self.task.failed.connect(lambda problem: self._notices.problem(problem, _KEY))
        self.task.finished.connect(self.deleteLater)

    def export(self, whole_file: bool) -> None:
        name = self._origin.path.with_suffix(".pdf") if self._origin else Path(tr("game") + ".pdf")
        kinds = f"PDF (*.pdf);;{tr('Web page')} (*.html)"
        ask_file(self._window, self._notices, tr("Export"), kinds, lambda path: self.write(path, whole_file), str(name))

    def write(self, path: Path, whole_file: bool) -> None:
        from frontend.study.handout.export import write_handout

        if self._origin and self._origin.is_in(path):
            raise PotezaError("{file} holds the games themselves. Choose another name.", file=path)
        self._run(
            lambda: write_handout(self._games(whole_file), path, self._settings), Message("Saved as {file}.", file=path)
        )

    def print(self, whole_file: bool) -> None:
        try:
            from PyQt6.QtPrintSupport import QPrintDialog, QPrinter
        except ImportError as error:
            raise PotezaError("Qt cannot be loaded: {reason}.", reason=error) from error
        from frontend.study.handout.pages import print_handout

        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        done = Message("The handout has gone to the printer.")
        ask(
            QPrintDialog(printer, self._window),
            self._notices,
            lambda: self._run(lambda: print_handout(self._games(whole_file), printer, self._settings), done),
        )

    def _run(self, make: Callable[[], Iterator[None]], done: Message) -> None:
        def work() -> Generator[None, None, None]:
            yield from make()
            self._notices.clear(_KEY)
            self._notices.problems(self._damage, "problem")
            self._notices.news(done)

        def cancel() -> None:
            self.task.stop()
            steps.close()

        self.task.start(steps := work())
        self._notices.news(Message("Making the handout…"), _KEY, [(mark("Cancel"), cancel)], on_close=cancel)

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
            self._damage += [problem for _, problem in reading.damage]
            if reading.game:
                yield reading.game
