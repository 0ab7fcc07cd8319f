"""A hint: the adviser's move as an arrow. Its engine runs only for that second."""

from typing import TYPE_CHECKING

from frontend.drawing.scene import Shape
from frontend.engines.failure import Failure
from frontend.message import Message
from frontend.protocols.messages import Limit, Request
from frontend.ui.commands.parts import Commands, Parts

if TYPE_CHECKING:
    from frontend.engines.engine import Engine
    from frontend.engines.search import Search

_LIMIT = Limit(seconds=0.7)


class Hint(Commands):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._engine: Engine | None = None
        parts.closing.connect(self._stop)

    def ask(self) -> None:
        from frontend.engines.search import Search

        position = self.session.node.position
        if position.outcome():
            return
        self._stop()
        self._engine = self.context.factory.advising_engine(self.context.rules)
        self._engine.finished.connect(self._show)
        self._engine.failed.connect(self._on_failure)
        self._engine.search(Search(Request(position, _LIMIT, lines=1)))

    def _stop(self) -> None:
        if self._engine:
            self._engine.close()

    def _show(self, search: "Search") -> None:
        self._stop()
        position = search.request.position
        if search.move and position is self.session.node.position and (span := position.span(search.move)):
            self.parts.board.advise("hint", position, [Shape(*span, "B")])
            self.notices.news(Message("Hint: {move}", move=self.context.notation.move(position.after(search.move))))

    def _on_failure(self, failure: Failure) -> None:
        self.notices.problem(failure.message)
