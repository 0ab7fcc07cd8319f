"""A worker process's own end: it reads records from standard input, and writes records to standard output."""

import sys
import threading
from collections.abc import Callable
from typing import Any

from frontend.exiting import exit_at_once
from frontend.jobs import wire


def send(message: object) -> None:
    try:
        sys.stdout.write(wire.encode(message) + "\n")
        sys.stdout.flush()
    except OSError:
        exit_at_once()  # The program that started this worker has gone. The guard process ends any engines.


def listen(union: Any, heard: Callable[[Any], object], ended: Callable[[], object]) -> None:
    """Calls `heard` with each record, and `ended` when no more can come. Both are called on a thread of their own."""

    def read() -> None:
        try:
            for line in sys.stdin:
                heard(wire.decode(line, union))
        finally:
            ended()

    threading.Thread(target=read, daemon=True).start()
