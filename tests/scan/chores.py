"""Requests with which the tests try the worker."""

import os
import threading
from dataclasses import dataclass

from frontend.jobs.progress import Progress
from frontend.message import Message, PotezaError
from frontend.scan.requests import ScanRequest


@dataclass
class Chore(ScanRequest[tuple[int, bytes]]):
    habit: str = ""
    data: bytes = b""

    def run(self, reporter):
        reporter.progress(Progress(Message("Starting…"), 0.5))
        reporter.committed()
        if self.habit == "refuse":
            raise PotezaError("No {thing}.", thing="board")
        if self.habit == "crash":
            raise RuntimeError("broken")
        if self.habit == "hang":
            threading.Event().wait()
        return os.getpid(), self.data[::-1]
