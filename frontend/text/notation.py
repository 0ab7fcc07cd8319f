"""Moves as the user reads or hears them."""

from frontend.config import settings as keys
from frontend.config.i18n import tr, typed_letters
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


def spoken(position: Position) -> str:
    """The last move for a screen reader."""
    before, rules = position.parent, position.rules
    span = before.span(position.move) if before else None
    if before is None or span is None:
        return position.notation
    origin, target = map(rules.grid.name, span)
    if dropped := rules.grid.hands.get(span[0]):
        piece = tr(rules.piece_names[dropped])
        return tr("{move}: {piece} dropped on {target}", move=position.notation, piece=piece, target=target)
    piece = tr(rules.piece_names[before.pieces()[span[0]]])
    return tr(
        "{move}: {piece} from {origin} to {target}", move=position.notation, piece=piece, origin=origin, target=target
    )
