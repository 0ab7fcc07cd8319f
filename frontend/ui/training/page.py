"""The Training page. It opens on what is due today, and has a section for each source of cards."""

from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QAbstractButton, QAbstractSpinBox, QFrame, QScrollArea, QWidget

from frontend.config.i18n import tr
from frontend.config.tab_list import Fields
from frontend.library.records import ME
from frontend.message import mark
from frontend.training.people import USER, people
from frontend.ui.controls import column, combo_box, flat_button, row, select
from frontend.ui.language import keep
from frontend.ui.shell.page import Page
from frontend.ui.training.endgames import EndgamesSection
from frontend.ui.training.mistakes import MistakesSection
from frontend.ui.training.progress import ProgressSection
from frontend.ui.training.pupils import PupilsSection
from frontend.ui.training.puzzles import PuzzlesSection
from frontend.ui.training.repertoire import RepertoireSection
from frontend.ui.training.section import Actions, Section
from frontend.ui.training.service import TrainingService
from frontend.ui.training.today import TodaySection
from frontend.ui.widgets.job_bar import JobBar
from frontend.ui.widgets.notice_area import NoticeArea

_SECTIONS: dict[str, tuple[str, type[Section]]] = {
    "today": (mark("Today"), TodaySection),
    "repertoire": (mark("Repertoire"), RepertoireSection),
    "mistakes": (mark("My mistakes"), MistakesSection),
    "puzzles": (mark("Puzzles"), PuzzlesSection),
    "endgames": (mark("Endgames"), EndgamesSection),
    "progress": (mark("Progress"), ProgressSection),
    "pupils": (mark("Pupils"), PupilsSection),
}
_WIDEST = 1040


class TrainingPage(Page):
    kind = "training"

    def __init__(self, service: TrainingService, actions: Actions) -> None:
        super().__init__()
        self._service, self._actions, self._notices = service, actions, service.context.notices
        self._name, self._is_shown = "today", False
        self._sections: dict[str, Section] = {}
        """Each section is built when it is first shown."""
        self.buttons = {
            name: flat_button(title, partial(self.show_section, name), checkable=True)
            for name, (title, _) in _SECTIONS.items()
        }
        for button in self.buttons.values():
            button.setProperty("role", "panel")
        self.person = combo_box([])
        keep(self, self.person.setAccessibleName, "Player")
        keep(self, self.person.setToolTip, "Whose training is shown")
        self.person.activated.connect(self._choose_person)
        bar = row(*self.buttons.values(), None, self.person, spacing=10)
        bar.addStrut(self.person.sizeHint().height())
        self._body, self._jobs, body = column(), column(), QWidget()
        body.setLayout(self._body)
        area, middle = QScrollArea(), QWidget()
        area.setWidget(body)
        area.setWidgetResizable(True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        middle.setLayout(inner := column(bar, area, self._jobs, NoticeArea(self._notices)))
        inner.setStretchFactor(area, 1)
        middle.setMaximumWidth(_WIDEST)
        self.setLayout(outer := row(None, middle, None, spacing=0))
        outer.setStretch(1, 10_000)
        for job in service.imports:
            self._jobs.addWidget(JobBar(job))
        service.job_started.connect(self._show_job)
        service.changed.connect(self._refresh)
        service.context.settings_changed.connect(self._refresh)

    @property
    def title(self) -> str:
        return tr("Training")

    @property
    def section(self) -> str:
        return "training.today"

    @property
    def shown(self) -> Section:
        """Returns the section that is on show."""
        if self._name not in self._sections:
            self._sections[self._name] = section = _SECTIONS[self._name][1](self._service, self._actions)
            self._body.addWidget(section)
        return self._sections[self._name]

    def record(self) -> Fields:
        return {"section": self._name, "person": self._service.person}

    def set_shown(self, is_shown: bool) -> None:
        """Refreshes the page on each return to it, since drills and edits change the cards while it is hidden."""
        self._is_shown = is_shown
        if is_shown:
            self._refresh()
            self._notices.attempt(self._service.refresh_repertoires)
            self._service.estimate_cards()

    def show_section(self, name: str) -> None:
        """Shows a section by its name. A name that this version does not have leads to Today."""
        self._name = name if name in _SECTIONS else "today"
        self._refresh()
        if self._is_shown:
            self.setFocus()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        """Makes Enter press the button that has the keyboard, or else the section's main button."""
        if event and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            focused = self.focusWidget()
            if isinstance(focused, QAbstractButton):
                focused.click()
            elif not isinstance(focused, QAbstractSpinBox):
                self._notices.attempt(self.shown.begin)
        else:
            super().keyPressEvent(event)

    def _choose_person(self) -> None:
        person, mistakes = self.person.currentData(), self._sections.get("mistakes")
        if isinstance(mistakes, MistakesSection) and not self._service.miner:
            mistakes.player.setText(person or tr(ME))
        self._service.show_person(person)

    def _show_job(self) -> None:
        self._jobs.addWidget(JobBar(self._service.imports[-1]))

    def _refresh(self) -> None:
        if not self._is_shown:
            return
        shown = self.shown
        for section in sorted(self._sections.values(), key=lambda one: one is shown):
            section.setVisible(section is shown)
        for name, button in self.buttons.items():
            button.setChecked(name == self._name)
        names = [(name or tr(ME), name) for name in (USER, *people())]
        if names != [(self.person.itemText(one), self.person.itemData(one)) for one in range(self.person.count())]:
            self.person.clear()
            for text, name in names:
                self.person.addItem(text, name)
        select(self.person, self._service.person)
        self.person.setVisible(len(names) > 1 and shown.is_personal)
        self._notices.attempt(shown.refresh)
        self.setFocusProxy(shown if shown.focusProxy() else self.buttons[self._name])
        self.changed.emit()
