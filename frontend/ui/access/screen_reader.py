"""Sends announcements to the screen reader. PyQt6 can do that only through QML, which this module loads."""

from PyQt6.QtCore import Q_ARG, QMetaObject, QObject, QUrl
from PyQt6.QtQml import QQmlComponent, QQmlEngine
from PyQt6.QtWidgets import QWidget

from frontend.message import PotezaError

_SOURCE = b"import QtQuick\nItem { readonly property QtObject announcer: Accessible }"


class ScreenReader(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        engine = QQmlEngine(self)
        component = QQmlComponent(engine, self)
        component.setData(_SOURCE, QUrl())
        self._item = component.create()
        if self._item is None:
            reason = component.errors()[0].description()
            raise PotezaError("Poteza cannot make announcements to a screen reader: {reason}", reason=reason)
        self._announcer: QObject = self._item.property("announcer")
        # An announcement comes from the announcer's parent, and screen readers heed only one that is in a window.
        self._announcer.setParent(window)

    def say(self, text: str) -> None:
        QMetaObject.invokeMethod(self._announcer, "announce", Q_ARG(str, text))
