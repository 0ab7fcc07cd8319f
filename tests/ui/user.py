"""Uses a window as a person does: mouse, keyboard and menus."""

from types import SimpleNamespace

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeySequence
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QAbstractButton, QApplication, QDialog

from frontend.config.i18n import say
from frontend.document.storage import SaveState
from frontend.rules.formats import write_game
from tests.helpers import IS_WINDOWS, LONG

LEFT = Qt.MouseButton.LeftButton


class User:
    def __init__(self, qtbot, window):
        self.qtbot = qtbot
        self.window = window
        self.context = window.context
        self.tabs = window.tabs
        self.commands = SimpleNamespace(**window.frame.features)
        self.other_board = None

    @property
    def tab(self):
        return self.tabs.current

    @property
    def model(self):
        return self.tab.model

    @property
    def driver(self):
        return self.model.driver

    @property
    def storage(self):
        return self.model.document.storage

    @property
    def side(self):
        return self.tab.side

    @property
    def board(self):
        return self.other_board or self.tab.board

    @property
    def titles(self):
        return [self.tabs.bar.tabText(index) for index in range(self.tabs.bar.count())]

    @property
    def movetext(self):
        header_end = "消費時間--\n" if self.model.rules.family == "shogi" else "\n\n"
        return " ".join(write_game(self.model.game).split(header_end, 1)[1].split())

    @property
    def notation(self):
        """The text of each row."""
        view = self.side.notation
        return [" ".join(box.word.text for box in view.typesetter.boxes(row)) for row in view.outline.rows]

    def panel(self, name):
        return self.side.panels.panel(name)

    def wait_for_disk(self):
        idle = SaveState.SAVED, SaveState.WRITE_FAILED
        self.wait(lambda: all(tab.model.document.storage.state in idle for tab in self.tabs.all))

    def saved(self):
        """The game's file in My games."""
        self.wait_for_disk()
        assert self.storage.problem is None
        return self.storage.path.read_text(encoding="utf-8")

    def save(self, path=None):
        self.storage.save_to(path) if path else self.command("Save")
        self.wait_for_disk()

    def shortcut(self, keys):
        QTest.keySequence(QApplication.focusWidget() or self.board, QKeySequence(keys))

    @property
    def grid(self):
        return self.model.game.rules.grid

    @property
    def moves(self):
        return [node.position.notation for node in self.model.cursor.path()]

    @property
    def notices(self):
        notices = [*self.context.notices.current.values(), *self.model.notices.current.values()]
        return "\n".join(say(message) for notice in notices for message in notice.messages)

    @property
    def result(self):
        return self.side.banner.result.text()

    @property
    def dialog(self):
        return next(one for one in reversed(self.window.findChildren(QDialog)) if one.isVisible())

    @property
    def games(self):
        """The list of games that is on show."""
        return self.tabs.page.games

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
        entry = self.side.entry
        for move in moves.split():
            entry.setText(move)
            QTest.keyClick(entry, Qt.Key.Key_Return)

    def action(self, text):
        """Finds a command by its English text, as a user does."""
        commands = self.window.commands
        return commands.action([one.id for one in commands.all.values() if one.text == text][-1])

    def command(self, text):
        assert self.action(text).isEnabled(), text
        self.action(text).trigger()
        if text in ("Next game", "Previous game"):
            self.wait_for_library()

    def wait_for_library(self):
        QApplication.processEvents()  # A page asks for its games just after it has come into view.
        self.wait(lambda: self.context.library.is_idle)

    def listed(self, games=None, field="id"):
        """A field of each row of a short list of games."""
        self.wait_for_library()
        model = (games or self.games).model
        return [getattr(model.row_at(place), field) for place in range(model.rowCount())]

    def press(self, text, within=None):
        QApplication.processEvents()
        buttons = (within or self.window).findChildren(QAbstractButton)
        button = next(one for one in buttons if one.text() == text and one.isVisible())
        assert button.isEnabled(), text
        button.click()

    def wait(self, condition):
        def holds():
            try:
                return bool(condition())
            except PermissionError:  # Windows refuses a file for as long as another process is using or replacing it.
                if IS_WINDOWS:
                    return False
                raise

        self.qtbot.waitUntil(holds, timeout=LONG)

    def once_let_go(self, action):
        """Uses a file as soon as no other process holds it, and returns the result."""
        results = []
        self.wait(lambda: results.append(action()) or results)
        return results[0]

    def wait_for_plies(self, count):
        self.wait(lambda: len(self.model.game.head.path()) >= count)
