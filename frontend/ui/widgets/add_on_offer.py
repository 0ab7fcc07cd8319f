"""The offer of an add-on, in the place where it is missed."""

import re
from functools import partial

from PyQt6.QtCore import Qt

from frontend.add_ons.catalogue import catalogue
from frontend.add_ons.state import State
from frontend.config.i18n import tr
from frontend.message import mark
from frontend.ui.controls import column, icon_button, plain_label, row
from frontend.ui.language import follow
from frontend.ui.services.add_ons import AddOnService
from frontend.ui.widgets.add_on_view import AddOnView

_CITATION = re.compile(", [“»].*")
"""An offer credits a paper's authors, and leaves its title to the button's tooltip and the Add-ons page."""
_PITCHES = {
    "stockfish": mark("Get Stockfish, the strongest chess engine."),
    "maia": mark("With Maia, Pogon plays more like people."),
    "games": mark("Get recent games of strong players."),
    "puzzles": mark("Get Lichess's six million rated puzzles."),
    "syzygy": mark("Get the Syzygy endgame tables."),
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
        top = row(
            column(self.pitch, self.terms, self.progress, self.problem, spacing=1),
            self.install,
            self.decline,
            spacing=6,
        )
        top.setStretch(0, 1)
        for one in (self.install, self.decline):
            top.setAlignment(one, Qt.AlignmentFlag.AlignVCenter)
        top.setContentsMargins(10, 5, 6, 5)
        self.setLayout(top)
        self.setProperty("role", "card")
        follow(self, self.refresh)

    @property
    def has_news(self) -> bool:
        """Whether it has progress or a failure to show."""
        return self.add_on.name in self.service.jobs or self.service.problem_of(self.add_on) is not None

    def set_wanted(self, is_wanted: bool) -> None:
        """Says whether the add-on would be of use in this place just now. At first it is."""
        if is_wanted != self._is_wanted:
            self._is_wanted = is_wanted
            self.refresh()

    def show_state(self, state: State, is_busy: bool) -> None:
        self.pitch.setText(tr(self._pitch))
        self.terms.setText(_CITATION.sub("", self.terms.text()))
        self.terms.setVisible(not self.has_news)  # The news takes their place, so that the offer fits a low panel.
        self.decline.setVisible(self._can_decline)
        self.decline.setEnabled(not is_busy)
        is_declined = self._can_decline and self.service.is_declined(self.add_on)
        is_installing = is_busy and self.add_on.name not in self.service.removing
        is_due = self._is_wanted and not is_declined and (is_installing or not state.is_installed)
        if not is_due or self.parentWidget():  # A widget that is shown without a parent becomes a window.
            self.setVisible(is_due)
        else:  # It appears with the parent that it is going to get.
            self.setAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide, False)

    def _install(self) -> None:
        if self.add_on.kind == "pieces":
            self.service.install(self.add_on, partial(self.service.choose_pieces, self.add_on))
        else:
            super()._install()
