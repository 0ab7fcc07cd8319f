"""Moves as the user reads them."""

from frontend.config import settings as keys
from frontend.config.i18n import typed_letters
from frontend.config.settings import Settings
from frontend.game.outcome import Side
from frontend.game.rules import Position


class Notation:
    """Moves as the user wants to see them."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def move(self, position: Position) -> str:
        """The move that led to `position`."""
        rules = position.rules
        return position.spelt(self._settings[keys.OF_FAMILY[rules.family].notation], typed_letters(rules.piece_letters))

    def numbered(self, position: Position, always: bool = True) -> str:
        before = position.parent
        if before is None:
            return ""
        if position.rules.numbers_plies:
            return f"{before.number}. {self.move(position)}" if always else self.move(position)
        if before.side is Side.FIRST:
            return f"{before.number}. {self.move(position)}"
        return f"{before.number}… {self.move(position)}" if always else self.move(position)

    def line(self, positions: list[Position]) -> list[str]:
        return [self.numbered(position, always=not index) for index, position in enumerate(positions)]
