"""A `.cbv` archive, read in place. Only the blocks that are asked for are unpacked, and nothing is written to disk."""

import contextlib
import io
import struct
from array import array
from collections.abc import Callable
from functools import lru_cache, partial
from typing import BinaryIO, NamedTuple, cast

from frontend.message import Message, PotezaError, excerpt
from frontend.rules.chess.databases.binary import BinaryFile, DamageError, Files, cut_off
from frontend.rules.chess.databases.chessbase.packing import checksum, unpack_block
from frontend.rules.chess.databases.chessbase.reader import ChessBase

MOST_PACKING = 100
"""A list of games that claims to unpack to this many times its size is no real one. Those unpack to two or three."""

_MARK = b"\x08\x00"
_HEAD = struct.Struct("<2sHB3x")
_ENTRY = struct.Struct("<128s4xII")
_LONG_SIZES = struct.Struct("<157xQQ")
"""Newer archives repeat a member's sizes in 64 bits."""
_BLOCK_HEAD = struct.Struct("<HH")
_USUAL_BLOCK, _SMALLEST_BLOCK = 61_440, 4096
_CACHED_BLOCKS = {".cbp": 768, ".cbt": 256, ".cbe": 64, ".cbs": 16, ".cbc": 16}
"""Names are looked up in no order, so their blocks are kept: at most 70 MB. Other members are read straight through."""
_OTHER_CACHED_BLOCKS = 4


class _Member(NamedTuple):
    stem: str
    suffix: str
    start: int
    packed: int
    size: int

    @property
    def end(self) -> int:
        return self.start + self.packed


class ChessBaseArchive(ChessBase):
    def __init__(self, files: Files, decode: Callable[[bytes], str]) -> None:
        archive = files.required(".cbv")
        members = _members(archive)
        lists = sorted((one for one in members if one.suffix == ".cbh"), key=lambda one: -one.size)
        if not lists:
            raise PotezaError(
                "{file} holds no database in the .cbh format. Open it in ChessBase, and export its games as PGN.",
                file=files.path,
            )
        if lists[0].size > MOST_PACKING * lists[0].packed + _USUAL_BLOCK:
            raise PotezaError("{file} is cut off or damaged. Copy or download it again.", file=files.path)
        own = {one.suffix: one for one in members if one.stem == lists[0].stem}
        if any(one.end > archive.size for one in own.values() if one.suffix in (".cbh", ".cbg", ".cbp", ".cbt")):
            raise cut_off(files.path)
        openers = {suffix: partial(_open, archive, one) for suffix, one in own.items() if one.end <= archive.size}
        super().__init__(Files(files.path, openers), decode)
        if members[-1].end > archive.size:
            self.problems.append(cut_off(files.path).message)
        if len(lists) > 1:
            self.problems.append(
                Message(
                    "{file} holds several databases, and only “{name}” was read. For the rest, unpack it in ChessBase.",
                    file=files.path,
                    name=excerpt(lists[0].stem),
                )
            )


def _members(archive: BinaryFile) -> list[_Member]:
    mark, count, entry_bytes = _HEAD.unpack(archive.read(0, _HEAD.size))
    if mark != _MARK or entry_bytes < _ENTRY.size:
        raise PotezaError(
            "{file} is no ChessBase archive, or has a password. Open it in ChessBase, and export its games as PGN.",
            file=archive.name,
        )
    members, start = [], _HEAD.size + count * entry_bytes
    for number in range(count):
        entry = archive.read(_HEAD.size + number * entry_bytes, entry_bytes)
        name, *sizes = _ENTRY.unpack_from(entry)
        if len(entry) >= _LONG_SIZES.size and [one % 2**32 for one in _LONG_SIZES.unpack_from(entry)] == sizes:
            sizes = list(_LONG_SIZES.unpack_from(entry))
        stem, dot, ending = name.partition(b"\0")[0].decode("latin-1").lower().rpartition(".")
        members.append(_Member(stem, dot + ending, start, *sizes))
        start += sizes[0]
    return members


def _open(archive: BinaryFile, member: _Member) -> BinaryIO:
    return cast("BinaryIO", _Unpacked(archive, member))


class _Unpacked(io.RawIOBase):
    """All the blocks of a member but the last unpack to one size, so a place in the member tells its block."""

    def __init__(self, archive: BinaryFile, member: _Member) -> None:
        self._archive, self._member = archive, member
        self._position = 0
        self._starts = array("Q", [member.start])
        """Where each block begins in the archive, as far as they have been counted."""
        self._block = lru_cache(_CACHED_BLOCKS.get(member.suffix, _OTHER_CACHED_BLOCKS))(self._unpack)
        self._block_bytes = 0

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._member.size)[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        if not self._block_bytes:
            self._block_bytes = max(_SMALLEST_BLOCK, len(self._block(0)) or _USUAL_BLOCK)
        parts, end = [], self._member.size if size < 0 else min(self._member.size, self._position + size)
        while self._position < end:
            number, at = divmod(self._position, self._block_bytes)
            block = self._block(number)
            if len(block) != min(self._block_bytes, self._member.size - number * self._block_bytes):
                raise DamageError("its part of the archive is damaged.")
            parts.append(block[at : at + end - self._position])
            self._position += len(parts[-1])
        return b"".join(parts)

    def _unpack(self, number: int) -> bytes:
        """Returns nothing for a damaged block, so that it is not tried again for each of its games."""
        starts, end = self._starts, self._member.end
        with contextlib.suppress(DamageError, ValueError):
            while len(starts) <= number and starts[-1] < end:
                starts.append(
                    starts[-1] + _BLOCK_HEAD.size + int.from_bytes(self._archive.read(starts[-1], 2), "little")
                )
            if number < len(starts) and starts[number] < end:
                size, expected = _BLOCK_HEAD.unpack(self._archive.read(starts[number], _BLOCK_HEAD.size))
                block = self._archive.read(starts[number] + _BLOCK_HEAD.size, size)
                if checksum(block) == expected:
                    return unpack_block(block)
        return b""
