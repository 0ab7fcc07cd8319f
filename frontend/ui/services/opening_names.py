"""Opening names for the window. The tables load between frames, when a name is first wanted."""

from typing import TYPE_CHECKING, Any

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config import in_use
from frontend.config import settings as keys
from frontend.config.settings import Setting, Settings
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
        self._loaded: Openings | None = None
        settings.on_change.append(self._follow)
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

        if self._loaded is None:
            self._loaded = Openings()
            self._loader.start(self._loaded.load_all(in_use.opening_names(self._settings)))
        return self._loaded

    def _follow(self, changed: set[Setting[Any]]) -> None:
        if keys.OPENINGS in changed and self._loaded is not None:
            self._loaded = None
            self._table()

    def stop(self) -> None:
        self._loader.cancel()
