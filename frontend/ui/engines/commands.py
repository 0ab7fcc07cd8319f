"""Managing engines, and the switches for those that play."""

from frontend.config import settings as keys
from frontend.ui import places
from frontend.ui.open_games.feature import Feature, Frame


class EngineCommands(Feature):
    name = "engines"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        service = self.context.engine_service
        self.window_command(
            "engines.stop_all",
            "Stop all engine help",
            service.recall_all,
            place=places.ENGINE_LIST,
            when=lambda: service.has_loans,
        )
        self.window_command("engines.manage", "Manage engines…", self._manage, place=places.ENGINE_LIST)
        self.switch("engines.show_lines", "Show lines and scores", keys.SHOW_LINES, "Ctrl+L", place=places.ENGINE_LIST)
        self.switch("engines.ponder", "Let engines think on my time", keys.PONDER)
        self.panel_command("engines.log", "Engine log", "log")
        service.changed.connect(self.commands.refresh)

    def _manage(self) -> None:
        from frontend.ui.engines.manager import EngineManager

        self.ask(EngineManager(self.window, self.context))
