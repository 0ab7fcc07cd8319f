"""An engine that plays a guide's moves for as long as there are any."""

from functools import partial
from typing import TYPE_CHECKING

from frontend.engines.failure import Failure
from frontend.game.rules import Position
from frontend.message import Message
from frontend.play.guide import Guide
from frontend.play.players import EnginePlayer, Turn
from frontend.protocols.messages import Limit

if TYPE_CHECKING:
    from frontend.engines.engine import Engine


class SparringPlayer(EnginePlayer):
    """Its clock stands still while it waits for the guide."""

    def __init__(self, engine: "Engine", limit: Limit, suffix: str, guide: Guide) -> None:
        super().__init__(engine, limit, suffix=suffix)
        self._guide = guide
        self._guided: Turn | None = None
        """The turn for which the guide has been asked and has not answered yet."""
        guide.failed.connect(self._on_guide_failed)
        guide.remark_changed.connect(self.remark_changed)

    def remark(self, position: Position) -> Message | None:
        return self._guide.remark(position)

    def prepare(self) -> None:
        super().prepare()
        self._guide.prepare()

    def move_now(self) -> None:
        if turn := self._guided:
            self._guide.cancel()
            self._on_chosen(turn, None)
        super().move_now()

    def cancel(self) -> None:
        super().cancel()
        self._guided = None
        self._guide.cancel()

    def _choose(self, turn: Turn) -> None:
        self._guided = turn
        self._guide.choose(turn.position, partial(self._on_chosen, turn))

    def _on_chosen(self, turn: Turn, move: str | None) -> None:
        if turn is self._guided:
            self._guided = None
            self._play_or_search(turn, move) if move else super()._choose(turn)

    def _on_guide_failed(self, problem: Message) -> None:
        if self._guided:
            self.failed.emit(Failure(problem))
