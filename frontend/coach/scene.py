"""Where the pieces of a position stand, what they attack, and what a capture would win."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from frontend.game.outcome import Side
from frontend.game.rules import KING, PAWN, PieceKind, Position, Square


class Piece(NamedTuple):
    side: Side
    kind: PieceKind
    square: Square

    @property
    def value(self) -> int:
        return self.kind.value

    @property
    def is_king(self) -> bool:
        return self.kind == KING

    @property
    def is_pawn(self) -> bool:
        return self.kind == PAWN

    def slides(self, step: Square) -> bool:
        return ((-step[0], -step[1]) if self.side else step) in self.kind.slides


class Pin(NamedTuple):
    """The middle piece stands between an enemy's line piece and a piece of its own."""

    attacker: Piece
    middle: Piece
    behind: Piece

    def allows(self, square: Square) -> bool:
        """Whether the middle piece stays in the line if it moves to this square."""
        return square == self.attacker.square or square in between(self.attacker.square, self.behind.square)


def direction(origin: Square, target: Square) -> Square | None:
    """Returns the step that leads from one square to the other along a row, a column or a diagonal."""
    across, up = target[0] - origin[0], target[1] - origin[1]
    if origin == target or (across and up and abs(across) != abs(up)):
        return None
    return (across > 0) - (across < 0), (up > 0) - (up < 0)


def distance(one: Square, other: Square) -> int:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


def between(origin: Square, target: Square) -> list[Square]:
    if (step := direction(origin, target)) is None:
        return []
    return [(origin[0] + step[0] * far, origin[1] + step[1] * far) for far in range(1, distance(origin, target))]


class Scene:
    def __init__(self, position: Position) -> None:
        self.position = position
        self.pieces = {at: Piece(side, kind, at) for side in Side for at, kind in position.kinds(side).items()}
        self.size = len(position.rules.grid.rows)

    @cached_property
    def attacks(self) -> dict[Square, list[Square]]:
        """The squares that each piece attacks or defends, even if it is pinned."""
        return {at: self.position.attacks(at) for at in self.pieces}

    @property
    def has_drops(self) -> bool:
        return bool(self.position.rules.grid.hands)

    def of(self, side: Side) -> list[Piece]:
        return [piece for piece in self.pieces.values() if piece.side is side]

    def king(self, side: Side) -> Piece | None:
        """The attacker in a tsume has no king."""
        return next((piece for piece in self.of(side) if piece.is_king), None)

    def row(self, square: Square, side: Side) -> int:
        """Returns the square's row as `side` counts them, from 0 at its own edge."""
        return self.size - 1 - square[1] if side else square[1]

    def around(self, square: Square, reach: int = 1) -> list[Square]:
        columns, rows = (range(max(0, at - reach), min(self.size, at + reach + 1)) for at in square)
        return [(column, row) for column in columns for row in rows if (column, row) != square]

    def attackers(self, square: Square, side: Side) -> list[Piece]:
        """Returns the side's pieces that attack or defend the square, the least valuable first."""
        return sorted((one for one in self.of(side) if square in self.attacks[one.square]), key=lambda one: one.value)

    def targets(self, attacker: Piece) -> list[Piece]:
        """Returns the enemy's pieces that this one attacks, the most valuable first."""
        found = (self.pieces[at] for at in self.attacks[attacker.square] if at in self.pieces)
        return sorted((one for one in found if one.side is not attacker.side), key=lambda one: -one.value)

    def next_piece(self, square: Square, step: Square, gone: Collection[Square] = ()) -> Piece | None:
        """Returns the first piece beyond the square in one direction."""
        while min(square := (square[0] + step[0], square[1] + step[1])) >= 0 and max(square) < self.size:
            if square in self.pieces and square not in gone:
                return self.pieces[square]
        return None

    def lines_through(self, middle: Piece) -> Iterator[Pin]:
        """Yields each line on which this piece shields another of its side, whatever the two are worth."""
        for attacker in self.attackers(middle.square, middle.side.other):
            step = direction(attacker.square, middle.square)
            behind = self.next_piece(middle.square, step) if step and attacker.slides(step) else None
            if behind and behind.side is middle.side:
                yield Pin(attacker, middle, behind)

    def pin_on(self, middle: Piece) -> Pin | None:
        """Returns the pin that would cost most if the piece left its line."""
        pins = (
            pin
            for pin in self.lines_through(middle)
            if pin.behind.value > middle.value and self.is_threat(pin.attacker, pin.behind)
        )
        return max(pins, key=lambda pin: pin.behind.value, default=None)

    def is_threat(self, attacker: Piece, target: Piece) -> bool:
        """Whether taking the target would win material, because it is worth more or has no defender."""
        return target.is_king or target.value > attacker.value or not self.attackers(target.square, target.side)

    def _takers(self, square: Square, side: Side, gone: frozenset[Square]) -> list[Piece]:
        """Returns the pieces that can take on the square, once those that stood on the `gone` squares have done so."""
        found = [one for one in self.attackers(square, side) if one.square not in gone]
        for step in filter(None, {direction(square, at) for at in gone}):
            behind = self.next_piece(square, step, gone)
            if behind and behind.side is side and behind.slides((-step[0], -step[1])):
                found.append(behind)
        return [one for one in found if not self._is_tied_to_king(one, square, gone)]

    def _is_tied_to_king(self, piece: Piece, target: Square, gone: frozenset[Square]) -> bool:
        pins = (pin for pin in self.lines_through(piece) if pin.behind.is_king and pin.attacker.square not in gone)
        return any(not pin.allows(target) for pin in pins)

    def winnings(self, target: Piece, gone: frozenset[Square] = frozenset()) -> int:
        """Returns what the enemy wins by captures on this piece's square, each made with the least valuable piece."""
        takers = self._takers(target.square, target.side.other, gone)
        if not takers:
            return 0
        taker = min(takers, key=lambda one: one.value)
        return max(0, target.value - self.winnings(taker._replace(square=target.square), gone | {taker.square}))

    def loose(self, side: Side) -> list[Piece]:
        """Returns the side's pieces that the enemy could win by taking them, the largest loss first."""
        losses = {one: self.winnings(one) for one in self.of(side) if not one.is_king}
        return sorted((one for one, loss in losses.items() if loss), key=lambda one: -losses[one])
