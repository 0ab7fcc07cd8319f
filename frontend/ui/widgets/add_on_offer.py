"""The offer of an add-on, in the place where it is missed."""

from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QSizePolicy

from frontend.add_ons.catalogue import catalogue
from frontend.add_ons.state import State
from frontend.config.i18n import tr
from frontend.message import mark
from frontend.ui.controls import column, icon_button, plain_label, row
from frontend.ui.language import follow
from frontend.ui.services.add_ons import AddOnService
from frontend.ui.widgets.add_on_view import AddOnView

_PITCHES = {
    "stockfish": mark("Get Stockfish, the strongest chess engine."),
    "maia": mark("With Maia, Pogon plays more like people."),
    "games": mark("Get recent games of strong players."),
    "puzzles": mark("Get Lichess's six million rated puzzles."),
    "syzygy": mark("Get the Syzygy tables for up to five pieces."),
}


class AddOnOffer(AddOnView):
    """It shows and hides itself: it is there while it is wanted and the add-on is not installed."""

    def __init__(self, service: AddOnService, name: str, pitch: str = "", can_decline: bool = False) -> None:
        """`pitch` is a marked text that says what the add-on would do in this place.

        An offer that stands beside what the user came for `can_decline`: its cross puts it away for good.
        """
        super().__init__(service, catalogue()[name])
        self._pitch, self._can_decline = pitch or _PITCHES.get(name, self.add_on.title), can_decline
        self._is_wanted = True
        self.pitch = plain_label(wrap=True)
        self.decline = icon_button("close", "Do not offer this here again", partial(service.decline, self.add_on))
        top = row(column(self.pitch, self.terms, spacing=1), self.install, self.decline, spacing=6)
        top.setStretch(0, 1)
        for one in (self.install, self.decline):
            top.setAlignment(one, Qt.AlignmentFlag.AlignVCenter)
        layout = column(top, self.progress, self.problem, spacing=2)
        layout.setContentsMargins(10, 6, 6, 6)
        self.setLayout(layout)
        self.setProperty("role", "card")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        follow(self, self.refresh)

    def set_wanted(self, is_wanted: bool) -> None:
        """Says whether the add-on would be of use in this place just now. At first it is."""
        if is_wanted != self._is_wanted:
            self._is_wanted = is_wanted
            self.refresh()

    def show_state(self, state: State, is_busy: bool) -> None:
        self.pitch.setText(tr(self._pitch))
        self.decline.setVisible(self._can_decline)
        self.decline.setEnabled(not is_busy)
        is_declined = self._can_decline and self.service.is_declined(self.add_on)
        is_installing = is_busy and self.add_on.name not in self.service.removing
        is_due = self._is_wanted and not is_declined and (is_installing or not state.is_installed)
        if not is_due or self.parentWidget():  # A widget that is shown without a parent becomes a window.
            self.setVisible(is_due)
        else:
            self.setAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide, False)

    def _install(self) -> None:
        if self.add_on.kind == "pieces":
            self.service.install(self.add_on, partial(self.service.choose_pieces, self.add_on))
        else:
            super()._install()
