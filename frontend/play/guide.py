"""What leads a sparring engine through the opening."""

from collections.abc import Callable

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.game.rules import Position
from frontend.message import Message

Chosen = Callable[[str | None], object]
"""Takes the move that a guide has chosen, or `None` if the engine has to find one."""


class Guide(QObject):
    """Chooses the moves of one side of one game. Where its sources are slow, it answers from the event loop."""

    failed = pyqtSignal(Message)
    """Emitted in place of an answer, with the reason why there is none."""
    remark_changed = pyqtSignal()

    def prepare(self) -> None:
        """Is called when play begins or resumes."""

    def choose(self, position: Position, chosen: Chosen) -> None:
        raise NotImplementedError

    def cancel(self) -> None:
        """Says that the last question needs no answer. One that still comes is ignored."""

    def remark(self, position: Position) -> Message | None:
        """Returns what to tell the user if one of the last two moves has left the guide's lines. It must be quick."""
        raise NotImplementedError
