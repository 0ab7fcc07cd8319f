"""A short test of an engine: the handshake and one search."""

from collections.abc import Callable

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config.engine_list import PROTOCOLS_OF
from frontend.engines.engine import Engine
from frontend.engines.search import Search
from frontend.game.rules import Position
from frontend.protocols.messages import Info, Limit, Request

_LIMIT = Limit(seconds=0.5)


class Probe(QObject):
    done = pyqtSignal()

    def __init__(self, engine: Engine, start_of: Callable[[str], Position]) -> None:
        """`start_of` is given the family of games that the engine turns out to play."""
        super().__init__()
        self.engine = engine
        self.search: Search | None = None
        self._start_of = start_of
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
        self.engine.start()

    def _on_ready(self) -> None:
        if self.search is None:
            family = next(name for name, protocols in PROTOCOLS_OF.items() if self.engine.protocol.name in protocols)
            self.search = Search(Request(self._start_of(family), _LIMIT, lines=1))
            self.engine.search(self.search)

    def _on_info(self, search: Search, info: Info) -> None:
        if info.line and info.rank == 1:
            self._by_depth[info.number("depth")] = info

    def _finish(self) -> None:
        self.engine.close()
        self.done.emit()
