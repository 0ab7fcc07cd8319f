"""The command that opens an opponent's report."""

from typing import TYPE_CHECKING

from frontend.ui import places
from frontend.ui.library.commands import LibraryCommands
from frontend.ui.open_games.feature import Feature, Frame

if TYPE_CHECKING:
    from frontend.config.tab_list import Fields
    from frontend.library.filters import Filter
    from frontend.ui.preparing.page import ReportPage


class PreparingCommands(Feature):
    name = "preparing"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self.window_command("preparing.report", "Opponent's report…", self.show, place=places.LIBRARY)
        self.tabs.register("opponent", self._reopen)
        self.feature(LibraryCommands).report_wanted.connect(self.show)

    def show(self, wanted: "Filter | None" = None) -> "ReportPage":
        """Without a filter the page stays as it is."""
        from frontend.ui.preparing.page import ReportPage

        def make() -> ReportPage:
            page = ReportPage(self.tabs, lambda: self.model.cursor.position.fen())
            page.list_wanted.connect(self.feature(LibraryCommands).show_list)
            return page

        page = self.tabs.show_only(ReportPage, make)
        if wanted is not None:
            page.set_filter(wanted)
        return page

    def _reopen(self, fields: "Fields") -> "ReportPage":
        from frontend.ui.library.filter_record import recorded_filter

        return self.show(recorded_filter(fields.get("filter", {})))
