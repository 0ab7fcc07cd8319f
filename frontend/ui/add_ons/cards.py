"""The cards of the Add-ons page: a large one for each add-on, and a small one for each piece set."""

import contextlib

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from frontend.add_ons.catalogue import AddOn, size_text
from frontend.add_ons.state import State, state_of
from frontend.config.add_on_folders import add_on_folder
from frontend.config.i18n import say, tr
from frontend.message import PotezaError, mark
from frontend.rules import rules_for
from frontend.ui import style
from frontend.ui.context import AppContext
from frontend.ui.controls import button, column, label, plain_label, row
from frontend.ui.dialog import Dialog, ask
from frontend.ui.language import follow
from frontend.ui.options import thumbnails
from frontend.ui.widgets.add_on_view import AddOnView
from frontend.ui.widgets.choices import link_button

_ICONS = {
    "engine": "study",
    "model": "people",
    "games": "library",
    "puzzles": "train",
    "openings": "tag",
    "tables": "flag",
}
_MOST_MESSAGES = 3
_PLAIN_SUCCESS = mark("“{name}” has been installed.")
"""A card leaves this report out, because its status says the same."""
_ICON_SIZE = QSize(26, 26)
_THUMBNAIL = QSize(68, 34)


class _Card(AddOnView):
    def __init__(self, context: AppContext, add_on: AddOn) -> None:
        super().__init__(context.add_ons, add_on)
        self.context = context
        self.picture = plain_label()
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.remove = link_button("Remove", self._remove)
        self.setProperty("role", "card")
        # The columns are equally wide, whatever the cards have to say.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        context.settings_changed.connect(self._refresh_if_shown)

    def showEvent(self, event: QShowEvent | None) -> None:
        self.refresh()
        self.service.withdraw_notice(self.add_on)

    def _refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()

    def show_state(self, state: State, is_busy: bool) -> None:
        can_update = state.is_outdated or self.add_on.can_change
        self.install.setVisible(not is_busy and (not state.is_installed or state.is_unfinished or can_update))
        self.remove.setVisible((state.is_installed or state.is_unfinished) and not is_busy)
        self.remove.setAccessibleName(f"{self.remove.text()}: {tr(self.add_on.title)}")

    def focus_target(self, is_busy: bool) -> QWidget:
        return self.remove if self.install.isHidden() and not is_busy else super().focus_target(is_busy)

    def _show_icon(self, name: str) -> None:
        self.picture.setPixmap(style.icon(name).pixmap(_ICON_SIZE, self.devicePixelRatioF()))

    def _remove(self) -> None:
        self.service.remove(self.add_on)


class AddOnCard(_Card):
    def __init__(self, context: AppContext, add_on: AddOn) -> None:
        super().__init__(context, add_on)
        self.status, self.report = plain_label(role="good", wrap=True), plain_label(role="muted", wrap=True)
        self._room = plain_label(role="small", wrap=True)
        self.report.setMinimumWidth(1)
        # Cancel keeps clear of the place where Install was, so that a double click does not cancel.
        self.progress_row.setDirection(QBoxLayout.Direction.RightToLeft)
        title = label(add_on.title, role="title", wrap=True)
        heading = row(self.picture, title, spacing=8)
        heading.setStretch(1, 1)
        foot = row(self.status, self.remove, self.install, spacing=10)
        foot.setStretch(0, 1)
        terms = column(self.terms, self._room, spacing=1)
        parts = label(add_on.gives, wrap=True), terms, None, self.problem, self.report, self.progress, foot
        self.setLayout(column(heading, *parts, margin=12))
        follow(self, self.refresh)

    def show_state(self, state: State, is_busy: bool) -> None:
        super().show_state(state, is_busy)
        add_on, outcome = self.add_on, self.service.outcomes.get(self.add_on.name)
        self._show_icon(_ICONS[add_on.kind])
        if (room := size_text(add_on.room or add_on.size)) == size_text(add_on.size):
            self._room.setText(tr("From {maker}.", maker=add_on.maker))
        else:
            self._room.setText(tr("From {maker}. It takes about {room} on the disk.", maker=add_on.maker, room=room))
        installed = tr("Installed: {release}", release=state.release) if state.release else tr("Installed")
        self.status.setText(f"✓ {installed}" if state.is_installed else "")
        self.status.setVisible(not is_busy)
        messages = outcome.messages[:_MOST_MESSAGES] if outcome and not outcome.is_problem else []
        self.report.setText(" ".join(say(one) for one in messages if one.template != _PLAIN_SUCCESS))
        self.report.setVisible(bool(self.report.text()))

    def _remove(self) -> None:
        """Asks first, because a click would otherwise undo a long download."""
        dialog = Dialog(self.window(), tr(self.add_on.title), tr("Remove"))
        question = tr("Remove “{title}” from this computer?", title=tr(self.add_on.title))
        if self.add_on.kind == "games" and state_of(self.add_on).is_installed:
            question += " " + tr("Its games leave the library.")
        dialog.fill(plain_label(question, wrap=True))
        dialog.setMinimumWidth(380)
        ask(dialog, self.context.notices, super()._remove)


class PieceSetCard(_Card):
    def __init__(self, context: AppContext, add_on: AddOn) -> None:
        super().__init__(context, add_on)
        self.use = button("Use", lambda: self.service.choose_pieces(add_on))
        self.picture.setFixedSize(_THUMBNAIL)
        texts = column(None, label(add_on.title, role="strong"), self.terms, None, spacing=1)
        top = row(self.picture, texts, self.remove, self.use, self.install, spacing=10)
        top.setStretch(1, 1)
        self.setLayout(column(top, self.problem, self.progress, margin=8, spacing=2))
        follow(self, self.refresh)

    def show_state(self, state: State, is_busy: bool) -> None:
        super().show_state(state, is_busy)
        add_on, is_chosen = self.add_on, self.service.are_chosen(self.add_on)
        self.use.setVisible(state.is_installed)
        self.use.setEnabled(not is_chosen and not is_busy)
        self.use.setText(tr("In use") if is_chosen else tr("Use"))
        self.use.setAccessibleName(f"{self.use.text()}: {tr(add_on.title)}")
        self._show_icon("koma" if add_on.family == "shogi" else "play")
        if folder := add_on_folder(add_on.name):
            with contextlib.suppress(PotezaError):  # Shogi's rules may not be installed.
                look = self.context.look_of(rules_for(add_on.family))
                self.picture.setPixmap(thumbnails.of_pieces(look, add_on.name, folder))

    def focus_target(self, is_busy: bool) -> QWidget:
        return self.use if self.use.isVisible() and self.use.isEnabled() else super().focus_target(is_busy)
