"""What the Insights page asks of the library's worker."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from frontend.insights.report import Report
from frontend.library.filters import Filter
from frontend.library.listener import Listener
from frontend.library.requests import Task

if TYPE_CHECKING:
    from frontend.library.storing.store import Library


@dataclass
class GetReport(Task[Report]):
    wanted: Filter

    def run(self, library: "Library", listener: Listener) -> Report:
        from frontend.insights.gathering import gather

        return gather(library, self.wanted)
