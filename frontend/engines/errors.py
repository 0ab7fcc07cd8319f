"""What an engine has said about an error, for when it then fails to answer."""

import itertools
import re
from collections import deque

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.engines import failure
from frontend.engines.failure import Failure
from frontend.engines.process import Process
from frontend.engines.timers import single_shot_timer
from frontend.game.outcome import Ending
from frontend.message import excerpt

# Output counts as part of an error's report during this share of the deadline.
_REPORT_SHARE = 0.1
_MOST_REMARKS = 50
_LINES_OF_A_CAUSE = 2
_ERROR_LABEL = re.compile(r"(?:(?:critical|fatal) +)?(?:error\w*|fatal)[\s:!]*", re.IGNORECASE)
_TROUBLE = re.compile(
    r"error|exception|fatal|panicked|terminate called|fail|cannot|can't|could not|unable to|not found|no such",
    re.IGNORECASE,
)
# Stockfish quotes the command that it refuses, which may hold a whole game, before it gives the reason.
_QUOTED_COMMAND = re.compile(r"(`[^`]{30})[^`]{10,}`")


def is_error(text: str) -> bool:
    return _ERROR_LABEL.match(text) is not None


def _report_of(lines: list[str]) -> str:
    """Returns the first lines of an error's report. They name the cause, and later ones give advice or say goodbye."""
    texts = (line[label.end() :] if (label := _ERROR_LABEL.match(line)) else line for line in lines[:_LINES_OF_A_CAUSE])
    return " ".join(text.strip() for text in texts) or "".join(lines[:1])


def _trouble_in(lines: list[str]) -> str:
    """Returns the last report of trouble among these lines. A stack trace's indented frames are passed over."""
    runs = itertools.groupby(enumerate(lines), lambda one: not one[1][0].isspace() and bool(_TROUBLE.search(one[1])))
    reports = [[index for index, _ in run] for is_trouble, run in runs if is_trouble]
    if not reports:
        return ""
    first, last = reports[-1][0], reports[-1][-1]
    goes_on = lines[last].rstrip().endswith(":") or lines[last].startswith("terminate called")  # Rust and C++ do so.
    return _report_of(lines[first : last + 1 + goes_on])


class ErrorWatch(QObject):
    fell_silent = pyqtSignal()
    """The engine has said nothing since it reported an error."""

    def __init__(self, parent: QObject, seconds: float) -> None:
        super().__init__(parent)
        self._remarks: deque[str] = deque(maxlen=_MOST_REMARKS)
        self._timer = single_shot_timer(self, self.fell_silent.emit)
        self._timer.setInterval(round(seconds * 1000))

    @property
    def errors(self) -> list[str]:
        """The lines about an error that the engine has sent since it last answered."""
        return list(dict.fromkeys(filter(is_error, self._remarks)))

    def note(self, remark: str) -> str:
        """Remembers a remark until the engine answers again, and returns it cut to a length that can be shown."""
        if text := excerpt(_QUOTED_COMMAND.sub(r"\1…`", remark), 300):
            self._remarks.append(text)
        return text

    def await_more(self) -> None:
        self._timer.start()

    def stop_waiting(self) -> None:
        self._timer.stop()

    def clear(self) -> None:
        self._remarks.clear()
        self._timer.stop()

    def on_output(self) -> None:
        """An engine that goes on writing a while after an error has survived it."""
        if self._timer.isActive() and self._timer.remainingTime() < self._timer.interval() * (1 - _REPORT_SHARE):
            self._timer.stop()

    def explain(self, engine: str, cause: Failure, process: Process | None) -> Failure:
        """An error is the true cause of a hang, and the reason for any other failure."""
        if process is None:
            return cause
        if self.errors and cause.ending is Ending.STALL:
            return failure.reported_error(engine, _report_of(self.errors)).with_last_words(process.stderr_tail)
        reason = _report_of(self.errors)
        if process.exit:
            reason = reason or _trouble_in([*self._remarks, *process.stderr_lines])
        return cause.with_reason(reason) if reason else cause.with_last_words(process.stderr_tail)
