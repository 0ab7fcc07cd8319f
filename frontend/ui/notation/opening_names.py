"""Opening names for the window. The tables load between frames, when a name is first wanted."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.config.paths import from_config
from frontend.config.settings import Settings
from frontend.game.rules import Position
from frontend.game.tree import Game, Node
from frontend.idle_task import IdleTask
from frontend.ui.notices import Notices

if TYPE_CHECKING:
    from frontend.rules.chess.openings import Openings


_DEEPEST_PLY = 50


def _translated(code: str, name: str) -> str:
    return f"{code} {': '.join(map(tr, name.split(': ')))}".strip()


class OpeningNames(QObject):
    loaded = pyqtSignal()

    def __init__(self, parent: QObject, settings: Settings, notices: Notices) -> None:
        super().__init__(parent)
        self._settings = settings
        self._loaded: tuple[str, Openings] | None = None
        self._loader = IdleTask(self, seconds=0.003)
        self._loader.finished.connect(self.loaded)
        self._loader.failed.connect(notices.problem)

    def of(self, position: Position) -> str:
        opening = self._table().find(position) if position.parent and position.rules.has_opening_names else None
        return _translated(*opening) if opening else ""

    def at(self, game: Game, node: Node) -> str:
        return self.of((game.ancestor(node, _DEEPEST_PLY) or node).position)

    def of_code(self, code: str) -> str:
        return _translated(code, self._table().family(code)) if code.isascii() else code

    def wait(self) -> Iterator[None]:
        """Loads the tables in the caller's own task, since a task that only waited would slow the loading down."""
        self._table()
        while self._loader.is_running:
            self._loader.run_slice()
            yield

    def _table(self) -> "Openings":
        from frontend.rules.chess.openings import SHIPPED, SYSTEM_TABLES, Openings

        chosen = self._settings[keys.OPENINGS]
        if self._loaded is None or self._loaded[0] != chosen:
            table = Openings()
            self._loaded = chosen, table
            # Our own names are translated, so they overrule the system's; a table that the user chose overrules both.
            fuller = [from_config(chosen)] if chosen else [path for path in SYSTEM_TABLES if path.exists()]
            self._loader.start(chain(table.load(SHIPPED), *(table.load(path, bool(chosen)) for path in fuller)))
        return self._loaded[1]

    def stop(self) -> None:
        self._loader.stop()
