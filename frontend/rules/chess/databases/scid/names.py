"""The file of names, to which the index refers by number."""

import functools
from typing import NamedTuple

from frontend.rules.chess.databases.binary import Cursor, damaged

_SIGNATURE = b"Scid.sn\0"
_MOST = (2**20, 2**19, 2**19, 2**18)
"""The index has room for the numbers of this many players, events, sites and rounds."""
_SHORTEST_RECORD = 4


class Names(NamedTuple):
    kinds: list[list[bytes]]
    """The players, the events, the sites and the rounds."""
    is_whole: bool


@functools.lru_cache(1)
def read_names(data: bytes) -> Names:
    """The file is in alphabetical order, so no name can be found without reading all. The last file is remembered."""
    header = Cursor(data)
    if header.take(12)[:8] != _SIGNATURE:
        raise damaged()
    counts, most_uses = ([header.big(3) for _ in _MOST] for _ in range(2))
    kinds = [
        [b"?"] * min(count, most, len(data) // _SHORTEST_RECORD) for count, most in zip(counts, _MOST, strict=True)
    ]
    at = header.at
    try:
        for names, count, uses in zip(kinds, counts, most_uses, strict=True):
            # A record has a number, a count of uses, a length, and how many bytes are those of the name before.
            number_bytes, name = 3 if count > 0xFFFF else 2, b""
            to_length = number_bytes + 1 + (uses > 0xFF) + (uses > 0xFFFF)
            for place in range(count):
                number, length = int.from_bytes(data[at : at + number_bytes]), data[at + to_length]
                shared = data[at + to_length + 1] if place else 0
                start = at + to_length + (2 if place else 1)
                at = start + length - shared
                name = name[:shared] + data[start:at]
                if len(name) != length:
                    return Names(kinds, False)
                names[number] = name
    except IndexError:
        return Names(kinds, False)
    return Names(kinds, True)
