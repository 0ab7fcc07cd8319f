"""Keeps the tabs in `tabs.json`, and brings them back at the next start."""

import contextlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QObject, QTimer

from frontend.config.tab_list import FILE_NAME, Fields, TabList, read_tab_list, write_tab_list
from frontend.jobs.idle_task import IdleTask, in_thread
from frontend.message import Message, PotezaError, excerpt, mark
from frontend.ui.shell.page import Page
from frontend.ui.shell.page_set import PageSet

_WRITE_DELAY_MS = 250
_MOST_CLOSED = 20


class TabMemory(QObject):
    def __init__(self, tabs: PageSet, folder: Path | None) -> None:
        super().__init__(tabs)
        self._tabs = tabs
        self._file = folder / FILE_NAME if folder else None
        self._marker = folder / "opening" if folder else None
        """While a tab is being brought back it holds the tab's number, which a crash then leaves behind."""
        self.closed: list[Fields] = []
        self._written = TabList([], [], 0)
        self._is_ready = False
        self._writer = IdleTask(None)
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._start_writing)
        tabs.any_changed.connect(self._schedule)
        tabs.tab_closing.connect(self._keep_closed)
        tabs.closing.connect(self._finish)

    @property
    def is_idle(self) -> bool:
        return not (self._timer.isActive() or self._writer.is_running)

    def restore(self) -> None:
        """A tab that cannot be opened, or that the last start did not survive, is set aside among the closed ones."""
        self._written = read_tab_list(self._file) if self._file else self._written
        records, current, self.closed = self._written.tabs, self._written.current, list(self._written.closed)
        crashed, opened, failures = self._read_marker(), {}, []
        for number, fields in enumerate(records):
            try:
                if str(number) == crashed:
                    raise PotezaError("Poteza stopped while it was opening this game.")
                self._mark(number)
                opened[number] = self._open(fields)
                self._tabs.reuses_tabs = False
                self._tabs.repaint()
            except PotezaError as error:
                failures.append((fields, error))
                self.closed.append(fields)
        self._mark(None)
        self._tabs.reuses_tabs = True
        if opened:
            for unused in [tab for tab in self._tabs.pages if tab not in opened.values()]:
                if not self._tabs.is_needed(unused):
                    self._tabs.close_tab(unused, can_reopen=False)
            self._tabs.show_tab(opened.get(current) or self._tabs.page)
        self._report(failures)
        QTimer.singleShot(0, self._tabs.context.put_repairs_in_front)
        self._is_ready = True
        self._schedule()

    def write_now(self) -> None:
        self._writer.finish()
        if self._is_ready:
            self._timer.stop()
            self._writer.start(self._write())
            self._writer.finish()

    def reopen_last(self) -> None:
        """A tab that cannot be opened just now goes behind the other closed ones, so it is kept and blocks none."""
        fields = self.closed.pop()
        try:
            self._open(fields)
        except PotezaError:
            self.closed.insert(0, fields)
            raise

    def _open(self, fields: Fields) -> Page:
        try:
            return self._tabs.reopen(fields)
        except PotezaError:
            raise
        except Exception as error:  # Whatever is wrong with one tab must not cost the others.
            raise PotezaError("{problem}", problem=excerpt(repr(error))) from error

    def _report(self, failures: list[tuple[Fields, PotezaError]]) -> None:
        def problem(fields: Fields, error: PotezaError) -> Message:
            title = excerpt(str(fields.get("title", "")))
            return Message("The tab “{title}” was set aside. {problem}", title=title, problem=error.message)

        retry = partial(self._retry, [fields for fields, _ in failures])
        self._tabs.context.notices.problems([problem(*one) for one in failures], "tabs", [(mark("Try again"), retry)])

    def _retry(self, records: list[Fields]) -> None:
        failures = []
        for fields in (one for one in records if one in self.closed):
            try:
                self._open(fields)
                self.closed = [one for one in self.closed if one != fields]
            except PotezaError as error:
                failures.append((fields, error))
        self._report(failures)

    def _fields_of(self, page: Page) -> Fields:
        return {"title": page.title.strip("●* "), **({"page": page.kind} if page.kind else {}), **page.record()}

    def _keep_closed(self, tab: Page) -> None:
        if not tab.is_unused:
            self.closed = [*self.closed, self._fields_of(tab)][-_MOST_CLOSED:]

    def _read_marker(self) -> str:
        try:
            return self._marker.read_text(errors="replace") if self._marker else ""
        except OSError:
            return ""

    def _mark(self, number: int | None) -> None:
        with contextlib.suppress(OSError):
            if self._marker and number is None:
                self._marker.unlink()
            elif self._marker:
                self._marker.write_text(str(number))

    def _schedule(self) -> None:
        if self._is_ready and not self._timer.isActive():
            self._timer.start(_WRITE_DELAY_MS)

    def _start_writing(self) -> None:
        if self._writer.is_running:
            self._schedule()
        else:
            self._writer.start(self._write())

    def _write(self) -> Iterator[object]:
        tabs, file = self._tabs, self._file
        is_fresh = len(tabs.pages) == 1 and tabs.page.is_as_at_first_start
        records = [] if is_fresh else list(map(self._fields_of, tabs.pages))
        listed = TabList(records, list(self.closed), tabs.pages.index(tabs.page), self._written.save)
        if file and listed != self._written:
            listed = listed._replace(save=listed.save + 1)
            yield from in_thread(lambda: write_tab_list(file, listed))
            self._written = listed

    def _finish(self) -> None:
        self.write_now()
        self._is_ready = False
