"""The moves that people play in the position on show. It works only while it can be seen."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QHideEvent, QShowEvent

from frontend.config import settings as keys
from frontend.config.i18n import say
from frontend.engines.timers import single_shot_timer
from frontend.evaluation.forecast import Forecast
from frontend.evaluation.inquiry import Inquiry
from frontend.message import Message, PotezaError, mark
from frontend.study.analysis import SETTLE_MS
from frontend.study.popular_moves import PopularMove, popular_moves
from frontend.ui.controls import column, plain_label
from frontend.ui.engine_lines.preview import Preview
from frontend.ui.language import follow, keep
from frontend.ui.people.move_rows import MoveRows
from frontend.ui.people.scroller import Scroller
from frontend.ui.people.source_note import SourceNote
from frontend.ui.people.wording import move_row
from frontend.ui.tab_model import TabModel


class MovesView(Scroller):
    def __init__(self, model: TabModel, preview: Preview, rating: int) -> None:
        self.rows = MoveRows(model, preview, is_numbered=False)
        self.status = plain_label(role="muted", wrap=True)
        self.status.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.status.setMargin(6)
        self.source = SourceNote(model)
        super().__init__(column(self.rows, self.status, None, self.source, spacing=0))
        self._model, self._rating = model, rating
        self.forecast: Forecast | None = None
        self.moves: list[PopularMove] = []
        self.inquiry: Inquiry | None = None
        self._message: Message | None = None
        self._question: object = None
        self._settle = single_shot_timer(self, self._ask)
        keep(self, self.rows.setAccessibleName, "What people play")
        keep(self, self.rows.setAccessibleDescription, "The arrow keys read the moves, and Enter plays one.")
        self.rows.chosen.connect(lambda position: model.driver.submit_move(position.move))
        self.rows.focus_moved.connect(self.reveal)
        model.changed.connect(self._refresh)
        model.leaving.connect(self._forget)
        model.context.settings_changed.connect(self._on_settings)
        model.context.add_ons.contents_changed.connect(self._start_again)
        follow(self, self._show)

    def set_rating(self, rating: int) -> None:
        self._rating = rating
        self._refresh()

    def showEvent(self, event: QShowEvent | None) -> None:
        super().showEvent(event)
        self._refresh()

    def hideEvent(self, event: QHideEvent | None) -> None:
        self._forget()

    def _start_again(self) -> None:
        """Another model may answer now."""
        self._forget()
        self._refresh()

    def _on_settings(self) -> None:
        if not self.rows.is_stale:
            self._show()
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        model, position = self._model, self._model.cursor.position
        engine = model.context.settings[keys.OF_FAMILY[model.rules.family].analysis_engine]
        question = position, self._rating, model.may_help, model.shows_scores, engine
        if question == self._question:
            return
        self._forget()
        self._question = question
        if not model.may_help:
            self._tell(model.no_help or Message("This is hidden until you have answered."))
        elif not position.gestures():
            self._tell(Message("There is no legal move."))
        else:
            if not self.moves:
                self._tell(Message("Starting…"))
            self.rows.mark_stale()
            self._settle.start(SETTLE_MS)

    def _forget(self) -> None:
        self._settle.stop()
        inquiry, self.inquiry, self._question = self.inquiry, None, None
        if inquiry:
            inquiry.cancel()

    def _ask(self) -> None:
        model = self._model
        position = model.cursor.position
        steps = popular_moves(position, self._rating, model.shows_scores, self._on_found)
        try:
            self.inquiry = model.context.evaluator.start(steps, mark("What people play"), self._on_end, self._on_end)
        except PotezaError as error:
            self._on_end(error.message)

    def _on_found(self, forecast: Forecast, moves: list[PopularMove]) -> None:
        self.forecast, self.moves, self._message = forecast, moves, None
        self._show()

    def _on_end(self, problem: Message | None) -> None:
        self.inquiry = None
        if self.rows.is_stale:
            self._tell(problem or Message("Stopped."))
        elif problem:
            self._message = problem
            self._show()

    def _tell(self, message: Message) -> None:
        self.forecast, self.moves, self._message = None, [], message
        self._show()

    def _show(self) -> None:
        self.rows.show_rows([move_row(move, self._model.context.notation) for move in self.moves])
        self.status.setText(say(self._message) if self._message else "")
        self.status.setVisible(bool(self._message))
        self.source.name_model(self.forecast.model if self.forecast else "")
