"""What the kernels say of a game. This module does not need numba."""

from frontend.library.importing.chunk import tag_names

GAME_START = b'\n[Event "'
CHESS_TAGS = (*tag_names(("White", "Black")), "Variant", "FEN")
"""The tags whose values the reader gives."""
VARIANT_TAG, FEN_TAG = CHESS_TAGS.index("Variant"), CHESS_TAGS.index("FEN")

# The reader gives a result's code or `NO_RESULT_GIVEN`, perhaps with the next four bits. Or else it refuses the game.
NO_RESULT_GIVEN = 4
HAS_NOTES = 8
IS_NOT_ASCII = 16
IS_SHUFFLED = 32
"""The FEN's castling rights show that the game is Chess960, whatever its Variant tag says."""
MAY_BE_SHUFFLED = 64
"""The FEN's castling rights are possible only in Chess960, but may just be stale ones."""
REFUSED = -1

# A search gives the code of the move that was played in the position, or one of these.
ENDS_HERE = -1
NOT_REACHED = -2

MISFITS = 255
"""These bits of a placement's sum count the squares that do not fit it."""
