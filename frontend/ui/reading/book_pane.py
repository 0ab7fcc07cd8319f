"""The book's half of its tab: the controls, the pages, and how far the work on the book has come."""

from collections.abc import Callable

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import (
    QAbstractSpinBox,
    QMenu,
    QSpinBox,
    QStackedWidget,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from frontend.config.i18n import say, tr, tr_n
from frontend.engines.timers import single_shot_timer
from frontend.jobs.job import Job
from frontend.message import Message
from frontend.ui.controls import ElidedLabel, button, card, column, flat_button, plain_label, plain_tip, row
from frontend.ui.language import follow, keep
from frontend.ui.reading.book import Book
from frontend.ui.reading.book_view import BookView
from frontend.ui.widgets.choices import EmptyNote
from frontend.ui.widgets.job_bar import JobBar

_BOOKMARK_DELAY_MS = 1000
_PAGE = Qt.ItemDataRole.UserRole


def _tool(action: QAction) -> QToolButton:
    tool = QToolButton()
    tool.setDefaultAction(action)
    tool.setProperty("role", "flat")
    tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    tool.setIconSize(QSize(16, 16))
    return tool


class BookPane(QWidget):
    def __init__(self, book: Book, action: Callable[[str], QAction], reopen: Callable[[], object]) -> None:
        """`action` returns one of the window's commands by its id."""
        super().__init__()
        self._book, self.view = book, BookView(book)
        keep(self, self.view.setAccessibleName, "The book's pages")
        self.number, self._total = QSpinBox(), plain_label(role="muted")
        self.number.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.number.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.number.setKeyboardTracking(False)
        self.number.editingFinished.connect(self._go_to_number)
        keep(self, self.number.setAccessibleName, "Page number")
        self.status = ElidedLabel("muted")
        self.status.setContentsMargins(6, 0, 0, 0)
        self.all = flat_button("All diagrams…", lambda: None)
        self.all.setMenu(menu := QMenu(self.all))
        menu.addActions([action("reading.train"), action("reading.export"), action("reading.left_out")])
        self.all.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.all.setProperty("role", "link")
        self._contents = _tool(action("reading.contents"))
        zooms = (_tool(action(f"reading.{name}")) for name in ("zoom_out", "fit", "zoom_in"))
        steps = (_tool(action(f"reading.{name}_diagram")) for name in ("previous", "next"))
        tools = row(
            self._contents, self.number, self._total, *zooms, self.status, *steps, self.all, margin=3, spacing=3
        )
        tools.setStretchFactor(self.status, 1)

        self.outline = QTreeWidget()
        self.outline.setHeaderHidden(True)
        self.outline.setProperty("role", "lines")
        self.outline.setFrameShape(QTreeWidget.Shape.NoFrame)
        self.outline.setIndentation(12)
        self.outline.currentItemChanged.connect(self._go_to_chapter)
        self.outline.itemClicked.connect(self._go_to_chapter)
        self.outline.hide()
        keep(self, self.outline.setAccessibleName, "Contents")
        self._again = button("Open it again", reopen)
        self.note, self._stack = EmptyNote(self._again), QStackedWidget()
        self._problem: Message | None = None
        for widget in (self.note, self.view):
            self._stack.addWidget(widget)
        body = row(self.outline, self._stack, spacing=0)
        body.setStretch(0, 2)
        body.setStretch(1, 5)
        self._parts = column(tools, body, margin=1, spacing=0)
        self._parts.setStretch(1, 1)
        self.setLayout(column(card(self._parts)))
        self.setFocusProxy(self.view)

        self._saving = single_shot_timer(self, self._save_place)
        self.view.moved.connect(self._on_moved)
        book.opened.connect(self._on_opened)
        book.failed.connect(self._on_failed)
        book.changed.connect(self._refresh)
        follow(self, self._refresh)

    def show_job(self, job: Job) -> None:
        bar = JobBar(job)
        bar.setContentsMargins(8, 2, 4, 2)
        self._parts.addWidget(bar)

    def ask_for_page(self) -> None:
        self.number.setFocus()
        self.number.selectAll()

    def save_place(self) -> None:
        """Stores the place now, if it has changed and is waiting to be stored."""
        if self._saving.isActive():
            self._save_place()

    def _save_place(self) -> None:
        self._saving.stop()
        if self.view.bookmark != self._book.bookmark:
            self._book.set_bookmark(self.view.bookmark)

    def _on_moved(self) -> None:
        self.number.setValue(self.view.page)
        self._saving.start(_BOOKMARK_DELAY_MS)

    def _go_to_number(self) -> None:
        if self.number.value() != self.view.page:
            self.view.go_to(self.number.value())
        if self.number.hasFocus():
            self.view.setFocus()

    def _go_to_chapter(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self.view.go_to(item.data(0, _PAGE))

    def _on_opened(self) -> None:
        self._problem = None
        self.number.setRange(1, self._book.pages)
        self.number.setValue(self.view.page)
        self.outline.clear()
        parents = list[tuple[int, QTreeWidgetItem]]()
        for title, page, level in self._book.facts.outline:
            parents = [one for one in parents if one[0] < level]
            item = QTreeWidgetItem(parents[-1][1]) if parents else QTreeWidgetItem(self.outline)
            item.setText(0, title)
            item.setToolTip(0, plain_tip(title))
            item.setData(0, _PAGE, page)
            parents.append((level, item))
        self._refresh()
        if self.isVisible():
            self.view.setFocus()

    def _on_failed(self, problem: Message) -> None:
        self.save_place()
        self._problem = problem
        self.outline.hide()
        self._refresh()

    def _refresh(self) -> None:
        book, problem = self._book, self._problem
        is_open = bool(book.pages) and not problem
        self._stack.setCurrentWidget(self.view if is_open else self.note)
        self.note.say(*((tr("This book cannot be shown"), say(problem)) if problem else (tr("Opening the book…"),)))
        self._again.setVisible(bool(problem))
        self._contents.setVisible(bool(book.facts.outline))
        self._total.setText(f"/ {book.pages}" if is_open else "")
        for widget in (self.number, self.all):
            widget.setEnabled(is_open)
        count = tr_n("{count} diagram", "{count} diagrams", sum(map(len, book.figures.values())))
        if not book.is_scanned:
            count = tr(
                "{diagrams} so far ({percent} %)", diagrams=count, percent=100 * len(book.figures) // max(1, book.pages)
            )
        self.status.setText(count if is_open else "")
        self.status.setToolTip(say(book.scanning.text) if is_open and not book.is_scanned else "")
