"""Giving a CECP engine its starting position."""

from collections.abc import Callable, Iterator

from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.message import PotezaError


def commands(start: Position, has_setboard: bool, move_command: Callable[[Position], str]) -> list[str]:
    rules = start.rules
    variant = ["variant fischerandom"] if rules.name == "chess960" else []
    if not variant and start.fen() == rules.start().fen():
        return []
    if has_setboard:
        return [*variant, f"setboard {start.fen()}"]
    # "edit" keeps the side to move, so Black gets the turn by a move in the start position.
    turn = [move_command(rules.start().after("a2a3"))] if start.side else []
    placed = [(piece[0], piece[1].upper() + rules.grid.name(square)) for square, piece in start.pieces().items()]
    white, black = ([text for owner, text in placed if owner == colour] for colour in "wb")
    return [
        *variant,
        *turn,
        "edit",
        "#",
        *white,
        "c",
        *black,
        ".",
        *map(move_command, _moves_that_lose_castling_rights(start)),
    ]


def _moves_that_lose_castling_rights(start: Position) -> list[Position]:
    """After "edit" a king and rook at home may castle. Where they may not, they step out and back first."""
    rules, steps = start.rules, []
    try:
        position = rules.read_position(rules.compose(start.pieces(), {}, start.side, rules.rights, like=rules.start()))
    except PotezaError:
        return []
    wanted = set(start.rights())
    while (rights := set(position.rights())) > wanted:
        trip = next((trip for trip in _round_trips(position) if wanted <= set(trip[-1].rights()) < rights), None)
        if trip is None:
            break
        steps += trip
        position = trip[-1]
    return steps


def _round_trips(position: Position) -> Iterator[list[Position]]:
    """Yields the sequences of four plies that put every piece back where it was."""
    for first in _quiet_moves(position):
        for second in _quiet_moves(position.after(first)):
            trip = position.line([first, second, first[2:] + first[:2], second[2:] + second[:2]])
            if len(trip) == 2 * len(Side) and trip[-1].pieces() == position.pieces():
                yield trip


def _quiet_moves(position: Position) -> list[str]:
    pieces = position.pieces()
    return [one.move for one in position.gestures() if not one.captures and pieces[one.origin][1] != "p"]
