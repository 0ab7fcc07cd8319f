"""The moves of a game's tree that lead to the same position by different ways.

An edit only adds its new moves to the index, and a move that has been cut off is dropped when it is next met. So an
edit costs the same in a tree of any size. A large tree is indexed between frames.
"""

from collections.abc import Hashable, Iterator

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.document.document import Change
from frontend.game.tree import Game, Node
from frontend.jobs.idle_task import IdleTask

_NODES_AT_ONCE = 200
_SLICE_SECONDS = 0.004
_MOST_WAYS = 16
"""No more ways to one position are kept, since a game can repeat it without end."""


class Transpositions(QObject):
    indexed = pyqtSignal()
    """Emitted when the moves that were left for later have all been indexed."""

    def __init__(self, parent: QObject | None, game: Game) -> None:
        super().__init__(parent)
        self._task = IdleTask(self, _SLICE_SECONDS)
        self._task.done.connect(self.indexed)
        self.set_game(game)

    def set_game(self, game: Game) -> None:
        self._task.cancel()
        self._game = game
        self._ways: dict[Hashable, list[Node]] = {}
        self._twins: dict[Node, Node | None] = {}
        self._waiting = list(reversed(game.root.children))
        self._index()

    def apply(self, change: Change) -> None:
        if change.children:
            self._waiting += (new for node, old in change.children.items() for new in node.children if new not in old)
            self._index()

    def twin(self, node: Node) -> Node | None:
        """Returns the move that `node` transposes to. Of several, each leads to the next, and the last to the first.

        Two lines are marked where they meet, and again where one of them ends while the other goes on.
        """
        if node not in self._twins:
            others = self._others(node)
            meeting = (one for one in others if _signature_before(one) != _signature_before(node))
            self._twins[node] = self.continuation(node) or next(meeting, None)
        return self._twins[node]

    def continuation(self, node: Node) -> Node | None:
        """Returns the same position in a line that goes on, if the line of `node` ends there."""
        if node.children or (node is self._game.end and self._game.outcome):
            return None
        return next((one for one in self._others(node) if one.children), None)

    def _others(self, node: Node) -> list[Node]:
        """A repetition within one line is no transposition, and nor is a second copy of a move."""
        game, ways = self._game, self._ways.get(node.position.signature(), [])
        if ways in ([], [node]):
            return []
        ways[:] = [one for one in ways if game.nearest_in_tree(one) is one]
        place = ways.index(node) if node in ways else 0
        return [
            one
            for one in (*ways[place:], *ways[:place])
            if one.parent is not node.parent
            if game.ancestor(one, node.ply) is not node and game.ancestor(node, one.ply) is not one
        ]

    def _index(self) -> None:
        self._index_some()
        if self._waiting and not self._task.is_running:
            self._task.start(self._index_the_rest())

    def _index_the_rest(self) -> Iterator[None]:
        while self._waiting:
            self._index_some()
            yield

    def _index_some(self) -> None:
        self._twins.clear()
        for _ in range(_NODES_AT_ONCE):
            if not self._waiting:
                break
            node = self._waiting.pop()
            self._waiting += reversed(node.children)
            ways = self._ways.setdefault(node.position.signature(), [])
            if len(ways) < _MOST_WAYS and node not in ways:
                ways.append(node)


def _signature_before(node: Node) -> Hashable:
    return node.parent and node.parent.position.signature()
