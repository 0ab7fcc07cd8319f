"""The commands that have no button on the first screen. They are loaded just after the board has been drawn."""

from frontend.ui.commands.editing import EditCommands
from frontend.ui.commands.engines import EngineCommands
from frontend.ui.commands.files import FileCommands
from frontend.ui.commands.matches import MatchCommands
from frontend.ui.commands.mate import MateCommands
from frontend.ui.commands.options import OptionCommands
from frontend.ui.commands.parts import Parts
from frontend.ui.commands.play import PlayCommands
from frontend.ui.commands.review import ReviewCommands
from frontend.ui.commands.seats import SeatCommands
from frontend.ui.commands.study import StudyCommands
from frontend.ui.opening_names import OpeningNames


class Extras:
    """The order is that of the menus' entries."""

    def __init__(self, parts: Parts, play: PlayCommands) -> None:
        names = OpeningNames(parts.context)
        parts.closing.connect(names.stop)
        self.editing = EditCommands(parts)
        self.seats = SeatCommands(parts, play)
        self.files = FileCommands(parts, names)
        self.study = StudyCommands(parts, names)
        self.mate = MateCommands(parts)
        self.review = ReviewCommands(parts, self.study)
        self.matches = MatchCommands(parts, self.files)
        self.engines = EngineCommands(parts)
        self.options = OptionCommands(parts)
        self.editing.move_menu.addAction(self.seats.play_on)
        play.study_buttons = [self.seats.play_on, self.study.analyse, self.review.action]
        for action in play.study_buttons:
            parts.side.add_button(action)
