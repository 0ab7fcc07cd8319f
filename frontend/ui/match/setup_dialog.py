"""Setting up a match."""

import os
import time
from collections.abc import Callable
from pathlib import Path

from PyQt6.QtWidgets import QFileDialog, QGridLayout, QHBoxLayout, QLineEdit, QWidget

from frontend.config.i18n import say, tr
from frontend.config.paths import from_config, games_folder
from frontend.game.rules import Rules
from frontend.match.spec import Adjudication, MatchSpec
from frontend.message import PotezaError, mark
from frontend.rules.formats import usual_format
from frontend.ui.context import AppContext
from frontend.ui.controls import add_row, button, check_box, combo_box, label, number_box, plain_label, row
from frontend.ui.dialog import Dialog, form
from frontend.ui.match.entrant_row import EntrantRow
from frontend.ui.play.game_choice import GameChoice
from frontend.ui.widgets import file_kinds

_MOST_ENTRANTS = 12


class MatchDialog(Dialog):
    def __init__(self, parent: QWidget, context: AppContext, rules: Rules, start: Callable[[MatchSpec], None]) -> None:
        super().__init__(parent, tr("New match"), tr("Start"))
        self._context = context
        self._start = start
        self.rows: list[EntrantRow] = []
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(3)
        for place, title in enumerate((mark("Engine"), mark("Limit"))):
            self._grid.addWidget(label(title, role="muted"), 0, place)
        self._grid.setColumnStretch(0, 1)
        self._add = button("Add an engine", self.add_entrant)
        self.games = number_box(1, 10**6, 20)
        self.gauntlet = combo_box([(tr("Round robin"), False), (tr("Gauntlet: the first against the rest"), True)])
        self._choice, self._rules = GameChoice(rules.name), rules
        self.game = self._choice.combo
        self.game.currentIndexChanged.connect(self._on_game)
        self.concurrency = number_box(1, os.cpu_count() or 1, 1)
        self.openings, self.out = (
            QLineEdit(),
            QLineEdit(str(games_folder().parent / "matches" / time.strftime("%Y-%m-%d_%H%M%S.pgn"))),
        )
        self.openings.setPlaceholderText(tr("Random"))
        self.win_score = number_box(0, 100, 0, decimals=1, zero=mark("Off"))
        self.draw_score = number_box(0, 1, 0, decimals=2, zero=mark("Off"))
        self.draw_score.setSingleStep(0.05)
        self.max_moves = number_box(0, 10_000, 0, zero=mark("Off"))
        self.syzygy = check_box("By the endgame tables")
        self.sprt = check_box("SPRT, between Elo")
        self.bounds = number_box(-1000, 1000, 0, decimals=1), number_box(-1000, 1000, 10, decimals=1)
        self.problem = plain_label(role="problem", wrap=True)

        left, right, files = form(), form(), form()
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
        self.fill(
            self._grid,
            row(self._add, None),
            row(left, right, spacing=20),
            row(self.sprt, *self.bounds, None),
            files,
            self._choice.problem,
            self.problem,
            fits_contents=True,
        )
        self.buttons.setMinimumWidth(660)
        self.add_entrant()
        self.add_entrant()
        self._on_game()

    def _on_game(self) -> None:
        self._rules = rules = self._choice.rules() or self._rules
        for entrant in self.rows:
            entrant.offer(rules.family)
        self.syzygy.setEnabled(rules.has_tablebases and bool(self._context.engine_service.factory.tablebase_folders()))
        self.syzygy.setChecked(self.syzygy.isChecked() and rules.has_tablebases)
        self.out.setText(os.path.splitext(self.out.text())[0] + usual_format(rules).suffixes[0])  # noqa: PTH122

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

    def accept(self) -> None:
        """The dialog stays open if the match cannot start, so that nothing has to be entered again."""
        try:
            self._start(self.spec())
        except PotezaError as error:
            self.problem.setText(say(error.message))
        else:
            super().accept()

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
                    self, tr("Save the games in"), field.text(), file_kinds.readable_games(), options=keep
                )[0]
            else:
                name = QFileDialog.getOpenFileName(
                    self,
                    tr("Openings"),
                    filter=file_kinds.readable_games(tr("Openings"), ".epd", ".fen", self._rules.book_suffix),
                )[0]
            field.setText(name or field.text())

        return row(field, button("Choose…", browse))
