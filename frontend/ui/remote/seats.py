"""Removes the secrets of games against friends when their week is over."""

from PyQt6.QtCore import QObject, QTimer

from frontend.config.paths import seats_folder

_HOUR_MS = 3_600_000


class SeatExpiry(QTimer):
    """Looks when it is made, before any tab takes up its seat, and then every hour for as long as there are seats."""

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self.setInterval(_HOUR_MS)
        self.timeout.connect(self._look)
        self._look()

    def _look(self) -> None:
        if seats_folder().is_dir():
            from frontend.remote.lan.seat_store import remove_expired

            remove_expired()
        self.start() if any(seats_folder().glob("*.json")) else self.stop()
