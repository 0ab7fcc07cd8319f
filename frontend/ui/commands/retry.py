"""Retry my mistakes: each is set up again, with the move list hidden because it shows the answer."""

from frontend.config import settings as keys
from frontend.drawing.scene import Shape
from frontend.engines.engine import Engine
from frontend.engines.failure import Failure
from frontend.game.outcome import Side
from frontend.game.tree import Node
from frontend.message import Message, mark
from frontend.protocols.messages import Limit
from frontend.study.accuracy import summarise
from frontend.study.retry import Attempt
from frontend.ui.commands.parts import Commands, Parts
from frontend.ui.commands.study import StudyCommands
from frontend.ui.panels.notices import Offer

_KEY = "retry"


class Retry(Commands):
    def __init__(self, parts: Parts, study: StudyCommands) -> None:
        super().__init__(parts)
        self._study = study
        self._mistakes: list[Node] = []
        self._index = 0
        self._engine: Engine | None = None
        self._attempt: Attempt | None = None
        self._is_asking = False
        self.session.moved.connect(self._on_move)
        self.session.leaving.connect(self.end)
        self.session.seated.connect(self.end)

    def begin(self, side: Side) -> None:
        self.end()
        self._study.stop_analysis()
        self._mistakes, self._index = [node for node, _ in summarise(self.session.game)[side].mistakes], 0
        self._engine = self.context.factory.advising_engine(self.context.rules)
        self._engine.failed.connect(self._on_failure)
        self._engine.start()
        self.parts.board.set_flipped(side is Side.SECOND)
        self._ask()

    def end(self) -> None:
        if self._engine:
            self._engine.close()
            self._engine = self._attempt = None
            self._set_asking(False)
            self.notices.clear(_KEY)

    @property
    def _mistake(self) -> Node:
        return self._mistakes[self._index]

    def _set_asking(self, asking: bool) -> None:
        self._is_asking = asking
        self.parts.side.moves.set_hidden_moves(asking)
        if before := self._mistake.parent:
            span = before.position.span(self._mistake.position.move) if asking else None
            self.parts.board.advise(_KEY, before.position, [Shape(*span, "R", 0.5)] if span else [])

    def _tell(self, message: Message, *offers: Offer) -> None:
        self.notices.news(message, _KEY, offers, on_close=self.end)

    def _ask(self, verdict: Message | None = None) -> None:
        self._attempt = None
        self.session.show(self.session.game.survivor(self._mistake.parent or self._mistake))
        self._set_asking(True)
        move = self.context.notation.numbered(self._mistake.position)
        task = Message(
            "{number} of {total}: {move} was played here. Find a better move.",
            number=self._index + 1,
            total=len(self._mistakes),
            move=move,
        )
        self._tell(verdict or task, (mark("Show the answer"), self._reveal), (mark("Skip"), self._next))

    def _on_move(self, node: Node) -> None:
        if self._engine and self._is_asking and node.parent is self._mistake.parent:
            limit = Limit(seconds=max(0.3, self.settings[keys.REVIEW_SECONDS]))
            self._attempt = Attempt(self._engine, self._mistake, node.position, limit)
            self._attempt.judged.connect(lambda is_good: self._on_judged(node, is_good))
            self._tell(Message("Checking your move…"))
            self._attempt.start()

    def _on_judged(self, node: Node, is_good: bool) -> None:
        move = self.context.notation.move(node.position)
        if is_good:
            self._set_asking(False)
            self._tell(Message("{move} is a good move.", move=move), (mark("Continue"), self._next))
        else:
            self._ask(Message("{move} is not it. Try again.", move=move))

    def _reveal(self) -> None:
        self._set_asking(False)
        others = [node for node in self._mistake.siblings if node is not self._mistake]
        answer = next((node for node in others if node.notes.command("review")), others[0] if others else self._mistake)
        self.session.show(self.session.game.survivor(answer))
        self._tell(
            Message("{move} was best.", move=self.context.notation.move(answer.position)),
            (mark("Continue"), self._next),
        )

    def _next(self) -> None:
        if self._index + 1 < len(self._mistakes):
            self._index += 1
            self._ask()
        else:
            self.end()
            self.notices.news(Message("That was the last mistake."))

    def _on_failure(self, failure: Failure) -> None:
        self.end()
        self.notices.problem(failure.message)
