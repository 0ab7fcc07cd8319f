"""Reading a library of version 1, in order to bring it to the present format."""

import contextlib
import json
import os
import sqlite3
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from frontend.config.locks import locked
from frontend.config.paths import data_folder
from frontend.config.sqlite import Sqlite
from frontend.document.library_saves import write_receipt
from frontend.library.mending.salvage import Rescued, Salvage
from frontend.library.records import MY_GAMES, plain_name
from frontend.library.storing import serials
from frontend.library.storing.arrays import Array
from frontend.library.storing.catalogue import MY_GAMES_ID, Catalogue, new_catalogue
from frontend.library.storing.pieces import pieces_of
from frontend.library.storing.zstd import zstd

_MARK = b"Poteza segment 1"
_SEGMENT_NAME = "[0-9a-f]" * 16 + ".segment"
_HEADER_START = 24
_GAMES_IN_BLOCK = 128
_COPIED_COLUMNS = {
    "aliases": "name, person",
    "collections": "id, name, is_removed",
    "segments": "file, collection, superseded_rows",
    "imports": "collection, input, games",
    "accounts": "collection, site, name, state",
    "site_games": "collection, id",
}
_TYPES = {
    "facts": (str, int),
    "aliases": (str, str),
    "collections": (int, str, int),
    "segments": (str, int, bytes),
    "imports": (int, str, int),
    "accounts": (int, str, str, str),
    "site_games": (int, str),
    "deletions": (bytes, str),
    "files": (bytes, str, int, str),
}
"""What the columns that are read must hold. Version 1 has no checksum, so a row of other types shows damage."""


def upgraded_catalogue(contents: bytes) -> tuple[bytes, bool]:
    """Returns the catalogue without its names, which the segments bring, and whether all of it could be read."""
    unread = []
    with contextlib.closing(Sqlite()) as old:
        old.load(contents)

        def rows(columns: str, table: str) -> list[Any]:
            try:
                found = old.run(f"SELECT {columns} FROM {table}").fetchall()
                sound = [row for row in found if tuple(map(type, row)) == _TYPES[table]]
            except (sqlite3.Error, UnicodeDecodeError):
                unread.append(table)
                return []
            if len(sound) < len(found) or not _is_consistent(old, table):
                unread.append(table)
            return sound

        def fill(new: Catalogue) -> None:
            new.run_many("UPDATE facts SET uuid = ?, last_game = ?", rows("uuid, last_game", "facts"))
            for table, columns in _COPIED_COLUMNS.items():
                places = ", ".join("?" for _ in columns.split())
                new.run_many(f"REPLACE INTO {table} ({columns}) VALUES ({places})", rows(columns, table))
            new.run_many(
                "UPDATE OR REPLACE aliases SET name = ? WHERE name = ?",
                [(plain_name(name), name) for name in new.column("SELECT name FROM aliases")],
            )
            new.run("REPLACE INTO collections (id, name) VALUES (?, ?)", (MY_GAMES_ID, MY_GAMES))
            query = (
                "DELETE FROM segments WHERE collection NOT IN (SELECT id FROM collections)"
                " OR length(superseded_rows) % 2 OR file NOT GLOB ?"
            )
            if new.run(query, (_SEGMENT_NAME,)).rowcount:
                unread.append("segments")
            for games, moved in rows("games, moved_files", "deletions"):
                deleted = serials.packed(np.frombuffer(games, "<i4", len(games) // 4))
                new.run("INSERT INTO deletions (games, moved_files) VALUES (?, ?)", (deleted, moved))
            for path, stamp, collection, games in rows("path, stamp, collection, games", "files"):
                if collection == MY_GAMES_ID:
                    new.run("REPLACE INTO files VALUES (?, ?, ?)", (path, stamp, games))
                else:
                    _keep_unread_save(data_folder() / os.fsdecode(path), stamp)
            if unread:  # Otherwise the games of a file whose row is lost would pass for deleted ones.
                new.run("UPDATE facts SET last_game = 0")

        return new_catalogue(fill=fill), not unread


def _is_consistent(old: Sqlite, table: str) -> bool:
    with contextlib.suppress(sqlite3.Error, UnicodeDecodeError):
        return bool(old.run(f"PRAGMA integrity_check({table})").fetchone() == ("ok",))
    return False


def _keep_unread_save(path: Path, stamp: str) -> None:
    """An opened game's file that is newer than its stamp may hold a save that the library has not taken in yet."""
    with contextlib.suppress(OSError, ValueError):
        if path.stat().st_mtime_ns > int(stamp.strip("(").partition(",")[0]):
            with locked(path):
                write_receipt(path, None)


def is_of_version_1(path: Path) -> bool:
    with contextlib.suppress(FileNotFoundError), path.open("rb") as file:
        return file.read(len(_MARK)) == _MARK
    return False


def read_segment(path: Path) -> Salvage:
    """Returns all that can be read of a segment. Its checksums say whether an array has changed, but not where."""
    data, changed = path.read_bytes(), set[str]()
    start = _HEADER_START + int.from_bytes(data[len(_MARK) : _HEADER_START], "little")

    def array(name: str) -> Array:
        kind, shape, position, checksum = places[name]
        items: Array = np.frombuffer(data, kind, shape[0], start + position)
        if zlib.crc32(items.data) != checksum:
            changed.add(name)
        return items

    try:
        places = json.loads(data[_HEADER_START:start])
        ids, flags, games = (array(name).tolist() for name in ("id", "flags", "game"))
        lines = pieces_of(array("moves").tobytes(), array("move_offsets") * 2)
        blocks = pieces_of(array("texts").tobytes(), array("text_offsets"))
        if changed & {"moves", "move_offsets"}:
            # The lower half of each fingerprint is the checksum of a main line.
            checksums = set((array("fingerprints") & 0xFFFF_FFFF).tolist())
            is_sound = [zlib.crc32(line) in checksums for line in lines]
        else:
            is_sound = [True] * len(ids)
    except (LookupError, ValueError, TypeError):
        return Salvage([], 0, is_intact=False)
    rescued, is_located = [], False
    for first, block in zip(range(0, len(ids), _GAMES_IN_BLOCK), blocks, strict=False):
        try:
            text = zstd.decompress(block)
            lengths = np.frombuffer(text, "<u4", min(_GAMES_IN_BLOCK, len(ids) - first))
        except (zstd.ZstdError, ValueError):
            is_located = True
            continue
        for row, own in enumerate(pieces_of(text, np.cumsum([lengths.nbytes, *lengths.tolist()])), first):
            serial = 0 if "id" in changed else ids[row]
            rescued.append(Rescued(row, serial, flags[row], games[row], lines[row] if is_sound[row] else None, own))
    is_doubtful = bool(changed & {"flags", "game"} or (changed & {"texts", "text_offsets"} and not is_located))
    return Salvage(rescued, len(ids), is_intact=not changed, is_doubtful=is_doubtful)
