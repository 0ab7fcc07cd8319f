"""The coach's question before a blunder, in the place of the notation."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QSizePolicy, QToolButton, QWidget

from frontend.config.i18n import tr
from frontend.drawing.scene import Shape
from frontend.study.coached_game import Doubt, GameCoach
from frontend.ui.announcing import announce
from frontend.ui.controls import column, flat_button, label, plain_label, row
from frontend.ui.language import follow
from frontend.ui.tab_model import TabModel


class DoubtPane(QWidget):
    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model = model
        self._shown: Doubt | None = None
        self.headline, self.text = label("Are you sure?", role="headline", wrap=True), plain_label(wrap=True)
        for text in (self.headline, self.text):
            text.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
            text.setMinimumSize(1, 1)
        self.take_back = flat_button("Take back", lambda: model.driver.do("play.take_back"))
        self.play_on = flat_button("Play it anyway", lambda: self._coach.let_pass() if self._coach else None)
        self.tell = flat_button("Tell me why", lambda: self._coach.tell_more() if self._coach else None)
        for button, role in ((self.take_back, "primary"), (self.play_on, "command"), (self.tell, "command")):
            button.setProperty("role", role)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        # The buttons come before the text, so that they stay where they are as it grows.
        layout = column(self.headline, self.take_back, row(self.play_on, self.tell), self.text, margin=8, spacing=8)
        layout.setStretchFactor(self.text, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.take_back)
        model.changed.connect(self._refresh)
        follow(self, self._refresh)

    @property
    def _coach(self) -> GameCoach | None:
        return coach if isinstance(coach := self._model.driver.coach, GameCoach) else None

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        button = self.focusWidget()
        if event and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(button, QToolButton):
            button.click()
        else:
            super().keyPressEvent(event)

    def _refresh(self) -> None:
        model, old = self._model, self._shown
        self._shown = doubt = self._coach.doubt if self._coach else None
        if doubt is None:
            if old:
                model.advise("coach", old.tried, [])
                if model.is_shown:
                    model.board_wanted.emit()
            return
        self.text.setText(doubt.text(model.context.notation))
        self.tell.setText(tr("Show me") if doubt.told else tr("Tell me why"))
        self.tell.setEnabled(doubt.has_more)
        model.advise("coach", doubt.tried, [Shape(*arrow) for arrow in doubt.arrows()])
        if doubt is not old and model.is_shown:
            if old is None or not doubt.has_more:
                self.take_back.setFocus()
            buttons = ", ".join(one.text() for one in (self.take_back, self.play_on, self.tell))
            question = [] if old else [self.headline.text(), tr("Buttons: {names}.", names=buttons)]
            for words in (*question[:1], self.text.text(), *question[1:]):
                announce(words)
