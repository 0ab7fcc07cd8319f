"""Shows the latest notices of a tab and of the whole window."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QFrame, QPushButton, QWidget

from frontend.config.i18n import say, tr, tr_n
from frontend.required import required
from frontend.ui.announcing import announce
from frontend.ui.controls import button, column, icon_button, plain_label, plain_tip, row
from frontend.ui.language import follow
from frontend.ui.notices import Notice, Notices

_MOST_PROBLEMS = 2
_MOST_IN_TIP = 30
_LONGEST_TEXT = 400
_LONGEST_ANNOUNCEMENT = 5000


class _NoticeFrame(QFrame):
    def __init__(self, notices: Notices, key: str) -> None:
        super().__init__()
        self.notice = notice = notices.current[key]
        self.setProperty("role", "problem-notice" if notice.is_problem else "info")
        self.label = plain_label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.label.setMinimumWidth(1)
        follow(self, self._fill)

        def answer(act: Callable[[], object] | None) -> None:
            notices.clear(key)
            if act:
                notices.attempt(act)

        self.buttons = [button(text, partial(answer, act)) for text, act in notice.offers]
        for offer in self.buttons:
            offer.setAutoDefault(True)  # Enter presses the one that has the focus.
        cross = icon_button("close", "Close", partial(answer, notice.on_close))
        # One button fits beside the text, and several go below it.
        beside, below = (self.buttons, []) if len(self.buttons) == 1 else ([], self.buttons)
        top = row(self.label, *beside, cross, spacing=2)
        top.setStretch(0, 1)
        layout = column(top, *([row(*below, None)] if below else []), spacing=4)
        layout.setContentsMargins(8, 4, 2, 5)
        self.setLayout(layout)

    def _fill(self) -> None:
        messages = self.notice.messages
        lines = [say(message) for message in messages[:_MOST_IN_TIP]]
        shown = [line if len(line) <= _LONGEST_TEXT else line[:_LONGEST_TEXT] + "…" for line in lines[:_MOST_PROBLEMS]]
        self.setToolTip("".join(map(plain_tip, lines)) if lines != shown else "")
        if (more := len(messages) - _MOST_PROBLEMS) > 0:
            problems = tr_n("… and {count} more problem.", "… and {count} more problems.", more)
            shown.append(problems if self.notice.is_problem else "…")
        self.label.setText("\n".join(shown))


class NoticeArea(QWidget):
    """Closing a notice reveals the one before."""

    def __init__(self, *sources: Notices) -> None:
        """Where there is not room for all, the notices of the later sources are the ones shown."""
        super().__init__()
        self._sources = sources
        self._is_roomy = True
        self._frames: list[_NoticeFrame] = []
        self._announced: list[Notice] = []
        self.setLayout(column(spacing=0))
        for source in sources:
            source.changed.connect(self._refresh)

    def set_roomy(self, is_roomy: bool) -> None:
        """A low window shows one notice, and a roomy one two."""
        if is_roomy != self._is_roomy:
            self._is_roomy = is_roomy
            self._refresh()

    def first_button(self, notice: Notice) -> QPushButton | None:
        return next((frame.buttons[0] for frame in self._frames if frame.notice is notice and frame.buttons), None)

    def showEvent(self, event: QShowEvent | None) -> None:
        self._refresh()

    def _refresh(self) -> None:
        places = [(source, key) for source in self._sources for key in source.current] if self.isVisible() else []
        if self.isVisible():
            self._announce([source.current[key] for source, key in places])
        places = [(source, key) for source, key in places if self._is_roomy or not source.current[key].is_optional]
        # A problem comes before a question, and a question before news.
        places.sort(key=lambda place: (place[0].current[place[1]].is_problem, place[1] == "prompt"))
        old, self._frames, layout = {id(one.notice): one for one in self._frames}, [], required(self.layout())
        for source, key in places[-2 if self._is_roomy else -1 :]:
            frame = old.pop(id(source.current[key]), None) or _NoticeFrame(source, key)
            self._frames.append(frame)
            layout.removeWidget(frame)
            layout.addWidget(frame)
            frame.show()
        for frame in old.values():
            if frame.isAncestorOf(required(self.window()).focusWidget()):
                self.setFocus()
            frame.hide()
            frame.deleteLater()

    def _announce(self, notices: list[Notice]) -> None:
        """Announces each new notice with its buttons, even one for which a low window has no room."""
        old, self._announced = self._announced, notices
        for notice in notices:
            if not any(notice is one for one in old):
                for message in notice.messages[:_MOST_PROBLEMS]:
                    announce(say(message)[:_LONGEST_ANNOUNCEMENT])
                if notice.offers:
                    announce(tr("Buttons: {names}.", names=", ".join(tr(text) for text, _ in notice.offers)))
