"""The commands that have no button on the first screen. They are loaded just after the board has been drawn."""

from frontend.ui.commands.engines import EngineCommands
from frontend.ui.commands.files import FileCommands
from frontend.ui.commands.options import OptionCommands
from frontend.ui.commands.parts import Parts
from frontend.ui.commands.play import PlayCommands


class Extras:
    def __init__(self, parts: Parts, play: PlayCommands) -> None:
        self.files = FileCommands(parts)
        self.engines = EngineCommands(parts)
        self.options = OptionCommands(parts)
