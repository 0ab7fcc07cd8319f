"""A book that is open in the window: its file, the scanning of its pages, and what has been read in them."""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.jobs.idle_task import IdleTask
from frontend.jobs.progress import Progress
from frontend.message import Message, PotezaError
from frontend.required import required
from frontend.scan.books.book_file import BookFile
from frontend.scan.books.lines import LineReader, ReadDiagram, ReadMove, alone
from frontend.scan.books.records import Corrected, Facts, Figure, ScannedPage, Spot, Token
from frontend.scan.books.requests import OpenBook, ScanPage
from frontend.scan.books.store import Bookmark, BookStore
from frontend.scan.requests import ScanRequest
from frontend.scan.scanner import Scanner

_LOOK_BACK = 10
"""A move is traced back through at least this many pages to a diagram or the start of its game."""
_NEIGHBOURS, _KEPT = 3, 20
_PATIENCE_MS = 60_000
_MOST_FAILURES_IN_A_ROW = 8


class _ReadPage(NamedTuple):
    moves: list[ReadMove]
    diagrams: list[ReadDiagram]


class Book(QObject):
    opened = pyqtSignal()
    changed = pyqtSignal()
    """Emitted when a page has been scanned, read or corrected."""
    failed = pyqtSignal(Message)
    """Emitted when the file cannot be read, or no longer can. All work has then stopped."""
    complained = pyqtSignal(Message)
    """Emitted with a problem after which the book can still be read."""

    def __init__(self, parent: QObject, path: Path) -> None:
        super().__init__(parent)
        self.path, self.title = path, path.stem
        self.file: BookFile | None = None
        """It is `None` until the book has been opened, and when it has failed."""
        self._expected: BookFile | None = None
        self.facts = Facts("", [], [])
        self.bookmark = Bookmark()
        self.figures: dict[int, list[Figure]] = {}
        """Each page that has been scanned has an entry."""
        self.unreadable: dict[int, Message] = {}
        """These pages could not be scanned. They count as empty, and are tried again when the book is next opened."""
        self.drawer, self._scanner = Scanner(self), Scanner(self)
        self._store: BookStore | None = None
        self._corrections: dict[int, int] = {}
        self._unstored: dict[int, list[Token]] = {}
        self._wanted: Sequence[int] = (1,)
        self._is_scanning, self._failures = False, 0
        self._read: dict[int, _ReadPage] = {}
        self._stale: set[int] = set()
        self._being_read: Sequence[int] = ()
        self._reading = IdleTask(self, 0.006)
        self._reading.done.connect(self._read_wanted)

    @property
    def pages(self) -> int:
        return len(self.facts.sizes)

    @property
    def is_scanned(self) -> bool:
        return 0 < self.pages <= len(self.figures)

    @property
    def scanning(self) -> Progress:
        text = Message("Looking for diagrams: page {done} of {total}", done=len(self.figures), total=self.pages)
        return Progress(text, len(self.figures) / max(1, self.pages))

    @property
    def store(self) -> BookStore:
        return required(self._store)

    def open(self) -> None:
        """Opens the file as it is now. A `PotezaError` says at once what can be told without reading it."""
        self.close()
        self._expected = BookFile.at(self.path)
        self.ask(self.drawer, OpenBook(self._expected), self._on_opened, self._fail)

    def close(self) -> None:
        self.file, self._is_scanning = None, False
        self._reading.cancel()
        self.drawer.close()
        self._scanner.close()

    def release(self) -> None:
        self.close()
        if self._store:
            self._store.close()
            self._store = None

    def ask(
        self,
        scanner: Scanner,
        request: ScanRequest[Any],
        done: Callable[[Any], object],
        failed: Callable[[Message], object],
    ) -> None:
        """An answer counts only if the file is still the same. A request that takes a minute has failed."""

        def check(then: Callable[[Any], object], value: object) -> None:
            try:
                required(self._expected).require_unchanged()
            except PotezaError as error:
                self._fail(error.message)
            else:
                then(value)

        def give_up() -> None:
            if job.is_running:
                job.cancel()
                check(failed, Message("Reading {file} has taken too long.", file=self.path.name))

        job = scanner.ask(request)
        job.done.connect(partial(check, done))
        job.failed.connect(partial(check, failed))
        timer = QTimer(job)
        timer.timeout.connect(give_up)
        timer.start(_PATIENCE_MS)

    def _fail(self, problem: Message) -> None:
        self.close()
        self.failed.emit(problem)

    def _on_opened(self, facts: Facts) -> None:
        if not facts.sizes:
            self._fail(Message("{file} is damaged, or is not a PDF file.", file=self.path))
            return
        if self._store:
            self._store.close()
        try:
            self._store = BookStore(facts.key)
        except PotezaError as error:
            self._store = BookStore(facts.key, is_on_disk=False)
            self._complain_of_store(error)
        self.file, self.facts, self.unreadable, self._failures = self._expected, facts, {}, 0
        self._corrections = self.store.corrections()
        self.figures = {page: found for page, found in self.store.figures().items() if page in self._all}
        self._read, self._unstored, self._being_read = {}, {}, ()
        own = self.store.bookmark()
        earlier = None if own else self.store.earlier_bookmark(self.path)
        self.bookmark = own or earlier or Bookmark()
        self.opened.emit()
        if earlier:
            changed = Message("{file} has changed since you last read it, so it is scanned again.", file=self.path.name)
            self.complained.emit(changed)
        self.set_bookmark(self.bookmark)
        self.want(self._wanted)

    @property
    def _all(self) -> range:
        return range(1, self.pages + 1)

    def remember(self, write: Callable[[BookStore], object]) -> bool:
        """Writes to the store, and returns whether that has worked. If not, the user is told."""
        try:
            if self._store:
                write(self._store)
        except PotezaError as error:
            self._complain_of_store(error)
            return False
        return True

    def _complain_of_store(self, error: PotezaError) -> None:
        text = Message("{problem} Your corrections and your place in this book are not kept.", problem=error.message)
        self.complained.emit(text)

    def set_bookmark(self, bookmark: Bookmark) -> None:
        self.bookmark = bookmark
        self.remember(lambda store: store.set_bookmark(self.path, bookmark))

    def want(self, pages: Sequence[int]) -> None:
        """Names the pages in view, which are scanned and read before all others."""
        self._wanted = pages
        self._scan_next()
        self._read_wanted()

    def _scan_next(self) -> None:
        if self._is_scanning or not (self.file and self.pages):
            return
        first, last = min(self._wanted, default=1), max(self._wanted, default=1)
        before = range(first - 1, first - _LOOK_BACK - 1, -1)
        order = chain(self._wanted, before[:1], [last + 1], before, range(last, self.pages + 1), self._all)
        if (page := next((one for one in order if one in self._all and one not in self.figures), None)) is None:
            self._scanner.close()
            return
        self._is_scanning = True
        self.ask(self._scanner, ScanPage(self.file, page), self._on_scanned, partial(self._on_unreadable, page))

    def _on_scanned(self, page: ScannedPage) -> None:
        self._failures = 0
        if not self.remember(lambda store: store.put(page)):
            self._unstored[page.number] = page.tokens
        self._take(page.number, self.store.corrected(page.number, page.figures))

    def _on_unreadable(self, page: int, problem: Message) -> None:
        self.unreadable[page], self._unstored[page] = problem, []
        self._failures += 1
        if self._failures >= _MOST_FAILURES_IN_A_ROW and len(self.unreadable) > len(self.figures):
            self._fail(problem)  # Not one page has worked.
            return
        self.complained.emit(Message("Page {page} was not scanned. {problem}", page=page, problem=problem))
        self._take(page, [])

    def _take(self, page: int, figures: list[Figure]) -> None:
        self._is_scanning = False
        self._change(page, figures)
        self._scan_next()

    def catch_up(self) -> None:
        """Takes in the corrections that other windows have made."""
        seen, self._corrections = self._corrections, self.store.corrections()
        for page, count in self._corrections.items():
            if count != seen.get(page) and page in self.figures:
                self._take_corrected(page, self.store.corrected(page, self.figures[page]))

    def correct(self, spot: Spot, diagram: Corrected) -> None:
        figures = list(self.figures[spot.page])
        figures[spot.place] = figures[spot.place]._replace(diagram=diagram)
        if self.remember(lambda store: store.correct(spot.page, diagram)):
            self._corrections[spot.page] = self._corrections.get(spot.page, 0) + 1
        self._take_corrected(spot.page, figures)

    def _take_corrected(self, page: int, figures: list[Figure]) -> None:
        self._read.pop(page, None)
        self._reading.cancel()
        self._stale.update(self._being_read)
        self._change(page, figures)

    def _change(self, page: int, figures: list[Figure]) -> None:
        """What a page holds bears on the page before it, on some after it, and on any that names its diagrams."""
        self.figures[page] = figures
        last = self.pages if any(figure.label for figure in figures) else page + _LOOK_BACK
        self._stale.update(range(page - 1, last + 1))
        self._read_wanted()
        self.changed.emit()

    def moves_on(self, page: int) -> list[ReadMove]:
        return self._read[page].moves if page in self._read else []

    def is_read(self, page: int) -> bool:
        return page in self._read

    def diagram(self, spot: Spot) -> ReadDiagram:
        """Until its page has been read, a diagram has only what the picture and the caption say."""
        if spot.page in self._read:
            return self._read[spot.page].diagrams[spot.place]
        return alone(spot, self.figures[spot.page][spot.place].diagram)

    def _read_wanted(self) -> None:
        due = [
            page for page in self._wanted if page in self.figures and (page in self._stale or not self.is_read(page))
        ]
        if due and self.file and not self._reading.is_running:
            first = last = due[0]
            while first - 1 in self.figures and first > due[0] - _NEIGHBOURS - _LOOK_BACK:
                first -= 1
            while last + 1 in self.figures and last < due[-1] + _NEIGHBOURS:
                last += 1
            self._being_read = range(max(first, due[0] - _NEIGHBOURS), last + 1)
            self._stale.difference_update(self._being_read)
            self._reading.start(self._read_pages(range(first, last + 1)))

    def _read_pages(self, pages: range) -> Iterator[None]:
        reader = LineReader(dict(self.figures), self._tokens)
        for page in pages:
            yield from reader.read(page)
        self._read = {page: one for page, one in self._read.items() if abs(page - pages[-1]) <= _KEPT}
        self._read |= {page: _ReadPage(reader.moves[page], reader.diagrams_on(page)) for page in self._being_read}
        self.changed.emit()

    def read_all(self) -> Generator[object, None, list[ReadDiagram]]:
        """Reads the whole of a book that has been scanned, and returns its diagrams."""
        reader = LineReader(dict(self.figures), self._tokens)
        for page in self._all:
            yield Progress(
                Message("Reading the moves: page {done} of {total}", done=page, total=self.pages), page / self.pages
            )
            yield from reader.read(page)
            reader.moves.clear()
        return [found for page in self._all for found in reader.diagrams_on(page)]

    def _tokens(self, page: int) -> list[Token]:
        return self._unstored[page] if page in self._unstored else self.store.tokens(page) or []
