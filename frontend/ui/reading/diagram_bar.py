"""The lines above a book's board: what is on it, what is doubtful, and the buttons that correct it."""

from collections.abc import Callable

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QToolButton, QWidget

from frontend.config.i18n import tr
from frontend.game.outcome import Side
from frontend.scan.books.lines import Line, ReadDiagram
from frontend.scan.books.records import Figure, Spot
from frontend.scan.diagram import Clue
from frontend.ui.controls import ElidedLabel, column, plain_tip, row
from frontend.ui.widgets.choices import link_button


def name_of(spot: Spot, figure: Figure) -> str:
    """A diagram is called by the number that the book gives it, or else by its place on the page."""
    return tr("Page {page}, diagram {number}", page=spot.page, number=figure.label or spot.place + 1)


class DiagramBar(QWidget):
    def __init__(self, action: Callable[[str], QAction]) -> None:
        super().__init__()
        self.title, self.doubts, self.warning = ElidedLabel("strong"), ElidedLabel("muted"), ElidedLabel("problem")
        self.title.fit_text()
        self.side = link_button("White to move", action("reading.side").trigger)
        self.turn = link_button("Turn it round", action("reading.turn").trigger)
        self.correct = link_button("Correct…", action("reading.correct").trigger)
        self._action = action
        for button in (self.side, self.turn, self.correct):
            policy = button.sizePolicy()
            policy.setRetainSizeWhenHidden(True)  # The board must not move when a diagram is chosen.
            button.setSizePolicy(policy)
        first = row(self.title, self.doubts, self.warning, spacing=0)
        first.setContentsMargins(4, 0, 0, 0)
        for label in (self.doubts, self.warning):
            first.setStretchFactor(label, 1)
        analyse = QToolButton()
        analyse.setDefaultAction(action("analysis.toggle"))
        analyse.setProperty("role", "primary")
        analyse.setMinimumWidth(90)
        analyse.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        first.addWidget(analyse)
        self.setLayout(column(first, row(self.side, self.turn, self.correct, None, spacing=4), spacing=0))

    def describe(self, title: str, found: ReadDiagram | None) -> None:
        warning = advice = ""
        if found and not isinstance(found.line, Line):
            warning = tr("The position is impossible")
        elif found and found.diagram.doubts:
            warning = tr("Doubtful squares: {squares}.", squares=", ".join(found.diagram.doubtful))
        elif found and found.diagram.side_clue is Clue.NONE:
            advice = tr("The book does not say who moves.")
        for label, text in ((self.title, title), (self.doubts, advice), (self.warning, warning)):
            label.setText(text)
            label.setToolTip(plain_tip(text))
        self.warning.setVisible(bool(warning))
        self.doubts.setVisible(not warning)
        for button, name in ((self.side, "side"), (self.turn, "turn"), (self.correct, "correct")):
            button.setVisible(found is not None)
            button.setToolTip(self._action(f"reading.{name}").toolTip())
        self.side.setText(tr("Black to move") if found and found.diagram.side is Side.SECOND else tr("White to move"))
