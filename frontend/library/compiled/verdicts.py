"""What the kernels say of a game. This module does not need numba."""

from frontend.library.importing.chunk import tag_names

CHESS_TAGS = (*tag_names(("White", "Black")), "Variant")
"""The tags whose values the reader gives."""

# The reader gives a result's code or `NO_RESULT_GIVEN`, perhaps with the next two bits. Or else it refuses the game.
NO_RESULT_GIVEN = 4
HAS_NOTES = 8
IS_NOT_ASCII = 16
REFUSED = -1

# A search gives the code of the move that was played in the position, or one of these.
ENDS_HERE = -1
NOT_REACHED = -2

MISFITS = 255
"""These bits of a placement's sum count the squares that do not fit it."""
