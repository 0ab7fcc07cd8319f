"""Tells the user what a store has done to recover from damage. The command line, a window or a worker listens."""

from collections.abc import Callable
from pathlib import Path

from frontend.config.paths import data_folder
from frontend.message import Message

# Both are keyed by the user's folder that they are about.
_unheard: dict[Path, list[Message]] = {}
_listeners: dict[Path, Callable[[Message], object]] = {}


class GoodNews(Message):
    """A report that is about no damage, which the window does not show as a problem."""

    __slots__ = ()


def report(message: Message) -> None:
    """Passes a message to the listener. Settings are read before there is one, so until then it is held."""
    if listener := _listeners.get(data_folder()):
        listener(message)
    else:
        _unheard.setdefault(data_folder(), []).append(message)


def listen(listener: Callable[[Message], object] | None) -> None:
    """Replaces the process's listener, and gives the new one the messages that were held."""
    _listeners.clear()
    if listener:
        _listeners[data_folder()] = listener
        for message in _unheard.pop(data_folder(), []):
            listener(message)


def recovered(path: Path, kept: Path | None, outcome: Message) -> Message:
    """Names a file that was damaged and is `kept`, or else was missing, together with the outcome of its recovery."""
    if kept is None:
        return Message("{file} was missing. {outcome}", file=path, outcome=outcome)
    return Message(
        "{file} was damaged or out of date, and is kept as {kept}. {outcome}",
        file=path,
        kept=kept.name,
        outcome=outcome,
    )
