"""The process that reads pictures and books. It answers requests one at a time, and ends when its input does."""

import os
import queue

from frontend.config import i18n
from frontend.exiting import exit_at_once
from frontend.jobs.requests import Answered, Failed
from frontend.jobs.serving import listen, send
from frontend.message import Message, PotezaError
from frontend.scan.requests import Asked, Committed, Reporter
from frontend.standard_streams import set_up_worker

_NICENESS = 5


def main() -> None:
    set_up_worker()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)  # The window comes first.
    waiting, reporter = queue.SimpleQueue[Asked](), Reporter(send, lambda: send(Committed()))
    listen(Asked, waiting.put, exit_at_once)
    while True:
        asked = waiting.get()
        i18n.set_language(asked.language)
        try:
            send(Answered(asked.request().run(reporter)))
        except PotezaError as error:
            send(Failed(error.message))
        except MemoryError:
            send(Failed(Message("There is not enough free memory to read this.")))


if __name__ == "__main__":
    main()
