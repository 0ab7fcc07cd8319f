"""Speaks announcements in the system's own voice, for a user who has no screen reader."""

from PyQt6.QtCore import QEvent, QLocale, QObject, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtTextToSpeech import QTextToSpeech
from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import current_language
from frontend.required import required
from frontend.ui.language import follow

ENGINE = ""
"""The name of Qt's speech engine. With none, Qt takes the system's."""


class Voice(QObject):
    failed = pyqtSignal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.speech = QTextToSpeech(ENGINE, self)

    def start(self) -> None:
        """Gets ready to speak, or emits `failed`."""
        if self.speech.state() is QTextToSpeech.State.Error:
            self.failed.emit()
            return
        self.speech.errorOccurred.connect(self.failed)
        follow(self, self._choose_language)
        required(self._window.windowHandle()).installEventFilter(self)

    def say(self, text: str) -> None:
        self.speech.enqueue(text)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        """A key cuts speech short, as with a screen reader, so that the voice never lags behind the user."""
        is_press = isinstance(event, QKeyEvent) and event.type() is QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.key() != Qt.Key.Key_Shift:
            self.speech.stop()
        return False

    def _choose_language(self) -> None:
        """Keeps the system's voice if it speaks the window's language, or if no other voice does."""
        wanted = QLocale(current_language())
        if self.speech.locale().language() is not wanted.language():
            offered = [one for one in self.speech.availableLocales() if one.language() is wanted.language()]
            if offered:
                self.speech.setLocale(wanted if wanted in offered else offered[0])
