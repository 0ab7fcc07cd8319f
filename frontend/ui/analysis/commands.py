"""Analysis, the threat, what people play, and the searches for traps and for mate."""

from frontend.config import settings as keys
from frontend.ui import places
from frontend.ui.open_games.feature import Feature, Frame


class AnalysisCommands(Feature):
    name = "analysis"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)

        def may_help() -> bool:
            return self.model.may_help

        self.command(
            "analysis.toggle",
            "Analyse",
            self._toggle,
            "Space F4",
            place=places.ANALYSIS,
            when=may_help,
            checked=lambda: self.tab.side.is_analysing,
        )
        self.command(
            "analysis.threat",
            "Show the threat",
            lambda: self.tab.side.engines.analysis.toggle_threat(),
            "Shift+Space",
            place=places.DEEPER,
            when=may_help,
            checked=lambda: self.tab.side.is_analysing and self.tab.side.engines.analysis.shows_threat,
        )
        self.command(
            "analysis.lock",
            "Lock to this position",
            lambda: self.tab.side.engines.analysis.toggle_lock(),
            "Alt+L",
            place=places.DEEPER,
            when=may_help,
            checked=lambda: self.tab.side.is_analysing and 0 in self.tab.side.engines.analysis.focus.locks,
        )
        self.command(
            "analysis.exclude",
            "Exclude the best move",
            lambda: self.tab.side.engines.analysis.exclude_best(),
            "Alt+X",
            place=places.DEEPER,
            when=lambda: may_help() and self.tab.side.is_analysing,
        )
        self.command(
            "analysis.moves",
            "Choose the moves to search…",
            lambda: self.tab.side.engines.analysis.choose_moves(),
            place=places.DEEPER,
            when=may_help,
        )
        self.command(
            "analysis.deep",
            "Deep analysis",
            lambda: self.tab.side.panels.open("deep"),
            place=places.DEEPER,
            when=may_help,
        )
        self.switch("analysis.arrow_scores", "Scores on the arrows", keys.ARROW_SCORES)
        self.panel_command("analysis.people", "What people play", "people", keys="Ctrl+Shift+H")
        self.command(
            "analysis.traps",
            "Find traps",
            self._find_traps,
            "Ctrl+Shift+F",
            place=places.COACH,
            when=lambda: may_help() and self.model.cursor.position.outcome() is None,
        )
        self.switch("analysis.full_table", "Full search table", keys.FULL_TABLE)
        self.command(
            "analysis.mate",
            "Find mate",
            self._find_mate,
            "Ctrl+Shift+M",
            place=places.ANALYSIS,
            offered=lambda: self.rules.has_mate_solver,
            when=lambda: may_help() and self.model.cursor.position.outcome() is None,
        )

    def _toggle(self) -> None:
        side = self.tab.side
        side.engines.analysis.set_on(not side.is_analysing)
        if side.is_analysing and side.is_roomy and not side.panels.has_been_used:
            side.panels.open("comment")

    def _find_traps(self) -> None:
        from frontend.ui.people.panel import PeoplePanel

        panels = self.tab.side.panels
        panels.open("people")
        panel = panels.panel("people")
        assert isinstance(panel, PeoplePanel)
        panel.find_traps()

    def _find_mate(self) -> None:
        from frontend.ui.analysis.mate import MateSearch

        self.tab.helper(MateSearch).start(self.model.cursor)
