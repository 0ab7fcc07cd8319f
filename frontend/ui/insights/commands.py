"""The commands that open the Insights page."""

from typing import TYPE_CHECKING

from frontend.config.i18n import tr
from frontend.message import mark
from frontend.ui import places
from frontend.ui.library.commands import LibraryCommands
from frontend.ui.open_games.feature import Feature, Frame
from frontend.ui.training.commands import TrainingCommands

if TYPE_CHECKING:
    from frontend.config.tab_list import Fields
    from frontend.library.filters import Filter
    from frontend.ui.insights.page import InsightsPage


class InsightsCommands(Feature):
    name = "insights"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self.window_command("insights.show", "Insights", self.show, place=places.TRAINING)
        self.window_command("insights.show_trained", "Insights", self._show_trained, place=None)
        self.tabs.rail.add(self.commands.action("insights.show"), mark("rail|Insights"), "insights", 45)
        self.tabs.register("insights", self._reopen)
        self.feature(LibraryCommands).insights_wanted.connect(self._show_listed)

    def show(self, wanted: "Filter | None" = None) -> "InsightsPage":
        """Without a filter the page stays as it is, or begins with the user's own games."""
        from frontend.ui.insights.page import InsightsPage

        def make() -> InsightsPage:
            trainer = self.feature(TrainingCommands).trainer
            return InsightsPage(self.tabs, trainer, self.commands.run, lambda: self.model.cursor.position.fen())

        page = self.tabs.show_only(InsightsPage, make)
        if wanted is not None:
            page.set_filter(wanted)
        return page

    def _show_listed(self, wanted: "Filter") -> None:
        from frontend.library.records import ME

        self.commands.attempt(lambda: self.show(wanted._replace(player=wanted.player or tr(ME))))

    def _show_trained(self) -> None:
        """Shows the player whom the Training page has on show."""
        from frontend.library.filters import Filter

        self._show_listed(Filter(player=self.feature(TrainingCommands).trainer.service.person))

    def _reopen(self, fields: "Fields") -> "InsightsPage":
        from frontend.ui.library.filter_record import recorded_filter

        return self.show(recorded_filter(fields.get("filter", {})))
