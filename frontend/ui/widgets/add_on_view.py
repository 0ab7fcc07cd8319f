"""What every view of an add-on has: its terms, the button that installs it, its progress, and why it has failed."""

from PyQt6.QtCore import QMargins, Qt
from PyQt6.QtWidgets import QFrame, QProgressBar, QWidget

from frontend.add_ons.catalogue import AddOn, size_text
from frontend.add_ons.state import State, state_of
from frontend.config.i18n import say, tr
from frontend.ui.controls import ElidedLabel, button, column, plain_label, plain_tip, row
from frontend.ui.services.add_ons import AddOnService
from frontend.ui.widgets.choices import link_button

_STEPS = 1000


class AddOnView(QFrame):
    """A subclass lays the parts out, and then has `refresh` follow the language."""

    def __init__(self, service: AddOnService, add_on: AddOn) -> None:
        super().__init__()
        self.service, self.add_on = service, add_on
        self.terms, self.problem = plain_label(role="small", wrap=True), plain_label(role="problem", wrap=True)
        self.install = button("Install", self._install)
        self.cancel = link_button("Cancel", lambda: service.cancel(add_on))
        self.stage, self.bar, self.progress = ElidedLabel("small"), QProgressBar(), QWidget()
        self.bar.setTextVisible(False)
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.problem.setMinimumWidth(1)  # A long address in it must not widen the view.
        self.progress_row = layout = row(column(self.bar, self.stage, spacing=3), self.cancel, spacing=10)
        layout.setStretch(0, 1)
        layout.setContentsMargins(QMargins(0, 4, 0, 0))
        self.progress.setLayout(layout)
        service.changed.connect(self._on_changed)
        service.progressed.connect(self._show_progress)

    def refresh(self) -> None:
        add_on, state, title = self.add_on, state_of(self.add_on), tr(self.add_on.title)
        is_busy, problem = add_on.name in self.service.jobs, self.service.problem_of(add_on)
        had_focus = self.install.hasFocus() or self.cancel.hasFocus()
        self.terms.setText(" · ".join((size_text(add_on.size), tr(add_on.licence), tr(add_on.credit))))
        self.problem.setText(say(problem) if problem else "")
        self.problem.setVisible(problem is not None)
        self.install.setText(self._verb(state, problem is not None))
        self.install.setToolTip(plain_tip(say(add_on.terms)))
        self.install.setAccessibleDescription(" ".join((self.problem.text(), say(add_on.terms))).strip())
        self.install.setEnabled(not is_busy)
        self.progress.setVisible(is_busy)
        self.cancel.setVisible(add_on.name not in self.service.removing)
        self.bar.setAccessibleName(title)
        for one in (self.install, self.cancel):
            one.setAccessibleName(f"{one.text()}: {title}")
        self._show_progress(add_on.name)
        self.show_state(state, is_busy)
        if had_focus:
            self.focus_target(is_busy).setFocus()

    def show_state(self, state: State, is_busy: bool) -> None:
        """Brings the subclass's own parts up to date."""

    def focus_target(self, is_busy: bool) -> QWidget:
        """Returns the control that takes the keyboard over from one that has just gone."""
        return self.cancel if is_busy else self.install

    def _verb(self, state: State, has_failed: bool) -> str:
        if state.is_installed and not state.is_unfinished:
            return tr("Look for an update")
        if has_failed:
            return tr("Try again")
        return (
            tr("download|Resume")
            if state.is_unfinished and self.add_on.name not in self.service.jobs
            else tr("Install")
        )

    def _install(self) -> None:
        self.service.install(self.add_on)

    def _on_changed(self, name: str) -> None:
        if name == self.add_on.name:
            was_seen = self.isVisible()
            self.refresh()
            if was_seen and self.isVisible():
                self.service.withdraw_notice(self.add_on)

    def _show_progress(self, name: str) -> None:
        if name == self.add_on.name and (job := self.service.jobs.get(name)):
            text, share = job.progress
            self.stage.setText(say(text))
            self.bar.setRange(0, 0 if share is None else _STEPS)
            self.bar.setValue(round((share or 0) * _STEPS))
