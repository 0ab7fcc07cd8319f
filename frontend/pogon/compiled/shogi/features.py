"""What the network sees of a shogi position.

Each side sees the board turned so that it plays upwards, with its king on the right. There are five groups of features:

1. each piece by its square, and each piece in hand;
2. each piece within three squares of the side's king, by its place relative to that king;
3. each square within two of that king, by who stands on it and by how many pieces of each side attack it;
4. each attacked piece other than a pawn or king, by whether it is defended and whether a cheaper piece attacks it;
5. each rook and bishop, by the number of squares that it reaches.

The last four state outright what a network could learn from the first only with far more data.
"""

from typing import Any

import numpy as np

from frontend.pogon.compiled.intrinsics import clear_lsb, lsb, popcount
from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.shogi.codes import BISHOP, CELLS, EMPTY, GOLD, KING, PAWN, PROMOTED, SQUARES
from frontend.pogon.compiled.shogi.geometry import OUTSIDE, OWNERS, PIECES
from frontend.pogon.compiled.shogi.position import attackers, hand_placement, king_square
from frontend.pogon.compiled.shogi.state import (
    AROUND_SQUARES,
    FIRST_AROUND,
    FIRST_NEAR,
    FIRST_NUMBERS,
    FIRST_REACH,
    FIRST_THREAT,
    IN_HAND,
    NEAR_SQUARES,
    OF_KIND,
    SENTE_KING,
    SHAPE,
    SQUARE_STATES,
    State,
)

FEATURES_A_PLACEMENT = 2
HAS_ATTACK_FEATURES = True

_NO_FEATURE = SHAPE.features
_BUCKETS = SHAPE.buckets
_PAWNS, _KINGS, _FIRST_BISHOP = int(OF_KIND[PAWN]), int(OF_KIND[KING]), int(FIRST_NUMBERS[BISHOP])
_NOWHERE = 127
_FILES, _RANKS = np.divmod(np.array(SQUARES), 10)


