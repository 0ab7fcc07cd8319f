"""The palette, which finds any command or setting by a few letters of its name."""

from PyQt6.QtCore import QEvent, QObject, QPoint, Qt
from PyQt6.QtGui import QAction, QKeyEvent, QKeySequence
from PyQt6.QtWidgets import QApplication, QFrame, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from frontend.config.i18n import tr
from frontend.required import required
from frontend.text.words import words_of
from frontend.ui.announcing import announce
from frontend.ui.controls import column, label
from frontend.ui.shell.commands import Command, CommandSet

_SIZE = 560, 400
_BELOW_THE_TOP = 28
_AROUND_THE_LIST = 28
_KEYS_OF_THE_LIST = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def _name_of(command: Command) -> str:
    group = command.place.submenu if command.place else ""
    return f"{tr(group)} › {tr(command.text)}" if group else tr(command.text)


def _distance(typed: list[str], command: Command) -> int | None:
    """Returns 0 for the best kind of match and more for worse ones, or `None` if the command does not match."""
    own, with_group = words_of(tr(command.text)), words_of(_name_of(command))
    in_english = words_of(f"{command.place.submenu if command.place else ''} {command.text} {command.keys}")
    if " ".join(own).startswith(" ".join(typed)):
        return 0
    for distance, words in enumerate((own, with_group, with_group + in_english), 1):
        if all(any(word.startswith(part) for word in words) for part in typed):
            return distance
    return 4 if all(part in " ".join(with_group) for part in typed) else None


class Palette(QFrame):
    def __init__(self, window: QWidget, commands: CommandSet) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "palette")
        self._commands = commands
        self.field, self.found = QLineEdit(), QTreeWidget()
        self.field.setPlaceholderText(tr("Type the name of a command or a setting"))
        self.field.setAccessibleName(tr("Search commands"))
        self.field.textChanged.connect(self._fill)
        self.field.installEventFilter(self)
        self.found.setAccessibleName(tr("Commands"))
        self.found.setColumnCount(2)
        self.found.setHeaderHidden(True)
        self.found.setRootIsDecorated(False)
        self.found.setUniformRowHeights(True)
        self.found.setFrameShape(QFrame.Shape.NoFrame)
        self.found.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        header = required(self.found.header())
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.found.itemClicked.connect(self._run)
        self.found.currentItemChanged.connect(self._announce)
        self._nothing = label("No command or setting has such a name.", role="muted", wrap=True)
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = column(self.field, self.found, self._nothing, margin=8)
        layout.setStretchFactor(self._nothing, 1)
        self.setLayout(layout)
        self.setFixedWidth(min(_SIZE[0], window.width() - 20))
        self._tallest = min(_SIZE[1], window.height() - 2 * _BELOW_THE_TOP)
        self.found.setMinimumHeight(1)
        self.ensurePolished()
        self.move(window.mapToGlobal(QPoint((window.width() - self.width()) // 2, _BELOW_THE_TOP)))
        self._fill()
        self.field.setFocus()

    def _fill(self) -> None:
        """What can be run now comes first, and within that the best matches."""
        typed, matches = words_of(self.field.text()), list[tuple[bool, int, int, Command, QAction]]()
        for command in self._commands.all.values():
            action = self._commands.action(command.id)
            if command.place and action.isVisible() and (distance := _distance(typed, command)) is not None:
                matches.append((not action.isEnabled(), distance, len(matches), command, action))
        self.found.clear()
        for is_off, _, _, command, action in sorted(matches):
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            item = QTreeWidgetItem(self.found, [_name_of(command) + "  ✓" * action.isChecked(), keys])
            item.setData(0, Qt.ItemDataRole.UserRole, command.id)
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            item.setDisabled(is_off)
        if matches and not min(matches)[0]:
            self.found.setCurrentItem(self.found.topLevelItem(0))
        self.found.setVisible(bool(matches))
        self._nothing.setVisible(not matches)
        self._fit(len(matches))
        if not matches:
            announce(self._nothing.text())

    def _fit(self, rows: int) -> None:
        """Makes the palette only as tall as its matches, so that it covers no more than it must."""
        below = rows * self.found.sizeHintForRow(0) if rows else 2 * self._nothing.sizeHint().height()
        self.setFixedHeight(min(self._tallest, self.field.sizeHint().height() + below + _AROUND_THE_LIST))

    def _announce(self, item: QTreeWidgetItem | None) -> None:
        """The focus stays in the field, so a screen reader would not read the chosen command by itself."""
        if item:
            announce(", ".join(filter(None, (item.text(0), item.text(1)))))

    def _run(self, item: QTreeWidgetItem | None) -> None:
        if item and not item.isDisabled():
            command_id = item.data(0, Qt.ItemDataRole.UserRole)
            self.close()
            self._commands.run(command_id)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        """The arrows and Enter act on the list, while the field keeps the focus."""
        if not (isinstance(event, QKeyEvent) and event.type() is QEvent.Type.KeyPress):
            return False
        if event.key() in _KEYS_OF_THE_LIST:
            QApplication.sendEvent(self.found, event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._run(self.found.currentItem())
        else:
            return False
        return True
