"""Reading binary files that cannot be trusted. No length or offset in a file can make these read outside it."""

import contextlib
import io
import os
import weakref
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import BinaryIO

from frontend.message import Message, PotezaError, unreadable
from frontend.rules import limits

Opener = Callable[[], BinaryIO]
"""A function that opens a file as a stream that can seek."""


class DamageError(PotezaError):
    """One game cannot be read. The text goes after "file, game 7:", so it begins with a small letter."""


def damaged() -> DamageError:
    return DamageError("its record is damaged.")


def cut_off(name: object) -> PotezaError:
    return PotezaError("{file} is cut off. Copy or download the database again.", file=name)


class Cursor:
    """Reads bytes from first to last, and raises a `DamageError` where they end too soon."""

    __slots__ = ("at", "data")

    def __init__(self, data: bytes, at: int = 0) -> None:
        self.data = data
        self.at = at

    @property
    def left(self) -> int:
        return max(0, len(self.data) - self.at)

    def take(self, length: int) -> bytes:
        start, self.at = self.at, self.at + length
        if not 0 <= start <= self.at <= len(self.data):
            raise damaged()
        return self.data[start : self.at]

    def byte(self) -> int:
        return self.take(1)[0]

    def big(self, length: int) -> int:
        """Reads a number whose first byte is the highest."""
        return int.from_bytes(self.take(length), "big")

    def little(self, length: int) -> int:
        return int.from_bytes(self.take(length), "little")

    def until_zero(self) -> bytes:
        """Reads a text and the zero byte that ends it, and returns the text."""
        if (end := self.data.find(0, self.at)) < 0:
            raise damaged()
        return self.take(end + 1 - self.at)[:-1]


class BinaryFile:
    """One file of a database. After `close`, the next read opens it again."""

    def __init__(self, name: Path, opener: Opener) -> None:
        self.name = name
        self._opener = opener
        self._stream: BinaryIO | None = None
        self._closing: Callable[[], object] = lambda: None
        try:
            self.size = self._opened().seek(0, io.SEEK_END)
        except OSError as error:
            raise unreadable(name, error) from error

    def read(self, offset: int, length: int) -> bytes:
        """Returns exactly these bytes, or raises a `DamageError`. No more than a game's size limit is read at once."""
        if offset < 0 or not 0 <= length <= limits.MAX_GAME_BYTES:
            raise damaged()
        data = b""
        if offset + length <= self.size:
            try:
                stream = self._opened()
                stream.seek(offset)
                data = stream.read(length)
            except OSError as error:
                raise unreadable(self.name, error) from error
        if len(data) < length:
            raise DamageError("it lies past the end of {file}, which is cut off or damaged.", file=self.name.name)
        return data

    def read_up_to(self, offset: int, length: int) -> bytes:
        """Returns fewer bytes, or none, where the file ends."""
        return self.read(offset, max(0, min(length, self.size - offset)))

    def close(self) -> None:
        self._closing()
        self._stream = None

    def _opened(self) -> BinaryIO:
        if self._stream is None:
            self._stream = self._opener()
            self._closing = weakref.finalize(self, self._stream.close)
        return self._stream


class Files:
    """The files of one database, known by their endings in small letters, such as `.sg4`.

    An archive makes one from its members. Their openers should then be lazy, since few files may be needed.
    """

    def __init__(self, path: Path, openers: Mapping[str, Opener], stays_open: bool = True) -> None:
        """`path` names the main file in messages. With `stays_open`, each opener is called only once."""
        self.path = path
        self.on_disk: list[Path] = []
        self._openers = openers
        self._stays_open = stays_open
        self._files: dict[str, BinaryFile] = {}

    @staticmethod
    def beside(path: Path, suffixes: tuple[str, ...]) -> "Files":
        """Finds the files with this one's name and these endings, in any letter case."""
        found = {suffix: one for suffix in suffixes if (one := companion(path, suffix))}
        openers = {suffix: _opener(one) for suffix, one in found.items()}
        files = Files(path, openers, stays_open=False)
        files.on_disk = list(found.values())
        return files

    def optional(self, suffix: str) -> BinaryFile | None:
        if suffix not in self._files and suffix in self._openers:
            self._files[suffix] = BinaryFile(self.path.with_suffix(suffix), self._openers[suffix])
        return self._files.get(suffix)

    def required(self, suffix: str) -> BinaryFile:
        if (file := self.optional(suffix)) is None:
            raise PotezaError("{problem}", problem=missing(self.path, suffix))
        return file

    def close(self) -> None:
        """Lets go of the files on disk. On Windows, their own program cannot replace them while they are open."""
        for file in () if self._stays_open else self._files.values():
            file.close()


def missing(path: Path, suffix: str) -> Message:
    return Message(
        "{file} cannot be read without {other}. Put all the files of the database into one folder.",
        file=path,
        other=path.with_suffix(suffix).name,
    )


def companion(path: Path, suffix: str) -> Path | None:
    """Returns the file beside `path` that differs from it only by this ending and by letter case."""
    for likely in (path.with_suffix(suffix), path.with_suffix(suffix.upper())):
        if os.path.isfile(likely):  # noqa: PTH113 (it raises no error for a closed folder)
            return likely
    wanted = (path.stem + suffix).casefold()
    with contextlib.suppress(OSError):
        names = sorted(name for name in os.listdir(path.parent) if name.casefold() == wanted)  # noqa: PTH208
        return next((one for name in names if (one := path.with_name(name)).is_file()), None)
    return None


def _opener(path: Path) -> Opener:
    return lambda: path.open("rb")
