"""Find mate: Pogon's solver looks for a mate by checks alone."""

from frontend.config.engine_list import BUILT_IN
from frontend.evaluation.evaluation import Evaluation
from frontend.game.tree import Node
from frontend.message import Message, mark
from frontend.protocols.messages import Limit, Request
from frontend.ui.analysis.asking import Asker

_KEY = "mate"
_SECONDS = 60


class MateSearch(Asker):
    _node: Node

    def start(self, node: Node) -> None:
        self._node = node
        self._ask(Request(self._node.position, Limit(seconds=_SECONDS), seeks_mate=True), mark("Find mate"), BUILT_IN)
        self._model.notices.inform(
            Message("Looking for a mate…"), _KEY, [(mark("Cancel"), self._stop)], on_close=self._stop
        )

    def _stop(self) -> None:
        self._model.notices.clear(_KEY)
        super()._stop()

    def _show(self, evaluation: Evaluation) -> None:
        node, answer = self._node, evaluation.mate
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
