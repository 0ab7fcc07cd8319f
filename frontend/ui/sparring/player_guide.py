"""Chooses opening moves as often as one of the library's players has chosen them."""

import json
import random
from collections.abc import Callable
from typing import Any

import msgspec

from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.library.filters import Filter
from frontend.library.records import Exploration
from frontend.library.requests import Explore
from frontend.message import Message
from frontend.play.guide import Chosen, Guide
from frontend.ui.library.filter_record import filter_record, recorded_filter
from frontend.ui.services.library import LibraryService

_TURNS_TO_TRANSPOSE = 5
"""After this many turns outside the player's games, the library is no longer asked."""


def games_text(games: Filter) -> str:
    """Returns a filter as `Sparring.games` holds it."""
    return json.dumps(filter_record(games), separators=(",", ":"))


def _turn_before(position: Position) -> Position | None:
    return position.parent and position.parent.parent


class PlayerGuide(Guide):
    def __init__(self, library: LibraryService, games: str, side: Side) -> None:
        super().__init__()
        self._library = library
        self._games = games
        self._side = side
        self._is_known: dict[Position, bool] = {}
        """For each of the engine's turns so far, whether the player's games had a move."""

    def choose(self, position: Position, chosen: Chosen) -> None:
        def draw(counts: dict[str, int]) -> None:
            chosen(random.choices(list(counts), list(counts.values()))[0] if counts else None)

        def answer(counts: dict[str, int]) -> None:
            before = _turn_before(position)
            if counts or before is None or before in self._is_known:
                draw(counts)
            else:  # The game has been resumed, and only the turn before tells whether it leaves the games just now.
                self._look_up(before, lambda earlier: draw({}))

        if self._is_far_outside(position):
            self._is_known[position] = False
            chosen(None)
        else:
            self._look_up(position, answer)

    def remark(self, position: Position) -> Message | None:
        turn = position if position.side is self._side else position.parent
        if turn is None or self._is_known.get(turn, True):
            return None
        before = _turn_before(turn)
        if before and not self._is_known.get(before):
            return None
        return Message("This player's games end here. Pogon plays on.")

    def _is_far_outside(self, position: Position) -> bool:
        turn: Position | None = position
        for _ in range(_TURNS_TO_TRANSPOSE):
            if (turn := turn and _turn_before(turn)) is None or self._is_known.get(turn, True):
                return False
        return True

    def _look_up(self, position: Position, use: Callable[[dict[str, int]], object]) -> None:
        """Finds how often the player has made each move in this position, by whatever way their games came to it."""

        def count(found: Exploration) -> None:
            counts = {one.move: one.tally.games for one in found.moves if position.legal_move(one.move) == one.move}
            self._is_known[position] = bool(counts)
            use(counts)
            self.remark_changed.emit()

        try:
            games = recorded_filter(msgspec.json.decode(self._games, type=dict[str, Any]))
        except msgspec.MsgspecError:
            self.failed.emit(Message("The saved game no longer says whose openings are played."))
            return
        request = Explore(games._replace(side=self._side), position.rules.name, position.fen())
        self._library.ask(self, request, count, self.failed.emit)
