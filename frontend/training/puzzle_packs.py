"""The rated puzzles of large files, stored in compressed packs. Their form has been checked, but not their moves.

A pack has a few hundred puzzles from one band of ratings. An import so writes little, and nearly all of it at the
end of the file, however large the store is. Two tables lead from a name, and from a theme and a band, to the packs.
"""

import json
import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from frontend.training.database import Database

BAND = 25
"""A band has this many ratings."""
_MOST_IN_A_PACK = 250
_COMPRESSION = 1
# `names` is a JSON list, `themes` a JSON object with each theme's count, and `rows` has a line for each name.
SCHEMA = """
CREATE TABLE packs (
    band INTEGER, themes TEXT, names TEXT, rows BLOB,
    CHECK (typeof(rows) = 'blob' AND json_valid(themes) AND json_valid(names))
);
CREATE TABLE packs_by_name (name TEXT PRIMARY KEY, pack INTEGER) WITHOUT ROWID;
CREATE TABLE packs_by_theme (theme TEXT, band INTEGER, pack INTEGER, PRIMARY KEY (theme, band, pack)) WITHOUT ROWID
"""
LOOKUPS = {
    "packs_by_name": "SELECT value, packs.rowid FROM packs, json_each(names)",
    "packs_by_theme": "SELECT key, band, packs.rowid FROM packs, json_each(themes)",
}
_KEYS = {"packs_by_name": "name, pack", "packs_by_theme": "theme, band, pack"}
# It steps from one band to the next, which reads far less than DISTINCT would.
_BANDS = """SELECT band FROM (
    WITH RECURSIVE found (band) AS (
        SELECT min(band) FROM packs_by_theme WHERE theme = ?1
        UNION ALL
        SELECT (SELECT min(band) FROM packs_by_theme AS next WHERE theme = ?1 AND next.band > found.band)
        FROM found WHERE band IS NOT NULL
    ) SELECT band FROM found
) WHERE band IS NOT NULL"""
_MOVE = "[a-h][1-8][a-h][1-8][qrbn]?"
_FORM = re.compile(
    r"[!-~]{1,64}+\t((?:[1-8pnbrqkPNBRQK]{1,8}+/){7}[1-8pnbrqkPNBRQK]{1,8}+) [wb] (?:[KQkq]{1,4}+|-) (?:-|[a-h][36])"
    rf"(?: \d{{1,4}}+ \d{{1,4}}+)?\t{_MOVE}(?> {_MOVE})++\t[1-9]\d{{1,3}}+\t(?:\w{{1,40}}+(?> \w{{1,40}}+)*+)?",
    re.ASCII,
).fullmatch
_SQUARES = bytes.maketrans(b"/12345678pnbrqkPNBRQK", bytes([*range(9), *[1] * 12]))


class Row(NamedTuple):
    """An import passes a row around as its cells with tabs between them, which takes less time and memory."""

    name: str
    fen: str
    moves: str
    rating: str
    themes: str


def has_usual_form(text: str) -> bool:
    """Says whether a row has a name, 64 squares, two or more moves, a rating and themes, as Lichess writes them."""
    found = _FORM(text)
    return found is not None and sum(found[1].encode().translate(_SQUARES)) == 64


class Packs:
    """Each method that changes the packs returns how many puzzles of each theme it has added or removed."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, texts: Iterable[str]) -> Counter[str]:
        """Takes rows of the usual form, whose names are new."""
        bands, packs, total = defaultdict[int, list[str]](list), [], Counter[str]()
        for text in texts:
            bands[int(text.rsplit("\t", 2)[1]) // BAND].append(text)
        for band, own in sorted(bands.items()):
            parts = -(-len(own) // _MOST_IN_A_PACK)
            for part in range(parts):
                names, _, rows = zip(*(text.partition("\t") for text in own[part::parts]), strict=True)
                themes = Counter(chain.from_iterable({"", *row.rpartition("\t")[2].split()} for row in rows))
                packs.append((band, _json(themes), _json(names), zlib.compress("\n".join(rows).encode(), _COMPRESSION)))
                total.update(themes)
        with self._database.changing():
            last = self._database.one("SELECT max(rowid) FROM packs") or 0
            self._database.for_all("INSERT INTO packs VALUES (?, ?, ?, ?)", packs)
            for table, query in LOOKUPS.items():
                self._database.rows(f"REPLACE INTO {table} {query} WHERE packs.rowid > ? ORDER BY 1, 2", last)
        return total

    def remove(self, packs: Collection[int]) -> Counter[str]:
        database, total, listed = self._database, Counter[str](), _json(list(packs))
        are_these = "WHERE packs.rowid IN (SELECT value FROM json_each(?))"
        with database.changing():
            for themes, _ in database.rows(f"SELECT themes, {database.sound('packs')} FROM packs {are_these}", listed):
                total.update(json.loads(themes))
            for table, query in LOOKUPS.items():
                database.rows(f"DELETE FROM {table} WHERE ({_KEYS[table]}) IN ({query} {are_these})", listed)
            database.rows(f"DELETE FROM packs {are_these}", listed)
        return total

    def rows(self, pack: int) -> list[Row]:
        """Returns nothing for a pack that is gone, as it can be after a recovery or in another process."""
        query = f"SELECT names, unpacked(rows) FROM packs WHERE rowid = ? AND {self._database.sound('packs')}"
        return [
            Row(name, *line.split("\t"))
            for names, text in self._database.rows(query, pack)
            for name, line in zip(json.loads(names), text.split("\n"), strict=True)
        ]

    def holding(self, names: Iterable[str]) -> list[int]:
        query = "SELECT DISTINCT pack FROM json_each(?) CROSS JOIN packs_by_name ON name = value"
        return [pack for (pack,) in self._database.rows(query, _json(sorted(names)))]

    def of_theme(self, theme: str, most: int = -1) -> list[int]:
        query = "SELECT pack FROM packs_by_theme WHERE theme = ? LIMIT ?"
        return [pack for (pack,) in self._database.rows(query, theme, most)]

    def bands(self, theme: str) -> list[int]:
        return [band for (band,) in self._database.rows(_BANDS, theme)]

    def in_band(self, theme: str, band: int, rng: random.Random) -> Iterator[list[Row]]:
        """Yields the rows that have a theme, a pack at a time. The packs come in a random order."""
        packs = self._database.rows("SELECT pack FROM packs_by_theme WHERE theme = ? AND band = ?", theme, band)
        rng.shuffle(packs)
        for (pack,) in packs:
            yield [row for row in self.rows(pack) if not theme or f" {theme} " in f" {row.themes} "]


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
