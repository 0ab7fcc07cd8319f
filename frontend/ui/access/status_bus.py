"""Follows the D-Bus property by which Orca and other Linux screen readers say that they are running."""

from PyQt6.QtCore import QObject, pyqtSignal, pyqtSlot
from PyQt6.QtDBus import QDBusConnection, QDBusError, QDBusMessage

_SERVICE, _PATH, _PROPERTIES = "org.a11y.Bus", "/org/a11y/bus", "org.freedesktop.DBus.Properties"


class StatusBus(QObject):
    enabled = pyqtSignal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._bus = QDBusConnection.sessionBus()
        self._bus.connect("", _PATH, _PROPERTIES, "PropertiesChanged", self._ask)
        self._ask()

    @pyqtSlot()
    def _ask(self) -> None:
        """The answer comes later, so that a bus which hangs cannot hold up the window."""
        question = QDBusMessage.createMethodCall(_SERVICE, _PATH, _PROPERTIES, "Get")
        question.setArguments(["org.a11y.Status", "ScreenReaderEnabled"])
        question.setAutoStartService(False)
        self._bus.callWithCallback(question, self._on_answer, self._on_error)

    @pyqtSlot(QDBusMessage)
    def _on_answer(self, answer: QDBusMessage) -> None:
        if answer.arguments() == [True]:
            self.enabled.emit()

    @pyqtSlot(QDBusError)
    def _on_error(self, error: QDBusError) -> None:
        """A desktop without an accessibility bus has no screen reader running, so there is nothing to do."""
