"""The ways to begin, beside an empty board: the computer first, then other people, other games and what is due."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PyQt6.QtCore import QSize, Qt, QTimer
from PyQt6.QtGui import QResizeEvent, QShowEvent
from PyQt6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QToolButton, QWidget

from frontend.config.i18n import tr, tr_n
from frontend.message import mark
from frontend.rules import GAME_NAMES
from frontend.ui import style
from frontend.ui.controls import column, flat_button, label, plain_label, row
from frontend.ui.language import follow, keep
from frontend.ui.start.last_game import LastGame, last_game
from frontend.ui.start.terms import terms_text
from frontend.ui.tab_model import TabModel
from frontend.ui.widgets.tiles import tile

_WIDEST = 460
_ROOMY_HEIGHT = 400
_HEIGHT_FOR_TILES = 170
"""Below this, as under an open panel in a low window, only Play the computer is offered."""
_READ_AFTER_MS = 150
_PEOPLE = (
    ("play.two_players", mark("Two players"), "people"),
    ("remote.host", mark("A friend"), "link"),
    ("remote.lichess", "Lichess", "globe"),
)
_GAME_ICONS = {"chess960": "die", "shogi": "koma"}


class Wishes(NamedTuple):
    """What the first screen's buttons do."""

    run: Callable[[str], object]
    """Runs the command with this id."""
    change_terms: Callable[[], object]
    show_board: Callable[[str], object]
    """Shows an empty board of the game with this name."""
    take_up: Callable[[LastGame], object]


def _link(text: str, on_click: Callable[[], object]) -> QToolButton:
    button = flat_button(text, on_click)
    button.setProperty("role", "link")
    return button


class _Reminder(QWidget):
    """A sentence with one button, under a thin line. It is hidden while there is nothing to say."""

    def __init__(self, on_click: Callable[[], object]) -> None:
        super().__init__()
        self.text, self.button = plain_label(wrap=True), _link("", on_click)
        rule = QFrame()
        rule.setProperty("role", "rule")
        rule.setFixedHeight(1)
        line = row(self.text, self.button)
        line.setStretch(0, 1)
        self.setLayout(column(rule, line, spacing=5))
        self.hide()

    def say(self, text: str, button: str) -> None:
        self.text.setText(text)
        self.button.setText(button)
        self.button.setAccessibleDescription(text)
        self.setVisible(bool(text))


class FirstScreen(QScrollArea):
    def __init__(self, model: TabModel, wishes: Wishes) -> None:
        super().__init__()
        self._model = model
        self._due = 0
        self._last: LastGame | None = None
        self.play = flat_button("Play the computer", partial(wishes.run, "play.computer"))
        self.play.setProperty("role", "primary")
        self.play.setProperty("big", True)
        self.play.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.terms = plain_label(role="muted", wrap=True)
        terms = row(self.terms, _link(mark("Change"), wishes.change_terms))
        terms.setStretch(0, 1)
        self._people = [self._tile(text, icon, partial(wishes.run, id)) for id, text, icon in _PEOPLE]
        self._games = {
            name: self._tile(text, _GAME_ICONS.get(name, "play"), partial(wishes.show_board, name))
            for name, text in GAME_NAMES.items()
        }
        self.today = _Reminder(partial(wishes.run, "training.today"))
        self.last_game = _Reminder(lambda: self._last and wishes.take_up(self._last))
        self._advice = label("Or move a piece, to try out moves.", role="muted", wrap=True)
        self._advice.setAlignment(Qt.AlignmentFlag.AlignCenter)

        self._others, self._reminders = QWidget(), QWidget()
        self._reminders.setLayout(column(self.today, self.last_game, spacing=5))
        self._others.setLayout(column(row(*self._people), row(*self._games.values())))
        self._parts = column(column(self.play, terms, spacing=4), self._others, self._advice, self._reminders)
        self._parts.addStretch(1)
        body, page = QWidget(), QWidget()
        body.setLayout(self._parts)
        body.setMaximumWidth(_WIDEST)
        centred = row(body)
        page.setLayout(centred)
        self.setWidget(page)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(1)
        for layer in (page, self.viewport()):  # The card behind them shows through.
            assert layer
            layer.setAutoFillBackground(False)

        self.reading = QTimer(self)
        """The deck and the last game are read only after the screen has been drawn."""
        self.reading.setSingleShot(True)
        self.reading.timeout.connect(self._read)
        for signal in (model.replaced, model.context.settings_changed):
            signal.connect(self._refresh)
        follow(self, self._refresh)

    def showEvent(self, event: QShowEvent | None) -> None:
        self._refresh()
        self.reading.start(_READ_AFTER_MS)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        is_roomy, styles = self.height() >= _ROOMY_HEIGHT, Qt.ToolButtonStyle
        for button in (*self._people, *self._games.values()):
            button.setToolButtonStyle(styles.ToolButtonTextUnderIcon if is_roomy else styles.ToolButtonTextOnly)
        self._advice.setVisible(is_roomy)
        margin = 16 if is_roomy else 7
        # The height alone places the buttons, so that none moves when a reminder appears below them.
        self._parts.setContentsMargins(margin, max(margin, (self.height() - _ROOMY_HEIGHT) // 2), margin, 0)
        self._parts.setSpacing(margin)
        self._show_others()
        super().resizeEvent(event)

    def _tile(self, text: str, icon: str, on_click: Callable[[], object]) -> QToolButton:
        button = tile()
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        button.setIcon(style.icon(icon))
        button.setIconSize(QSize(30, 30))
        button.clicked.connect(lambda: on_click())
        keep(button, button.setText, text)
        return button

    def _show_others(self) -> None:
        self._others.setVisible(self._model.is_blank and self.height() >= _HEIGHT_FOR_TILES)
        self._reminders.setVisible(not self._others.isHidden())

    def _read(self) -> None:
        from frontend.training.due import due_today

        settings = self._model.context.settings
        if self.isVisible():
            self._due, self._last = due_today(settings), last_game(settings)
            self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        model, last = self._model, self._last
        self.terms.setText(terms_text(model))
        self.play.setAccessibleDescription(self.terms.text())
        self._show_others()
        for name, button in self._games.items():
            button.setVisible(name != model.rules.name)
        due = tr_n("{count} card is due today.", "{count} cards are due today.", self._due)
        self.today.say(due if self._due else "", tr("Train"))
        self.last_game.say(tr(last.text) if last else "", tr(last.button) if last else "")
