"""The pane beside a drill's board: the question, the verdict on the last move, the progress and the comment."""

from PyQt6 import sip
from PyQt6.QtCore import QPointF, QRectF, Qt, QTimer
from PyQt6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PyQt6.QtWidgets import QFrame, QProgressBar, QScrollArea, QWidget

from frontend.config.i18n import say, tr
from frontend.drawing.colours import colours
from frontend.game.notes import prose
from frontend.message import excerpt
from frontend.required import required
from frontend.training.exercise_driver import ExerciseDriver
from frontend.training.telling import WATCHING, Telling
from frontend.ui.announcing import announce
from frontend.ui.controls import ElidedLabel, column, flat_button, icon_button, plain_label, plain_tip, row
from frontend.ui.language import keep
from frontend.ui.style import qcolour
from frontend.ui.tab_model import TabModel

_ROOMY_HEIGHT = 400
_BAR_STEPS = 1000
_LAST_PLIES = 30
_LONGEST_COMMENT = 2000
# The strokes of the tick and of the cross, in a square whose side is 1.
_STROKES = {
    True: [[(0.28, 0.52), (0.44, 0.67), (0.72, 0.35)]],
    False: [[(0.33, 0.33), (0.67, 0.67)], [(0.67, 0.33), (0.33, 0.67)]],
}


def _colour(is_right: bool | None) -> str:
    return {True: colours().good, False: colours().bad, None: colours().accent}[is_right]


class _Sign(QWidget):
    """A disc with a tick, a cross or a question mark, so that the verdict does not depend on colour alone."""

    is_right: bool | None = None

    def paintEvent(self, event: QPaintEvent | None) -> None:
        side, painter = self.height(), QPainter(self)
        disc = QRectF((self.width() - side) / 2, 0, side, side)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(qcolour(_colour(self.is_right)))
        painter.drawEllipse(disc)
        painter.setPen(
            QPen(qcolour(colours().base), side / 11, cap=Qt.PenCapStyle.RoundCap, join=Qt.PenJoinStyle.RoundJoin)
        )
        if self.is_right is None:
            font = painter.font()
            font.setPixelSize(side * 3 // 5)
            font.setBold(True)
            painter.setFont(font)
            painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, "?")
        else:
            for stroke in _STROKES[self.is_right]:
                painter.drawPolyline(*(disc.topLeft() + QPointF(x, y) * side for x, y in stroke))


