"""The features of the window, a line each. They are made in this order, which is also that of the menus' entries."""

from frontend.ui.access.commands import AccessCommands
from frontend.ui.add_ons.commands import AddOnCommands
from frontend.ui.analysis.commands import AnalysisCommands
from frontend.ui.coaching.commands import CoachingCommands
from frontend.ui.editing.commands import EditCommands
from frontend.ui.editing.list_commands import ListEditCommands
from frontend.ui.engines.commands import EngineCommands
from frontend.ui.files.collections import CollectionCommands
from frontend.ui.files.commands import FileCommands
from frontend.ui.files.saving import SaveCommands
from frontend.ui.guide.commands import GuideCommands
from frontend.ui.help.commands import HelpCommands
from frontend.ui.insights.commands import InsightsCommands
from frontend.ui.library.commands import LibraryCommands
from frontend.ui.match.commands import MatchCommands
from frontend.ui.navigation.commands import NavigationCommands
from frontend.ui.navigation.tabs import TabCommands
from frontend.ui.open_games.feature import Feature
from frontend.ui.options.commands import OptionCommands
from frontend.ui.pictures.commands import PictureCommands
from frontend.ui.play.commands import PlayCommands
from frontend.ui.preparing.commands import PreparingCommands
from frontend.ui.reading.commands import ReadingCommands
from frontend.ui.remote.commands import RemoteCommands
from frontend.ui.review.commands import ReviewCommands
from frontend.ui.sparring.commands import SparringCommands
from frontend.ui.start.commands import StartCommands
from frontend.ui.training.commands import TrainingCommands
from frontend.ui.tsume.commands import TsumeCommands

FEATURES: tuple[type[Feature], ...] = (
    PlayCommands,
    RemoteCommands,
    NavigationCommands,
    EditCommands,
    PictureCommands,
    LibraryCommands,
    ListEditCommands,
    FileCommands,
    SaveCommands,
    CollectionCommands,
    AnalysisCommands,
    ReviewCommands,
    TrainingCommands,
    GuideCommands,
    InsightsCommands,
    PreparingCommands,
    SparringCommands,
    TsumeCommands,
    ReadingCommands,
    MatchCommands,
    EngineCommands,
    TabCommands,
    AccessCommands,
    AddOnCommands,
    OptionCommands,
    HelpCommands,
    StartCommands,  # It shows the first screen at once, and so needs the others' commands.
    CoachingCommands,  # Its panes go before all others, even the first screen.
)
