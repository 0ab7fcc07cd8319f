"""The Progress page."""

from PyQt6.QtWidgets import QGridLayout, QWidget

from frontend.config.i18n import tr
from frontend.message import mark
from frontend.text.openings import opening_text
from frontend.training.progress import figures
from frontend.ui.controls import ElidedLabel, card, column, plain_tip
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


class ProgressPage(QWidget):
    def __init__(self, service: TrainingService) -> None:
        super().__init__()
        self._service = service
        self.due = BarPlot(mark("No card is due in the next three weeks."), is_upright=True)
        self.retention = TimePlot(mark("Retention, %"), mark("It shows from your second day on."), 5, 100)
        self.accuracy = TimePlot(mark("Accuracy in my games, %"), _NO_GAMES, 5, 100)
        self.losses = [BarPlot(_NO_GAMES) for _ in range(3)] + [BarPlot(mark("These games have no clock times."))]
        self._lost = ElidedLabel("muted")
        titles = tr("Cards due, by day"), tr("Retention, %"), tr("Accuracy in my games, %")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, (title, plot) in enumerate(zip(titles, (self.due, self.retention, self.accuracy), strict=True)):
            grid.addWidget(_titled(title, plot), 0, 2 * place, 1, 2)
        grid.addWidget(self._lost, 1, 0, 1, 6)
        titles_too = tr("By opening"), tr("By kind of mistake"), tr("By phase"), tr("By time left on the clock")
        for place, (title, bars) in enumerate(zip(titles_too, self.losses, strict=True)):
            grid.addWidget(_titled(title, bars), 2 + place // 2, 3 * (place % 2), 1, 3)
        for place, stretch in enumerate((6, 0, 6, 5)):
            grid.setRowStretch(place, stretch)

    def refresh(self) -> None:
        found = figures(self._service.shown_deck)
        names = {0: "0", 7: "7", 14: "14", 20: "20"}
        self.due.plot([(names.get(day, ""), count) for day, count in enumerate(found.due)])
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


def _titled(title: str, plot: QWidget) -> QWidget:
    heading = ElidedLabel("strong")
    heading.setText(title)
    heading.setToolTip(plain_tip(title))
    plot.setAccessibleName(title)
    layout = column(heading, plot, margin=8, spacing=4)
    layout.setStretch(1, 1)
    return card(layout)