class DrillPane(QWidget):
    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model = model
        self._told = Telling(WATCHING)
        self._had_keyboard: QWidget | None = None
        self.title, self.count, self.bar = ElidedLabel("strong"), ElidedLabel("muted"), QProgressBar()
        self.bar.setTextVisible(False)
        self.bar.setRange(0, _BAR_STEPS)
        keep(self, self.bar.setAccessibleName, "Progress")
        self._sign, self.verdict = _Sign(), plain_label(role="strong", wrap=True)
        self.question, self.details = plain_label(role="headline", wrap=True), plain_label(wrap=True)
        self.comment, self.moves = plain_label(wrap=True), plain_label(role="muted", wrap=True)
        texts = self.verdict, self.question, self.details, self.comment, self.moves
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            text.setMinimumWidth(1)
        self.proof = flat_button("Play the line through", self._step_through_proof)
        self.proof.setProperty("role", "link")
        self._words = column(self._sign, *texts[:-1], row(None, self.proof, None), self.moves, None)
        body, self._area = QWidget(), QScrollArea()
        body.setLayout(self._words)
        self._area.setWidget(body)
        self._area.setWidgetResizable(True)
        self._area.setFrameShape(QFrame.Shape.NoFrame)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.setMinimumHeight(1)
        for widget in (body, required(self._area.viewport())):
            widget.setAutoFillBackground(False)
        self.go_on = flat_button("Continue", self._go_on)
        self.go_on.setProperty("role", "primary")
        self.go_on.setSizePolicy(self.bar.sizePolicy())
        heading = row(self.title, icon_button("close", "Stop the exercise", lambda: model.driver.dismiss_prompt()))
        heading.setStretch(0, 1)
        layout = column(heading, self.bar, self.count, self._area, self.go_on, spacing=3)
        layout.setContentsMargins(8, 4, 8, 2)
        layout.setStretchFactor(self._area, 1)
        self.setLayout(layout)
        self.setFocusProxy(self._area)
        for signal in (model.changed, model.context.settings_changed):
            signal.connect(self._refresh)
        self._returning = QTimer(self)  # A tab that is shown again gives the keyboard to its board first.
        self._returning.setSingleShot(True)
        self._returning.timeout.connect(lambda: self.go_on.setFocus() if self.go_on.isVisible() else None)
        model.shown_changed.connect(self._returning.start)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        """Sets the question at a height that depends on the pane alone, so that it stays put as the texts change."""
        height = self.height()
        is_roomy, size = height >= _ROOMY_HEIGHT, min(22, max(14, min(height, self.width()) // 20))
        self._sign.setVisible(is_roomy)
        self._sign.setFixedHeight(min(96, height // 8))
        self._words.setContentsMargins(0, max(0, height - _ROOMY_HEIGHT) // 3 + 8 * is_roomy, 0, 0)
        self._words.setSpacing(12 if is_roomy else 3)
        self._area.setStyleSheet("QLabel { font-size: 12pt; }" * is_roomy)
        self.question.setStyleSheet(f"font-size: {size}pt")
        self.go_on.setMinimumHeight(44 if is_roomy else 0)
        self.go_on.setStyleSheet("font-size: 12pt" * is_roomy)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.go_on.hasFocus():
            self._go_on()
        else:
            super().keyPressEvent(event)

    def _go_on(self) -> None:
        if (prompt := self._model.driver.prompt) and prompt.choices:
            self._model.notices.attempt(prompt.choices[0][1])

    def _step_through_proof(self) -> None:
        if isinstance(driver := self._model.driver, ExerciseDriver):
            driver.step_through_proof()

    def _refresh(self) -> None:
        model, drill = self._model, self._model.driver
        if not isinstance(drill, ExerciseDriver):
            self._offer("")
            return
        telling, exercise = drill.telling, drill.exercise
        verdict, played = telling.verdict, model.cursor.path()[exercise.first_ply :][-_LAST_PLIES:]
        self.title.setText(say(exercise.title))
        self.title.setToolTip(plain_tip(self.title.text()))
        if (steps := round(drill.share_done * _BAR_STEPS)) != self.bar.value():
            self.bar.setUpdatesEnabled(False)  # A progress bar would paint at once, and so cost a second frame.
            self.bar.setValue(steps)
            self.bar.setUpdatesEnabled(True)
        self._sign.is_right = verdict.is_right if verdict else None
        self._sign.update()
        self.proof.setVisible(drill.has_proof)
        self.proof.setText(tr("Play the line through") if model.cursor.children else tr("Back to my move"))
        for label, text in (
            (self.count, say(drill.count) if drill.count else ""),
            (self.verdict, say(verdict.text) if verdict else " "),
            (self.question, say(telling.question)),
            (self.details, "\n".join(one if isinstance(one, str) else say(one) for one in telling.details)),
            (self.comment, excerpt(telling.comment or prose(model.cursor.notes.comments), _LONGEST_COMMENT)),
            (self.moves, " ".join(model.context.notation.line([one.position for one in played]))),
        ):
            label.setText(text.replace(" %", "\xa0%"))  # A line must not begin with the sign.
            label.setVisible(bool(text))
        for label, colour in ((self.verdict, _colour(self._sign.is_right)), (self.comment, colours().comment)):
            if label.styleSheet() != (sheet := f"color: {colour}"):
                label.setStyleSheet(sheet)
        self._area.setAccessibleName(self.question.text())
        self._area.setAccessibleDescription("\n".join(one.text() for one in (self.details, self.comment, self.moves)))
        self._offer(drill.prompt.choices[0][0] if drill.prompt and drill.prompt.choices else "")
        if telling is not self._told:
            self._tell(telling)

    def _offer(self, text: str) -> None:
        """Shows the button that goes on. It has the keyboard while it is there, and then gives it back."""
        window = required(self.window())
        self.go_on.setText(tr(text))
        if text and self.go_on.isHidden():
            self.go_on.show()
            if self._model.is_shown:
                self._had_keyboard = window.focusWidget()
                self.go_on.setFocus()
        elif not text:
            if window.focusWidget() is self.go_on:
                back = self._had_keyboard
                is_there = back and not sip.isdeleted(back) and back.isVisible()
                back.setFocus() if back and is_there else self._model.board_wanted.emit()
            self.go_on.hide()

    def _tell(self, telling: Telling) -> None:
        """Announces what is new. A verdict stays on show while the line goes on, but is said only once."""
        is_new_verdict, self._told = telling.verdict is not self._told.verdict, telling
        required(self._area.verticalScrollBar()).setValue(0)
        if self._model.is_shown:
            labels = [self.verdict] * is_new_verdict + [self.details, self.comment]
            for label in labels + [self.question] * (telling.question is not WATCHING):
                announce(label.text().strip())
