"""What an engine has said about an error, for when it then fails to answer."""

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.engines import failure
from frontend.engines.failure import Failure
from frontend.engines.timers import single_shot_timer
from frontend.game.outcome import Ending

# Output counts as part of an error's report during this share of the deadline.
_REPORT_SHARE = 0.1


class ErrorWatch(QObject):
    fell_silent = pyqtSignal()
    """The engine has said nothing since it reported an error."""

    def __init__(self, parent: QObject, seconds: float) -> None:
        super().__init__(parent)
        self.text = ""
        """The last line about an error, until the engine has answered again."""
        self._timer = single_shot_timer(self, self.fell_silent.emit)
        self._timer.setInterval(round(seconds * 1000))

    def await_more(self, text: str) -> None:
        self.text = text
        self._timer.start()

    def stop_waiting(self) -> None:
        self._timer.stop()

    def clear(self) -> None:
        self.text = ""
        self._timer.stop()

    def on_output(self) -> None:
        """An engine that goes on writing a while after an error has survived it."""
        if self._timer.isActive() and self._timer.remainingTime() < self._timer.interval() * (1 - _REPORT_SHARE):
            self._timer.stop()

    def explain(self, engine: str, cause: Failure, stderr: str) -> Failure:
        """An error is the true cause of a hang, and the last words before any other failure."""
        if self.text and cause.ending is Ending.STALL:
            return failure.reported_error(engine, self.text).with_last_words(stderr)
        return cause.with_last_words(self.text or stderr)
