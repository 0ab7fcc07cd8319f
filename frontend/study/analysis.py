"""Live analysis of whatever position is on show."""

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.engines.engine import Engine
from frontend.engines.search import Search
from frontend.game.rules import Position
from frontend.game.score import Score
from frontend.protocols.messages import Request

# It is longer than the gap between the repeats of a held key, so that positions which only flash by are never sent.
_SETTLE_MS = 70


class Analysis(QObject):
    """One engine's analysis. `search` is always about `position`, or is `None`."""

    restarted = pyqtSignal()

    def __init__(self, engine: Engine, lines: int) -> None:
        super().__init__()
        self.engine = engine
        self.position: Position | None = None
        self.search: Search | None = None
        self._lines = lines
        self._settle = QTimer(self)
        self._settle.setSingleShot(True)
        self._settle.timeout.connect(self._begin)
        engine.began.connect(self.restarted)  # The engine begins anew when its options change.
        engine.start()

    def follow(self, position: Position) -> None:
        if position is not self.position:
            self.position, self.search = position, None
            self.engine.cancel()
            self._settle.start(_SETTLE_MS)
            self.restarted.emit()

    def stop(self) -> None:
        """`search` keeps what was found."""
        self._settle.stop()

    def _begin(self) -> None:
        if self.position and self.position.gestures():
            self.search = Search(Request(self.position, lines=self._lines))
            self.engine.search(self.search)


def score_after(line: list[Position], score: Score) -> Score | None:
    """A line's score, from the first side's view, as it holds at the end of `line`. A mate has come nearer by then."""
    if not score.mate or score.is_mate_of_unknown_length:
        return Score(score.value, score.mate)
    made = sum(bool(position.side) == (score.value > 0) for position in line)
    left = abs(score.value) - made
    return Score(left if score.value > 0 else -left, mate=True) if left > 0 else None
