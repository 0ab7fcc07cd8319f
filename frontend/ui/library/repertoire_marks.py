"""The repertoires' moves, as the explorer marks them."""

import contextlib

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config.paths import training_folder
from frontend.game.rules import Position
from frontend.preparing.tasks import GetRepertoireMoves
from frontend.training.deck import FILE_NAME
from frontend.ui.services.library import LibraryService

OWN_MOVE, ANSWERED_MOVE = "★", "☆"


def _stamp() -> list[tuple[int, int]]:
    """Returns a value that changes whenever the training's database does. It is empty while there is none."""
    stamp = []
    for name in (FILE_NAME, f"{FILE_NAME}-wal"):
        with contextlib.suppress(OSError):
            status = (training_folder() / name).stat()
            stamp.append((status.st_mtime_ns, status.st_size))
    return stamp


class RepertoireMarks(QObject):
    changed = pyqtSignal()

    def __init__(self, parent: QObject, service: LibraryService) -> None:
        super().__init__(parent)
        self._service = service
        self._moves: dict[str, dict[str, bool]] = {}
        self._stamp: list[tuple[int, int]] = []

    def of(self, position: Position) -> dict[str, str]:
        """Returns the mark of each move that a repertoire has in this position."""
        moves = self._moves.get(position.key(), {})
        return {move: OWN_MOVE if is_own else ANSWERED_MOVE for move, is_own in moves.items()}

    def look_again(self) -> None:
        """A training that cannot be read has its own page to say so, and the explorer goes without marks."""
        if (stamp := _stamp()) != self._stamp:
            self._stamp = stamp
            self._service.ask(self, GetRepertoireMoves(), self._take, lambda problem: None)

    def _take(self, moves: dict[str, dict[str, bool]]) -> None:
        if moves != self._moves:
            self._moves = moves
            self.changed.emit()
