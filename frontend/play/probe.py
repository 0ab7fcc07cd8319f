"""A short test of an engine: the handshake and one search."""

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.engines.engine import Engine
from frontend.engines.search import Search
from frontend.game.rules import Position
from frontend.protocols.messages import Info, Limit, Request

_LIMIT = Limit(seconds=0.5)


class Probe(QObject):
    done = pyqtSignal()

    def __init__(self, engine: Engine, position: Position) -> None:
        super().__init__()
        self.engine = engine
        self.search = Search(Request(position, _LIMIT, lines=1))
        self.greeted = False
        self._by_depth: dict[int | None, Info] = {}
        engine.ready.connect(self._on_ready)
        engine.informed.connect(self._on_info)
        engine.finished.connect(self._finish)
        engine.failed.connect(self._finish)

    @property
    def reports(self) -> list[Info]:
        """The last line of each depth."""
        return list(self._by_depth.values())

    def start(self) -> None:
        self.engine.search(self.search)

    def _on_ready(self) -> None:
        self.greeted = True

    def _on_info(self, search: Search, info: Info) -> None:
        if info.line and info.rank == 1:
            self._by_depth[info.number("depth")] = info

    def _finish(self) -> None:
        self.engine.close()
        self.done.emit()
