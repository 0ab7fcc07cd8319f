"""The Options page: every setting in one searchable list, beside a board that shows each change at once."""

from functools import partial
from typing import NamedTuple

from PyQt6.QtCore import QEvent, QObject, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QFrame,
    QLineEdit,
    QScrollArea,
    QWidget,
)

from frontend.add_ons.catalogue import catalogue
from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.drawing.scene import Scene
from frontend.game.rules import Rules
from frontend.message import mark
from frontend.required import required
from frontend.rules import rules_for
from frontend.text.words import words_of
from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.context import AppContext
from frontend.ui.controls import button, card, check_box, column, label, row
from frontend.ui.dialog import form
from frontend.ui.language import follow, keep
from frontend.ui.options.catalogue import OPTIONS, SECTION_OF_FEATURE, SECTIONS, WINDOW, Field
from frontend.ui.options.fields import Fields
from frontend.ui.options.tiles import Tiles
from frontend.ui.shell.commands import CommandSet
from frontend.ui.shell.page import Page
from frontend.ui.widgets.notice_area import NoticeArea

_PREVIEW_SHARE = 0.38
_WIDEST_LIST = 820
_ROOM_BELOW_PREVIEW = 60


class _Row(NamedTuple):
    section: QFrame
    layout: QFormLayout
    widget: QWidget
    words: list[str]


