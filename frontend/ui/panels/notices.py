"""News and problems, shown in the window and never in a modal box."""

from collections.abc import Callable, Sequence

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtWidgets import QFrame, QToolButton, QWidget

from frontend.config.i18n import say, tr_n
from frontend.message import Message
from frontend.ui import style
from frontend.ui.controls import button, column, plain_label, plain_tip, row
from frontend.ui.language import follow, keep

Offer = tuple[str, Callable[[], object]]
"""A button's text, marked for translation, and what it does."""

_MOST_NOTICES = 2
_MOST_PROBLEMS = 2
_MOST_IN_TIP = 30


class _Notice(QFrame):
    def __init__(
        self,
        messages: list[Message],
        role: str,
        offers: Sequence[Offer],
        close: Callable[[], None],
        on_cross: Callable[[], object],
    ) -> None:
        super().__init__()
        self.setProperty("role", role)
        self.messages = messages
        self.label = plain_label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.label.setMinimumWidth(1)
        follow(self, self._fill)
        cross = QToolButton()
        cross.setProperty("role", "flat")
        cross.setIcon(style.icon("close"))
        cross.setIconSize(QSize(14, 14))
        cross.clicked.connect(_then(close, on_cross))
        keep(cross, cross.setAccessibleName, "Close")
        top = row(self.label, column(cross, None))
        top.setStretch(0, 1)
        layout = column(top, margin=6)
        layout.setContentsMargins(10, 6, 4, 6)
        if offers:
            layout.addLayout(row(*(button(text, _then(close, act)) for text, act in offers), None))
        self.setLayout(layout)

    def _fill(self) -> None:
        lines = [say(message) for message in self.messages[:_MOST_IN_TIP]]
        self.setToolTip("".join(map(plain_tip, lines)) if len(lines) > _MOST_PROBLEMS else "")
        shown = lines[:_MOST_PROBLEMS]
        if (more := len(self.messages) - _MOST_PROBLEMS) > 0:
            shown.append(tr_n("… and {count} more problem.", "… and {count} more problems.", more))
        self.label.setText("\n".join(shown))


def _then(first: Callable[[], None], second: Callable[[], object]) -> Callable[[], None]:
    def both() -> None:
        first()
        second()

    return both


class Notices(QWidget):
    """A notice replaces an earlier one with the same key. Only the latest show; closing one reveals the one before."""

    def __init__(self) -> None:
        super().__init__()
        self._notices: dict[str, _Notice] = {}
        self.setLayout(column())
        self.hide()

    def texts(self) -> list[str]:
        return [notice.label.text() for notice in self._notices.values()]

    def news(
        self, message: Message, key: str = "news", offers: Sequence[Offer] = (), on_close: Callable[[], object] = bool
    ) -> None:
        self._add(key, [message], "news", offers, on_close)

    def problem(self, message: Message, key: str = "problem", offers: Sequence[Offer] = ()) -> None:
        self.problems([message], key, offers)

    def problems(self, messages: list[Message], key: str, offers: Sequence[Offer] = ()) -> None:
        if messages:
            self._add(key, messages, "problem-notice", offers)
        else:
            self.clear(key)

    def clear(self, *keys: str) -> None:
        for key in keys:
            if notice := self._notices.pop(key, None):
                notice.hide()
                notice.deleteLater()
                self._arrange()

    def _add(
        self,
        key: str,
        messages: list[Message],
        role: str,
        offers: Sequence[Offer],
        on_close: Callable[[], object] = bool,
    ) -> None:
        old = self._notices.get(key)
        if old and not offers and list(map(str, old.messages)) == list(map(str, messages)):
            return
        self.clear(key)
        self._notices[key] = notice = _Notice(messages, role, offers, lambda: self.clear(key), on_close)
        self.layout().addWidget(notice)
        self._arrange()

    def _arrange(self) -> None:
        for age, notice in enumerate(reversed(self._notices.values())):
            notice.setVisible(age < _MOST_NOTICES)
        if self.parent() or not self._notices:
            self.setVisible(bool(self._notices))

    def attach(self) -> None:
        """Once it has a parent. Shown before that, it would be a window of its own."""
        self._arrange()
