"""Gathers a window's announcements, and passes them on to the screen reader and to the system's voice."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject, QTimer
from PyQt6.QtWidgets import QAbstractButton, QApplication, QWidget

from frontend.message import Message, PotezaError
from frontend.text.speech import capitalised
from frontend.ui import announcing
from frontend.ui.notices import Notices

if TYPE_CHECKING:
    from frontend.ui.access.screen_reader import ScreenReader
    from frontend.ui.access.voice import Voice

_SENTENCE_ENDS = ".", "!", "?", "…"


class Speaker(QObject):
    def __init__(self, window: QWidget, notices: Notices, in_words: Callable[[str], str]) -> None:
        """`in_words` spells out the moves that a text gives in notation."""
        super().__init__(window)
        self._window, self._notices, self._in_words = window, notices, in_words
        self.reader: ScreenReader | None = None
        self.voice: Voice | None = None
        self._waiting: list[str] = []
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._pass_on)
        announcing.listeners.append(self._gather)
        self.destroyed.connect(partial(announcing.listeners.remove, self._gather))
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._say_focus)

    def use_reader(self) -> None:
        if self.reader is None:
            try:
                from frontend.ui.access.screen_reader import ScreenReader

                self.reader = ScreenReader(self._window)
            except ImportError as error:
                raise PotezaError(
                    "Poteza cannot make announcements to a screen reader: {reason}", reason=error
                ) from error

    def use_voice(self, is_on: bool) -> None:
        if self.voice and not is_on:
            self.voice.speech.stop()
            self.voice.deleteLater()
            self.voice = None
        elif is_on and not self.voice:
            self._notices.clear("voice")
            try:
                from frontend.ui.access.voice import Voice
            except ImportError:
                self._on_voice_failed()
                return
            self.voice = Voice(self._window)
            self.voice.failed.connect(self._on_voice_failed)
            self.voice.start()

    def _on_voice_failed(self) -> None:
        self.use_voice(False)
        self._notices.problem(
            Message("Poteza cannot speak, because the system has no working voice. Linux needs Speech Dispatcher."),
            key="voice",
        )

    def _gather(self, text: str) -> None:
        """What one event has caused is said as one announcement, so that no part of it cuts another short."""
        if text not in self._waiting:
            self._waiting.append(text)
            self._timer.start(0)

    def _pass_on(self) -> None:
        said = (capitalised(self._in_words(text)) for text in self._waiting)
        text, self._waiting = " ".join(one if one.endswith(_SENTENCE_ENDS) else f"{one}." for one in said), []
        for output in (self.reader, self.voice):
            if output:
                output.say(text)

    def _say_focus(self, _old: QWidget | None, new: QWidget | None) -> None:
        """The voice names the square or control that gets the keyboard. A screen reader does so by itself."""
        if self.voice and new and (name := new.accessibleName() or (isinstance(new, QAbstractButton) and new.text())):
            self.voice.say(name)
