"""Asks the system whether a screen reader is running. PyQt6 does not bind the class through which Qt would tell."""

import sys

from PyQt6.QtCore import QEvent, QObject, QSettings, pyqtSignal
from PyQt6.QtGui import QGuiApplication

_SPI_GETSCREENREADER = 0x46
_NARRATOR = r"HKEY_CURRENT_USER\Software\Microsoft\Narrator\NoRoam"


def _is_running_on_windows() -> bool:
    """NVDA and JAWS raise the system's flag, but Narrator only notes its state in the registry."""
    import ctypes

    flag = ctypes.c_int()
    vars(ctypes)["windll"].user32.SystemParametersInfoW(_SPI_GETSCREENREADER, 0, ctypes.byref(flag), 0)
    return bool(flag.value or QSettings(_NARRATOR, QSettings.Format.NativeFormat).value("RunningState", 0, int))


class ReaderWatch(QObject):
    found = pyqtSignal()
    """Emitted when a screen reader is found to be running, which may happen more than once."""

    def start(self) -> None:
        platform = QGuiApplication.platformName()
        if platform == "xcb" or platform.startswith("wayland"):
            from frontend.ui.access.status_bus import StatusBus

            StatusBus(self).enabled.connect(self.found)
        elif platform in ("windows", "cocoa") and (window := self.parent()):
            window.installEventFilter(self)
            self._look()

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        """Windows and macOS send no news of a screen reader's start, so each return to the window looks again."""
        if event and event.type() is QEvent.Type.WindowActivate:
            self._look()
        return False

    def _look(self) -> None:
        if sys.platform == "win32":
            is_running = _is_running_on_windows()
        else:
            is_running = QSettings("apple.com", "universalaccess").value("voiceOverOnOffKey", False, bool)
        if is_running:
            self.found.emit()
