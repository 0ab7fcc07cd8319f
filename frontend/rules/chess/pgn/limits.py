"""The limits on one game. The reader and the writer share them, so that whatever is written can be read."""

from frontend.message import Message

MAX_GAME_BYTES = 32 * 2**20
MAX_MOVES = 200_000
MAX_NESTING = 200


def too_large() -> Message:
    return Message("the game is larger than the limit of {limit} MB.", limit=MAX_GAME_BYTES >> 20)


def too_many_moves() -> Message:
    return Message(
        "the game has more than {moves} moves or {depth} levels of variations.", moves=MAX_MOVES, depth=MAX_NESTING
    )
