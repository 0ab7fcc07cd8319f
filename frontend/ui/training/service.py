"""Training as one window uses it: the deck, the puzzles and the work that goes on in the background."""

import functools
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config import settings as keys
from frontend.jobs.job import Job
from frontend.library.requests import Task
from frontend.message import Message
from frontend.training import estimating, ration
from frontend.training.deck import Deck
from frontend.training.estimator import Estimator
from frontend.training.miner import Miner
from frontend.training.mining import USUAL_LIMIT, GameToMine, PlayerGame
from frontend.training.people import USER, Decks, people
from frontend.training.puzzles import Puzzles
from frontend.training.replies import replies_version
from frontend.training.tasks import GamesToMine, ImportPuzzles, RefreshRepertoires
from frontend.ui.context import AppContext
from frontend.ui.notices import Notice


class TrainingService(QObject):
    changed = pyqtSignal()
    job_started = pyqtSignal()
    deck_closing = pyqtSignal(object)
    """Emitted with a player's deck just before it is removed."""

    def __init__(self, parent: QObject, context: AppContext) -> None:
        super().__init__(parent)
        self.context = context
        self.decks = Decks(lambda: context.settings[keys.NEW_CARDS])
        self.deck = self.decks.own
        self._person = USER
        self._notices = context.notices
        self.miner: Miner | None = None
        self._is_report_wanted = False
        self._refreshing: Job | None = None
        self._is_stale = False
        self._imports: list[Job] = []
        self.estimator = Estimator(context.evaluator)
        self.estimator.ended.connect(self._on_estimated)
        self._estimates_shown = 0
        context.add_ons.contents_changed.connect(self._follow_add_on)

    def _follow_add_on(self, name: str) -> None:
        if name == "puzzles":
            self.changed.emit()

    @functools.cached_property
    def puzzles(self) -> Puzzles:
        return Puzzles()

    @property
    def person(self) -> str:
        """Returns the player whose queue and statistics the page shows, or the user if that player has gone."""
        return self._person if self._person in people() else USER

    @property
    def shown_deck(self) -> Deck:
        return self.decks.of(self.person)

    def show_person(self, person: str) -> None:
        self._person = person
        self.estimate_cards()
        self.changed.emit()

    def adopt(self, person: str) -> None:
        self.stop_mining()
        self.estimator.cancel()
        self.deck_closing.emit(self.decks.of(person))
        self.decks.adopt(person)
        self.show_person(USER)
        self._notices.inform(Message("The mistakes of {name} are now your own.", name=person), "mining")

    def remove(self, person: str) -> None:
        self.stop_mining()
        self.estimator.cancel()
        self.deck_closing.emit(self.decks.of(person))
        self.decks.remove(person)
        self.show_person(USER)
        self._notices.inform(Message("{name} has been removed from the training.", name=person), "mining")

    @property
    def imports(self) -> list[Job]:
        return [job for job in self._imports if job.is_running]

    def refresh_repertoires(self) -> None:
        """Reads the repertoires' files again in the background. If that is under way, it is repeated afterwards."""
        self._is_stale = self._refreshing is not None
        if self._refreshing is None and self.deck.needs_upkeep():
            self._refreshing = self._start(RefreshRepertoires(), lambda has_changed: None, "repertoires")
            self._refreshing.ended.connect(self._on_refreshed)

    def _on_refreshed(self) -> None:
        self._refreshing = None
        if self._is_stale:
            self.refresh_repertoires()
        else:
            self.estimator.add("replies", self._replies_to_foresee())

    def _replies_to_foresee(self) -> Iterator[estimating.Piece]:
        """Has the repertoires built again once the model has answered, which ranks the gaps by its answers."""
        version = replies_version(self.deck)
        yield from estimating.replies_to_foresee(self.deck, self.context.settings)
        if replies_version(self.deck) != version:
            self.refresh_repertoires()

    def estimate_cards(self) -> None:
        """Has the model of people rate, in the background, those cards of the player on show that it has not yet."""
        self.estimator.add("missed", estimating.missed_puzzles_to_rate(self.deck, lambda: self.puzzles))
        self._estimate_mistakes(self.person)

    def _estimate_mistakes(self, person: str) -> None:
        def pieces() -> Iterator[estimating.Piece]:
            yield from estimating.mistakes_to_rate(self.decks.of(person), self.context.settings)

        self.estimator.add(f"mistakes of {person}", pieces())

    def estimate_puzzles(self, theme: str = "") -> None:
        """Rates more puzzles if too few are near the user's level. An import holds the store, so it goes first."""
        pieces = estimating.puzzles_to_stock(self.puzzles, self.deck, theme)
        self.estimator.add("puzzles", takewhile(lambda piece: not self.imports, pieces))

    def _on_estimated(self) -> None:
        if self.estimator.problems:
            self._notices.problems(self.estimator.problems, "estimating")
        if self.estimator.count != self._estimates_shown:
            self._estimates_shown = self.estimator.count
            self.changed.emit()

    def import_puzzles(self, path: Path) -> None:
        job = self._start(ImportPuzzles(path.absolute()), lambda report: self._notices.inform(report), "puzzles")
        job.done.connect(lambda: self._notices.attempt(self.estimate_puzzles))
        self._imports.append(job)
        self.job_started.emit()

    def _start(self, task: Task[Any], done: Callable[[Any], object], key: str) -> Job:
        def report() -> None:
            self._notices.clear(key)
            if job.problems or job.remarks:
                self._notices.add(key, Notice(job.problems + job.remarks, is_problem=True))
            self.changed.emit()

        job = self.context.library.start(task, done, self.context.library.where)
        job.ended.connect(report)
        return job

    def find_mistakes(self, player: str) -> None:
        self.context.library.take_in_changes()
        self.context.library.ask(self, GamesToMine(player), self._mine_listed, lambda why: self._notices.problem(why))

    def _mine_listed(self, games: list[PlayerGame]) -> None:
        if games:
            self._person = self.decks.of(games[0].person).person
        self.mine(games)

    def mine(self, games: Iterable[PlayerGame | GameToMine], compares: bool = False) -> None:
        """Goes through games in the background.

        With `compares` they are also compared with people. That is for Insights, which itself shows the result.
        """
        self._notices.attempt(self._keep_the_ration)
        self._is_report_wanted = not compares or (self.miner is not None and self._is_report_wanted)
        if self.miner is None:
            self.miner = Miner(self.decks, USUAL_LIMIT, self._ask, self.context.evaluator)
            self.miner.progressed.connect(self.changed)
            self.miner.ended.connect(self._on_mined)
        self.miner.add(games, self.context.settings if compares else None)
        self.changed.emit()

    def _keep_the_ration(self) -> None:
        """A beginner's first card must not end the daily puzzles and endgames, which are on until there are cards."""
        if ration.is_wanted(self.deck):
            ration.set_wanted(self.deck, True)

    def stop_mining(self, problem: Message | None = None) -> None:
        if self.miner:
            self.miner.stop(problem)

    def _ask(self, task: Task[Any], use: Callable[[Any], object]) -> None:
        self.context.library.ask(self, task, use, self.stop_mining)

    def _on_mined(self) -> None:
        miner, self.miner = self.miner, None
        assert miner
        if self._is_report_wanted:
            self._notices.inform(
                miner.report if miner.total else Message("All of these games have been gone through."), "mining"
            )
        self._notices.problems(miner.problems, "problem")
        for person in (USER, *miner.others) if miner.cards else ():
            self._estimate_mistakes(person)
        self.changed.emit()