def _turned(orientation: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns each square's file and rank. An orientation is twice the side, plus 1 if the files are reversed."""
    return 10 - _FILES if orientation & 1 else _FILES, 10 - _RANKS if orientation & 2 else _RANKS


def _placement_features() -> np.ndarray:
    table = np.full((4, 32, 128), _NO_FEATURE, np.uint16)
    for orientation, rows in enumerate(table):
        side, (files, ranks) = orientation >> 1, _turned(orientation)
        for piece in PIECES:
            rows[piece, SQUARES] = (piece ^ side) * len(SQUARES) + (files - 1) * 9 + ranks - 1
        for owner in range(2):
            rows[IN_HAND // 128 + owner, :SENTE_KING] = (
                EMPTY * len(SQUARES) + (owner ^ side) * SENTE_KING + np.arange(SENTE_KING)
            )
    return table.reshape(4, -1)


def _king_tables() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each view, returns its orientation, each square's place near the king, and the squares around the king."""
    orientations, near = np.zeros(256, np.uint8), np.full((256, 128), _NO_FEATURE, np.uint16)
    around, squares = np.full((256, AROUND_SQUARES), _NOWHERE, np.uint8), np.array(SQUARES)
    for side in range(2):
        for index, king in enumerate(SQUARES):
            view = 128 * side + king
            orientations[view] = orientation = 2 * side + (king // 10 + side > 5)
            across, along = (line - line[index] for line in _turned(orientation))
            distances = np.maximum(abs(across), abs(along))
            near[view, squares[distances <= 3]] = (7 * across + along + NEAR_SQUARES // 2)[distances <= 3]
            is_around, places = (distances <= 2) & (distances > 0), 5 * across + along + AROUND_SQUARES // 2
            around[view, (places - (places > AROUND_SQUARES // 2))[is_around]] = squares[is_around]
    return orientations, near, around


def _near_base(piece: int) -> int:
    """The four kinds that promote to a gold's moves count as golds."""
    kind = piece >> 1
    kind = kind if kind < PROMOTED else GOLD if kind < PROMOTED + BISHOP else kind - BISHOP
    return FIRST_NEAR + (2 * kind + (piece & 1)) * NEAR_SQUARES if piece < EMPTY else _NO_FEATURE


PLACEMENT_FEATURES = _placement_features()
_ORIENTATIONS, _NEAR_PLACES, _AROUND = _king_tables()
_NEAR_BASES = np.array([_near_base(piece) for piece in range(32)], np.uint16)
_CHEAPER = np.array(
    [(1 << max(first for first in FIRST_NUMBERS.tolist() if first <= number)) - 1 for number in range(40)]
)


@inlined
def view_of(s: State, side: int) -> int:
    return 128 * side + king_square(s, side)


@inlined
def feature(placement: int, view: int, part: int) -> int:
    if not part:
        return int(PLACEMENT_FEATURES[_ORIENTATIONS[view & 255], placement & 4095])
    base, place = _NEAR_BASES[(placement ^ view) >> 7 & 31], _NEAR_PLACES[view & 255, placement & 127]
    near: Any = np.int64(base) + np.int64(place)
    return int(min(near, _NO_FEATURE))


@inlined
def list_placements(s: State) -> int:
    pieces, count = s.on_board[0] | s.on_board[1], 0
    while pieces:
        square = s.squares[lsb(pieces) & 63] & 127
        s.placements[count & 63] = s.board[square] * 128 + square
        pieces, count = clear_lsb(pieces), count + 1
    for piece in range(2 * KING):
        for index in range(s.hands[piece]):
            s.placements[count & 63] = hand_placement(piece, index)
            count += 1
    return count


@inlined
def _add_for_both(s: State, count: int, first_view: int) -> None:
    """Adds a feature whose lowest bit is the owner of a piece."""
    s.active[0, count & 127], s.active[1, count & 127] = first_view, first_view ^ 1


@inlined
def _list_threats(s: State) -> int:
    pieces, count = (s.on_board[0] | s.on_board[1]) & ~(_PAWNS | _KINGS), 0
    while pieces:
        number = lsb(pieces) & 63
        square = s.squares[number] & 127
        piece = s.board[square] & 31
        threats, is_defended = (
            attackers(s, square) & s.on_board[piece & 1 ^ 1],
            attackers(s, square) & s.on_board[piece & 1] != 0,
        )
        _add_for_both(s, count, FIRST_THREAT + EMPTY * (2 * is_defended + (threats & _CHEAPER[number] != 0)) + piece)
        pieces, count = clear_lsb(pieces), count + (threats != 0)
    return count


@inlined
def _add_reaches(s: State, count: int) -> int:
    reaches = 0
    for square in range(
        CELLS
    ):  # The product spreads the four pieces' bits over four bytes, each of which is a counter.
        reaches += (s.attacks[s.ply & 255, square] >> _FIRST_BISHOP & 15) * 0x204081 & 0x01010101
    for index in range(4):
        piece = s.board[s.squares[_FIRST_BISHOP + index] & 127]
        kind = 2 * (index >> 1) + (piece >= 2 * PROMOTED)
        _add_for_both(s, count, FIRST_REACH + 8 * (reaches >> 8 * index & 255) + 2 * kind + (piece & 1))
        count += (s.on_board[0] | s.on_board[1]) >> _FIRST_BISHOP + index & 1
    return count


@kernel
def list_attack_features(s: State) -> None:
    """Writes each side's features of the last three groups into its row of `s.active`."""
    shared = _add_reaches(s, _list_threats(s))
    for side in range(2):
        view, count = view_of(s, side) & 255, shared
        ours, theirs = s.on_board[side] & ~_KINGS, s.on_board[side ^ 1]
        for place in range(AROUND_SQUARES):
            square = _AROUND[view, place]
            owner, attacking = OWNERS[s.board[square] & 31], attackers(s, square)
            state = (
                12 * min(owner ^ side, 2)
                + 3 * min(popcount(attacking & theirs), 3)
                + min(popcount(attacking & ours), 2)
            )
            s.active[side, count & 127] = FIRST_AROUND + place * SQUARE_STATES + state
            count += owner != OUTSIDE
        s.active_count[side] = count


@inlined
def output_bucket(s: State) -> int:
    """The more pieces other than pawns are in hand, the nearer the game is to its end."""
    return min((popcount((s.in_hand[0] | s.in_hand[1]) & ~_PAWNS) + 1) >> 1, _BUCKETS - 1)
