"""The Progress section: how well cards are remembered, and how accurate the games have been."""

from PyQt6.QtWidgets import QLayout, QWidget

from frontend.config.i18n import tr
from frontend.message import mark
from frontend.training.progress import figures
from frontend.ui.controls import card, column, label, row
from frontend.ui.language import keep
from frontend.ui.training.section import GAP, PADDING, Actions, Section, lead_card
from frontend.ui.training.service import TrainingService
from frontend.ui.widgets.plots import TimePlot

_TALLEST_PLOT = 280


class ProgressSection(Section):
    def __init__(self, service: TrainingService, actions: Actions) -> None:
        super().__init__(service, actions)
        retention, accuracy = mark("Retention, %"), mark("Accuracy in my games, %")
        self.retention = TimePlot(retention, mark("This appears once cards have come back after a rest."), 5, 100)
        self.accuracy = TimePlot(accuracy, mark("This appears once your games have been gone through."), 5, 100)
        self.start = self.main_button()
        advice = label("Insights shows where you lose points, and what to work on.", role="muted", wrap=True)
        lead = lead_card((label("Progress", role="headline"), advice), (self.start,))
        self.setLayout(layout := column(lead, spacing=GAP))
        for one in (titled(retention, self.retention), titled(accuracy, self.accuracy)):
            one.setMaximumHeight(_TALLEST_PLOT)
            layout.addWidget(one, 1000)
        layout.addStretch(1)

    def begin(self) -> None:
        self._actions.run_command("insights.show_trained")

    def refresh(self) -> None:
        found = figures(self._service.shown_deck)
        self.start.setText(tr("Insights"))
        self.retention.plot(found.retention)
        self.accuracy.plot(found.accuracy)


def titled(title: str, plot: QWidget, *beside: QLayout) -> QWidget:
    """Returns a card with a plot under its title. `beside` stands at the other end of the title's line."""
    keep(plot, plot.setAccessibleName, title)
    heading = row(label(title, role="strong", wrap=True), *beside)
    heading.setStretch(0, 1)
    layout = column(heading, plot, margin=PADDING, spacing=4)
    layout.setStretch(1, 1)
    return card(layout)
