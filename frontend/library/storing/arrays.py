"""A file of named arrays, which is written once and then mapped into memory. Whatever is read from it is verified.

The file has a mark, a checksum, the length of its JSON header, that header, and the arrays. All but the arrays stands
again at the end, so that no single damaged place makes the rest unreadable.
"""

import json
import mmap
import os
import struct
import zlib
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from frontend.config.atomic import replacing
from frontend.message import PotezaError, mark

Array = np.ndarray[Any, Any]
Arrays = Mapping[str, Array]

_MARK = b"Poteza seg 2"
_PREFIX = struct.Struct("<12sIQ")
_ALIGNMENT = 8


class DamageError(PotezaError):
    def __init__(self, path: Path) -> None:
        super().__init__(mark("The library's file {file} is damaged. Try: poteza library rebuild"), file=path)
        self.path = path


def write_arrays(path: Path, arrays: Arrays, parts: Arrays, about: object) -> None:
    """Writes the file, which appears whole or not at all.

    `parts` has the offsets at which some large arrays are divided, so that each part can be verified by itself.
    """
    places: dict[str, object] = {}
    position = 0
    for name, array in arrays.items():
        items = array.ravel()
        offsets = parts[name].tolist() if name in parts else [0, len(items)]
        checksums = [zlib.crc32(items[start:end].data) for start, end in pairwise(offsets)]
        places[name] = array.dtype.str, array.shape, position, offsets, checksums
        position += array.nbytes + -array.nbytes % _ALIGNMENT
    header = json.dumps(places | {"about": about, "bytes": position}, separators=(",", ":")).encode()
    header += b" " * (-len(header) % _ALIGNMENT)
    prefix = _PREFIX.pack(_MARK, zlib.crc32(_MARK + header), len(header))
    with replacing(path, lock=False) as file:
        file.write(prefix + header)
        for array in arrays.values():
            file.write(array.ravel().data)
            file.write(bytes(-array.nbytes % _ALIGNMENT))
        file.write(header + prefix)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Puts a new file's name on disk too. Windows does that by itself."""
    if hasattr(os, "O_DIRECTORY"):
        descriptor = os.open(folder, os.O_DIRECTORY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class MappedArrays(dict[str, Array]):
    """Maps and verifies each array when it is first asked for, and raises a `DamageError` if it has changed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with path.open("rb") as file:
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            first, last = self._header(at_end=False), self._header(at_end=True)
        except (FileNotFoundError, ValueError, struct.error):
            raise DamageError(path) from None
        if not (header := first or last):
            raise DamageError(path)
        self._start = _PREFIX.size + len(header)
        self.places: dict[str, Any] = json.loads(header)
        self.about: dict[str, Any] = self.places.pop("about")
        self.is_complete = self.places.pop("bytes") + 2 * self._start == len(self._map) and first == last
        """Whether the file has its full length and both of its headers."""
        self._partly_verified: dict[str, tuple[Array, set[int]]] = {}

    def _header(self, at_end: bool) -> bytes | None:
        size = _PREFIX.size
        mark, checksum, length = _PREFIX.unpack(self._map[-size:] if at_end else self._map[:size])
        header = self._map[-size - length : -size] if at_end else self._map[size : size + length]
        if zlib.crc32(mark + header) != checksum or len(header) != length or not mark.startswith(_MARK[:-1]):
            return None
        if mark != _MARK:
            raise PotezaError("{file} is from a later version of Poteza.", file=self.path)
        return header

    def __missing__(self, name: str) -> Array:
        self[name] = self.verified(name, range(len(self.places[name][4])))
        return self[name]

    def part(self, name: str, number: int) -> Array:
        """Returns one part of an array, verified now. It can be read even if the file is cut off after it."""
        kind, _, position, offsets, checksums = self.places[name]
        start, end = offsets[number : number + 2]
        first = self._start + position + start * np.dtype(kind).itemsize
        try:
            items: Array = np.ndarray(end - start, kind, self._map, first)
        except (TypeError, ValueError):
            raise DamageError(self.path) from None
        if zlib.crc32(items.data) != checksums[number]:
            raise DamageError(self.path)
        return items

    def verified(self, name: str, parts: Iterable[int]) -> Array:
        """Returns the whole array, of which only these parts may be read."""
        if name not in self._partly_verified:
            kind, shape, position, _, checksums = self.places[name]
            try:
                whole: Array = np.ndarray(shape, kind, self._map, self._start + position)
            except (TypeError, ValueError):
                raise DamageError(self.path) from None
            self._partly_verified[name] = whole, set(range(len(checksums)))
        whole, unverified = self._partly_verified[name]
        for number in unverified.intersection(parts):
            self.part(name, number)
            unverified.remove(number)
        return whole

    def is_intact(self) -> bool:
        """Verifies the whole file afresh."""
        try:
            for name, place in self.places.items():
                for number in range(len(place[4])):
                    self.part(name, number)
        except DamageError:
            return False
        finally:
            self.release_pages()
        return bool(self.is_complete)

    def release_pages(self) -> None:
        """What has been read so far stops counting as this process's memory."""
        if hasattr(mmap, "MADV_DONTNEED"):
            self._map.madvise(mmap.MADV_DONTNEED)


def partly(arrays: Arrays, name: str, parts: Iterable[int]) -> Array:
    """Returns an array of which only some parts will be read, which spares verifying the others."""
    return arrays.verified(name, parts) if isinstance(arrays, MappedArrays) else arrays[name]
