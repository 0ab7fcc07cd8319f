"""The Progress section: how well cards are remembered, and what mistakes cost in real games."""

from PyQt6.QtWidgets import QGridLayout, QLayout, QWidget

from frontend.config.i18n import tr
from frontend.message import mark
from frontend.text.openings import opening_text
from frontend.training.progress import figures
from frontend.ui.controls import card, column, label, plain_label, row
from frontend.ui.language import keep
from frontend.ui.training.section import GAP, PADDING, Actions, Section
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
_NO_GAMES = mark("Find your mistakes to see this.")


class ProgressSection(Section):
    def __init__(self, service: TrainingService, actions: Actions) -> None:
        super().__init__(service, actions)
        self.retention = TimePlot(mark("Retention, %"), mark("It shows from your second day on."), 5, 100)
        self.accuracy = TimePlot(mark("Accuracy in my games, %"), _NO_GAMES, 5, 100)
        self.losses = [BarPlot(_NO_GAMES) for _ in range(3)] + [BarPlot(mark("These games have no clock times."))]
        self._lost = plain_label(role="muted", wrap=True)
        titles = mark("Retention, %"), mark("Accuracy in my games, %")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(GAP)
        for place in range(2):
            grid.setColumnStretch(place, 1)
        for place, (title, plot) in enumerate(zip(titles, (self.retention, self.accuracy), strict=True)):
            grid.addWidget(titled(title, plot), 0, place)
        grid.addWidget(self._lost, 1, 0, 1, 2)
        titles_too = mark("By opening"), mark("By kind of mistake"), mark("By phase"), mark("By time left on the clock")
        for place, (title, bars) in enumerate(zip(titles_too, self.losses, strict=True)):
            grid.addWidget(titled(title, bars), 2 + place // 2, place % 2)
        for place, stretch in enumerate((6, 0, 6, 5)):
            grid.setRowStretch(place, stretch)

    def refresh(self) -> None:
        found = figures(self._service.shown_deck)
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
