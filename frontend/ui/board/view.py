"""The board that is played on: mouse and keyboard gestures in, moves out."""

from PyQt6.QtCore import QEvent, QPointF, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PyQt6.QtWidgets import QApplication

from frontend.drawing import painting
from frontend.drawing.look import Look
from frontend.drawing.scene import Geometry, Scene, Shape
from frontend.game.rules import Gesture, Square
from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.board.chooser import Chooser
from frontend.ui.board.squares import Squares
from frontend.ui.language import keep

_STEPS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_WHEEL_NOTCH = 120
_PRESS_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
_MODIFIER = Qt.KeyboardModifier
_SHAPE_COLOURS = {_MODIFIER.ShiftModifier: "R", _MODIFIER.AltModifier: "B", _MODIFIER.ControlModifier: "Y"}


class BoardView(BoardCanvas):
    gestured = pyqtSignal(Gesture)
    drawn = pyqtSignal(Shape)
    wheeled = pyqtSignal(bool)
    """One notch of the wheel, and whether it means forward."""
    cancelled = pyqtSignal()
    """A click that is no part of a move."""
    refused = pyqtSignal(object, object)
    """A try that is no move: its origin, and its target if it got that far."""
    hold_changed = pyqtSignal()
    """Emitted when the keyboard cursor picks a piece up, or puts it back without a move."""

    def __init__(self, look: Look) -> None:
        super().__init__(look)
        self.selected: Square | None = None
        self._pressed_at: QPointF | None = None
        self._lets_go = False
        self._drag: QPointF | None = None
        self._dropped: Square | None = None
        self._drawing: Shape | None = None
        self._wheel_turn = 0
        self.squares = Squares(self)
        self.chooser = Chooser(self)
        self.chooser.chosen.connect(self._on_chosen)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        keep(self, self.setAccessibleName, "Board")

    def set_scene(self, scene: Scene) -> None:
        # The choice for a premove stays open when the opponent moves, as long as all its moves can still be made.
        if not {gesture.move for gesture in self.chooser.buttons} <= {gesture.move for gesture in scene.gestures}:
            self.chooser.dismiss()
        # A piece that the user holds when the opponent moves stays held.
        kept = self.selected and scene.pieces.get(self.selected) == self.scene.pieces.get(self.selected)
        super().set_scene(scene)
        if not (kept and self._moves_from(self.selected)):
            self._let_go()
        self.squares.refresh()

    def set_flipped(self, flipped: bool) -> None:
        super().set_flipped(flipped)
        self.chooser.dismiss()
        self.squares.refresh()

    def targets(self) -> list[Gesture]:
        return self._moves_from(self.selected)

    def _moves_from(self, square: Square | None) -> list[Gesture]:
        return [gesture for gesture in self.scene.gestures if gesture.origin == square]

    def _let_go(self) -> None:
        self.selected = self._pressed_at = self._drag = None
        self.update()

    def _try_move(self, target: Square | None, dragged: bool = False) -> bool:
        choices = [gesture for gesture in self.targets() if gesture.target == target]
        if not choices:
            return False
        self._let_go()
        if len(choices) > 1:
            self.chooser.offer(choices)
        else:
            self._dropped = choices[0].origin if dragged else None
            self.gestured.emit(choices[0])
            self._dropped = None
        return True

    def _on_chosen(self, gesture: Gesture) -> None:
        self.gestured.emit(gesture)

    def _press(self, square: Square | None) -> bool:
        """Returns whether a piece is now held."""
        if self._try_move(square):
            return False
        held, self._lets_go = self.selected, square == self.selected
        self.selected = square if self._moves_from(square) else None
        self.update()
        if self.selected is None:
            self.cancelled.emit()
            if square:
                self.refused.emit(*((held, square) if held else (square, None)))
        return self.selected is not None

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        assert event
        square = self.board.square_at(event.position())
        if self.chooser.is_open:
            self.chooser.dismiss()
        elif event.button() is Qt.MouseButton.LeftButton:
            self._pressed_at = event.position() if self._press(square) else None
        elif event.button() is Qt.MouseButton.RightButton:
            if self.selected or self.scene.premove:
                self._let_go()
                self.cancelled.emit()
            elif square:
                self._drawing = Shape(square, square, _SHAPE_COLOURS.get(event.modifiers(), "G"))

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        point, square = event.position(), self.board.square_at(event.position())
        if self._drawing and square:
            self._drawing = Shape(self._drawing.origin, square, self._drawing.colour)
            self.update()
        elif self._pressed_at is not None:
            if (
                self._drag is not None
                or (point - self._pressed_at).manhattanLength() >= QApplication.startDragDistance() / 2
            ):
                self._drag = point
                self.update()
        else:
            is_active = self._moves_from(square) or any(gesture.target == square for gesture in self.targets())
            self.setCursor(Qt.CursorShape.PointingHandCursor if is_active else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        assert event
        square, origin = self.board.square_at(event.position()), self.selected
        if shape := self._drawing:
            self._drawing = None
            if square:
                self.drawn.emit(Shape(shape.origin, square, shape.colour))
        elif origin and self._pressed_at is not None:
            self._pressed_at = self._drag = None
            if square == origin:
                self.selected = None if self._lets_go else origin
            elif not self._try_move(square, dragged=True):
                self._let_go()
                self.slide({origin: self._corner_under(event.position())})
                if square:
                    self.refused.emit(origin, square)
        self.update()

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        """A touchpad sends many small turns, which add up to notches."""
        assert event
        self._wheel_turn += event.angleDelta().y()
        while abs(self._wheel_turn) >= _WHEEL_NOTCH:
            is_forward = self._wheel_turn < 0
            self._wheel_turn += _WHEEL_NOTCH if is_forward else -_WHEEL_NOTCH
            self.wheeled.emit(is_forward)

    def event(self, event: QEvent | None) -> bool:
        # While the cursor is on the board, its keys are not the shortcuts that step through the game.
        is_key = isinstance(event, QKeyEvent) and event.type() is QEvent.Type.ShortcutOverride
        if is_key and isinstance(event, QKeyEvent) and (self.squares.cursor or self.chooser.is_open):
            event.setAccepted(event.key() in (*_STEPS, *_PRESS_KEYS))
            return event.isAccepted()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        cursor = self.squares.cursor
        if event.key() == Qt.Key.Key_Escape:
            if not (was_holding := self.selected or self.chooser.is_open):
                self.setFocus()
            self.chooser.dismiss()
            self._let_go()
            self.cancelled.emit()
            if was_holding:
                self.hold_changed.emit()
        elif self.chooser.is_open:
            self.chooser.on_key(event)
        elif event.key() in _PRESS_KEYS and cursor:
            if self._press(cursor):
                if self._lets_go:
                    self._let_go()
                self.hold_changed.emit()
        elif event.key() in _PRESS_KEYS:
            self.squares.enter()
        elif event.key() in _STEPS and cursor:
            self.squares.step(*_STEPS[event.key()])
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self.squares.refresh()
        self.chooser.place()

    def _corner_under(self, point: QPointF) -> QPointF:
        return point - QPointF(self.board.side, self.board.side) / 2

    def start_of(self, origin: Square) -> QPointF | None:
        return None if origin == self._dropped else super().start_of(origin)

    def opacity_of(self, square: Square) -> float:
        return 0.3 if self._drag is not None and square == self.selected else 1

    def paint_under_pieces(self, painter: QPainter, board: Geometry) -> None:
        if self.selected:
            painter.fillRect(board.rect(self.selected), painting.SELECTED)
            painting.paint_targets(painter, board, self.scene, self.targets())
        over = board.square_at(self._drag) if self._drag is not None else None
        if over and any(gesture.target == over for gesture in self.targets()):
            painter.fillRect(board.rect(over), painting.SELECTED)

    def paint_over_pieces(self, painter: QPainter, board: Geometry) -> None:
        if self._drawing:
            painting.paint_shape(painter, board, self._drawing)
        if cursor := self.squares.cursor:
            painting.paint_cursor(painter, board, cursor)
        if self.selected and self._drag is not None:
            self.paint_piece(painter, self.scene.pieces[self.selected], self._corner_under(self._drag))
        if self.chooser.is_open:
            painter.fillRect(board.area, QColor(0, 0, 0, 120))
