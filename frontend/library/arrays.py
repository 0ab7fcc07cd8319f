"""A file of named arrays, which is written once and then mapped into memory."""

import json
import mmap
import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from frontend.message import PotezaError

Array = np.ndarray[Any, Any]

_MAGIC = b"Poteza segment 1"
_ALIGNMENT = 8


def damaged(path: Path) -> PotezaError:
    return PotezaError("The library's file {file} is damaged. Try: poteza library check", file=path)


def write_arrays(path: Path, arrays: Mapping[str, Array]) -> None:
    """The file has a mark, the length of its JSON header, that header, and the arrays. It is on disk on return."""
    places, position = {}, 0
    for name, array in arrays.items():
        places[name] = array.dtype.str, array.shape, position, zlib.crc32(array.ravel().data)
        position += array.nbytes + -array.nbytes % _ALIGNMENT
    header = json.dumps(places).encode()
    header += b" " * (-len(header) % _ALIGNMENT)
    with path.open("wb") as file:
        file.write(_MAGIC + len(header).to_bytes(_ALIGNMENT, "little") + header)
        for array in arrays.values():
            file.write(array.ravel().data)
            file.write(bytes(-array.nbytes % _ALIGNMENT))
        file.flush()
        os.fsync(file.fileno())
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
    """Each array is mapped when it is first asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with path.open("rb") as file:
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            start = len(_MAGIC) + _ALIGNMENT
            self._start = start + int.from_bytes(self._map[len(_MAGIC) : start], "little")
            self.places: dict[str, Any] = json.loads(self._map[start : self._start])
        except (FileNotFoundError, ValueError):
            raise damaged(path) from None

    def __missing__(self, name: str) -> Array:
        try:
            kind, shape, position, _ = self.places[name]
            self[name] = np.ndarray(shape, kind, self._map, self._start + position)
        except (KeyError, TypeError, ValueError):
            raise damaged(self.path) from None
        return self[name]

    def is_intact(self, name: str) -> bool:
        try:
            return bool(zlib.crc32(self[name].ravel().data) == self.places[name][3])
        except PotezaError:
            return False

    def release_pages(self) -> None:
        """What has been read so far stops counting as this process's memory."""
        if hasattr(mmap, "MADV_DONTNEED"):
            self._map.madvise(mmap.MADV_DONTNEED)
