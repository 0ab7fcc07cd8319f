"""Checks that a file is of the kind that its name promises, and not, say, the login page of a hotel's network."""

from pathlib import Path
from xml.etree import ElementTree

from frontend.message import Message, PotezaError, mark

_LARGEST_TEXT = 4 * 2**20
_TABLE_MAGIC = {".rtbw": bytes.fromhex("71e8235d"), ".rtbz": bytes.fromhex("d7660ca5")}


def _is_picture(path: Path) -> bool:
    try:
        return path.stat().st_size < _LARGEST_TEXT and ElementTree.parse(path).getroot().tag.split("}")[-1] == "svg"
    except (ElementTree.ParseError, ValueError, LookupError):
        return False


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(200)


def _is_endgame_table(path: Path) -> bool:
    """Every Syzygy table is made of blocks of 64 bytes, and a checksum of 16."""
    return _start_of(path).startswith(_TABLE_MAGIC[path.suffix]) and path.stat().st_size % 64 == 16


_CHECKS = {
    ".svg": (_is_picture, mark("an SVG picture")),
    ".rtbw": (_is_endgame_table, mark("a whole Syzygy table")),
    ".rtbz": (_is_endgame_table, mark("a whole Syzygy table")),
}


def check_contents(path: Path) -> None:
    if path.suffix == ".tsv":
        from frontend.rules.chess.openings import Openings

        list(Openings().load(path))  # One faulty line would keep all the names after it from being used.
    elif path.suffix in _CHECKS:
        is_sound, kind = _CHECKS[path.suffix]
        if not is_sound(path):
            raise PotezaError("{file} is not {kind}.", file=path.name, kind=Message(kind))
