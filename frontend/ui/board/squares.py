"""An invisible widget on each square: it gives screen readers the square's name, and its focus is the cursor."""

from PyQt6.QtCore import QEvent, QObject, Qt
from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import tr
from frontend.game.rules import Square
from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.language import follow


class Squares(QObject):
    def __init__(self, canvas: BoardCanvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self.widgets: dict[Square, QWidget] = {}
        self._last: Square | None = None
        canvas.regridded.connect(self.create)
        follow(self, self.refresh)

    @property
    def cursor(self) -> Square | None:
        return self._last if self._last and self.widgets[self._last].hasFocus() else None

    def create(self) -> None:
        """Keeps the widgets of the grid before, since showing a hundred new ones takes most of a frame."""
        grid, had_cursor, spare = self._canvas.look.rules.grid, self.cursor, list(self.widgets.values())
        if self._last:
            self.widgets[self._last].setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.widgets = {square: spare.pop(0) if spare else self._new_widget() for square in grid.places()}
        self._last = None
        for widget in spare:
            widget.deleteLater()
        self._rest_on((len(grid.columns) // 2, 1))
        self.refresh()
        if had_cursor:
            self.enter()

    def _new_widget(self) -> QWidget:
        widget = QWidget(self._canvas)
        widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        widget.show()
        return widget

    def refresh(self) -> None:
        board, rules, pieces = self._canvas.board, self._canvas.look.rules, self._canvas.scene.pieces
        for square, widget in self.widgets.items():
            piece = tr(rules.piece_names[pieces[square]]) if square in pieces else tr("empty")
            name = f"{rules.grid.name(square)}, {piece}"
            if held := rules.grid.hands.get(square):
                count = self._canvas.scene.hands.get(square, 0)
                name = tr("In hand: {piece}, {count}", piece=tr(rules.piece_names[held]), count=count)
            widget.setAccessibleName(name)
            widget.setGeometry(board.rect(square).toRect())

    def enter(self) -> None:
        if self._last:
            self.widgets[self._last].setFocus()

    def step(self, right: int, down: int) -> None:
        board = self._canvas.board
        column, row = board.cell(self._last or (0, 0))
        if (square := board.cell((column + right, row + down))) in self.widgets:
            self._rest_on(square)
            self.enter()

    def _rest_on(self, square: Square) -> None:
        """Only the cursor's square is a tab stop, so that Tab passes the board in one step."""
        if self._last:
            self.widgets[self._last].setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._last = square
        self.widgets[square].setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.widgets[square].installEventFilter(self)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._canvas.update()
        return False
