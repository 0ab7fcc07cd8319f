"""A card that names one thing to work on."""

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QMouseEvent
from PyQt6.QtWidgets import QFrame

from frontend.config.i18n import tr
from frontend.insights import wording
from frontend.insights.figures import Figure
from frontend.message import mark
from frontend.ui.controls import ElidedLabel, column, plain_label, plain_tip, row
from frontend.ui.widgets.choices import main_button


class AdviceCard(QFrame):
    chosen = pyqtSignal(object)
    train_wanted = pyqtSignal(object)
    """Both are emitted with the card's figure."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.figure: Figure | None = None
        self.kind, self.title, self.cost = ElidedLabel("muted"), ElidedLabel("title"), plain_label(wrap=True)
        self.train = main_button(mark("Train it"), lambda: self.train_wanted.emit(self.figure))
        self.train.setMinimumWidth(72)
        below = row(self.cost, self.train)
        below.setStretch(0, 1)
        below.setAlignment(self.train, Qt.AlignmentFlag.AlignBottom)
        self.setLayout(column(self.kind, self.title, below, margin=10, spacing=2))

    def show_advice(self, advice: wording.Advice, family: str) -> None:
        self.figure = figure = advice.figure
        self.kind.setText(advice.label)
        self.title.setText(title := wording.title_of(figure.topic, family))
        self.train.setAccessibleDescription(title)
        points, expected = map(wording.number_text, (figure.points, figure.expected))
        cost = tr("{points} points a game", points=points)
        self.cost.setText(cost if figure.expected is None else f"{cost}\n{tr('People')}: {expected}")
        self.setToolTip(plain_tip(f"{title}. {wording.summary_of(figure)}"))

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self.chosen.emit(self.figure)
