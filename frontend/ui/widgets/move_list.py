"""A game's main line in two columns, for a board that only shows the game."""

from collections.abc import Sequence
from typing import Any

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QResizeEvent
from PyQt6.QtWidgets import QFrame, QTableView

from frontend.drawing.colours import colours
from frontend.game.rules import Position
from frontend.required import required
from frontend.text.notation import Notation
from frontend.text.speech import spoken
from frontend.ui.language import keep
from frontend.ui.style import qcolour

_ROOT = QModelIndex()
_ROLE = Qt.ItemDataRole
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -2, Qt.Key.Key_Down: 2}


class _Moves(QAbstractTableModel):
    """A move is spelt only when it comes into view."""

    def __init__(self, parent: QTableView, notation: Notation) -> None:
        super().__init__(parent)
        self._notation = notation
        self.positions: Sequence[Position] = ()
        self.ply = 0

    @property
    def _gap(self) -> int:
        """Returns 1 if the second side moves first, which leaves the first cell empty."""
        return int(self.positions[0].side) if self.positions else 0

    def ply_at(self, index: QModelIndex) -> int:
        """Returns 0 for a cell that has no move."""
        ply = 2 * index.row() + index.column() - self._gap
        return ply if index.column() and ply < len(self.positions) else 0

    def index_of(self, ply: int) -> QModelIndex:
        line, side = divmod(max(1, ply) - 1 + self._gap, 2)
        return self.index(line, side + 1)

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return (len(self.positions) + self._gap) // 2 if len(self.positions) > 1 else 0

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return 3

    def data(self, index: QModelIndex, role: int = _ROLE.DisplayRole) -> Any:
        if not index.column():
            if role == _ROLE.DisplayRole:
                return f"{self.positions[max(0, 2 * index.row() - self._gap)].number}."
            return qcolour(colours().muted) if role == _ROLE.ForegroundRole else None
        if role == _ROLE.DisplayRole and (ply := self.ply_at(index)):
            return self._notation.move(self.positions[ply])
        if role == _ROLE.BackgroundRole and self.ply and self.ply == self.ply_at(index):
            return qcolour(colours().tint)
        return None


class MoveList(QTableView):
    chosen = pyqtSignal(int)
    """Emitted with the number of plies after which the user wants to see the board."""

    def __init__(self, notation: Notation) -> None:
        super().__init__()
        self.moves = _Moves(self, notation)
        self.setModel(self.moves)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumSize(self.fontMetrics().horizontalAdvance("000. Nbxd7 Nbxd7") + 44, 1)
        rows = required(self.verticalHeader())
        rows.hide()
        rows.setMinimumSectionSize(1)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 6)
        required(self.horizontalHeader()).hide()
        keep(self, self.setAccessibleName, "Moves")
        self.pressed.connect(lambda index: self.choose(self.moves.ply_at(index) or self.moves.ply))

    def show_moves(self, positions: Sequence[Position], ply: int) -> None:
        """`positions` begin with the start. The move that leads to `ply` is marked."""
        moves, has_moved = self.moves, ply != self.moves.ply
        if list(positions) != moves.positions:
            has_moved |= not positions or not moves.positions or positions[0] is not moves.positions[0]
            scrolled = required(self.verticalScrollBar()).value()
            moves.beginResetModel()
            moves.positions = list(positions)
            moves.endResetModel()
            self.updateGeometries()
            required(self.verticalScrollBar()).setValue(scrolled)
        moves.ply = ply
        if has_moved:
            self.scrollTo(moves.index_of(ply))
            self.setAccessibleDescription(spoken(positions[ply]) if ply else "")
        required(self.viewport()).update()

    def choose(self, ply: int) -> None:
        self.chosen.emit(max(0, min(ply, len(self.moves.positions) - 1)))

    def step(self, plies: int) -> None:
        self.choose(self.moves.ply + plies)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        length = len(self.moves.positions)
        steps: dict[Any, int] = _STEPS | {Qt.Key.Key_Home: -length, Qt.Key.Key_End: length}
        if event.key() in steps:
            self.step(steps[event.key()])
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        number, width = self.fontMetrics().horizontalAdvance("000.") + 8, required(self.viewport()).width()
        for place, share in enumerate((number, (width - number) // 2, (width - number) // 2)):
            self.setColumnWidth(place, share)
        self.scrollTo(self.moves.index_of(self.moves.ply))
