"""Notices every problem that a window shows and every write that fails, so that no test passes in spite of one."""

from PyQt6.QtCore import QtMsgType
from PyQt6.QtWidgets import QLabel

from frontend.config.i18n import say
from frontend.document.storage import Storage
from frontend.ui.notices import Notices
from tests.helpers import IS_WINDOWS

_ABOUT_BEING_OFFSCREEN = "This plugin does not support"


class Problems:
    """The problems that have come up in one test, however briefly, and those that the test expects."""

    def __init__(self, monkeypatch, qt_log):
        self.seen = []
        self._expected = []
        self._qt_log = qt_log
        add, enter, set_text = Notices.add, Storage._enter, QLabel.setText

        def on_notice(notices, key, notice):
            if notice.is_problem:
                self.seen += map(say, notice.messages)
            add(notices, key, notice)

        def on_state(storage, state):
            if storage.problem:
                self.seen.append(say(storage.problem))
            enter(storage, state)

        def on_text(label, text):
            if text and label.property("role") == "problem":
                self.seen.append(text)
            set_text(label, text)

        monkeypatch.setattr(Notices, "add", on_notice)
        monkeypatch.setattr(Storage, "_enter", on_state)
        monkeypatch.setattr(QLabel, "setText", on_text)

    def expect(self, *words):
        """Each argument is a part of the text of a problem that has to come up before the test ends."""
        assert all(words), "An empty text would excuse every problem."
        self._expected += words

    def _qt_warnings(self):
        """They would reach the user's terminal. On Windows a window has no terminal."""
        warnings = (one.message for one in self._qt_log.records if one.type is not QtMsgType.QtDebugMsg)
        return [] if IS_WINDOWS else [text for text in warnings if not text.startswith(_ABOUT_BEING_OFFSCREEN)]

    def check(self):
        self.seen += self._qt_warnings()
        unexpected = [text for text in dict.fromkeys(self.seen) if not any(words in text for words in self._expected)]
        assert not unexpected, (
            f"The test does not expect these problems (name them in `problems.expect` if it should): {unexpected}"
        )
        absent = [words for words in self._expected if not any(words in text for text in self.seen)]
        assert not absent, f"These problems were expected, and did not come up: {absent}"
