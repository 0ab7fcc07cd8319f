"""What the user has told the analysing engines to keep to: a position for each, and some moves of a position."""

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config.i18n import tr
from frontend.evaluation.evaluation import legal_moves
from frontend.game.rules import Position
from frontend.game.tree import Node
from frontend.message import PotezaError
from frontend.ui.controls import flat_button
from frontend.ui.engine_lines.strip import Strip
from frontend.ui.tab_model import TabModel


class Focus(QObject):
    changed = pyqtSignal()
    """Emitted when the user has changed it."""

    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model = model
        self.locks: dict[int, Node] = {}
        """The move at which an engine stays, by the engine's place: 0 for the first, and 1 for the second."""
        self._moves: dict[Position, tuple[str, ...]] = {}
        model.leaving.connect(self.clear)

    def node(self, index: int) -> Node:
        """Returns the move whose position an engine analyses."""
        return self.locks.get(index, self._model.cursor)

    def moves_in(self, position: Position) -> tuple[str, ...]:
        """Returns the only moves to search in a position, or none if all are to be searched."""
        return self._moves.get(position, ())

    def toggle_lock(self, index: int) -> None:
        if self.locks.pop(index, None) is None:
            self.locks[index] = self._model.cursor
        self.changed.emit()

    def choose(self, position: Position, moves: tuple[str, ...]) -> None:
        self._moves[position] = () if set(moves) >= set(legal_moves(position)) else moves
        self.changed.emit()

    def exclude(self, position: Position, move: str) -> None:
        left = tuple(one for one in self.moves_in(position) or legal_moves(position) if one != move)
        if not left:
            raise PotezaError("That is the only move left to search.")
        self.choose(position, left)

    def drop_stale_locks(self) -> None:
        """Unlocks an engine whose move has been deleted."""
        game = self._model.game
        self.locks = {index: node for index, node in self.locks.items() if game.nearest_in_tree(node) is node}

    def clear(self) -> None:
        self.locks, self._moves = {}, {}


class FocusStrips:
    """The two rows that tell one engine's focus. Each shows only while there is something to tell."""

    def __init__(self, model: TabModel, focus: Focus, index: int) -> None:
        self._model, self._focus, self._index = model, focus, index
        self._searched = model.cursor.position
        self.is_unable = False
        """Whether the engine searches all moves whatever it is told."""
        self._return = flat_button("Go there", lambda: model.document.go_to(focus.node(index)))
        self.lock = Strip(self._return, flat_button("Unlock", lambda: focus.toggle_lock(index)))
        self.moves = Strip(flat_button("All moves", lambda: focus.choose(self._searched, ())))

    def refresh(self, searched: Position) -> None:
        self._searched, node = searched, self._focus.locks.get(self._index)
        self._return.setVisible(node is not self._model.cursor)
        if node and node.parent:
            self.lock.say(tr("Locked after {move}", move=self._model.context.notation.numbered(node.position)))
        else:
            self.lock.say(tr("Locked at the start") if node else "")
        moves = self._focus.moves_in(searched)
        self.moves.say(self._told(moves) if moves else "")

    def _told(self, moves: tuple[str, ...]) -> str:
        if self.is_unable:
            return tr("This engine cannot exclude moves")
        position, notation = self._searched, self._model.context.notation
        others = [move for move in legal_moves(position) if move not in moves]
        names = ", ".join(notation.move(position.after(move)) for move in min(others, list(moves), key=len))
        return tr("Without {moves}", moves=names) if len(others) <= len(moves) else tr("Only {moves}", moves=names)
