"""The limits on one game. The readers and the writers share them, so that whatever is written can be read."""

from collections.abc import Iterable, Iterator

from frontend.message import Message, PotezaError

MAX_GAME_BYTES = 32 * 2**20
MAX_MOVES = 200_000
MAX_NESTING = 200
MAX_SHOGI_LINES = 500_000


def too_large() -> Message:
    return Message("the game is larger than the limit of {limit} MB.", limit=MAX_GAME_BYTES >> 20)


def too_many_moves() -> Message:
    return Message(
        "the game has more than {moves} moves or {depth} levels of variations.", moves=MAX_MOVES, depth=MAX_NESTING
    )


def too_many_lines() -> Message:
    return Message("the game has more than {lines} lines, and no file is read past such a game.", lines=MAX_SHOGI_LINES)


def line_too_long(limit: int = MAX_GAME_BYTES) -> Message:
    return Message("the line is longer than the limit of {limit} MB.", limit=limit >> 20)


def cannot_write(reason: Message) -> PotezaError:
    return PotezaError("The game cannot be written: {reason}", reason=reason)


def within_size(lines: Iterable[str]) -> Iterator[str]:
    """Passes on the lines of a game that is being written, and raises a `PotezaError` once they are too large."""
    size = 0
    for line in lines:
        size += len(line.encode(errors="replace")) + len("\r\n")
        if size > MAX_GAME_BYTES:
            raise cannot_write(too_large())
        yield line
