"""The Engines menu."""

from typing import TYPE_CHECKING

from frontend.config import settings as keys
from frontend.message import mark
from frontend.ui.commands.parts import Commands, Parts

if TYPE_CHECKING:
    from frontend.ui.panels.log_panel import LogPanel


class EngineCommands(Commands):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self.log: LogPanel | None = None
        menus, menu = self.menus, self.menus.engines
        menus.command(menu, "Manage engines…", self._manage)
        menus.switch(menu, "Show lines and scores", keys.SHOW_LINES, "Ctrl+L")
        menus.switch(menu, "Let engines think on my time", keys.PONDER)
        menus.command(menu, "Engine log", self._toggle_log, checked=lambda: parts.drawer.holds(self.log))
        self.context.settings_changed.connect(self._apply_pondering)

    def _manage(self) -> None:
        from frontend.ui.dialogs.engine_manager import EngineManager

        self.parts.ask(EngineManager(self.parts.window, self.context))

    def _toggle_log(self) -> None:
        from frontend.ui.panels.log_panel import LogPanel

        if self.log is None:
            self.log = LogPanel(self.parts.engines)
            self.parts.engines_changed.connect(self.log.refresh)
        self.parts.drawer.toggle(self.log, mark("Engine log"))

    def _apply_pondering(self) -> None:
        for player in self.session.engine_players():
            player.ponders = self.settings[keys.PONDER]
            if not player.ponders and player.turn is None:
                player.cancel()
