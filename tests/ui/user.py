"""Uses a window as a person does: mouse, keyboard and menus."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QAction
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QDialog, QPushButton

from tests.helpers import LONG

LEFT = Qt.MouseButton.LeftButton


class User:
    def __init__(self, qtbot, window):
        self.qtbot = qtbot
        self.window = window
        self.context = window.context
        self.session = window.context.session
        self.board = window.board.view

    @property
    def grid(self):
        return self.session.game.rules.grid

    @property
    def moves(self):
        return [node.position.notation for node in self.session.node.path()]

    @property
    def notices(self):
        return "\n".join(self.context.notices.texts())

    @property
    def result(self):
        return self.window.side.result.text()

    @property
    def dialog(self):
        return next(one for one in reversed(self.window.findChildren(QDialog)) if one.isVisible())

    def point(self, name):
        return self.board.board.rect(self.grid.square(name)).center().toPoint()

    def click(self, *names):
        for name in names:
            QTest.mouseClick(self.board, LEFT, pos=self.point(name))

    def drag(self, moves, button=LEFT):
        for move in moves.split():
            QTest.mousePress(self.board, button, pos=self.point(move[:2]))
            QTest.mouseMove(self.board, self.point(move[2:]))
            QTest.mouseRelease(self.board, button, pos=self.point(move[2:]))

    def targets_of(self, name):
        self.click(name)
        targets = {self.grid.name(gesture.target) for gesture in self.board.targets()}
        self.click(name)
        return " ".join(sorted(targets))

    def keys(self, *keys):
        for key in keys:
            QTest.keyClick(QApplication.focusWidget() or self.board, getattr(Qt.Key, f"Key_{key}"))

    def type(self, moves):
        entry = self.window.side.entry
        for move in moves.split():
            entry.setText(move)
            QTest.keyClick(entry, Qt.Key.Key_Return)

    def action(self, text):
        return self.window.findChild(QAction, text)

    def command(self, text):
        assert self.action(text).isEnabled(), text
        self.action(text).trigger()

    def press(self, text, within=None):
        buttons = (within or self.window).findChildren(QPushButton)
        next(one for one in buttons if one.text() == text and one.isVisible()).click()

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=LONG)

    def wait_for_plies(self, count):
        self.wait(lambda: len(self.session.game.head.path()) >= count)
