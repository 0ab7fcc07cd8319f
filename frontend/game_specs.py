"""The list of games. A new game needs its folder in `rules/` and one line in `SPECS`.

Code is named here as `module:name` inside the family's folder, so that a game is imported only when it is first wanted.
"""

import importlib
import importlib.util
import os
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any, NamedTuple

from frontend.message import Message, PotezaError, mark


class Family(NamedTuple):
    """Games of one family share their engines, files and settings. The family has the name of its first game."""

    name: str
    suffixes: tuple[str, ...]
    """These are the endings of the file names that its reader takes."""
    reader: str
    formats: Mapping[str, str]
    """These are the formats that can be written, by name. The first one stores a game without losing anything."""
    book: str
    book_builder: str
    side_names: tuple[str, str]
    numbers_plies: bool = False
    """Whether each side's move has a number of its own. A list of games needs this and the sides without any rules."""
    needs: str = ""
    """This package is optional, and comes with the extra that has the family's name."""

    @property
    def is_installed(self) -> bool:
        return not self.needs or importlib.util.find_spec(self.needs) is not None

    def load(self, reference: str) -> Any:
        """Imports and returns what one of the references names."""
        if not self.is_installed:
            raise PotezaError(
                '{game} needs {package}. In Poteza\'s folder, type: pip install ".[{extra}]"',
                game=Message(SPEC_OF[self.name].title),
                package=self.needs,
                extra=self.name,
            )
        module, name = reference.split(":")
        return getattr(importlib.import_module(f"frontend.rules.{self.name}.{module}"), name)


class GameSpec(NamedTuple):
    code: int
    """The library stores this number with each game, so it must never change or be used again."""
    name: str
    """Flags, settings and messages call the game by this name."""
    title: str
    family: Family
    rules: str
    protocols: Mapping[str, str]
    """These protocols play the game. Each has the name of the variant that an engine must offer, if there is one."""


class DatabaseSpec(NamedTuple):
    """A binary format of another chess program. Poteza reads it, or says why it cannot, and never writes it."""

    suffix: str
    """The ending of the main file, which stands for the whole database."""
    reader: str = ""
    """The subclass of `Database` that reads it."""
    companions: tuple[str, ...] = ()
    """The endings of its other files. Only these can be asked for, and opening one of them opens the database."""
    refusal: str = ""
    """For a format without a reader, this names the way round it."""
    unread: tuple[str, ...] = ()
    """The endings of files that Poteza has no use for, such as search indexes. They too open the database."""


_CHESS = Family(
    name="chess",
    suffixes=(".pgn",),
    reader="pgn.source:PgnSource",
    formats={"pgn": "pgn.format:PGN"},
    book="book:PolyglotBook",
    book_builder="book:PolyglotBuilder",
    side_names=(mark("White"), mark("Black")),
)
_SHOGI = Family(
    name="shogi",
    suffixes=(".kif", ".kifu", ".ki2", ".ki2u", ".csa", ".sfen", ".usi", ".bod"),
    reader="files.source:ShogiSource",
    formats={"kif": "files.kif:KIF", "csa": "files.csa:CSA", "sfen": "files.sfen_lines:SFEN"},
    book="book:Joseki",
    book_builder="book:JosekiBuilder",
    side_names=(mark("Sente"), mark("Gote")),
    numbers_plies=True,
    needs="rsshogi",
)
_SHUFFLED_VARIANTS = {"uci": "uci_chess960", "cecp": "fischerandom"}

SPECS = (
    GameSpec(0, "chess", mark("Chess"), _CHESS, "rules:CHESS", {"uci": "", "cecp": ""}),
    GameSpec(1, "chess960", mark("Chess960"), _CHESS, "rules:CHESS960", _SHUFFLED_VARIANTS),
    GameSpec(2, "shogi", mark("Shogi"), _SHOGI, "rules:SHOGI", {"usi": ""}),
)

_NEWER_SCID = mark(
    "{file} is in the format of Scid 5, which Poteza cannot read. In Scid, copy the games into a new database of the"
    " type .si4, or export them as PGN."
)
_OLDER_SCID = mark(
    "{file} is in the format of Scid 3, which Poteza cannot read. Open it once in Scid 4, which makes a .si4 of it."
)
_OTHER_CHESSBASE = mark(
    "{file} is in a ChessBase format that Poteza cannot read. In ChessBase, copy the games into a new database of the"
    " type .cbh or .pgn."
)
_LOCKED = mark(
    "{file} is locked with a password. Open it in ChessBase, and then open the .cbh that ChessBase unpacks from it."
)
_CHESSBASE_COMPANIONS = (".cbg", ".cba", ".cbp", ".cbt", ".cbc", ".cbs", ".cbe", ".cbj", ".cbl")
_CHESSBASE_UNREAD = (".cbtt", ".cbm", ".cbb", ".cbgi", ".cit", ".cib", ".cit2", ".cib2")

DATABASES = (
    DatabaseSpec(".si4", "databases.scid.reader:ScidDatabase", (".sg4", ".sn4")),
    DatabaseSpec(".si5", companions=(".sg5", ".sn5"), refusal=_NEWER_SCID),
    DatabaseSpec(".si3", companions=(".sg3", ".sn3"), refusal=_OLDER_SCID),
    DatabaseSpec(".cbh", "databases.chessbase.reader:ChessBase", _CHESSBASE_COMPANIONS, unread=_CHESSBASE_UNREAD),
    DatabaseSpec(".cbv", "databases.chessbase.archive:ChessBaseArchive"),
    DatabaseSpec(".2cbh", companions=(".2cbg", ".2cba", ".2lid", ".2lgd", ".2lcd"), refusal=_OTHER_CHESSBASE),
    DatabaseSpec(".2cbv", refusal=_OTHER_CHESSBASE),
    DatabaseSpec(".cbf", refusal=_OTHER_CHESSBASE),
    DatabaseSpec(".cbone", refusal=_OTHER_CHESSBASE),
    DatabaseSpec(".cbz", refusal=_LOCKED),
)

SPEC_OF = {spec.name: spec for spec in SPECS}
SPEC_OF_CODE = {spec.code: spec for spec in SPECS}
FAMILIES = {spec.family.name: spec.family for spec in SPECS}
DATABASE_SUFFIXES = tuple(spec.suffix for spec in DATABASES if spec.reader)


def database_of(path: PurePath) -> DatabaseSpec | None:
    """Returns the format of the database that a file with this name is a part of."""
    suffix = path.suffix.lower()
    return next((spec for spec in DATABASES if suffix in (spec.suffix, *spec.companions, *spec.unread)), None)


def refuse_database(path: PurePath) -> None:
    """Raises a `PotezaError` if writing to this path, or through this link, would write to a part of a database."""
    if database_of(path) or database_of(PurePath(os.path.realpath(path))):
        raise read_only(path)


def read_only(path: PurePath) -> PotezaError:
    return PotezaError(
        "{file} is another program's database, which Poteza reads but never changes. Use a PGN file instead.", file=path
    )
