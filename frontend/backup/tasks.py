"""What the window asks of a worker. The modules that do the work are imported only there."""

from dataclasses import dataclass
from pathlib import Path

from frontend.backup.swapping import Plan
from frontend.library.listener import Listener
from frontend.library.requests import Task
from frontend.message import Message


@dataclass
class BackUp(Task[Message]):
    target: Path
    with_library: bool
    needs_library = False

    def run(self, library: None, listener: Listener) -> Message:
        from frontend.backup.writing import write_backup

        file, count = write_backup(self.target, self.with_library, listener)
        return Message("The backup is in {file}. Files: {count}", file=file, count=count)


@dataclass
class Unpack(Task[Plan]):
    backup: Path
    needs_library = False

    def run(self, library: None, listener: Listener) -> Plan:
        from frontend.backup.unpacking import unpack

        return unpack(self.backup, listener)
