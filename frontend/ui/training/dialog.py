"""The Train dialog. It opens on what is due today."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PyQt6.QtWidgets import QStackedWidget, QTabBar, QWidget

from frontend.config.i18n import tr
from frontend.library.records import ME
from frontend.training.people import USER, people
from frontend.ui.controls import column, combo_box, row, select
from frontend.ui.dialog import Dialog
from frontend.ui.notices import Notices
from frontend.ui.training.pages import Actions, MistakesPage, PuzzlesPage, RepertoirePage, TodayPage
from frontend.ui.training.progress_page import ProgressPage
from frontend.ui.training.service import TrainingService
from frontend.ui.widgets.job_bar import JobBar
from frontend.ui.widgets.notice_area import NoticeArea

Page = TodayPage | RepertoirePage | MistakesPage | PuzzlesPage | ProgressPage


class TrainDialog(Dialog):
    def __init__(self, parent: QWidget, service: TrainingService, actions: Actions) -> None:
        super().__init__(parent, tr("Training"))
        self._service = service
        self.notices = Notices()
        self.pages: dict[str, Page] = {
            "today": TodayPage(service, actions),
            "repertoire": RepertoirePage(service, actions),
            "mistakes": MistakesPage(service),
            "puzzles": PuzzlesPage(service, actions),
            "progress": ProgressPage(service),
        }
        self.bar, self._stack, jobs = QTabBar(), QStackedWidget(), column()
        self.bar.setDrawBase(False)
        self.bar.setStyleSheet("QTabBar::tab { padding: 5px 14px; }")
        titles = tr("Today"), tr("Repertoire"), tr("My mistakes"), tr("Puzzles"), tr("Progress")
        for title, page in zip(titles, self.pages.values(), strict=True):
            self.bar.addTab(title)
            self._stack.addWidget(page)
        self.bar.currentChanged.connect(self._refresh)
        for job in service.imports:
            jobs.addWidget(JobBar(job))
        service.job_started.connect(self._show_job)
        service.changed.connect(self._refresh)
        self._jobs = jobs
        self.person = combo_box([])
        self.person.setAccessibleName(tr("Player"))
        self.person.setToolTip(tr("Whose training is shown"))
        self.person.setMinimumContentsLength(16)
        self.person.activated.connect(self._choose_person)
        self.fill(row(self.bar, None, self.person), self._stack, jobs, NoticeArea(self.notices))
        self.resize(820, 600)

    @property
    def page(self) -> Page:
        return list(self.pages.values())[self.bar.currentIndex()]

    def show_page(self, name: str) -> None:
        self.bar.setCurrentIndex(list(self.pages).index(name))
        self._refresh()
        self.page.setFocus()

    def _choose_person(self) -> None:
        person, page = self.person.currentData(), self.pages["mistakes"]
        if isinstance(page, MistakesPage) and not self._service.miner:
            page.player.setText(person or tr(ME))
        self._service.show_person(person)

    def _show_job(self) -> None:
        self._jobs.addWidget(JobBar(self._service.imports[-1]))

    def _refresh(self) -> None:
        self._stack.setCurrentWidget(self.page)
        names = [USER, *people()]
        if names != [self.person.itemData(index) for index in range(self.person.count())]:
            self.person.clear()
            for name in names:
                self.person.addItem(name or tr(ME), name)
        select(self.person, self._service.person)
        self.person.setVisible(len(names) > 1 and not isinstance(self.page, RepertoirePage | PuzzlesPage))
        self.notices.attempt(self.page.refresh)

    def showEvent(self, event: QShowEvent | None) -> None:
        self._service.news = self.notices

    def hideEvent(self, event: QHideEvent | None) -> None:
        self._service.news = self._service.context.notices

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        """Enter presses the page's main button, and Ctrl+Tab goes to the next page."""
        key, page = event.key() if event else None, self.page
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(page, TodayPage | MistakesPage | PuzzlesPage):
            page.begin()
        elif key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self.show_page(
                list(self.pages)[(self.bar.currentIndex() + (1 if key == Qt.Key.Key_Tab else -1)) % len(self.pages)]
            )
        else:
            super().keyPressEvent(event)
