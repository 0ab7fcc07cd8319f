"""Find mate: Pogon's solver looks for a mate by checks alone."""

from frontend.config.engine_list import BUILT_IN
from frontend.engines.engine import Engine
from frontend.engines.failure import Failure
from frontend.engines.search import Search
from frontend.game.tree import Node
from frontend.message import Message, mark
from frontend.protocols.messages import Limit, Request
from frontend.ui.commands.parts import Commands, Parts

_KEY = "mate"
_SECONDS = 60


class MateCommands(Commands):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        session = self.session
        self._engine: Engine | None = None
        self.menus.command(
            self.menus.engines,
            "Find mate",
            self._find,
            "Ctrl+Shift+M",
            offered=lambda rules: rules.has_mate_solver,
            enabled=lambda: session.node.position.outcome() is None,
        )
        session.leaving.connect(self._stop)

    def _find(self) -> None:
        self._stop()
        node = self.session.node
        self._engine = engine = self.context.factory.engine(BUILT_IN, node.position.rules)
        engine.finished.connect(lambda search: self._report(node, search))
        engine.failed.connect(self._on_failure)
        engine.search(Search(Request(node.position, Limit(seconds=_SECONDS), seeks_mate=True)))
        self.parts.set_helpers(_KEY, [engine])
        self.notices.news(Message("Looking for a mate…"), _KEY, [(mark("Cancel"), self._stop)], on_close=self._stop)

    def _stop(self) -> None:
        self.notices.clear(_KEY)
        if self._engine:
            self._engine.close()

    def _on_failure(self, failure: Failure) -> None:
        self.notices.problem(failure.message, _KEY)

    def _report(self, node: Node, search: Search) -> None:
        self._stop()
        answer = search.mate
        if answer is None or not answer.is_certain:
            self.notices.news(Message("No mate was found in {seconds} s.", seconds=_SECONDS), _KEY)
        elif not answer.moves:
            self.notices.news(Message("There is no mate by checks alone."), _KEY)
        else:
            line = " ".join(self.context.notation.line(node.position.line(answer.moves)))
            found = Message("Mate in {count}: {line}", count=len(answer.moves), line=line)
            self.notices.news(found, _KEY, [(mark("Add to the game"), lambda: self._add(node, list(answer.moves)))])

    def _add(self, node: Node, moves: list[str]) -> None:
        if self.session.game.survivor(node) is node:
            self.session.show(node)
            self.session.add_line(moves)
