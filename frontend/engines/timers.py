"""Timers for an engine's deadlines."""

from collections.abc import Callable

from PyQt6.QtCore import QObject, Qt, QTimer


def single_shot_timer(owner: QObject, slot: Callable[[], None]) -> QTimer:
    """The timer is precise, because Qt's default kind may be 5% early or late."""
    timer = QTimer(owner)
    timer.setSingleShot(True)
    timer.setTimerType(Qt.TimerType.PreciseTimer)
    timer.timeout.connect(slot)
    return timer
