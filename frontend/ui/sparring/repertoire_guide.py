"""Chooses the opponent's moves from the user's repertoire, and now and then one that people play instead."""

import contextlib
import random
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING

from frontend.evaluation.forecast import Forecast
from frontend.evaluation.inquiry import Inquiry
from frontend.evaluation.steps import forecast
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.message import Message, PotezaError, mark
from frontend.play.guide import Chosen, Guide
from frontend.training.deck import Deck
from frontend.training.graph import Graph
from frontend.training.tasks import RefreshRepertoires
from frontend.ui.context import AppContext

if TYPE_CHECKING:
    from frontend.jobs.job import Job

_LEAVING = 0.15
"""The opponent leaves the repertoire this many times as often as people would, so most turns stay within it."""
_RAREST_SURPRISE = 0.03
"""It leaves only with a move that at least this share of people play."""
_PREPARED_BONUS = 0.03
"""This is added to each prepared reply's share, so that a rare one comes up too."""


def reply_chances(shares: Mapping[str, float], prepared: Collection[str]) -> dict[str, float]:
    """Returns the chance of each reply, given the share of people who play each and those that are prepared for."""
    surprises = {move: share for move, share in shares.items() if move not in prepared and share >= _RAREST_SURPRISE}
    weights = {move: shares.get(move, 0) + _PREPARED_BONUS for move in prepared}
    scale = (1 - _LEAVING * sum(surprises.values())) / sum(weights.values())
    chances = {move: weight * scale for move, weight in weights.items()}
    return chances | {move: share * _LEAVING for move, share in surprises.items()}


class RepertoireGuide(Guide):
    def __init__(self, context: AppContext, deck: Deck, user_side: Side, rating: int) -> None:
        super().__init__()
        self._context = context
        self._graph = Graph(deck, user_side)
        self._rating = rating
        self._reading: Job | None = None
        self._is_read = False
        self._when_read: Callable[[], object] | None = None
        self._inquiry: Inquiry | None = None
        self._remark: tuple[Position | None, Message | None] = None, None

    def prepare(self) -> None:
        """Has the repertoire's files read again, since they may have been edited."""
        if self._reading is None:
            library = self._context.library
            self._reading = library.start(RefreshRepertoires(), lambda has_changed: None, library.where)
            self._reading.ended.connect(self._on_read)

    def choose(self, position: Position, chosen: Chosen) -> None:
        self.cancel()
        if not self._is_read:
            self._when_read = lambda: self.choose(position, chosen)
            return
        try:
            self._ask_people(position, chosen)
        except PotezaError as error:
            self.failed.emit(error.message)

    def cancel(self) -> None:
        if self._inquiry:
            self._inquiry.cancel()
        self._inquiry = self._when_read = None

    def remark(self, position: Position) -> Message | None:
        if self._is_read and self._remark[0] is not position:
            self._remark = position, None
            with contextlib.suppress(PotezaError):  # The choice of a move meets the same problem, and reports it.
                self._remark = position, self._departure(position) or self._departure(position.parent)
        return self._remark[1]

    def _on_read(self) -> None:
        self._is_read = True
        if self._when_read:
            self._when_read()
        self.remark_changed.emit()

    def _ask_people(self, position: Position, chosen: Chosen) -> None:
        vertex = self._graph.get(position.key())
        if not (vertex and vertex.trained):
            chosen(None)
            return
        listed = [edge.move for edge in vertex.trained]
        left_out = {edge.move for edge in vertex.edges if not edge.target}

        def draw(shares: dict[str, float]) -> None:
            transposing = (move for move in shares if self._graph.get(position.after(move).key()))
            chances = reply_chances(shares, {*listed, *transposing})
            chosen(random.choices(list(chances), list(chances.values()))[0])

        def weigh(found: Forecast) -> None:
            try:
                draw({one.move: one.share for one in found.choices if one.move not in left_out})
            except PotezaError as error:
                self.failed.emit(error.message)

        def go_on_without(problem: Message | None) -> None:
            self.failed.emit(problem) if problem else draw({})

        steps = forecast(position, self._rating)
        self._inquiry = self._context.evaluator.start(steps, mark("Game"), weigh, go_on_without)

    def _departure(self, position: Position | None) -> Message | None:
        """Says how the move that led to this position left the repertoire, if it did."""
        if position is None or self._graph.get(position.key()):
            return None
        if (before := position.parent) is None:
            return Message("Your repertoire does not have this position.")
        if (vertex := self._graph.get(before.key())) is None:
            return None
        notation = self._context.notation
        move = notation.numbered(position)
        if not vertex.trained:
            return Message("Your repertoire ended before {move}.", move=move)
        if not vertex.is_own:
            return Message("Your opponent left your repertoire with {move}.", move=move)
        right = ", ".join(notation.move(before.after(edge.move)) for edge in vertex.trained)
        return Message("You left your repertoire with {move}. It has {right}.", move=move, right=right)
