"""Plain passes over many bytes, which Python would make while holding its lock."""

import zlib

import numpy as np

from frontend.library.compiled.text import byte_at
from frontend.library.compiled.verdicts import GAME_START
from frontend.pogon.compiled.kernel import Moves, NumbersOut, Offsets, Text, entry

_LF, _OPEN, _E = GAME_START[:3]
_START = np.array(list(GAME_START))
_STRIDE = 32
_ALL_BITS = 0xFFFF_FFFF
# For each count of zero bytes after it, what each byte adds to a CRC-32.
_CRC = np.array(
    [[zlib.crc32(bytes([byte, *[0] * zeros]), _ALL_BITS) ^ _ALL_BITS for byte in range(256)] for zeros in range(4)]
)


@entry
def find_games(text: Text, size: int, found: NumbersOut) -> int:
    """Writes each place after a line end that begins `GAME_START`, with the number of line ends before that one.

    The last two numbers are for the place `size`. Returns the count of all. At least 64 more bytes must follow.
    """
    count = lines = 0
    for first in range(0, size - size % _STRIDE + _STRIDE, _STRIDE):
        ends = starts = 0
        for step in range(_STRIDE):  # The compiler does these at one go.
            is_end = byte_at(text, first + step) == _LF
            ends += is_end
            starts |= is_end & (byte_at(text, first + step + 1) == _OPEN) & (byte_at(text, first + step + 2) == _E)
        if not starts and first + _STRIDE <= size:
            lines += ends
            continue
        for at in range(first, min(first + _STRIDE, size)):
            same = 0
            while same < len(_START) and byte_at(text, at + same) == _START[same]:
                same += 1
            if same == len(_START):
                found[count], found[count + 1], count = at, lines, count + 2
            lines += same > 0
    found[count], found[count + 1] = size - 1, lines - 1
    return count + 2


@entry
def line_checksums(moves: Moves, offsets: Offsets, checksums: NumbersOut) -> None:
    """Writes zlib's CRC-32 of each main line."""
    for row in range(len(checksums)):
        start, end, crc = int(offsets[row]), int(offsets[row + 1]), _ALL_BITS
        for at in range(start, end - 1, 2):
            crc ^= int(moves[at]) | int(moves[at + 1]) << 16
            crc = _CRC[3, crc & 255] ^ _CRC[2, crc >> 8 & 255] ^ _CRC[1, crc >> 16 & 255] ^ _CRC[0, crc >> 24 & 255]
        if (end - start) & 1:
            crc ^= int(moves[end - 1])
            crc = _CRC[1, crc & 255] ^ _CRC[0, crc >> 8 & 255] ^ crc >> 16
        checksums[row] = crc ^ _ALL_BITS
