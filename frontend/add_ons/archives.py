"""Reading archives from outside. No name in an archive is ever used as a path, and no link is followed or made."""

import contextlib
import gzip
import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO, NamedTuple, cast

from frontend.add_ons.catalogue import size_text
from frontend.library.storing.zstd import zstd
from frontend.message import PotezaError, excerpt

_PIECE_BYTES = 2**18
"""It is below 1 MiB, so that `_TarBytes` also stops a `tarfile` which reads a long header in pieces of that size."""
_MOST_MEMBERS = 10_000
_LONGEST_LINE = 2**20
_MOST_PACKING = 100
_SMALLEST_LIMIT = 64 * 2**20
_DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, zstd.ZstdError),
    *(EOFError, RuntimeError, ValueError, OSError),
)


class _Member(NamedTuple):
    name: str
    size: int
    is_file: bool
    open: Callable[[], IO[bytes] | None]


class _TarBytes:
    """A tar file's bytes. `tarfile` reads a member's long header into memory whole, however large it claims to be."""

    def __init__(self, file: IO[bytes] | gzip.GzipFile) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int) -> bytes:
        if not 0 <= size <= _PIECE_BYTES:
            raise tarfile.ReadError("a header is too long")
        return self._file.read(size)


@contextlib.contextmanager
def _reporting_damage(archive: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        reason = excerpt(str(error), 100).rstrip(".:")
        raise PotezaError(
            "The archive {file} cannot be unpacked: {reason}.", file=archive.name, reason=reason
        ) from None


def _too_large(archive: Path, limit: int) -> PotezaError:
    return PotezaError("The archive {file} unpacks past the limit of {size}.", file=archive.name, size=size_text(limit))


def _members(archive: Path) -> Iterator[_Member]:
    if archive.suffix.lower() == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            for info in zipped.infolist():
                is_file = not (info.is_dir() or stat.S_ISLNK(info.external_attr >> 16))
                yield _Member(info.filename, info.file_size, is_file, partial(zipped.open, info))
    else:
        with (
            gzip.open(archive) if archive.suffix.lower() == ".gz" else archive.open("rb") as file,
            tarfile.open(fileobj=cast(IO[bytes], _TarBytes(file)), mode="r:") as tar,
        ):
            for entry in tar:
                yield _Member(entry.name, entry.size, entry.isreg(), partial(tar.extractfile, entry))


def _wanted_pieces(archive: Path, names: Mapping[str, Path], limit: int) -> Iterator[tuple[Path, bytes]]:
    total = 0
    with _reporting_damage(archive):
        for count, member in enumerate(_members(archive)):
            path = PureWindowsPath(member.name)  # It reads the paths of every system.
            if path.anchor or ".." in path.parts:
                raise PotezaError(
                    "The archive {file} names a place outside its folder: “{name}”.",
                    file=archive.name,
                    name=excerpt(member.name),
                )
            total += member.size  # Neither tarfile nor zipfile gives more bytes than this.
            if total > limit or count > _MOST_MEMBERS:
                raise _too_large(archive, limit)
            if member.is_file and (target := names.get(path.as_posix())) and (file := member.open()):
                with file:
                    yield from ((target, piece) for piece in iter(partial(file.read, _PIECE_BYTES), b""))


def unpack(archive: Path, targets: Mapping[str, Path], limit: int) -> None:
    """Writes the plain files that `targets` names, each to its new path, from a ZIP or a tar file."""
    for target, piece in _wanted_pieces(archive, targets, limit):
        with target.open("ab") as file:
            file.write(piece)


def lines_of(archive: Path) -> Iterator[tuple[bytes, float]]:
    """Yields the lines of a Zstandard file, each with the share of the file that has been read."""
    size = max(1, archive.stat().st_size)
    total, limit, rest = 0, max(_SMALLEST_LIMIT, _MOST_PACKING * size), b""
    with _reporting_damage(archive), archive.open("rb") as packed, zstd.open(packed) as file:
        while piece := file.read(_PIECE_BYTES):
            total += len(piece)
            if total > limit or len(rest) > _LONGEST_LINE:
                raise _too_large(archive, limit if total > limit else _LONGEST_LINE)
            *lines, rest = (rest + piece).split(b"\n")
            share = packed.tell() / size
            yield from ((line + b"\n", share) for line in lines)
    if rest:
        yield rest + b"\n", 1.0
