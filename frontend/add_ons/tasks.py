"""What the window asks of a worker, through `LibraryService.start`. The work's modules are imported only there.

The `Job` that `start` returns shows progress, and `cancel` kills the worker, which is safe at any moment. Each task
answers with a sentence for the user.
"""

from dataclasses import dataclass
from pathlib import Path

from frontend.add_ons.catalogue import add_on_named
from frontend.library.listener import Listener
from frontend.library.requests import Task
from frontend.message import Message


@dataclass
class InstallAddOn(Task[Message]):
    """It also updates an add-on, and goes on with an install that was cut off."""

    name: str
    folder: Path | None = None
    """With a folder, the files are taken from there and nothing is fetched."""
    needs_library = False

    def run(self, library: None, listener: Listener) -> Message:
        from frontend.add_ons.installing import install

        return install(add_on_named(self.name), self.folder, listener)


@dataclass
class RemoveAddOn(Task[Message]):
    name: str
    needs_library = False

    def run(self, library: None, listener: Listener) -> Message:
        from frontend.add_ons.installing import remove

        return remove(add_on_named(self.name), listener)
