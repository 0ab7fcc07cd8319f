"""Managing engines, and the switches for those that play."""

from frontend.config import settings as keys
from frontend.ui.commands import Commands
from frontend.ui.menus import Menus
from frontend.ui.tabs.tab_set import TabSet


class EngineCommands(Commands):
    def __init__(self, tabs: TabSet, menus: Menus) -> None:
        super().__init__(tabs, menus)
        menu, service = menus.engines, self.context.engine_service
        menus.command(menu, "Stop all engine help", service.recall_all, enabled=lambda: service.has_loans)
        menus.command(menu, "Manage engines…", self._manage)
        menus.switch(menu, "Show lines and scores", keys.SHOW_LINES, "Ctrl+L")
        menus.switch(menu, "Let engines think on my time", keys.PONDER)
        self.panel_command(menu, "Engine log", "log")
        service.changed.connect(menus.refresh)

    def _manage(self) -> None:
        from frontend.ui.engines.manager import EngineManager

        self.ask(EngineManager(self.window, self.context))
