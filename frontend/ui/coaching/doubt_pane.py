"""The coach's question before a blunder, in the place of the notation."""

from frontend.config.i18n import tr
from frontend.drawing.scene import Shape
from frontend.message import mark
from frontend.study.coached_game import Doubt, GameCoach
from frontend.ui.announcing import announce
from frontend.ui.controls import column, label, row
from frontend.ui.language import follow
from frontend.ui.tab_model import TabModel
from frontend.ui.widgets.coach_pane import CoachPane, SpeechLabel, wide_button


class DoubtPane(CoachPane):
    def __init__(self, model: TabModel) -> None:
        super().__init__(mark("Take back"), lambda: model.driver.do("play.take_back"))
        self._model = model
        self._shown: Doubt | None = None
        self.headline, self.text = label("Are you sure?", role="headline", wrap=True), SpeechLabel()
        self.play_on = wide_button(mark("Play it anyway"), lambda: self._coach.let_pass() if self._coach else None)
        self.tell = wide_button(mark("Tell me why"), lambda: self._coach.tell_more() if self._coach else None)
        self.fill(row(self.headline), column(self.text, None), row(self.tell, self.play_on))
        model.changed.connect(self._refresh)
        follow(self, self._refresh)

    @property
    def _coach(self) -> GameCoach | None:
        return coach if isinstance(coach := self._model.driver.coach, GameCoach) else None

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
                self.go_on.setFocus()
            buttons = ", ".join(one.text() for one in (self.go_on, self.tell, self.play_on))
            question = [] if old else [self.headline.text(), tr("Buttons: {names}.", names=buttons)]
            for words in (*question[:1], self.text.text(), *question[1:]):
                announce(words)
