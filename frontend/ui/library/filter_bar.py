"""The fields above a list of games. The usual ones are always there, and the others unfold."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QWidget

from frontend.config.i18n import tr
from frontend.game.outcome import Side
from frontend.library.filter_text import dates_text, range_text
from frontend.library.filters import Filter, read_dates, read_material, read_range, read_words
from frontend.library.placements import read_manoeuvre
from frontend.library.records import RESULT_CODES, SPEEDS
from frontend.library.requests import Where
from frontend.message import mark
from frontend.rules import GAME_NAMES
from frontend.text.outcomes import result_text
from frontend.ui.context import AppContext
from frontend.ui.controls import check_box, row, select
from frontend.ui.language import follow
from frontend.ui.library.exclusions import Exclusions
from frontend.ui.library.name_field import PlayerField, text_field
from frontend.ui.library.pattern_field import PatternField
from frontend.ui.widgets.choices import kept_combo_box, link_button

_STRETCHES = (5, 4, 5, 4, 4, 5)
_ARROW_WIDTH = 32


class FilterBar(QWidget):
    changed = pyqtSignal()

    def __init__(
        self, context: AppContext, where: Callable[[], Where | None], board_position: Callable[[], str]
    ) -> None:
        super().__init__()
        service = context.library
        self._board_position = board_position
        self._fen = ""
        self.player = text_field("Player", PlayerField(service, where))
        self.opponent = text_field("Opponent", PlayerField(service, where))
        self.side = _choice(mark("Either colour"), {Side.FIRST: mark("With White"), Side.SECOND: mark("With Black")})
        self.outcome = _choice(mark("Any result"), {one: one for one in RESULT_CODES}, result_text)
        self.date, self.opening = text_field("Date: 1990-1999"), text_field("Opening")
        self.event_name, self.material = text_field("Event"), text_field("Material: KRP v KR")
        self.rating, self.moves = text_field("Elo: 2000-2400"), text_field("Moves: 20-40")
        self.speed = _choice(mark("Any speed"), SPEEDS)
        self.rated = _choice(mark("Rated or casual"), {True: mark("Rated"), False: mark("Casual")})
        self.game = _choice(mark("Chess or shogi"), GAME_NAMES)
        self.pawns, self.pattern = (
            PatternField(context, only_pawns, board_position, self.game.currentData) for only_pawns in (True, False)
        )
        self.manoeuvre, self.comment = text_field("Manoeuvre: Nb1-d2-f1"), text_field("Words of a comment")
        self.either_colour = check_box("Colours reversed too")
        self.either_colour.clicked.connect(self.changed)
        self.exclusions = Exclusions(self.filter, self._change_to)
        self.position = check_box("Games that reach the position on the board")
        self.position.clicked.connect(self._take_position)
        self.more = link_button(mark("More filters"), self._fold, checkable=True)
        self.reset = link_button(mark("Clear the filters"), self.clear)
        usual = self.player, self.side, self.opponent, self.outcome, self.date, self.opening
        others = self.event_name, self.speed, self.material, self.rated, self.rating, self.moves
        others_of_moves = self.pawns, self.pattern, self.manoeuvre
        self._fields: tuple[QLineEdit | QComboBox, ...] = *usual, *others, *others_of_moves, self.comment, self.game
        self._folded = *self._fields[len(usual) :], self.either_colour, self.position, self.exclusions.link, self.reset
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, field in enumerate(self._fields):
            grid.addWidget(field, *divmod(place, len(usual)))
            field.setMinimumWidth(60)
            if isinstance(field, PatternField):
                field.changed.connect(self.changed)
            elif isinstance(field, QComboBox):
                field.currentIndexChanged.connect(self.changed)
            elif isinstance(field, QLineEdit):
                field.textChanged.connect(self.changed)
        for place, stretch in enumerate(_STRETCHES):
            grid.setColumnStretch(place, stretch)
        for box in (self.side, self.outcome):
            follow(box, partial(_fit_first_text, box))
        grid.addWidget(self.more, 0, len(usual))
        grid.addWidget(self.comment, 2, 3, 1, 2)
        grid.addWidget(self.game, 2, 5)
        grid.addLayout(row(self.either_colour, self.position, None, spacing=18), 3, 0, 1, len(usual))
        grid.addWidget(self.exclusions.link, 1, len(usual))
        grid.addWidget(self.reset, 2, len(usual))
        grid.addWidget(self.exclusions, 4, 0, 1, len(usual) + 1)
        follow(self, self._fold)

    def filter(self) -> Filter:
        """Raises a `PotezaError` while a field is not understood."""
        for field, read in (
            (self.material, read_material),
            (self.manoeuvre, read_manoeuvre),
            (self.comment, read_words),
        ):
            if field.text().strip():
                read(field.text())
        dates, ratings, moves = (
            read_dates(self.date.text()),
            read_range(self.rating.text()),
            read_range(self.moves.text()),
        )
        return Filter(
            game=self.game.currentData() or "",
            player=self.player.text().strip(),
            side=None if self.side.currentData() is None else Side(self.side.currentData()),
            opponent=self.opponent.text().strip(),
            result=self.outcome.currentData() or "",
            from_date=dates[0],
            to_date=dates[1],
            min_rating=ratings[0],
            max_rating=ratings[1],
            event=self.event_name.text().strip(),
            min_moves=moves[0],
            max_moves=moves[1],
            speed=self.speed.currentData() or "",
            is_rated=self.rated.currentData(),
            opening=self.opening.text().strip(),
            fen=self._fen,
            material=self.material.text().strip(),
            pattern=self.pattern.value,
            pawns=self.pawns.value,
            manoeuvre=self.manoeuvre.text().strip(),
            either_colour=self.either_colour.isChecked(),
            text=self.comment.text().strip(),
            without=self.exclusions.filters,
        )

    def clear(self) -> None:
        self._change_to(Filter())

    def _change_to(self, wanted: Filter) -> None:
        self.show_filter(wanted)
        self.changed.emit()

    def show_filter(self, wanted: Filter) -> None:
        """Fills in the fields, without emitting `changed`."""
        texts = {
            self.player: wanted.player,
            self.opponent: wanted.opponent,
            self.date: dates_text(wanted),
            self.opening: wanted.opening,
            self.event_name: wanted.event,
            self.material: wanted.material,
            self.manoeuvre: wanted.manoeuvre,
            self.comment: wanted.text,
            self.rating: range_text(wanted.min_rating, wanted.max_rating),
            self.moves: range_text(wanted.min_moves, wanted.max_moves),
        }
        choices = {self.side: wanted.side, self.outcome: wanted.result, self.speed: wanted.speed}
        self.blockSignals(True)
        for field, text in texts.items():
            field.setText(text)
        for choice, value in (choices | {self.rated: wanted.is_rated, self.game: wanted.game}).items():
            select(choice, None if value == "" else value)
        self.blockSignals(False)
        self.pawns.show_value(wanted.pawns)
        self.pattern.show_value(wanted.pattern)
        self.either_colour.setChecked(wanted.either_colour)
        self.exclusions.show_filters(wanted.without)
        self._fen = wanted.fen
        self.position.setChecked(bool(wanted.fen))
        self._fold()

    def _take_position(self) -> None:
        self._fen = self._board_position() if self.position.isChecked() else ""
        self.changed.emit()

    def _fold(self) -> None:
        """Shows or hides the rarer filters. They stay in view while one of them is in use."""
        is_used = any(
            one.text() if isinstance(one, QLineEdit) else one.currentIndex() for one in self._fields[len(_STRETCHES) :]
        )
        self.more.setChecked(self.more.isChecked() or is_used or bool(self._fen))
        self.more.setText(tr("Fewer filters") if self.more.isChecked() else tr("More filters"))
        for widget in self._folded:
            widget.setVisible(self.more.isChecked())


def _choice(any_text: str, texts: Mapping[Any, str], spell: Callable[[str], str] = tr) -> QComboBox:
    box = kept_combo_box(any_text, lambda: [(tr(any_text), None), *((spell(texts[one]), one) for one in texts)])
    box.setMinimumContentsLength(8)
    return box


def _fit_first_text(box: QComboBox) -> None:
    box.setMinimumWidth(box.fontMetrics().horizontalAdvance(box.itemText(0)) + _ARROW_WIDTH)
