"""Giving a CECP engine its starting position.

An engine without "setboard" has only "edit", which places the pieces. It then assumes that a king and a rook at home
may castle, and that no pawn can be taken en passant. Where that is wrong, it is given an earlier position and the moves
from there.
"""

import contextlib
import functools
import heapq
import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from frontend.game.outcome import Side
from frontend.game.rules import Position, Rules, Square
from frontend.game_specs import SPEC_OF
from frontend.message import PotezaError

_Pieces = dict[Square, str]
_MOST_POSITIONS_TRIED = 600
_LAST = 7
_KING_COLUMN = 4


class _Retraction(NamedTuple):
    """A move that may have been the last one, with the pieces as they stood before it."""

    pieces: _Pieces
    origin: Square
    target: Square


def commands(start: Position, has_setboard: bool, move_command: Callable[[Position], str]) -> list[str]:
    """Without `has_setboard`, the position must be one that `can_edit` allows."""
    rules = start.rules
    variant = [f"variant {name}"] if (name := SPEC_OF[rules.name].protocols["cecp"]) else []
    if not variant and start.fen() == rules.start().fen():
        return []
    if has_setboard:
        first, *later = _with_double_step(start)
        return [*variant, f"setboard {first.fen()}", *map(move_command, later)]
    edited, *later = _lead_in(rules, start.fen())
    # "edit" keeps the side to move, so Black gets the turn by a move in the start position.
    turn = [move_command(rules.start().after("a2a3"))] if edited.side else []
    placed = [(piece[0], piece[1].upper() + rules.grid.name(square)) for square, piece in edited.pieces().items()]
    white, black = ([text for owner, text in placed if owner == colour] for colour in "wb")
    return [*variant, *turn, "edit", "#", *white, "c", *black, ".", *map(move_command, later)]


def can_edit(start: Position) -> bool:
    """Returns whether "edit" and some moves can give an engine this position with exactly its rights."""
    return bool(_lead_in(start.rules, start.fen()))


def _with_double_step(start: Position) -> list[Position]:
    """Phalanx passes over a FEN's en passant square, so the line begins before the pawn's move wherever it can."""
    rules = start.rules
    for pieces, origin, target in _double_step(start):
        with contextlib.suppress(PotezaError):
            placement = rules.compose(pieces, {}, start.side.other, (), like=start).split()[:2]
            number = start.number - (start.side is Side.FIRST)
            before = rules.read_position(" ".join([*placement, start.fen().split()[2], f"- 0 {number}"]))
            if line := before.line([rules.grid.name(origin) + rules.grid.name(target)]):
                return [before, *line]
    return [start]


@functools.lru_cache(maxsize=16)
def _lead_in(rules: Rules, fen: str) -> list[Position]:
    """Returns a position to edit and those that follow it up to `fen`, or nothing if no such line is found.

    Moves are taken back, the most promising first, until a king or rook has moved for each right that is gone.
    """
    start = rules.read_position(fen)
    homes = _assumed_rights(rules, start.pieces())
    fixed = {square for right in start.rights() for square in homes[right]}
    gone = tuple(frozenset(squares) - fixed for right, squares in homes.items() if right not in start.rights())
    order, seen = itertools.count(), set[object]()
    waiting = [((0, 0, 0, 0), start.pieces(), start.side, gone, list[str]())]
    while waiting and len(seen) < _MOST_POSITIONS_TRIED:
        _, pieces, side, gone, moves = heapq.heappop(waiting)
        if (key := (frozenset(pieces.items()), side, gone)) in seen:
            continue
        seen.add(key)
        position = _as_edited(rules, pieces, side)
        if position is None or len(line := [position, *position.line(moves)]) <= len(moves):
            continue
        if line[-1].key() == start.key():
            return line
        double_step = [] if moves else _double_step(start)
        for before, origin, target in double_step or _retractions(position, fixed):
            left = tuple(squares for squares in gone if target not in squares)
            shut_in = sum(not any(_has_room(before, square) for square in squares) for squares in left)
            move = rules.grid.name(origin) + rules.grid.name(target)
            rank = len(left), shut_in, len(moves), next(order)
            heapq.heappush(waiting, (rank, before, side.other, left, [move, *moves]))
    return []


def _assumed_rights(rules: Rules, pieces: _Pieces) -> dict[str, tuple[Square, Square]]:
    """Returns the castling rights that "edit" gives, each with the squares of its king and its rook."""
    rights = {}
    for colour, row, codes in (("w", 0, "KQ"), ("b", _LAST, "kq")):
        kings, rooks = ([one for one in range(_LAST + 1) if pieces.get((one, row)) == colour + kind] for kind in "kr")
        if kings and rooks:
            for code, rook, corner in zip(codes, (rooks[-1], rooks[0]), (_LAST, 0), strict=True):
                is_on_its_wing = (rook > kings[0]) == bool(corner)
                if is_on_its_wing and (rules.is_shuffled or (kings[0], rook) == (_KING_COLUMN, corner)):
                    rights[code] = (kings[0], row), (rook, row)
    return rights


def _as_edited(rules: Rules, pieces: _Pieces, side: Side) -> Position | None:
    """Returns the position that an engine makes of these pieces, or `None` if it is impossible."""
    try:
        return rules.read_position(rules.compose(pieces, {}, side, _assumed_rights(rules, pieces), like=rules.start()))
    except PotezaError:
        return None


def _has_room(pieces: _Pieces, square: Square) -> bool:
    """Returns whether a square beside or before a piece on its back rank is empty."""
    column, row = square
    neighbours = (column - 1, row), (column + 1, row), (column, abs(row - 1))
    return any(0 <= one[0] <= _LAST and one not in pieces for one in neighbours)


def _retract(pieces: _Pieces, origin: Square, target: Square, taken: str = "") -> _Retraction:
    before = pieces | {origin: pieces[target], target: taken}
    return _Retraction({square: piece for square, piece in before.items() if piece}, origin, target)


def _double_step(position: Position) -> list[_Retraction]:
    """Returns the pawn's move that has given an en passant right, if the position has one."""
    if (passed := position.rules.grid.square(position.fen().split()[3])) is None:
        return []
    (column, row), ahead = passed, 1 if position.side else -1
    return [_retract(position.pieces(), (column, row - ahead), (column, row + ahead))]


def _retractions(position: Position, fixed: set[Square]) -> Iterator[_Retraction]:
    """Yields moves that may have led here, legal or not. Pawns' steps come first, since no line can repeat them."""
    pieces, (mover, victim), ahead = position.pieces(), "wb" if position.side else "bw", 1 if position.side else -1
    own = [square for square, piece in pieces.items() if piece[0] == mover and square not in fixed]
    steps, captures = [], []
    for target in sorted(own, key=lambda square: pieces[square][1] != "p"):
        column, row = target
        if pieces[target][1] == "p":
            steps += [((column, row - ahead), target)]
            captures += [((one, row - ahead), target) for one in (column - 1, column + 1) if 0 <= one <= _LAST]
        else:
            spans = [(origin, target) for origin in position.attacks(target)]
            steps, captures = steps + spans, captures + spans
    yield from (_retract(pieces, *span) for span in steps if span[0] not in pieces)
    if position.checked():  # Some checks can have been given only by a capture.
        for span, kind in itertools.product(captures, "pnbrq"):
            if span[0] not in pieces:
                yield _retract(pieces, *span, victim + kind)
