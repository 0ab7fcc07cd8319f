"""One line of a report in full: its position, its moves and what is said about it."""

from collections.abc import Callable

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QFrame, QScrollArea, QWidget

from frontend.drawing.scene import Scene
from frontend.game.outcome import Side
from frontend.message import mark
from frontend.preparing.wording import figures_text, name_of
from frontend.required import required
from frontend.rules import GAMES, rules_for
from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.context import AppContext
from frontend.ui.controls import column, plain_label, row
from frontend.ui.preparing.line_tree import Row
from frontend.ui.widgets.choices import link_button

_MARGIN, _GAP = 8, 4
_BOARD_SHARE = 0.5


class LinePane(QFrame):
    def __init__(self, context: AppContext, open_board: Callable[[], object], list_games: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._context = context
        self.row: Row | None = None
        self.board = BoardCanvas(context.look_of(rules_for(GAMES[0])))
        self.board.animates = False
        self.explanation, self.moves = plain_label(role="strong", wrap=True), plain_label(wrap=True)
        self.details = plain_label(role="muted", wrap=True)
        self._texts, self._scroller = texts, scroller = QWidget(), QScrollArea()
        texts.setLayout(column(self.explanation, self.moves, self.details, None, spacing=_GAP))
        scroller.setWidget(texts)
        texts.setAutoFillBackground(False)
        scroller.setStyleSheet("QScrollArea { background: transparent; }")
        scroller.setWidgetResizable(True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setMinimumSize(1, 1)
        links = row(link_button(mark("To the board"), open_board), None, link_button(mark("Games"), list_games))
        self.setLayout(layout := column(self.board, scroller, links, margin=_MARGIN, spacing=6))
        layout.setStretchFactor(scroller, 1)
        layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)

    def show_row(self, shown: Row) -> None:
        """The user's side, which is not the player's, is at the bottom."""
        self.row = wording, entry = shown
        self.board.set_look(self._context.look_of(wording.rules))
        self.board.set_flipped(wording.report.side is Side.FIRST)
        self.board.set_scene(Scene.of(wording.positions[entry.line.moves])._replace(shapes=entry.shapes))
        self.explanation.setText(entry.explanation)
        self.explanation.setVisible(bool(entry.explanation))
        self.moves.setText(wording.moves_text(entry.line.moves, glyph=entry.glyph))
        self.details.setText("\n".join(filter(None, (name_of(entry.line), figures_text(entry.line.figures)))))
        self._fit()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._fit()

    def _fit(self) -> None:
        height = min((self.width() - 2 * _MARGIN) / self.board.aspect, _BOARD_SHARE * self.height())
        self.board.setFixedHeight(max(1, round(height)))
        width = self.width() - 2 * _MARGIN - required(self._scroller.verticalScrollBar()).sizeHint().width() - 2
        labels = (one for one in (self.explanation, self.moves, self.details) if one.text())
        self._texts.setMinimumHeight(sum(one.heightForWidth(width) + _GAP for one in labels))
