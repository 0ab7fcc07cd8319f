"""A handout's pages as they will be printed. Later ones are made when the user scrolls to them."""

from collections.abc import Generator, Iterator

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QImage, QPixmap, QResizeEvent
from PyQt6.QtWidgets import QFrame, QLabel, QScrollArea, QWidget

from frontend.config import settings as keys
from frontend.config.i18n import say, tr
from frontend.config.settings import Settings
from frontend.drawing.colours import colours
from frontend.engines.timers import single_shot_timer
from frontend.jobs.idle_task import IdleTask
from frontend.message import Message
from frontend.required import required
from frontend.study.handout.pages import Pictures, page_layout, print_blocks
from frontend.ui.controls import column, plain_label
from frontend.ui.printing.material import Order

_PAGES_AT_A_TIME = 6
_MARGIN = 12
_DELAY_MS = 120


class Preview(QScrollArea):
    changed = pyqtSignal()
    """Emitted when there is a new page, or the work has paused, ended or failed."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._order: Order | None = None
        self._steps: Generator[None, None, object] | None = None
        """It is `None` once the last page has been made."""
        self._width = 0
        self.pages: list[QLabel] = []
        self._old_pages: list[QLabel] = []
        """They stay until the first new page is there, so that nothing flickers."""
        self.warnings: list[Message] = []
        self.has_failed = False
        self._timer, self.task = single_shot_timer(self, self._begin), IdleTask(self)
        self.task.failed.connect(lambda problem: self.refuse(say(problem)))
        self.task.ended.connect(self.changed)
        self.note = plain_label(role="title", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.note.hide()
        self._column, body = column(self.note, margin=_MARGIN, spacing=_MARGIN), QWidget()
        body.setLayout(self._column)
        body.setObjectName("pages")
        body.setStyleSheet(f"#pages {{ background: {colours().line}; }}")
        self.setWidget(body)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumSize(260, 260)
        self.setAccessibleName(tr("Preview"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        required(self.verticalScrollBar()).valueChanged.connect(self._on_scrolled)

    @property
    def is_complete(self) -> bool:
        return self._steps is None and not self._timer.isActive()

    def show_order(self, order: Order) -> None:
        self.stop()
        self._order, self.has_failed = order, False
        self._timer.start(_DELAY_MS)

    def refuse(self, reason: str) -> None:
        """Shows why there are no pages."""
        self.stop()
        self._old_pages, self.pages, self.warnings, self.has_failed = self._old_pages + self.pages, [], [], True
        self._remove_old_pages()
        self.note.setText(reason)
        self.note.show()
        self.changed.emit()

    def stop(self) -> None:
        self._timer.stop()
        self.task.cancel()
        if self._steps:
            self._steps.close()
        self._steps = None

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._order and not self.has_failed and self._page_width() != self._width:
            self.show_order(self._order)

    def _page_width(self) -> int:
        return required(self.viewport()).width() - 2 * _MARGIN

    def _begin(self) -> None:
        order, self._width = required(self._order), self._page_width()
        self._old_pages, self.pages, self.warnings = self._old_pages + self.pages, [], []
        layout = page_layout(self._settings[keys.PAPER], order.is_landscape)
        pictures = Pictures(layout, round(self._width * self.devicePixelRatioF()), self._add_page)
        blocks = order.blocks(self._settings, self.warnings.append)
        self._steps = print_blocks(blocks, pictures, self._settings, self.warnings.append)
        self.task.start(self._more_pages(self._steps))

    def _more_pages(self, steps: Iterator[None]) -> Iterator[None]:
        wanted = len(self.pages) + _PAGES_AT_A_TIME
        for _ in steps:
            yield
            if len(self.pages) >= wanted:
                return
        self._steps = None

    def _on_scrolled(self, value: int) -> None:
        is_near_the_end = value >= required(self.verticalScrollBar()).maximum() - self.height()
        if is_near_the_end and self._steps and not self.task.is_running:
            self.task.start(self._more_pages(self._steps))

    def _add_page(self, picture: QImage) -> None:
        self._remove_old_pages()
        self.note.hide()
        page, pixmap = QLabel(), QPixmap.fromImage(picture)
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        page.setPixmap(pixmap)
        self._column.addWidget(page, alignment=Qt.AlignmentFlag.AlignCenter)
        self.pages.append(page)
        self.changed.emit()

    def _remove_old_pages(self) -> None:
        while self._old_pages:
            page = self._old_pages.pop()
            page.hide()
            page.deleteLater()
