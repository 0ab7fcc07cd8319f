"""The form in which a match is set up."""

import os
import time
from pathlib import Path

from PyQt6.QtWidgets import QFileDialog, QFormLayout, QGridLayout, QHBoxLayout, QLineEdit, QWidget

from frontend.config.i18n import tr
from frontend.config.paths import from_config, games_folder
from frontend.game.rules import Rules
from frontend.match.spec import Adjudication, MatchSpec
from frontend.message import mark
from frontend.rules import GAME_NAMES
from frontend.rules.formats import usual_format
from frontend.ui.context import AppContext
from frontend.ui.controls import add_row, button, check_box, column, label, number_box, row
from frontend.ui.dialog import form
from frontend.ui.language import follow, keep
from frontend.ui.match.entrant_row import EntrantRow
from frontend.ui.play.game_choice import GameChoice
from frontend.ui.widgets import file_kinds
from frontend.ui.widgets.choices import kept_combo_box

_MOST_ENTRANTS = 12


def matches_folder() -> Path:
    return games_folder().parent / "matches"


class MatchForm(QWidget):
    def __init__(self, context: AppContext, rules: Rules) -> None:
        super().__init__()
        self._context = context
        self._suggested = ""
        """The file for the games that was filled in, without its suffix. It is renewed unless the user changes it."""
        self.rows: list[EntrantRow] = []
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(3)
        for place, title in enumerate((mark("Engine"), mark("Limit"))):
            self._grid.addWidget(label(title, role="muted"), 0, place)
        self._grid.setColumnStretch(0, 1)
        self._add = button("Add an engine", self.add_entrant)
        self.games = number_box(1, 10**6, 20)
        self.gauntlet = kept_combo_box(
            mark("Pairings"), lambda: [(tr("Round robin"), False), (tr("Gauntlet: the first against the rest"), True)]
        )
        self._choice, self._rules = GameChoice(rules.name), rules
        self.game = self._choice.combo
        self.game.currentIndexChanged.connect(self._on_game)
        self.concurrency = number_box(1, os.cpu_count() or 1, 1)
        self.openings, self.out = QLineEdit(), QLineEdit()
        keep(self, self.openings.setPlaceholderText, "Random")
        self.win_score = number_box(0, 100, 0, decimals=1, zero=mark("Off"))
        self.draw_score = number_box(0, 1, 0, decimals=2, zero=mark("Off"))
        self.draw_score.setSingleStep(0.05)
        self.max_moves = number_box(0, 10_000, 0, zero=mark("Off"))
        self.syzygy = check_box("By the endgame tables")
        self.sprt = check_box("SPRT, between Elo")
        self.bounds = number_box(-1000, 1000, 0, decimals=1), number_box(-1000, 1000, 10, decimals=1)
        keep(self, self.bounds[0].setAccessibleName, "Lower Elo bound")
        keep(self, self.bounds[1].setAccessibleName, "Upper Elo bound")

        left, right, files = form(), form(), form()
        for side in (left, right):  # In a narrow window a long label goes above its field.
            side.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        add_row(left, "Games of each pairing", self.games)
        add_row(left, "Pairings", self.gauntlet)
        add_row(left, "Game", self.game)
        add_row(left, "Games at a time", self.concurrency)
        add_row(right, "Win at a score of", self.win_score)
        add_row(right, "Draw within a score of", self.draw_score)
        add_row(right, "Draw after move", self.max_moves)
        right.addRow(self.syzygy)
        add_row(files, "Openings", self._file_row(self.openings, saving=False))
        add_row(files, "Save the games in", self._file_row(self.out, saving=True))
        playing = column(label("Games", role="strong"), left, None)
        ending = column(label("Ending a game early", role="strong"), right, None)
        self.setLayout(
            column(
                column(self._grid, row(self._add, None)),
                self._choice.problem,
                row(playing, ending, spacing=20),
                row(self.sprt, *self.bounds, None),
                column(label("Files", role="strong"), files),
                None,
                spacing=14,
            )
        )
        self.add_entrant()
        self.add_entrant()
        self.refresh()
        follow(self, self._name_games)

    def refresh(self) -> None:
        """Lists the engines that are installed now, and suggests a new file for the games."""
        if os.path.splitext(self.out.text())[0] == self._suggested:  # noqa: PTH122
            self._suggested = str(matches_folder() / time.strftime("%Y-%m-%d_%H%M%S"))
            self.out.setText(self._suggested + usual_format(self._rules).suffixes[0])
        for entrant in self.rows:
            entrant.offer(self._rules.family)
        has_tables = self._rules.has_tablebases and bool(self._context.engine_service.factory.tablebase_folders())
        self.syzygy.setEnabled(has_tables)
        self.syzygy.setChecked(self.syzygy.isChecked() and has_tables)

    def _name_games(self) -> None:
        for place in range(self.game.count()):
            self.game.setItemText(place, tr(GAME_NAMES[self.game.itemData(place)]))

    def _on_game(self) -> None:
        self._rules = rules = self._choice.rules() or self._rules
        self.out.setText(os.path.splitext(self.out.text())[0] + usual_format(rules).suffixes[0])  # noqa: PTH122
        self.refresh()

    def add_entrant(self) -> None:
        entrant = EntrantRow(self, self._context, self._rules.family, self.rows[-1] if self.rows else None)
        entrant.remove.clicked.connect(lambda: self._remove(entrant))
        line = self._grid.rowCount()
        for place, widget in enumerate(entrant.widgets):
            self._grid.addWidget(widget, line, place)
        self.rows.append(entrant)
        self._count_rows()

    def spec(self) -> MatchSpec:
        rules = Adjudication(
            round(self.win_score.value() * 100) or None,
            round(self.draw_score.value() * 100) or None,
            int(self.max_moves.value()) or None,
            self._context.engine_service.factory.tablebase_folders() if self.syzygy.isChecked() else None,
        )
        openings = self.openings.text().strip()
        return MatchSpec(
            tuple(entrant.entrant() for entrant in self.rows),
            from_config(self.out.text().strip(), Path.cwd()),
            games=int(self.games.value()),
            gauntlet=self.gauntlet.currentData(),
            game=self.game.currentData(),
            openings=from_config(openings, Path.cwd()) if openings else None,
            concurrency=int(self.concurrency.value()),
            adjudication=rules,
            sprt=(self.bounds[0].value(), self.bounds[1].value()) if self.sprt.isChecked() else None,
        )

    def _remove(self, entrant: EntrantRow) -> None:
        self.rows.remove(entrant)
        for widget in entrant.widgets:
            widget.hide()
            widget.deleteLater()
        self._count_rows()

    def _count_rows(self) -> None:
        self._add.setEnabled(len(self.rows) < _MOST_ENTRANTS)
        for entrant in self.rows:
            entrant.remove.setEnabled(len(self.rows) > 2)

    def _file_row(self, field: QLineEdit, saving: bool) -> QHBoxLayout:
        def browse() -> None:
            if saving:
                keep = QFileDialog.Option.DontConfirmOverwrite
                name = QFileDialog.getSaveFileName(
                    self, tr("Save the games in"), field.text(), file_kinds.writable_games(self._rules), options=keep
                )[0]
            else:
                name = QFileDialog.getOpenFileName(
                    self,
                    tr("Openings"),
                    filter=file_kinds.readable_games(tr("Openings"), ".epd", ".fen", self._rules.book_suffix),
                )[0]
            field.setText(name or field.text())

        return row(field, button("Choose…", browse))
