"""One thread's state in shogi.

Each of the 40 pieces has a number, and a set of pieces is a mask of those numbers. For each square the state holds the
set of pieces that attack it. Captures, exchanges, checks and the king's safety are all read from these sets.
"""

import itertools
from typing import Annotated, Any

import numpy as np

from frontend.pogon.compiled.shape import Shape
from frontend.pogon.compiled.shogi.codes import (
    BISHOP,
    EMPTY,
    GOLD,
    KING,
    KNIGHT,
    LANCE,
    LETTERS,
    PAWN,
    ROOK,
    SILVER,
    SQUARES,
)
from frontend.pogon.compiled.state import MAX_GAME_PLIES, PLIES, state_type
from frontend.rules.shogi.pieces import IN_A_SET

# The numbers rise with the pieces' values, so the lowest in a set is the cheapest.
_BY_VALUE = (PAWN, LANCE, KNIGHT, SILVER, GOLD, BISHOP, ROOK, KING)
_COUNTS = [IN_A_SET[LETTERS[kind]] for kind in _BY_VALUE]
FIRST_NUMBERS = np.array([[0, *itertools.accumulate(_COUNTS)][_BY_VALUE.index(kind)] for kind in range(KING + 1)])
OF_KIND = np.array([(1 << IN_A_SET[LETTERS[kind]]) - 1 << FIRST_NUMBERS[kind] for kind in range(KING + 1)])
SLIDERS = int(OF_KIND[LANCE] | OF_KIND[BISHOP] | OF_KIND[ROOK])
SENTE_KING = int(FIRST_NUMBERS[KING])
"""Gote's king has the next number."""

# A placement on the board is 128 × piece + square. One in hand is `IN_HAND` + 128 × side + a piece's number, where the
# second pawn in a hand counts as the second pawn of the set, and so on.
IN_HAND = 128 * EMPTY
NO_PLACEMENT = IN_HAND + 2 * 128
HISTORY_SLOTS = EMPTY * len(SQUARES) + 2 * SENTE_KING

MAX_MOVES = 1024
SEEN_SLOTS = 4096

# The network's inputs come in five groups, which `features.py` describes.
NEAR_KINDS, NEAR_SQUARES = 10, 49
AROUND_SQUARES, SQUARE_STATES = 24, 36
MOST_REACH = 24
FIRST_NEAR = HISTORY_SLOTS
FIRST_AROUND = FIRST_NEAR + 2 * NEAR_KINDS * NEAR_SQUARES
FIRST_THREAT = FIRST_AROUND + AROUND_SQUARES * SQUARE_STATES
FIRST_REACH = FIRST_THREAT + 4 * EMPTY
SHAPE = Shape("shogi", features=FIRST_REACH + 8 * (MOST_REACH + 1), width=128, buckets=4, score_scale=600)

STATE = state_type(
    SHAPE,
    [
        ("attacks", "i8", (PLIES, 128)),
        ("board", "i1", (128,)),
        ("numbers", "i1", (128,)),  # The number of the piece on each square.
        ("squares", "i1", (64,)),  # The square of the piece with each number.
        ("hands", "i1", (16,)),  # How many of each piece are in hand.
        # These have an entry for each side: two sets of pieces, and a mask of files.
        *((name, "i8", (2,)) for name in ("on_board", "in_hand", "pawn_files")),
        *((name, "i8", (PLIES,)) for name in ("material", "moved", "captured")),
        ("checks_in_a_row", "i8", (MAX_GAME_PLIES + PLIES,)),
        ("seen", "i2", (SEEN_SLOTS,)),  # How many positions of the game and the line have a key with these low bits.
        ("empty_squares", "i2", (128,)),
        ("lists_all_moves", "i8"),
    ],
    max_moves=MAX_MOVES,
    history_slots=HISTORY_SLOTS,
    square_pairs=1 << 16,
    victims=16,
)
State = Annotated[Any, STATE]
