"""The library's process. It answers the window's requests one at a time, and ends when its input does."""

import os
import queue
import sys
import time

from frontend.config import i18n, repairs
from frontend.config.add_on_folders import add_on_folder
from frontend.exiting import exit_at_once
from frontend.jobs.progress import Progress
from frontend.jobs.requests import Answered, Failed
from frontend.jobs.serving import listen, send
from frontend.library import interruption
from frontend.library.answers import Answers
from frontend.library.indexing.openings import opening_table
from frontend.library.listener import Listener
from frontend.library.processes import SAME_PRIORITY
from frontend.library.requests import Asked, Committed, Interrupt, Remarked
from frontend.library.storing.store import reporting_errors
from frontend.message import Message, PotezaError
from frontend.standard_streams import set_up_worker

_PROGRESS_SECONDS = 0.1
_MOST_REMARKS = 100
_NICENESS = 10


class _Reporter:
    def __init__(self) -> None:
        self.remarks = [0, 0]
        """How many remarks and how many problems the current request has had."""
        self._progressed_at = 0.0

    def progress(self, progress: Progress) -> None:
        if progress.share is None or time.perf_counter() - self._progressed_at > _PROGRESS_SECONDS:
            self._progressed_at = time.perf_counter()
            send(progress)

    def remark(self, message: Message, is_problem: bool = False) -> None:
        self.remarks[is_problem] += 1
        if self.remarks[is_problem] <= _MOST_REMARKS:
            send(Remarked(message, is_problem))


def main() -> None:
    set_up_worker()
    if hasattr(os, "nice") and SAME_PRIORITY not in sys.argv:
        os.nice(_NICENESS)  # The window comes first.
    waiting, reporter = queue.SimpleQueue[Asked](), _Reporter()

    def heard(message: Asked | Interrupt) -> None:
        if isinstance(message, Interrupt):
            interruption.wanted.set()
        else:
            interruption.wanted.clear()
            waiting.put(message)

    # A kill at any moment leaves the library whole, so the process need not tidy up when the window has gone.
    listen(Asked | Interrupt, heard, exit_at_once)
    repairs.listen(lambda message: reporter.remark(message, True))
    answers = Answers(
        Listener(
            reporter.progress,
            lambda problem: reporter.remark(problem, True),
            reporter.remark,
            lambda: send(Committed()),
        )
    )
    names = None
    while True:
        asked = waiting.get()
        if names != (names := add_on_folder("openings")):  # The add-on has been installed or removed.
            opening_table.cache_clear()
        where, request = asked.where, asked.request()
        i18n.set_language(asked.language)
        reporter.remarks = [0, 0]
        try:
            with reporting_errors(where.folder):
                send(Answered(answers.answer(where, request)))
        except PotezaError as error:
            send(Failed(error.message))
        except interruption.InterruptedQueryError:
            send(Failed(None))


if __name__ == "__main__":
    main()
