"""Installing, updating and removing an add-on."""

from pathlib import Path

from frontend.add_ons.catalogue import AddOn
from frontend.library.listener import Listener
from frontend.message import Message


def install(add_on: AddOn, folder: Path | None, listener: Listener) -> Message:
    raise NotImplementedError


def remove(add_on: AddOn, listener: Listener) -> Message:
    raise NotImplementedError
