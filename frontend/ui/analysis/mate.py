"""Find mate: Pogon's solver looks for a mate by checks alone."""

from PyQt6.QtCore import QObject

from frontend.config.engine_list import BUILT_IN
from frontend.engines.engine import Engine
from frontend.engines.failure import Failure
from frontend.engines.search import Search
from frontend.game.tree import Node
from frontend.message import Message, mark
from frontend.protocols.messages import Limit, Request
from frontend.ui.tab_model import TabModel

_KEY = "mate"
_SECONDS = 60


class MateSearch(QObject):
    def __init__(self, model: TabModel) -> None:
        super().__init__(model)
        self._model = model
        self._engine: Engine | None = None
        model.leaving.connect(self._stop)

    def start(self) -> None:
        self._stop()
        node = self._model.cursor
        engine = self._model.context.engine_service.lend(mark("Find mate"), node.position.rules, self._stop, BUILT_IN)
        self._engine = engine
        engine.finished.connect(lambda search: self._report(node, search))
        engine.failed.connect(self._on_failure)
        engine.search(Search(Request(node.position, Limit(seconds=_SECONDS), seeks_mate=True)))
        self._model.notices.inform(
            Message("Looking for a mate…"), _KEY, [(mark("Cancel"), self._stop)], on_close=self._stop
        )

    def _stop(self) -> None:
        self._model.notices.clear(_KEY)
        if engine := self._engine:
            self._engine = None
            self._model.context.engine_service.give_back(engine)

    def _on_failure(self, failure: Failure) -> None:
        self._stop()
        self._model.notices.problem(failure.message, _KEY)

    def _report(self, node: Node, search: Search) -> None:
        self._stop()
        answer = search.mate
        if answer is None or not answer.is_certain:
            self._model.notices.inform(Message("No mate was found in {seconds} s.", seconds=_SECONDS), _KEY)
        elif not answer.moves:
            self._model.notices.inform(Message("There is no mate by checks alone."), _KEY)
        else:
            line = " ".join(self._model.context.notation.line(node.position.line(answer.moves)))
            found = Message("Mate in {count}: {line}", count=len(answer.moves), line=line)
            self._model.notices.inform(
                found, _KEY, [(mark("Add to the game"), lambda: self._add(node, list(answer.moves)))]
            )

    def _add(self, node: Node, moves: list[str]) -> None:
        document = self._model.document
        if document.game.nearest_in_tree(node) is node and self._model.driver.permissions.edit:
            document.go_to(node)
            document.add_line(moves)
