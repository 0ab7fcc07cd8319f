"""Opening names for the window. The tables load between frames, when a name is first wanted."""

from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config import settings as keys
from frontend.config.paths import from_config
from frontend.config.settings import Settings
from frontend.game.rules import Position
from frontend.game.tree import Game, Node
from frontend.jobs.idle_task import IdleTask
from frontend.text.openings import opening_text
from frontend.ui.notices import Notices

if TYPE_CHECKING:
    from frontend.rules.chess.openings import Openings


_DEEPEST_PLY = 50


class OpeningNames(QObject):
    loaded = pyqtSignal()

    def __init__(self, parent: QObject, settings: Settings, notices: Notices) -> None:
        super().__init__(parent)
        self._settings = settings
        self._loaded: tuple[str, Openings] | None = None
        self._loader = IdleTask(self, seconds=0.003)
        for signal in (self._loader.done, self._loader.failed):  # A table that fails has still loaded some names.
            signal.connect(self.loaded)
        self._loader.failed.connect(notices.problem)

    def of(self, position: Position) -> str:
        opening = self._table().find(position) if position.parent and position.rules.has_opening_names else None
        return opening_text(" ".join(opening).strip()) if opening else ""

    def at(self, game: Game, node: Node) -> str:
        return self.of((game.ancestor(node, _DEEPEST_PLY) or node).position)

    def in_english(self, game: Game) -> str:
        opening = (
            self._table().find(game.main_line[:_DEEPEST_PLY][-1].position) if game.rules.has_opening_names else None
        )
        return " ".join(opening) if opening else game.tags.get("Opening", "")

    def _table(self) -> "Openings":
        from frontend.rules.chess.openings import Openings

        chosen = self._settings[keys.OPENINGS]
        if self._loaded is None or self._loaded[0] != chosen:
            table = Openings()
            self._loaded = chosen, table
            self._loader.start(table.load_all(from_config(chosen) if chosen else None))
        return self._loaded[1]

    def stop(self) -> None:
        self._loader.cancel()
