"""The exact result of king and pawn against king. A weak engine misjudges it, and a new user has no tablebase.

The positions of one file are solved backwards from promotion, with the pawn's side as White. For each square of the
pawn and of its king, a bitboard holds the squares of the other king.
"""

import functools

import chess

from frontend.game.rules import Position
from frontend.rules.chess.position import board_of

_Table = dict[tuple[int, int], int]


def _around(squares: int) -> int:
    sides = (squares << 1 & ~chess.BB_FILE_A | squares >> 1 & ~chess.BB_FILE_H) & chess.BB_ALL
    return (sides | (sides | squares) << 8 | (sides | squares) >> 8) & chess.BB_ALL


def _apart(pawn: int, king: int) -> int:
    """Returns the squares on which the other king can stand."""
    return chess.BB_ALL & ~(chess.BB_KING_ATTACKS[king] | 1 << king | 1 << pawn)


def _lost_to_a_new_piece(square: int, king: int) -> int:
    """Returns where the other king can neither take the new queen or rook nor is stalemated by it."""
    board, lost = chess.BaseBoard(None), 0
    for kind in (chess.QUEEN, chess.ROOK):
        board.set_piece_map({square: chess.Piece(kind, chess.WHITE), king: chess.Piece(chess.KING, chess.WHITE)})
        attacked = board.attacks_mask(square)
        lost |= attacked | _around(_apart(square, king) & ~attacked)
    is_guarded = chess.BB_KING_ATTACKS[king] >> square & 1
    return lost & _apart(square, king) & ~(0 if is_guarded else chess.BB_KING_ATTACKS[square])


def _won(pawn: int, king: int, lost: _Table) -> int:
    """Returns where the other king stands if White, to move, can reach one of the lost positions."""
    won = lost.get((pawn + 8, king), 0)
    if chess.square_rank(pawn) == 1 and king != pawn + 8:
        won |= lost.get((pawn + 16, king), 0) & ~(1 << pawn + 8)
    for step in chess.scan_forward(chess.BB_KING_ATTACKS[king]):
        won |= lost.get((pawn, step), 0)
    return won & _apart(pawn, king) & ~chess.BB_PAWN_ATTACKS[chess.WHITE][pawn]


@functools.cache
def _solved(file: int) -> list[tuple[_Table, _Table]]:
    """Returns, for each number of White's moves, what is won with White to move and what is lost with Black to move."""
    last = chess.square(file, 7)
    places = [(pawn, king) for pawn in range(file + 8, last, 8) for king in chess.SQUARES if king != pawn]
    promoted = {(last, king): _lost_to_a_new_piece(last, king) for king in chess.SQUARES if king != last}
    tables: list[tuple[_Table, _Table]] = [({}, promoted)]
    while (won := {place: _won(*place, tables[-1][1]) for place in places}) != tables[-1][0]:
        lost = dict(promoted)
        for pawn, king in places:
            steps = ~(chess.BB_KING_ATTACKS[king] | 1 << king | chess.BB_PAWN_ATTACKS[chess.WHITE][pawn]) & chess.BB_ALL
            lost[pawn, king] = _apart(pawn, king) & _around(steps) & ~_around(steps & ~won[pawn, king])
        tables.append((won, lost))
    return tables


def is_king_and_pawn(position: Position) -> bool:
    board = board_of(position)
    return board.occupied.bit_count() == 3 and bool(board.pawns)


def moves_to_promote(position: Position) -> int | None:
    """Returns how many moves the pawn's side needs to promote safely, or `None` if the position is drawn."""
    board = board_of(position)
    colour = bool(board.pawns & board.occupied_co[chess.WHITE])
    pieces = board.pawns, board.kings & board.occupied_co[colour], board.kings & board.occupied_co[not colour]
    pawn, king, other = (chess.msb(one) ^ (0 if colour else 56) for one in pieces)
    tables = (pair[board.turn != colour] for pair in _solved(chess.square_file(pawn)))
    return next((moves for moves, table in enumerate(tables) if table.get((pawn, king), 0) >> other & 1), None)
