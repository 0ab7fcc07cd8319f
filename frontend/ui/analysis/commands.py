"""Analysis, the threat and the mate search."""

from frontend.config import settings as keys
from frontend.ui.commands import Commands
from frontend.ui.menus import Menus
from frontend.ui.tabs.tab_set import TabSet


class AnalysisCommands(Commands):
    def __init__(self, tabs: TabSet, menus: Menus) -> None:
        super().__init__(tabs, menus)
        menu, command = menus.engines, menus.command

        def may_help() -> bool:
            return self.model.may_help

        command(menu, "Analyse", self._toggle, "Space F4", enabled=may_help, checked=lambda: self.tab.side.is_analysing)
        command(
            menu,
            "Show the threat",
            lambda: self.tab.side.engines.analysis.toggle_threat(),
            "Shift+Space",
            enabled=may_help,
            checked=lambda: self.tab.side.is_analysing and self.tab.side.engines.analysis.shows_threat,
        )
        menus.switch(menu, "Full search table", keys.FULL_TABLE)
        command(
            menu,
            "Find mate",
            self._find_mate,
            "Ctrl+Shift+M",
            offered=lambda: self.rules.has_mate_solver,
            enabled=lambda: may_help() and self.model.cursor.position.outcome() is None,
        )

    def _toggle(self) -> None:
        side = self.tab.side
        side.engines.analysis.set_on(not side.is_analysing)
        if side.is_analysing and side.is_roomy and not side.panels.has_been_used:
            side.panels.open("comment")

    def _find_mate(self) -> None:
        from frontend.ui.analysis.mate import MateSearch

        self.tab.helper(MateSearch).start()