class OptionsPage(Page):
    kind = "options"
    family_shown = pyqtSignal(object)
    """Carries the rules of the family of games that the user has turned to."""

    def __init__(self, context: AppContext, commands: CommandSet, rules: Rules, extras: list[str]) -> None:
        """`extras` are the ids of the commands that get a button at the end of the list."""
        super().__init__()
        self._context = context
        self._commands = commands
        self._extras = extras
        self.rules = rules_for(rules.family)
        self._rows: list[_Row] = []
        self.search, self._list = QLineEdit(), QScrollArea()
        keep(self, self.search.setPlaceholderText, "Search the options")
        keep(self, self.search.setAccessibleName, "Search the options")
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self._filter)
        self._list.setWidgetResizable(True)
        self._list.setFrameShape(QFrame.Shape.NoFrame)
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.preview, self._families = BoardCanvas(context.look_of(self.rules)), column()
        left = QWidget()
        left.setLayout(column(self.search, self._list))
        left.setMaximumWidth(_WIDEST_LIST)
        both = row(None, left, column(self.preview, self._families, None), None, spacing=10)
        both.setStretch(1, 10_000)
        self.setLayout(column(both, NoticeArea(context.notices), spacing=0))
        self.setFocusProxy(self.search)
        # A tile that changes the language must outlive its own click, so the page is built again afterwards.
        self._rebuilding = QTimer(self)
        self._rebuilding.setSingleShot(True)
        self._rebuilding.timeout.connect(self._build)
        follow(self, lambda: self._rebuilding.start(0) if self._rows else self._build())
        context.settings_changed.connect(self._refresh)
        context.add_ons.contents_changed.connect(self._follow_add_on)

    @property
    def title(self) -> str:
        return tr("Options")

    @property
    def section(self) -> str:
        return "options.show"

    def _follow_add_on(self, name: str) -> None:
        if catalogue()[name].kind in ("pieces", "engine"):
            self._rebuilding.start(0)

    def _show_family(self, family: str) -> None:
        self.rules = rules_for(family)
        self.family_shown.emit(self.rules)
        self._rebuilding.start(0)

    def _build(self) -> None:
        place, body = required(self._list.verticalScrollBar()).value(), QWidget()
        shows_more_sets: bool = bool(self._rows) and self.fields.shows_more_sets
        self.fields: Fields = Fields(self, self._context, self._commands, self.rules, self.preview.set_look)
        self.fields.shows_more_sets = shows_more_sets
        self._rows, self._switches = [], dict[str, QCheckBox]()
        sections = [section for title in SECTIONS if (section := self._section(title))]
        self._nothing = label("No option has such a name.", role="muted")
        body.setLayout(column(*sections, self._buttons(), self._nothing, None, spacing=8))
        for widget in body.findChildren((QComboBox, QAbstractSpinBox)):
            widget.installEventFilter(self)
        self._list.setWidget(body)
        while (item := self._families.takeAt(0)) and (old := item.widget()):
            old.deleteLater()
        self.families = Tiles()
        for family in keys.OF_FAMILY:
            choose = partial(self._context.notices.attempt, partial(self._show_family, family))
            self.families.add(family, tr(family.capitalize()), choose)
        self._families.addWidget(self.families)
        self.preview.set_look(self._context.look_of(self.rules))
        self.preview.set_scene(Scene.of(self.rules.start()))
        self._refresh()
        self._filter()
        self.resizeEvent(None)
        required(self._list.verticalScrollBar()).setValue(place)

    def _new_section(self, title: str) -> tuple[QFrame, QFormLayout]:
        rows = form()
        rows.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        return card(column(label(title, role="title"), rows, margin=12, spacing=8)), rows

    def _note(self, section: QFrame, rows: QFormLayout, widget: QWidget, *texts: str) -> None:
        """Makes a row searchable by its titles in English and in the user's language, and by its buttons."""
        own = [one.text() for one in widget.findChildren(QAbstractButton)]
        self._rows.append(_Row(section, rows, widget, words_of(" ".join([*texts, *map(tr, texts), *own]))))

    def _section(self, title: str) -> QFrame | None:
        section, rows = self._new_section(title)
        for option in (one for one in OPTIONS if one.section == title):
            widget = self.fields.make(option)
            if option.field in (Field.THEME, Field.PIECES):
                pictures, widget = widget, QWidget()
                widget.setLayout(column(label(option.title, role="muted"), pictures, spacing=3))
                rows.addRow(widget)
            elif option.field is Field.SWITCH:
                rows.addRow(widget)
            else:
                rows.addRow(caption := label(option.title), widget)
                caption.setBuddy(widget)
            widget.setAccessibleName(tr(option.title))
            self._note(section, rows, widget, title, option.title)
        for command in self._commands.all.values():
            if command.is_switch and SECTION_OF_FEATURE.get(command.id.partition(".")[0], WINDOW) == title:
                self._switches[command.id] = box = check_box(command.text)
                box.clicked.connect(partial(self._run, command.id))
                rows.addRow(box)
                self._note(section, rows, box, title, command.text)
        return section if rows.rowCount() else None

    def _buttons(self) -> QFrame:
        section, rows = self._new_section(title := mark("More"))
        for command in (self._commands.all[one] for one in self._extras if one in self._commands.all):
            holder = QWidget()
            holder.setLayout(row(button(command.text, partial(self._run, command.id)), None))
            rows.addRow(holder)
            self._note(section, rows, holder, title, command.text)
        return section

    def _run(self, command_id: str, *_: object) -> None:
        self._commands.run(command_id)

    def _refresh(self) -> None:
        self.preview.set_look(self._context.look_of(self.rules))
        self.families.mark(self.rules.family)
        self.fields.refresh()
        for command_id, box in self._switches.items():
            box.setChecked(bool(required(self._commands.all[command_id].checked)()))

    def _filter(self) -> None:
        typed, shown = words_of(self.search.text()), set[QFrame]()
        for one in self._rows:
            is_found = all(any(word.startswith(part) for word in one.words) for part in typed)
            one.layout.setRowVisible(one.widget, is_found)
            shown |= {one.section} if is_found else set()
        for one in self._rows:
            one.section.setVisible(one.section in shown)
        self._nothing.setVisible(not shown)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        """The wheel scrolls the list, and changes no field that merely passes under the pointer."""
        if event and event.type() is QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            QApplication.sendEvent(self._list.viewport(), event)
            return True
        return False

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        width = round(min(self.width() * _PREVIEW_SHARE, (self.height() - _ROOM_BELOW_PREVIEW) * self.preview.aspect))
        self.preview.setFixedSize(max(1, width), max(1, round(width / self.preview.aspect)))
