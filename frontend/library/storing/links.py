"""The address of a game on its site, by which a sync knows the games that it has fetched before."""

import hashlib
import re
from collections.abc import Iterable

import numpy as np

from frontend.library.storing.arrays import Array
from frontend.library.storing.segment import Segment

AFTER_LOSS = "after_loss"
"""The key in an account's state which says that every game has to be looked at again."""
_LINK = re.compile(rb'^\[(?:Link|Site) "(https?://[^/"]+/[^"]+)"', re.MULTILINE)


def link_of(text: bytes) -> int:
    """Returns a hash of the address in a game's tags or, if there is none, of its whole text."""
    found = _LINK.search(text)
    return int.from_bytes(hashlib.blake2b(found[1] if found else text, digest_size=7).digest())


def links_in(segment: Segment, rows: Array) -> set[int]:
    return {link_of(segment.text(row)) for row in rows.tolist()}


def packed_links(links: Iterable[int]) -> bytes:
    return np.array(sorted(links), "<i8").tobytes()


def unpacked_links(data: bytes) -> set[int]:
    return set(np.frombuffer(data, "<i8").tolist())
