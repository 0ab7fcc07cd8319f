"""Removes the secrets of games against friends when their week is over."""

from PyQt6.QtCore import QObject, QTimer

from frontend.config.paths import seats_folder

_HOUR_MS = 3_600_000


def _remove_expired() -> None:
    if seats_folder().is_dir():
        from frontend.remote.lan.seat_store import remove_expired

        remove_expired()


def keep_removing_expired_seats(owner: QObject) -> None:
    """Looks now, before any tab takes up its seat, and then every hour for as long as `owner` lives."""
    _remove_expired()
    timer = QTimer(owner)
    timer.timeout.connect(_remove_expired)
    timer.start(_HOUR_MS)
