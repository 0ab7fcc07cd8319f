"""Work on all of a book's diagrams: making exercises of them, or a PGN file."""

from collections.abc import Generator
from pathlib import Path

from frontend.config.atomic import write_file
from frontend.evaluation.evaluator import Evaluator
from frontend.evaluation.inquiry import Inquiry, Priority
from frontend.jobs.idle_task import IdleTask, in_thread
from frontend.jobs.job import Job
from frontend.jobs.progress import Progress
from frontend.message import Message, PotezaError, mark
from frontend.rules.formats import write_game
from frontend.scan.books.exercises import Omission, add_exercises
from frontend.scan.books.games import games_of
from frontend.scan.books.lines import Line, ReadDiagram
from frontend.scan.books.records import Spot
from frontend.training.deck import Deck
from frontend.ui.reading.book import Book


class _WholeBookJob(Job):
    """Waits until the book has been scanned, reads it from cover to cover, and hands its diagrams to `_use`."""

    def __init__(self, book: Book) -> None:
        super().__init__(book)
        self._book, self._task = book, IdleTask(self)
        self._task.progressed.connect(lambda: self._report(self._task.progress))
        self._task.failed.connect(self._fail)
        self.ended.connect(self.deleteLater)

    def start(self) -> None:
        self._begin()
        self._book.failed.connect(self._fail)
        self._book.changed.connect(self._follow_scan)
        self._follow_scan()

    def _follow_scan(self) -> None:
        if self.is_running and self._book.is_scanned:
            self._book.changed.disconnect(self._follow_scan)
            self._task.start(self._work())
        elif self.is_running:
            self._report(self._book.scanning)

    def _work(self) -> Generator[object, None, None]:
        self._book.catch_up()
        self.problems += dict.fromkeys(self._book.unreadable.values())
        if not (diagrams := (yield from self._book.read_all())):
            raise PotezaError("No diagram was found in {file}.", file=self._book.path.name)
        yield from self._use(diagrams)

    def _use(self, diagrams: list[ReadDiagram]) -> Generator[object, None, None]:
        raise NotImplementedError

    def _stop_work(self) -> None:
        self._task.cancel()


class ExerciseJob(_WholeBookJob):
    """Its result is a `Harvest`. The cards that it has made stay if it is cancelled."""

    def __init__(self, book: Book, deck: Deck, evaluator: Evaluator) -> None:
        super().__init__(book)
        self._deck, self._evaluator = deck, evaluator
        self._inquiry: Inquiry | None = None

    def _use(self, diagrams: list[ReadDiagram]) -> Generator[object, None, None]:
        def report(done: int) -> None:
            text = Message("Checking the solutions: {done} of {total}", done=done, total=len(diagrams))
            self._report(Progress(text, done / len(diagrams)))

        report(0)
        steps = add_exercises(self._deck, self._book.title, self._book.facts.key, diagrams, report)
        self._inquiry = self._evaluator.start(
            steps, mark("Training"), self._succeed, self._fail_or_cancel, Priority.LATER
        )
        yield None

    def _stop_work(self) -> None:
        super()._stop_work()
        if self._inquiry:
            self._inquiry.cancel()


class ExportJob(_WholeBookJob):
    """Its result is the number of games that it has written, and the diagrams that it has left out."""

    def __init__(self, book: Book, path: Path) -> None:
        super().__init__(book)
        self._path = path

    def _use(self, diagrams: list[ReadDiagram]) -> Generator[object, None, None]:
        texts = []
        for game in games_of(self._book.title, diagrams):
            texts.append(write_game(game).rstrip("\n") + "\n\n")
            yield None
        if texts:
            yield from in_thread(lambda: write_file(self._path, "".join(texts)))
        impossible: list[Spot] = [one.spot for one in diagrams if not isinstance(one.line, Line)]
        self._succeed((len(texts), dict.fromkeys(impossible, Omission.IMPOSSIBLE)))
