"""What the window shows first: the board, in the place where the first tab's will be."""

from PyQt6.QtWidgets import QVBoxLayout, QWidget

from frontend.drawing.scene import Scene
from frontend.game.rules import Position
from frontend.ui.board.board_area import BoardSplitter
from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.context import AppContext
from frontend.ui.shell.sizes import BELOW_TAB_BAR, MARGIN, rail_width, tab_bar_height


class FirstFrame(QWidget):
    def __init__(self, context: AppContext, start: Position) -> None:
        super().__init__()
        self.board = BoardCanvas(context.look_of(start.rules))
        self.board.set_scene(Scene.of(start))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(rail_width(self), tab_bar_height(self) + BELOW_TAB_BAR, MARGIN, MARGIN)
        layout.addWidget(BoardSplitter(context.settings, self.board, QWidget(), QWidget()))
