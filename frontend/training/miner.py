"""Goes through a player's games one after another. It can be stopped at any time, and loses at most one game's work."""

from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.engines.engine import Engine
from frontend.game.rules import Rules
from frontend.game.tree import Game
from frontend.library.records import Row
from frontend.library.requests import Task
from frontend.message import Message, PotezaError
from frontend.protocols.messages import Limit
from frontend.required import required
from frontend.rules.files import open_source
from frontend.training.mining import GameToMine, PlayerGame, mine_and_store
from frontend.training.people import Decks
from frontend.training.searching import Searcher, Searches
from frontend.training.tasks import GetGame

Ask = Callable[[Task[Any], Callable[[Any], object]], object]
"""Has a task run in the library, and passes its answer on."""


def game_from_text(text: str) -> Game:
    return required(next(open_source(Path("game"), contents=text.encode(errors="replace")).readings()).game)


class Miner(QObject):
    progressed = pyqtSignal()
    finished = pyqtSignal()

    def __init__(self, decks: Decks, limit: Limit, ask: Ask, engine_for: Callable[[Rules], Engine]) -> None:
        super().__init__()
        self._decks = decks
        self._limit = limit
        self._ask = ask
        self._engine_for = engine_for
        self._searchers: dict[str, Searcher] = {}
        self._waiting: deque[PlayerGame | GameToMine] = deque()
        self.is_running = False
        self.total = self.games = self.cards = 0
        self.problem: Message | None = None
        self.others: set[str] = set()
        """The people other than the user whose games have been gone through."""

    @property
    def engines(self) -> list[Engine]:
        return [searcher.engine for searcher in self._searchers.values()]

    @property
    def report(self) -> Message:
        return Message(
            "Games: {games} of {total}. New cards: {cards}.", games=self.games, total=self.total, cards=self.cards
        )

    def add(self, games: Iterable[PlayerGame | GameToMine]) -> None:
        """They come before those that are waiting."""
        new = list(games)
        self._waiting.extendleft(reversed(new))
        self.total += len(new)
        if not self.is_running:
            self.is_running = True
            QTimer.singleShot(0, self._next)

    def stop(self, problem: Message | None = None) -> None:
        if self.is_running:
            self.is_running, self.problem = False, problem
            for engine in self.engines:
                engine.close()
            self.finished.emit()

    def _next(self) -> None:
        if not (self.is_running and self._waiting):
            self.stop()
        elif isinstance(waiting := self._waiting.popleft(), GameToMine):
            self._mine(waiting)
        else:
            self._ask(GetGame(waiting.id), lambda found: self._on_game(waiting, found))

    def _on_game(self, listed: PlayerGame, found: tuple[str, Row] | None) -> None:
        if found:
            game, row = game_from_text(found[0]), found[1]
            self._mine(GameToMine(game, listed.side, row.date, row.opening, listed.key, listed.person))
        else:
            self._on_done(0)

    def _mine(self, given: GameToMine) -> None:
        rules = given.game.rules
        if not self.is_running:
            return
        try:
            if rules.family not in self._searchers:
                self._searchers[rules.family] = Searcher(engine := self._engine_for(rules))
                engine.failed.connect(lambda failure: self.stop(failure.message))
        except PotezaError as error:
            self.stop(error.message)
            return
        self._searchers[rules.family].engine.new_game()
        self._searchers[rules.family].run(self._guarded(given), self._on_done)

    def _guarded(self, given: GameToMine) -> Searches[int]:
        try:
            deck = self._decks.of(given.person)
            self.others.update(filter(None, [deck.person]))
            return (yield from mine_and_store(deck, given, self._limit))
        except PotezaError as error:
            self.stop(error.message)
            return 0

    def _on_done(self, cards: int) -> None:
        if self.is_running:
            self.games, self.cards = self.games + 1, self.cards + cards
            self.progressed.emit()
            QTimer.singleShot(0, self._next)
