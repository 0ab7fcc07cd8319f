"""The manual, as a page. Its texts are the Markdown files that ship with Poteza."""

import re
from pathlib import Path

from PyQt6.QtCore import Qt, QUrl
from PyQt6.QtGui import QDesktopServices, QTextCharFormat, QTextCursor, QTextFrameFormat, QTextTable
from PyQt6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QTextBrowser

from frontend.config.i18n import ENGLISH, current_language, tr
from frontend.config.paths import shipped
from frontend.config.tab_list import Fields
from frontend.drawing.colours import colours
from frontend.required import required
from frontend.text.words import folded
from frontend.ui.context import AppContext
from frontend.ui.controls import card, column, label, row
from frontend.ui.language import follow, keep
from frontend.ui.shell.page import Page
from frontend.ui.style import qcolour
from frontend.ui.widgets.notice_area import NoticeArea

_FOR_DEVELOPERS = ("architecture", "measurements")
_LIST_WIDTH = 170
_WIDEST_TEXT = 900


def _topics() -> list[tuple[str, Path]]:
    """Returns each topic's title and file, as the README's table lists them."""
    listed = re.findall(r"(?m)^\| \[([^\]]+)\]\((docs/\w+\.md)\)", shipped("README.md").read_text("utf-8"))
    return [(title, shipped(name)) for title, name in listed if Path(name).stem not in _FOR_DEVELOPERS]


def _letters(text: str) -> str:
    """A link to a heading drops its signs and has hyphens for its spaces, so only the letters are compared."""
    return folded(text).replace(" ", "")


class ManualPage(Page):
    kind = "manual"

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._topic = ""
        self.search, self.topics, self.text = QLineEdit(), QListWidget(), QTextBrowser()
        keep(self, self.search.setPlaceholderText, "Search the manual")
        keep(self, self.search.setAccessibleName, "Search the manual")
        keep(self, self.topics.setAccessibleName, "Topics")
        keep(self, self.text.setAccessibleName, "Manual")
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        for title, path in _topics():
            QListWidgetItem(title, self.topics).setData(Qt.ItemDataRole.UserRole, path)
        self.topics.setSpacing(2)
        self.topics.currentItemChanged.connect(
            lambda item: self._show(item.data(Qt.ItemDataRole.UserRole)) if item else None
        )
        self.text.setOpenLinks(False)
        self.text.anchorClicked.connect(self._follow)
        for widget in (self.topics, self.text):
            widget.setFrameShape(QFrame.Shape.NoFrame)
        self._in_english = label("The manual is in English.", role="muted", wrap=True)
        left, right = card(column(self.search, self.topics, self._in_english, margin=6)), card(row(self.text, margin=4))
        left.setFixedWidth(_LIST_WIDTH)
        self.text.setMaximumWidth(_WIDEST_TEXT)
        self.setLayout(column(row(left, right), NoticeArea(context.notices), spacing=0))
        self.setFocusProxy(self.text)
        follow(self, lambda: self._in_english.setVisible(current_language() != ENGLISH))
        context.settings_changed.connect(self._restyle)
        self.show_topic("playing")

    @property
    def title(self) -> str:
        return tr("Manual")

    def record(self) -> Fields:
        return {"topic": self._topic}

    def show_topic(self, name: str) -> None:
        items = [required(self.topics.item(place)) for place in range(self.topics.count())]
        path = shipped("docs") / f"{Path(name).name}.md"
        self.topics.setCurrentItem(next((item for item in items if item.data(Qt.ItemDataRole.UserRole) == path), None))
        if self._topic != name and path.is_file():
            self._show(path)

    def _show(self, path: Path) -> None:
        self._topic = path.stem
        self.text.setMarkdown(path.read_text("utf-8"))
        self._restyle()
        self._find_next()
        self.changed.emit()

    def _restyle(self) -> None:
        """Gives tables light borders, headings room and links the present colour, and lets commands wrap."""
        document = required(self.text.document())
        document.setDocumentMargin(14)
        for table in (one for one in required(document.rootFrame()).childFrames() if isinstance(one, QTextTable)):
            look = table.format()
            look.setBorderCollapse(True)
            look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            look.setBorderBrush(qcolour(colours().line))
            look.setCellPadding(5)
            look.setTopMargin(6)
            look.setBottomMargin(10)
            table.setFormat(look)
        block, link = document.begin(), QTextCharFormat()
        link.setForeground(qcolour(colours().accent))
        while block.isValid():
            if (style := block.blockFormat()).headingLevel() > 1:
                style.setTopMargin(20)
            style.setNonBreakableLines(False)
            QTextCursor(block).setBlockFormat(style)
            for part in (one for one in block.textFormats() if one.format.isAnchor()):
                cursor = QTextCursor(block)
                cursor.setPosition(block.position() + part.start)
                cursor.setPosition(cursor.position() + part.length, QTextCursor.MoveMode.KeepAnchor)
                cursor.mergeCharFormat(link)
            block = block.next()

    def _filter(self) -> None:
        wanted = folded(self.search.text())
        items = [required(self.topics.item(place)) for place in range(self.topics.count())]
        for item in items:
            item.setHidden(wanted not in folded(item.data(Qt.ItemDataRole.UserRole).read_text("utf-8")))
        current = self.topics.currentItem()
        if (current is None or current.isHidden()) and (
            first := next((one for one in items if not one.isHidden()), None)
        ):
            self.topics.setCurrentItem(first)
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        self._find_next()

    def _find_next(self) -> None:
        if (wanted := self.search.text().strip()) and not self.text.find(wanted):
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self.text.find(wanted)

    def _follow(self, link: QUrl) -> None:
        if not link.isRelative():
            QDesktopServices.openUrl(link)
            return
        if link.path():
            self.show_topic(Path(link.path()).stem)
        block = required(self.text.document()).begin()
        while link.fragment() and block.isValid():
            if block.blockFormat().headingLevel() and _letters(block.text()) == _letters(link.fragment()):
                self.text.moveCursor(QTextCursor.MoveOperation.End)  # The heading then scrolls in at the top.
                self.text.setTextCursor(QTextCursor(block))
            block = block.next()
