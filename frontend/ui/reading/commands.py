"""Opening a PDF book, and the commands of its tab."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import tr
from frontend.config.paths import from_config
from frontend.config.tab_list import Fields
from frontend.message import Message, PotezaError, excerpt, mark
from frontend.required import required
from frontend.ui import places
from frontend.ui.controls import label
from frontend.ui.files.commands import FileCommands
from frontend.ui.notices import Notice, Offer
from frontend.ui.open_games.feature import Feature, Frame
from frontend.ui.tab_model import Pane, TabModel
from frontend.ui.training.commands import TrainingCommands

if TYPE_CHECKING:
    from frontend.jobs.job import Job
    from frontend.scan.books.exercises import Harvest, Omission
    from frontend.scan.books.records import Spot
    from frontend.ui.reading.tab import BookTab

_KIND = "book"
_THIS_FILE = places.OPENING._replace(submenu=mark("This file"))


def _is_empty(model: TabModel) -> bool:
    root = model.game.root
    return model.is_beside_book and not (root.children or root.notes.comments or model.is_contest)


def _advice(model: TabModel) -> QWidget:
    advice = label("Click a diagram or a move in the book, or move a piece on the board.", role="muted", wrap=True)
    advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
    advice.setContentsMargins(12, 0, 12, 0)
    return advice


class ReadingCommands(Feature):
    name = "reading"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self.feature(FileCommands).open_book = self.open
        self.tabs.register(_KIND, self._reopen)
        self.pane(Pane(_is_empty, _advice))

        def has_diagram() -> object:
            return self._book.view.chosen

        def is_free() -> bool:
            return self._book.job is None

        add, go_to = self._book_command, places.GO_TO
        add("next_diagram", mark("Next diagram"), lambda: self._book.step(1), "Alt+PgDown", place=go_to, icon="down")
        add(
            "previous_diagram",
            mark("Previous diagram"),
            lambda: self._book.step(-1),
            "Alt+PgUp",
            place=go_to,
            icon="up",
        )
        add("page", mark("Go to a page"), lambda: self._book.pane.ask_for_page(), "Ctrl+J", place=go_to)
        add(
            "contents",
            mark("Contents"),
            self._toggle_contents,
            when=lambda: self._book.book.facts.outline,
            icon="contents",
        )
        add("zoom_in", mark("Zoom in"), lambda: self._book.view.step_zoom(1), icon="add")
        add("zoom_out", mark("Zoom out"), lambda: self._book.view.step_zoom(-1), icon="less")
        add("fit", mark("Fit the page's width"), lambda: self._book.view.set_zoom(1), "Ctrl+0", icon="fit")
        add(
            "side",
            mark("Give the diagram's move to the other side"),
            lambda: self._book.change_side(),
            when=has_diagram,
        )
        add("turn", mark("Read the diagram from the other side"), lambda: self._book.turn(), when=has_diagram)
        add("correct", mark("Correct the diagram…"), lambda: self._book.correct(), when=has_diagram)
        add("train", mark("Add all diagrams to my training"), self._train, when=is_free, place=_THIS_FILE)
        add("export", mark("Save all diagrams as PGN…"), self._ask_to_export, when=is_free, place=_THIS_FILE)
        add("left_out", mark("Diagrams that were left out…"), self._list_left_out, when=lambda: self._book.left_out)

    def _book_command(
        self,
        name: str,
        text: str,
        run: Callable[[], object],
        keys: str = "",
        when: Callable[[], object] = lambda: True,
        **more: Any,
    ) -> None:
        """Adds a command that is offered only in a book's tab."""

        def is_offered() -> bool:
            return self.tabs.page.kind == _KIND

        def is_possible() -> object:
            return is_offered() and self._book.is_open and when()

        self.command(f"reading.{name}", text, run, keys, when=is_possible, offered=is_offered, **more)

    @property
    def _book(self) -> "BookTab":
        return cast("BookTab", self.tab)

    def open(self, path: Path) -> "BookTab":
        """Shows a book's tab. A new one takes the place of an empty board."""
        from frontend.scan.books.book_file import BookFile
        from frontend.scan.requests import require_packages
        from frontend.ui.reading.tab import BookTab

        require_packages()
        file, tabs, old = BookFile.at(path), self.tabs, self.tab
        tab = next(
            (one for one in tabs.all if isinstance(one, BookTab) and one.book.path.resolve() == path.resolve()), None
        )
        tab = tab or tabs.add_tab(BookTab(tabs, path, self.commands.action))
        if not tab.book.file or tab.book.file[1:] != file[1:]:
            tab.pane.save_place()
            tab.book.open()
        tabs.show_tab(tab)
        if tabs.reuses_tabs and old is not tab and old.is_unused and old.model.driver.permissions.reuse_tab:
            tabs.close_tab(old, can_reopen=False)
        return tab

    def _reopen(self, fields: Fields) -> "BookTab":
        from frontend.ui.game_page.record import TabRecord
        from frontend.ui.open_games.reopening import reopen

        pages, tab = list(self.tabs.pages), self.open(from_config(str(fields.get("path", ""))))
        if tab not in pages:
            try:
                if reopen(self.tabs, TabRecord.from_json(fields.get("board", {})), tab) is tab:
                    tab.restore(fields)
            except PotezaError as error:  # The book can be read without the game that was on its board.
                tab.model.notices.problem(error.message)
            self.tabs.show_tab(tab)
        return tab

    def _toggle_contents(self) -> None:
        pane = self._book.pane
        pane.outline.setVisible(pane.outline.isHidden())
        (pane.view if pane.outline.isHidden() else pane.outline).setFocus()

    def _train(self) -> None:
        from frontend.ui.reading.whole_book import ExerciseJob

        self.context.engine_service.require_no_ban()
        tab, service = self._book, self.feature(TrainingCommands).trainer.service
        job = ExerciseJob(tab.book, service.deck, self.context.evaluator)
        job.done.connect(partial(self._report_exercises, tab, job))
        job.ended.connect(service.changed)
        self._show_job(tab, job)
        job.start()

    def _report_exercises(self, tab: "BookTab", job: "Job", harvest: "Harvest") -> None:
        added, known, left_out = harvest
        text = Message(
            "New exercises: {added}. Already in your training: {known}. Left out: {left_out}.",
            added=added,
            known=known,
            left_out=len(left_out),
        )
        train = mark("Train"), partial(self.feature(TrainingCommands).trainer.train_book, tab.book.facts.key)
        self._report(tab, job, text, left_out, [train] if added or known else [])

    def _ask_to_export(self) -> None:
        tab = self._book
        name = str(tab.book.path.with_suffix(".pgn"))
        self.ask_file(tr("Save all diagrams as PGN"), "PGN (*.pgn)", partial(self.export, tab), name)

    def export(self, tab: "BookTab", path: Path) -> None:
        from frontend.scan.books.book_file import is_pdf
        from frontend.ui.reading.whole_book import ExportJob

        def report(result: "tuple[int, dict[Spot, Omission]]") -> None:
            count, left_out = result
            text = Message(
                "Diagrams saved in {file}: {count}. Left out: {left_out}.",
                file=path,
                count=count,
                left_out=len(left_out),
            )
            self._report(tab, job, text, left_out, [])

        if is_pdf(path):
            raise PotezaError("{file} is the name of a PDF file. Choose a name that ends in .pgn.", file=path.name)
        job = ExportJob(tab.book, path)
        job.done.connect(report)
        self._show_job(tab, job)
        job.start()

    def _show_job(self, tab: "BookTab", job: "Job") -> None:
        def on_ended() -> None:
            tab.job = None
            tab.changed.emit()

        tab.job = job
        job.failed.connect(lambda problem: self.notices.problem(problem, self.name))
        job.ended.connect(on_ended)
        tab.pane.show_job(job)
        self.notices.clear(self.name)
        tab.changed.emit()

    def _report(
        self, tab: "BookTab", job: "Job", text: Message, left_out: "Mapping[Spot, Omission]", offers: list[Offer]
    ) -> None:
        """The notice is the book's own, so that it goes when its tab does."""
        from frontend.ui.reading.tab import REPORT

        def show_list() -> None:
            tab.model.notices.add(REPORT, notice)  # Its other offer still stands.
            self._list_left_out()

        tab.left_out = left_out
        offers = [*offers, *[(mark("Which were left out?"), show_list)] * bool(left_out)]
        if pages := sorted(tab.book.unreadable):
            listed = excerpt(", ".join(map(str, pages)))
            unread = Message("Pages left out because they could not be scanned: {pages}.", pages=listed)
            text = Message("{problem} {advice}", problem=text, advice=unread)
        notice = Notice([text, *job.problems], bool(job.problems), offers)
        tab.model.notices.add(REPORT, notice)

    def _list_left_out(self) -> None:
        from frontend.ui.reading.left_out import LeftOutDialog

        tab = self._book
        dialog = LeftOutDialog(self.window, tab.book, tab.left_out)
        self.ask(dialog, lambda: tab.choose(required(dialog.spot)))
