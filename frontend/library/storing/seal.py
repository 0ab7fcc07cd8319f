"""The checksum that the catalogue carries in its header, because SQLite notices only some kinds of damage."""

import zlib
from enum import Enum, auto

VERSION = 2


class Verdict(Enum):
    SOUND = auto()
    DAMAGED = auto()
    VERSION_1 = auto()
    LATER = auto()


def seal_of(contents: bytes) -> int:
    """Leaves out the header's counters, which SQLite sets at the commit, and the places of the version and the seal."""
    seal = VERSION
    for part in (contents[:24], contents[32:60], contents[64:68], memoryview(contents)[100:]):
        seal = zlib.crc32(part, seal)
    return seal >> 1


def verdict_on(contents: bytes) -> Verdict:
    version, seal = int.from_bytes(contents[60:64]), int.from_bytes(contents[68:72])
    if seal == seal_of(contents):
        return Verdict.SOUND if version == VERSION else Verdict.DAMAGED
    if version == 1 and not seal:
        return Verdict.VERSION_1
    return Verdict.LATER if version > VERSION and contents.startswith(b"SQLite format 3") else Verdict.DAMAGED
