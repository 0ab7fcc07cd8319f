"""The People panel: a rating, and for it either the moves that people play or the traps that catch them."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QStackedWidget, QWidget

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.config.strength import HIGHEST_RATING, LOWEST_RATING, RATING_STEP
from frontend.ui.controls import column, row
from frontend.ui.engine_lines.preview import Preview
from frontend.ui.language import follow
from frontend.ui.people.moves_view import MovesView
from frontend.ui.people.traps_view import TrapsView
from frontend.ui.tab_model import TabModel
from frontend.ui.widgets.choices import kept_combo_box, link_button

_OWN_RATING = 0


class PeoplePanel(QWidget):
    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model = model
        self.ratings = kept_combo_box("Rating", self._rating_items)
        self.ratings.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.ratings.setMinimumContentsLength(7)
        preview = Preview(model, self)
        self.moves, self.traps = MovesView(model, preview, self.rating), TrapsView(model, preview)
        self.back = link_button("Moves", self._show_moves)
        self.search_button = link_button("Find traps", lambda: model.notices.attempt(self.find_traps))
        self._stack = QStackedWidget()
        for view in (self.moves, self.traps):
            self._stack.addWidget(view)
        heading = row(self.ratings, None, self.back, self.search_button, margin=3)
        self.setLayout(column(heading, self._stack, spacing=0))
        self.ratings.currentIndexChanged.connect(self._on_rating)
        model.changed.connect(self._refresh)
        model.context.settings_changed.connect(self._refresh)
        model.leaving.connect(self._show_moves)
        model.driver_replaced.connect(self._show_moves)
        follow(self, self._refresh)

    @property
    def rating(self) -> int:
        return self.ratings.currentData() or self._own_rating

    def find_traps(self) -> None:
        self.traps.begin(self._model.cursor, self.rating)
        self._stack.setCurrentWidget(self.traps)
        self._refresh()

    @property
    def _own_rating(self) -> int:
        own = self._model.context.settings[keys.OF_FAMILY[self._model.rules.family].rating]
        return max(LOWEST_RATING, min(own, HIGHEST_RATING))

    def _rating_items(self) -> list[tuple[str, int]]:
        own = tr("{rating} (mine)", rating=self._own_rating), _OWN_RATING
        return [own, *((str(one), one) for one in range(LOWEST_RATING, HIGHEST_RATING + 1, RATING_STEP))]

    def _show_moves(self) -> None:
        if self.traps.search:
            self.traps.clear()
            self._stack.setCurrentWidget(self.moves)
            self._refresh()

    def _on_rating(self) -> None:
        self._refresh()
        if start := self.traps.start:
            self._model.notices.attempt(lambda: self.traps.begin(start, self.rating))

    def _refresh(self) -> None:
        model = self._model
        if not model.may_help or self.traps.is_spent:
            self._show_moves()
        self.ratings.setItemText(0, self._rating_items()[0][0])
        self.moves.set_rating(self.rating)
        self.back.setVisible(self.traps.search is not None)
        self.search_button.setEnabled(model.may_help and model.cursor.position.outcome() is None)
