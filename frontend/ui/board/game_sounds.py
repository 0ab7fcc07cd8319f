"""Which sound a game makes when: for a move, a capture, a check, its end, and the user's time running low."""

from PyQt6.QtCore import QObject, Qt, QTimer

from frontend.config import settings as keys
from frontend.game.clock import TimeControl
from frontend.game.rules import Position
from frontend.ui.tab_model import TabModel

# Loading the sound library takes a while, so the first sound waits until the move has been drawn.
_FIRST_SOUND_MS = 200
_LOW_SECONDS = 20
_LONGEST_WAIT_SECONDS = 86_400


def low_time(control: TimeControl | None) -> float:
    """Returns the seconds below which a clock is low. A short clock is not low from its start."""
    return min(_LOW_SECONDS, (control.byoyomi or control.at_start) / 2) if control else _LOW_SECONDS


class GameSounds(QObject):
    def __init__(self, model: TabModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model
        self._has_sounded = False
        self.until_low = QTimer(self)
        self.until_low.setSingleShot(True)
        self.until_low.setTimerType(Qt.TimerType.PreciseTimer)
        self.until_low.timeout.connect(lambda: self._play("low_time"))
        model.moved.connect(self._on_moved)
        model.ended.connect(lambda: self._play("end"))
        model.changed.connect(self._watch_clock)

    def _on_moved(self, position: Position) -> None:
        if before := position.parent:
            is_capture = len(position.pieces()) < len(before.pieces())
            self._play("check" if position.checked() else "capture" if is_capture else "move")

    def _watch_clock(self) -> None:
        driver = self._model.driver
        side = driver.head.position.side if driver.head and driver.seats.is_clock_running else None
        clock = driver.seats.clock(side) if side is not None and side in driver.user_sides else None
        if clock is None:
            self.until_low.stop()
        elif (seconds := clock[0] - low_time(clock[1])) > 0:
            self.until_low.start(round(min(seconds, _LONGEST_WAIT_SECONDS) * 1000))

    def _play(self, kind: str) -> None:
        context = self._model.context
        if context.settings[keys.SOUND]:
            QTimer.singleShot(0 if self._has_sounded else _FIRST_SOUND_MS, lambda: context.sounds.play(kind))
            self._has_sounded = True
