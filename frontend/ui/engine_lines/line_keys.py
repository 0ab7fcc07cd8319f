"""The keys that work in a view of engine lines."""

from PyQt6.QtCore import QEvent, Qt
from PyQt6.QtGui import QKeyEvent

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}
"""Each arrow key's step down and across."""
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def is_line_key(event: QKeyEvent) -> bool:
    is_plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
    return is_plain and event.key() in (*ARROWS, *ENTER)


def keeps_key(event: QEvent | None) -> bool:
    """Keeps one of these keys from the window's shortcuts, and returns whether the event was about one."""
    if isinstance(event, QKeyEvent) and event.type() is QEvent.Type.ShortcutOverride and is_line_key(event):
        event.accept()
        return True
    return False
