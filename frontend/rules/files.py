"""Detects whether a file or a pasted text holds chess or shogi, and opens it."""

import contextlib
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import BinaryIO

from frontend.game.rules import Position, Rules
from frontend.game_specs import FAMILIES, database_of, refuse_database
from frontend.rules import rules_for
from frontend.rules.source import Source
from frontend.rules.text_file import Contents, TextFile

SUFFIXES = {name: family.suffixes for name, family in FAMILIES.items()}
FORMATS = tuple(name for family in FAMILIES.values() for name in family.formats)

_SAMPLE_BYTES = 16_384
# The whitespace before a pattern excludes line ends, or each of many blank lines would scan all those after it.
_PGN_TAG = re.compile(rb'(?:^|[\r\n])(?:\xef\xbb\xbf)?[^\S\r\n]*\[(?:Event|White|Result|FEN) +"')
_NINE_RANKS = r"(?:[1-9+plnsgbrkPLNSGBRK]{1,18}/){8}[1-9+plnsgbrkPLNSGBRK]{1,18}"
_SHOGI = re.compile(
    rf"{_NINE_RANKS}|(?<!\w)[1-9][a-i][1-9][a-i]\+?\s+[1-9][a-i][1-9][a-i]|moves\s+[1-9][a-i][1-9][a-i]"
    r"|startpos\s*\Z|\bP-[1-9][a-i]\b|[▲△☗☖]\d\d[歩香桂銀金角飛玉王]"
    r"|^[^\w\n]*(?:V[23](?:\.\d)?\s*$|P1\s*[-+*]|PI(?:\d\d[A-Z]{2})*\s*$|[-+]\d{4}[A-Z]{2}|#KIF)"
    r"|(?:手合割|[先後上下]手(?:の持駒)?)\s*[：:]|[1-9１-９][一二三四五六七八九][歩香桂銀金角飛玉王]",
    re.MULTILINE,
)
_POSITION_ALONE = re.compile(r"[^{\n]*(?:[A-Za-z1-9+%]{1,30}/){5}[^{\n]*")


def _is_shogi(text: str) -> bool:
    without_comments = re.sub(r"\{[^{}]*\}", "", text)  # PGN's comments may say anything.
    return _SHOGI.search(without_comments.replace("\r", "\n")) is not None


def open_source(path: Path, encoding: str | None = None, contents: Contents | None = None) -> Source:
    """Opens a file of games. The contents decide between chess and shogi or, if they are unclear, the name does."""
    if contents is None and database_of(path):
        return open_database(path, encoding)
    file = TextFile(path, encoding, contents)
    with file.opened() as stream:
        sample = stream.read(_SAMPLE_BYTES) + stream.readline(_SAMPLE_BYTES)
    if _PGN_TAG.search(sample):
        return _source(file, "chess")
    named = family_of_file(path, "chess")
    return _source(file, "shogi" if named == "chess" and _is_shogi(file.decode(sample)) else named)


def open_database(
    path: Path, encoding: str | None, members: Mapping[str, Callable[[], BinaryIO]] | None = None
) -> Source:
    """`members` open the files of a database that is in an archive. Their keys are endings in small letters."""
    database: Source = FAMILIES["chess"].load("databases.source:open_database")(path, encoding, members)
    return database


def one_for_each_database(paths: Iterable[Path]) -> list[Path]:
    """Keeps only the first of a database's files, since each of them opens the whole database."""
    kept: dict[object, Path] = {}
    for place, path in enumerate(paths):
        spec = database_of(path)
        kept.setdefault((path.parent, path.stem.casefold(), spec) if spec else place, path)
    return list(kept.values())


def source_to_add_to(path: Path, rules: Rules, encoding: str | None = None) -> Source:
    """A new file takes its format from its name, or else from the game."""
    refuse_database(path)
    with contextlib.suppress(OSError):  # Writing meets the same problem, and reports it.
        if path.is_file() and path.stat().st_size:
            return open_source(path, encoding)
    return _source(TextFile(path, contents=b""), family_of_file(path, rules.family))


def family_of_file(path: Path, otherwise: str) -> str:
    """Returns the family of games that the ending of a file's name stands for."""
    return next((name for name, suffixes in SUFFIXES.items() if path.suffix.lower() in suffixes), otherwise)


def _source(file: TextFile, family: str) -> Source:
    source: Source = FAMILIES[family].load(FAMILIES[family].reader)(file)
    return source


def read_position(text: str, rules: Rules) -> Position:
    """Reads a position with `rules`, unless the text is plainly a position of another game."""
    has_eight_ranks = any(word.count("/") == 7 for word in text.split())
    family = (
        "shogi" if re.search(_NINE_RANKS, text.replace("%2B", "+")) else "chess" if has_eight_ranks else rules.family
    )
    return (rules if family == rules.family else rules_for(family)).read_position(text)


def is_position(text: str) -> bool:
    """Whether the text is a single position rather than a game."""
    has_moves = re.search(r"\d\.|\bmoves\s+\S", text)
    return bool(_POSITION_ALONE.fullmatch(text.strip())) and text.count("[") <= 1 and not has_moves
