"""All commands of the window. They are loaded just after the board has been drawn."""

from frontend.ui.analysis.commands import AnalysisCommands
from frontend.ui.editing.commands import EditCommands
from frontend.ui.engines.commands import EngineCommands
from frontend.ui.files.commands import FileCommands
from frontend.ui.files.saving import SaveCommands
from frontend.ui.library.commands import LibraryCommands
from frontend.ui.match.commands import MatchCommands
from frontend.ui.menus import Menus
from frontend.ui.notation.commands import NavigationCommands
from frontend.ui.options.commands import OptionCommands
from frontend.ui.play.commands import PlayCommands
from frontend.ui.remote.commands import RemoteCommands
from frontend.ui.remote.seats import keep_removing_expired_seats
from frontend.ui.review.commands import ReviewCommands
from frontend.ui.tabs.commands import TabCommands
from frontend.ui.tabs.memory import TabMemory
from frontend.ui.tabs.tab_set import TabSet
from frontend.ui.training.commands import TrainingCommands


class AllCommands:
    """The order is that of the menus' entries."""

    def __init__(self, tabs: TabSet, menus: Menus, memory: TabMemory) -> None:
        self.play = PlayCommands(tabs, menus)
        self.remote = RemoteCommands(tabs, menus, memory)
        self.navigation = NavigationCommands(tabs, menus)
        self.tabs = TabCommands(tabs, menus, memory)
        self.editing = EditCommands(tabs, menus)
        self.library = LibraryCommands(tabs, menus)
        self.files = FileCommands(tabs, menus, self.remote, self.library)
        self.saving = SaveCommands(tabs, menus)
        self.analysis = AnalysisCommands(tabs, menus)
        self.review = ReviewCommands(tabs, menus)
        self.matches = MatchCommands(tabs, menus, self.files)
        self.engines = EngineCommands(tabs, menus)
        self.training = TrainingCommands(tabs, menus)
        self.options = OptionCommands(tabs, menus)
        keep_removing_expired_seats(tabs)
        tabs.changed.connect(menus.refresh)
        tabs.changed.connect(self.play.choose_buttons)
