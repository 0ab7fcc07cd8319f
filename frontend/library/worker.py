"""The library's process. It answers the window's requests one at a time, and ends when its input does."""

import os
import queue
import sys
import threading
import time

from frontend.config import i18n, repairs
from frontend.library import interruption
from frontend.library.answers import Answers
from frontend.library.listener import Listener
from frontend.library.records import Progress
from frontend.library.requests import Answered, Asked, Committed, Failed, Interrupt, Remarked, decode, encode
from frontend.library.storing.store import reporting_errors
from frontend.message import Message, PotezaError
from frontend.standard_streams import set_up_worker

_PROGRESS_SECONDS = 0.1
_MOST_REMARKS = 100
_NICENESS = 10


def _send(message: object) -> None:
    print(encode(message), flush=True)


class _Reporter:
    def __init__(self) -> None:
        self.remarks = [0, 0]
        """How many remarks and how many problems the current request has had."""
        self._progressed_at = 0.0

    def progress(self, progress: Progress) -> None:
        if progress.share is None or time.perf_counter() - self._progressed_at > _PROGRESS_SECONDS:
            self._progressed_at = time.perf_counter()
            _send(progress)

    def remark(self, message: Message, is_problem: bool = False) -> None:
        self.remarks[is_problem] += 1
        if self.remarks[is_problem] <= _MOST_REMARKS:
            _send(Remarked(message, is_problem))


def _listen(waiting: "queue.SimpleQueue[Asked]") -> None:
    """A kill at any moment leaves the library whole, so the process need not tidy up when the window has gone."""
    for line in sys.stdin.buffer:
        if isinstance(message := decode(line), Interrupt):
            interruption.wanted.set()
        else:
            interruption.wanted.clear()
            waiting.put(message)
    os._exit(0)


def main() -> None:
    set_up_worker()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)  # The window comes first.
    waiting, reporter = queue.SimpleQueue[Asked](), _Reporter()
    threading.Thread(target=_listen, args=(waiting,), daemon=True).start()
    repairs.listen(lambda message: reporter.remark(message, True))
    answers = Answers(
        Listener(
            reporter.progress,
            lambda problem: reporter.remark(problem, True),
            reporter.remark,
            lambda: _send(Committed()),
        )
    )
    while True:
        where, request, language = waiting.get()
        i18n.set_language(language)
        reporter.remarks = [0, 0]
        try:
            with reporting_errors(where.folder):
                _send(Answered(answers.answer(where, request)))
        except PotezaError as error:
            _send(Failed(error.message))
        except interruption.InterruptedQueryError:
            _send(Failed(None))


if __name__ == "__main__":
    main()
