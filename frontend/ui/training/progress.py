"""The Progress section: how well cards are remembered, and what mistakes cost in real games."""

from PyQt6.QtWidgets import QLayout, QWidget

from frontend.config.i18n import tr
from frontend.message import mark
from frontend.text.openings import opening_text
from frontend.training.progress import figures
from frontend.ui.controls import card, column, label, plain_label, row
from frontend.ui.language import keep
from frontend.ui.training.section import GAP, PADDING, Actions, Section, lead_card
from frontend.ui.training.service import TrainingService
from frontend.ui.widgets.plots import BarPlot, TimePlot

_PHASES = {"opening": mark("Opening"), "middlegame": mark("Middlegame"), "endgame": mark("Endgame")}
_KINDS = {
    "hanging": mark("Hanging piece"),
    "fork": mark("Fork"),
    "mate": mark("Allowed mate"),
    "missed": mark("Missed mate"),
    "": mark("Other"),
}
_CLOCKS = ("> 50 %", "25–50 %", "10–25 %", "< 10 %")
_TALLEST_PLOT, _TALLEST_BARS = 280, 190


class ProgressSection(Section):
    def __init__(self, service: TrainingService, actions: Actions) -> None:
        super().__init__(service, actions)
        self.retention = TimePlot(mark("Retention, %"), "", 5, 100)
        self.accuracy = TimePlot(mark("Accuracy in my games, %"), "", 5, 100)
        self.losses = [BarPlot(mark("No mistakes were found.")) for _ in range(4)]
        self._lost = plain_label(role="muted", wrap=True)
        self.start, self._advice = self.main_button(), plain_label(role="muted", wrap=True)
        self._lead = lead_card((label("Progress", role="headline"), self._advice), (self.start,))
        self._retention = titled(mark("Retention, %"), self.retention)
        self._accuracy = titled(mark("Accuracy in my games, %"), self.accuracy)
        titles = mark("By opening"), mark("By kind of mistake"), mark("By phase"), mark("By time left on the clock")
        self._losses = [titled(title, bars) for title, bars in zip(titles, self.losses, strict=True)]
        pairs = [(self._retention, self._accuracy), self._losses[:2], self._losses[2:]]
        rows = [row(spacing=GAP) for _ in pairs]
        for line, cards in zip(rows, pairs, strict=True):
            for one in cards:
                one.setMaximumHeight(_TALLEST_BARS if one in self._losses else _TALLEST_PLOT)
                line.addWidget(one, 1)
        self.setLayout(layout := column(self._lead, rows[0], self._lost, *rows[1:], None, spacing=GAP))
        for line in rows:
            layout.setStretchFactor(line, 1000)

    def begin(self) -> None:
        if self._lead.isVisible():
            self._actions.show_section("mistakes")

    def refresh(self) -> None:
        """Shows the plots that have something to say, and until there are games to plot, how to get some."""
        found = figures(self._service.shown_deck)
        self.start.setText(tr("Find my mistakes"))
        self._advice.setText(tr("Once your games have been gone through, you will see here where you lose most."))
        self._lead.setVisible(not found.games)
        self.setFocusProxy(None if found.games else self.start)
        self._retention.setVisible(bool(found.retention))
        self._accuracy.setVisible(bool(found.accuracy))
        self._lost.setVisible(bool(found.games))
        for widget, figure in zip(self._losses, (found.openings, found.kinds, found.phases, found.clocks), strict=True):
            widget.setVisible(bool(figure))
        self.retention.plot(found.retention)
        self.accuracy.plot(found.accuracy)
        self._lost.setText(
            tr("Points of winning percentage that mistakes cost in a game. Games: {count}", count=found.games)
        )
        groups = (
            [(opening_text(name), points) for name, points in found.openings],
            [(tr(name), found.kinds.get(kind, 0)) for kind, name in _KINDS.items()],
            [(tr(name), found.phases.get(phase, 0)) for phase, name in _PHASES.items()],
            [(name, found.clocks.get(place, 0)) for place, name in enumerate(_CLOCKS)],
        )
        for plot, bars in zip(self.losses, groups, strict=True):
            plot.plot(bars)


def titled(title: str, plot: QWidget, *beside: QLayout) -> QWidget:
    """Returns a card with a plot under its title. `beside` stands at the other end of the title's line."""
    keep(plot, plot.setAccessibleName, title)
    heading = row(label(title, role="strong", wrap=True), *beside)
    heading.setStretch(0, 1)
    layout = column(heading, plot, margin=PADDING, spacing=4)
    layout.setStretch(1, 1)
    return card(layout)
