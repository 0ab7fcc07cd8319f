"""The pages of the Train dialog, but for Progress."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QListWidget, QProgressBar, QToolButton, QWidget

from frontend.config import settings as keys
from frontend.config.i18n import decimal, say, tr, tr_n
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.library.places import ARCHIVE_SUFFIXES
from frontend.library.records import ME
from frontend.rules import rules_for
from frontend.rules.files import open_source
from frontend.text.outcomes import side_name
from frontend.training.cards import KIND_NAMES, Kind
from frontend.training.gaps import gaps
from frontend.training.people import is_the_user
from frontend.training.puzzles import puzzle_rating
from frontend.training.repertoires import Repertoire, add_repertoire, remove_repertoire, repertoires
from frontend.ui.controls import (
    add_row,
    button,
    card,
    column,
    combo_box,
    flat_button,
    label,
    number_box,
    plain_label,
    row,
    select,
)
from frontend.ui.dialog import Dialog, ask, ask_file, form
from frontend.ui.library.figure_list import Column, FigureList, ListLine
from frontend.ui.library.name_field import NameField, text_field
from frontend.ui.training.service import TrainingService
from frontend.ui.training.themes import theme_name
from frontend.ui.widgets import file_kinds

_MORE_CARDS = 10
_MOST_LISTED = 50
_LAST_PLIES = 10


class Actions(NamedTuple):
    """What the pages can ask of the window. Each closes the dialog."""

    train: Callable[[], object]
    solve: Callable[[str], object]
    edit: Callable[[Repertoire, Sequence[Position]], object]


def _main_button(on_click: Callable[[], object]) -> QToolButton:
    widget = flat_button("Start", on_click)
    widget.setProperty("role", "primary")
    widget.setStyleSheet("QToolButton { font-size: 12pt; padding: 10px 0; }")
    widget.setMinimumSize(260, 44)
    return widget


class TodayPage(QWidget):
    def __init__(self, service: TrainingService, actions: Actions) -> None:
        super().__init__()
        self._service = service
        self._actions = actions
        self._has_cards = False
        self.headline, self.details = plain_label(role="headline"), plain_label(role="muted", wrap=True)
        for text in (self.headline, self.details):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.start, self.more = _main_button(self.begin), flat_button("Learn more new cards today", self._learn_more)
        self.more.setProperty("role", "link")
        self.suspended = FigureList()
        self._suspended = card(column(self.suspended, margin=2))
        self._suspended.setMaximumHeight(140)
        self.limit = number_box(0, 1000, service.context.settings[keys.NEW_CARDS])
        self.limit.valueChanged.connect(self._set_limit)
        limit = form()
        add_row(limit, "New cards a day", self.limit)
        middle = self.headline, self.details, row(None, self.start, None), row(None, self.more, None)
        self.setLayout(column(None, *middle, None, self._suspended, row(None, limit, None), spacing=12))
        self.setFocusProxy(self.start)

    def begin(self) -> None:
        self._actions.train() if self._has_cards else self._actions.solve("")

    def refresh(self) -> None:
        deck = self._service.shown_deck
        due, new, waiting = deck.counts()
        total = sum(due.values()) + new
        self._has_cards = total > 0
        names = dict.fromkeys(Kind, tr("Mistakes")) if deck.person else {kind: tr(KIND_NAMES[kind]) for kind in Kind}
        parts = [f"{names[kind]}: {count}" for kind, count in due.items() if count]
        parts += [f"{tr('New')}: {new}"] * bool(new)
        is_first = not deck.one("SELECT 1 FROM cards LIMIT 1")
        advice = tr("Add a repertoire or find your mistakes, and their cards will come here.") if is_first else ""
        self.headline.setText(
            tr_n("{count} card today", "{count} cards today", total) if total else tr("Nothing is due today")
        )
        self.details.setText("   ·   ".join(parts) or advice)
        self.start.setText(tr("Start") if total else tr("Solve puzzles"))
        self.more.setVisible(waiting > 0 and not new)
        columns = Column("0" * 14), Column()
        lines = [
            ListLine(
                columns,
                (names[one.kind], self._moves(one.position, one.answers)),
                partial(self._resume, one.key),
            )
            for one in deck.suspended(_MOST_LISTED)
        ]
        self.suspended.show_lines(
            [ListLine([Column()], [tr("Suspended cards. Click one to take it up again.")]), *lines]
        )
        self._suspended.setVisible(bool(lines))

    def _moves(self, position: Position, moves: list[str]) -> str:
        return ", ".join(self._service.context.notation.numbered(position.after(move)) for move in moves)

    def _resume(self, key: str) -> None:
        self._service.news.attempt(lambda: self._service.shown_deck.suspend(key, False))
        self.refresh()

    def _learn_more(self) -> None:
        self._service.news.attempt(lambda: self._service.shown_deck.allow_more(_MORE_CARDS))
        self._actions.train()

    def _set_limit(self) -> None:
        self._service.context.settings[keys.NEW_CARDS] = round(self.limit.value())
        self.refresh()


class RepertoirePage(QWidget):
    def __init__(self, service: TrainingService, actions: Actions) -> None:
        super().__init__()
        self._service = service
        self._actions = actions
        self._listed: list[Repertoire] = []
        self.files, self.gaps = QListWidget(), FigureList()
        self.files.setAccessibleName(tr("Repertoire"))
        self.files.setFixedHeight(self.fontMetrics().height() * 6)
        self.files.doubleClicked.connect(self._open)
        self.gaps.setAccessibleName(tr("Gaps"))
        self._for_one = button("Open", self._open), button("Remove", self._remove)
        advice = label(
            "To build one, play a line on the board or in the explorer and press Ctrl+Shift+A.", role="muted", wrap=True
        )
        self._no_gaps = label("Gaps are found from the games in the library.", role="muted", wrap=True)
        top = row(self.files, column(button("Add a file…", self._ask_for_file), *self._for_one, None))
        layout = column(top, advice, label("Gaps", role="strong"), self._no_gaps, card(column(self.gaps, margin=2)))
        layout.setStretch(4, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        deck, notation, current = self._service.deck, self._service.context.notation, self.files.currentRow()
        self._listed = repertoires(deck)
        self.files.clear()
        for one in self._listed:
            note = "" if one.path.exists() else f"   ({tr('moved: add it again')})"
            self.files.addItem(f"{side_name(rules_for(one.game), one.side)}:  {one.path.name}{note}")
        self.files.setCurrentRow(max(0, min(current, len(self._listed) - 1)))
        for widget in self._for_one:
            widget.setEnabled(bool(self._listed))
        titles, by_id = (
            (tr("Met in"), tr("Reply without an answer"), tr("After")),
            {one.id: one for one in self._listed},
        )
        columns = Column(f"100.0 %\n{titles[0]}", True), Column(titles[1] + " "), Column()
        lines = [
            ListLine(
                columns,
                (
                    decimal(f"{100 * share:.1f} %"),
                    notation.numbered(line[-1]),
                    " ".join(notation.line(line[1:-1][-_LAST_PLIES:])),
                ),
                partial(self._actions.edit, by_id[number], line),
            )
            for share, number, line in gaps(deck, _MOST_LISTED)
            if number in by_id
        ]
        self.gaps.show_lines([ListLine(columns, titles), *lines])
        self._no_gaps.setVisible(not lines)

    def _open(self) -> None:
        self._actions.edit(self._listed[self.files.currentRow()], ())

    def _remove(self) -> None:
        self._service.news.attempt(lambda: remove_repertoire(self._service.deck, self._listed[self.files.currentRow()]))
        self._service.refresh_repertoires()
        self.refresh()

    def _ask_for_file(self) -> None:
        ask_file(self, self._service.news, tr("Add a repertoire"), file_kinds.readable_games(), self.ask_for_side)

    def ask_for_side(self, path: Path) -> None:
        rules, dialog, fields = open_source(path).rules, Dialog(self, tr("Add a repertoire"), tr("Add")), form()
        side = combo_box((side_name(rules, one), one) for one in Side)
        add_row(fields, "I play", side)
        dialog.fill(plain_label(path.name, role="strong"), fields, fits_contents=True)

        def add() -> None:
            add_repertoire(self._service.deck, path, Side(side.currentIndex()))
            self._service.refresh_repertoires()
            self.refresh()

        ask(dialog, self._service.news, add)


class MistakesPage(QWidget):
    def __init__(self, service: TrainingService) -> None:
        super().__init__()
        self._service = service
        self.player = text_field("Player", NameField(service.context.library))
        self.player.setText(service.context.settings[keys.TRAINED_PLAYER] or tr(ME))
        self.player.setFixedWidth(260)
        self.start, self.bar = _main_button(self.begin), QProgressBar()
        self.bar.setTextVisible(False)
        self.bar.setFixedWidth(260)
        self.headline, self.status = plain_label(role="headline"), plain_label(role="muted")
        advice = label(
            "The engine goes through a player's games in the library, newest first, while you do other things."
            " Expect about one card a game.",
            role="muted",
            wrap=True,
        )
        advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        rows = (row(None, widget, None) for widget in (self.player, self.start, self.bar, self.status))
        self._apart = plain_label(role="muted", wrap=True)
        self._for_others = button("This is me", self._ask_to_adopt), button("Remove this player…", self._ask_to_remove)
        self._apart.setAlignment(Qt.AlignmentFlag.AlignCenter)
        others = self._apart, row(None, *self._for_others, None)
        self.setLayout(column(None, row(None, self.headline, None), advice, *rows, *others, None, spacing=12))
        self.player.textChanged.connect(self._name_button)
        self.setFocusProxy(self.start)

    def begin(self) -> None:
        if self._service.miner:
            self._service.stop_mining()
        else:
            self._service.context.settings[keys.TRAINED_PLAYER] = self.player.text().strip()
            self._service.find_mistakes(self.player.text())

    def _ask_to_adopt(self) -> None:
        text = tr("The mistakes of {name} will join your own queue and statistics.", name=self._service.person)
        self._confirm(tr("This is me"), text, self._service.adopt)

    def _ask_to_remove(self) -> None:
        text = tr(
            "The cards, answers and statistics of {name} will be deleted. The games stay in the library.",
            name=self._service.person,
        )
        self._confirm(tr("Remove"), text, self._service.remove)

    def _confirm(self, title: str, text: str, act: Callable[[str], object]) -> None:
        dialog, question = Dialog(self, title, title), plain_label(text, wrap=True)
        question.setMinimumWidth(340)
        dialog.fill(question)
        ask(dialog, self._service.news, partial(act, self._service.person))

    def _name_button(self) -> None:
        find = tr("Find my mistakes") if is_the_user(self.player.text()) else tr("Find this player's mistakes")
        self.start.setText(tr("Stop") if self._service.miner else find)

    def refresh(self) -> None:
        deck, miner = self._service.shown_deck, self._service.miner
        cards, games = deck.mined()
        counts = tr_n("{count} card", "{count} cards", cards), tr_n("{count} game", "{count} games", games)
        self.headline.setText("   ·   ".join(counts) if games else deck.person or tr("My mistakes"))
        self._name_button()
        self._apart.setText(tr("The mistakes of {name} are kept apart from your own.", name=deck.person))
        for widget in (self._apart, *self._for_others):
            widget.setVisible(bool(deck.person))
        self.player.setEnabled(miner is None)
        self.bar.setVisible(miner is not None)
        self.status.setText(say(miner.report) if miner else "")
        if miner:
            self.bar.setRange(0, miner.total)
            self.bar.setValue(miner.games)


class PuzzlesPage(QWidget):
    def __init__(self, service: TrainingService, actions: Actions) -> None:
        super().__init__()
        self._service = service
        self._actions = actions
        self.headline, self.theme, self.start = plain_label(role="headline"), combo_box([]), _main_button(self.begin)
        self.theme.setAccessibleName(tr("Theme"))
        self.theme.setFixedWidth(260)
        self.theme.setMaxVisibleItems(20)
        advice = label(
            "Import Lichess's puzzle file, packed or not, or any PGN, EPD or KIF of exercises.", role="muted", wrap=True
        )
        advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        rows = (row(None, widget, None) for widget in (self.headline, self.theme, self.start))
        self.setLayout(
            column(
                None, *rows, None, advice, row(None, button("Import puzzles…", self._ask_for_file), None), spacing=12
            )
        )
        self.setFocusProxy(self.start)

    def begin(self) -> None:
        self._actions.solve(self.theme.currentData())

    def refresh(self) -> None:
        themes, chosen = self._service.puzzles.themes(), self.theme.currentData()
        self.headline.setText(
            tr("Your puzzle rating is {rating}.", rating=puzzle_rating(self._service.deck)).rstrip(".")
        )
        self.start.setText(tr("Solve puzzles"))
        self.theme.clear()
        for theme in sorted(themes, key=lambda theme: (bool(theme), theme_name(theme))):
            self.theme.addItem(f"{theme_name(theme)} ({themes[theme]})", theme)
        select(self.theme, chosen)

    def _ask_for_file(self) -> None:
        kinds = file_kinds.readable_games(tr("Puzzles"), ".csv", ".epd", *ARCHIVE_SUFFIXES)
        ask_file(self, self._service.news, tr("Import puzzles"), kinds, self._service.import_puzzles)
