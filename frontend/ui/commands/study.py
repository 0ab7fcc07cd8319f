"""Analysis, the evaluation bar, opening names, books, tablebases and replay."""

from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QTimer

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.game.rules import Position
from frontend.message import PotezaError, mark
from frontend.rules.formats import open_book
from frontend.study.accuracy import chances, winning_percent
from frontend.ui.commands.parts import Commands, Parts
from frontend.ui.opening_names import OpeningNames
from frontend.ui.panels.eval_bar import EvalBar

if TYPE_CHECKING:
    from frontend.ui.panels.analysis_panel import AnalysisPanel
    from frontend.ui.panels.book_panel import BookPanel
    from frontend.ui.panels.tablebase_panel import TablebasePanel

_REPLAY_MS = 1000


class StudyCommands(Commands):
    def __init__(self, parts: Parts, names: OpeningNames) -> None:
        super().__init__(parts)
        menus, session, drawer = self.menus, self.session, parts.drawer
        self._names = names
        self.analysis: AnalysisPanel | None = None
        self.book: BookPanel | None = None
        self.tablebase: TablebasePanel | None = None
        self.bar = EvalBar()
        parts.stage.set_bar(self.bar)
        self.bar.show()
        self._replay = QTimer(self)
        self._replay.timeout.connect(self._replay_step)
        self.analyse = menus.command(
            menus.engines, "Analyse", self.toggle_analysis, "Space F4", checked=self.is_analysing
        )
        menus.view.addSeparator()
        menus.command(
            menus.view,
            "Replay the game",
            self._toggle_replay,
            "Ctrl+Shift+P",
            checked=self._replay.isActive,
            enabled=lambda: session.game.root.children,
        )
        menus.command(menus.view, "Opening book", self._toggle_book, checked=lambda: drawer.holds(self.book))
        menus.command(
            menus.view,
            "Endgame tables",
            self._toggle_tablebase,
            checked=lambda: drawer.holds(self.tablebase),
            offered=lambda rules: rules.has_tablebases,
        )
        menus.command(
            menus.view, "Opening names from a file…", self._choose_names, offered=lambda rules: rules.has_opening_names
        )
        self.context.factory.book = self._book_move
        for signal in (session.changed, names.loaded, parts.board.flipped, self.context.settings_changed):
            signal.connect(self._refresh)
        session.replaced.connect(self._on_replaced)
        session.seated.connect(self._stop_helping_a_player)
        parts.closing.connect(self.stop_analysis)

    def is_analysing(self) -> bool:
        return self.parts.drawer.holds(self.analysis)

    def toggle_analysis(self) -> None:
        from frontend.ui.panels.analysis_panel import AnalysisPanel

        if self.is_analysing():
            self.stop_analysis()
            return
        if self.analysis is None:
            self.analysis = AnalysisPanel(self.parts)
            self.analysis.scored.connect(self._show_bar)
        self.parts.drawer.open(self.analysis, mark("Analysis"))
        self.analysis.start()

    def stop_analysis(self) -> None:
        if self.analysis and self.is_analysing():
            self.parts.drawer.shut(self.analysis)
            self.analysis.stop()

    def _on_replaced(self) -> None:
        self._replay.stop()
        if self.parts.drawer.holds(self.tablebase) and not self.context.rules.has_tablebases:
            self._toggle_tablebase()

    def _stop_helping_a_player(self) -> None:
        if self.session.engine_players():
            self.stop_analysis()
            self.parts.drawer.setCurrentIndex(0)

    def _refresh(self) -> None:
        name = self._names.of(self.session.node.position)
        self.parts.side.opening.setText(name)
        self._show_bar()

    def _show_bar(self) -> None:
        node, percent = self.session.node, None
        if self.analysis and self.is_analysing():
            # Until the engine has spoken the bar stays where it was, so that it does not flicker.
            score = self.analysis.score
            percent = winning_percent(score) if score else chances(node) or self.bar.percent or 50
        elif self.parts.side.moves.shows_scores and (node.notes.score or (node.parent and node.parent.notes.score)):
            percent = chances(node) or self.bar.percent
        self.bar.show_percent(percent, self.parts.board.view.flipped, self.context.rules.white)

    def _toggle_replay(self) -> None:
        if self._replay.isActive():
            self._replay.stop()
            return
        if not self.session.node.children:
            self.session.show(self.session.game.root)
        self._replay.start(_REPLAY_MS)

    def _replay_step(self) -> None:
        node = next(self.session.node.continuation(), self.session.node)
        if not node.children:
            self._replay.stop()
        self.session.show(node)
        self.menus.refresh()

    def _toggle_book(self) -> None:
        from frontend.ui.panels.book_panel import BookPanel

        self.book = self.book or BookPanel(self.parts)
        self.parts.drawer.toggle(self.book, mark("Opening book"))

    def _toggle_tablebase(self) -> None:
        from frontend.ui.panels.tablebase_panel import TablebasePanel

        self.tablebase = self.tablebase or TablebasePanel(self.parts)
        self.parts.drawer.toggle(self.tablebase, mark("Endgame tables"))

    def _choose_names(self) -> None:
        def use(path: Path) -> None:
            is_one_of_five = path.name in ("a.tsv", "b.tsv", "c.tsv", "d.tsv", "e.tsv")  # as Lichess splits its table
            self.settings[keys.OPENINGS] = str(path.parent if is_one_of_five else path)

        self.parts.ask_file(tr("Opening names"), tr("Opening names") + " (*.tsv *.pgn)", use)

    def _book_move(self, position: Position) -> str | None:
        try:
            path = self.context.book_path() if self.settings[keys.BOOK_IN_PLAY] else None
            return open_book(position.rules, path).choose(position) if path else None
        except PotezaError as error:
            self.notices.problem(error.message, "book")
            return None
