"""Goes through a player's games, several at a time. It can be stopped at any moment, and keeps each finished game."""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from PyQt6.QtCore import QTimer

from frontend.config.engine_list import EngineSpec
from frontend.config.settings import Settings
from frontend.evaluation.evaluator import Evaluator
from frontend.evaluation.inquiry import Inquiry, Priority
from frontend.evaluation.steps import Steps
from frontend.game.tree import Game
from frontend.jobs.job import Job
from frontend.jobs.progress import Progress
from frontend.library.records import Row
from frontend.library.requests import Task
from frontend.message import Message, PotezaError, mark
from frontend.protocols.messages import Limit
from frontend.required import required
from frontend.rules.files import open_source
from frontend.study.player_ratings import ratings_of
from frontend.training.mining import GameToMine, Peers, PlayerGame, mine_and_store
from frontend.training.people import Decks
from frontend.training.tasks import GetGame

Ask = Callable[[Task[Any], Callable[[Any], object]], object]
"""Has a task run in the library, and passes its answer on."""


def game_from_text(text: str) -> Game:
    return required(next(open_source(Path("game"), contents=text.encode(errors="replace")).readings()).game)


class Miner(Job):
    def __init__(
        self, decks: Decks, limit: Limit, ask: Ask, evaluator: Evaluator, engine: EngineSpec | None = None
    ) -> None:
        """Games that `engine` does not play go to their analysis engine."""
        super().__init__(None)
        self._decks = decks
        self._limit = limit
        self._ask = ask
        self._evaluator = evaluator
        self._engine = engine
        self._inquiries: set[Inquiry] = set()
        self._is_fetching = False
        self._waiting: deque[tuple[PlayerGame | GameToMine, Settings | None]] = deque()
        self.total = self.games = self.cards = 0
        self.others: set[str] = set()
        """The people other than the user whose games have been gone through."""

    @property
    def report(self) -> Message:
        return Message(
            "Games: {games} of {total}. New cards: {cards}.", games=self.games, total=self.total, cards=self.cards
        )

    def add(self, games: Iterable[PlayerGame | GameToMine], comparing: Settings | None = None) -> None:
        """Puts games ahead of those that are waiting.

        With `comparing` they are also compared with people. Those settings have the rating for a game without any.
        """
        new = [(game, comparing) for game in games]
        self._waiting.extendleft(reversed(new))
        self.total += len(new)
        if not self.is_running:
            self._begin()
        QTimer.singleShot(0, self._next)

    def stop(self, problem: Message | None = None) -> None:
        if problem:
            self._fail(problem)
        else:
            self.cancel()

    def _stop_work(self) -> None:
        while self._inquiries:
            self._inquiries.pop().cancel()

    def _next(self) -> None:
        """The library answers only the latest request of a kind, so one game is fetched at a time."""
        if not self.is_running or self._is_fetching or len(self._inquiries) >= self._evaluator.most_engines:
            return
        if not self._waiting:
            if not self._inquiries:
                self._succeed()
            return
        waiting, comparing = self._waiting.popleft()
        if isinstance(waiting, GameToMine):
            self._mine(waiting, comparing)
        else:
            self._is_fetching = True
            self._ask(GetGame(waiting.id), partial(self._on_game, waiting, comparing))

    def _on_game(self, listed: PlayerGame, comparing: Settings | None, found: tuple[str, Row] | None) -> None:
        self._is_fetching = False
        if found:
            game, row = game_from_text(found[0]), found[1]
            self._mine(GameToMine(game, listed.side, row.date, row.opening, listed.key, listed.person), comparing)
        else:
            self._count(0)

    def _mine(self, given: GameToMine, comparing: Settings | None) -> None:
        def on_done(cards: int) -> None:
            self._inquiries.discard(inquiry)
            self._count(cards)

        if not self.is_running:
            return
        engine = self._engine if self._engine and self._engine.plays(given.game.rules.family) else None
        try:
            inquiry = self._evaluator.start(
                self._steps(given, comparing), mark("Training"), on_done, self.stop, Priority.LATER, engine
            )
        except PotezaError as error:
            self.stop(error.message)
            return
        self._inquiries.add(inquiry)
        QTimer.singleShot(0, self._next)

    def _steps(self, given: GameToMine, comparing: Settings | None) -> Steps[int]:
        deck = self._decks.of(given.person)
        self.others.update(filter(None, [deck.person]))
        peers = Peers(ratings_of(given.game, comparing)[given.side], self._evaluator.store) if comparing else None
        tablebase = self._evaluator.tablebase(given.game.rules)
        return (yield from mine_and_store(deck, given, self._limit, tablebase, peers))

    def _count(self, cards: int) -> None:
        if self.is_running:
            self.games, self.cards = self.games + 1, self.cards + cards
            self._report(Progress(self.report, self.games / self.total))
            QTimer.singleShot(0, self._next)
