"""A checksum for each row of a database, since SQLite does not notice a value that has changed on the disk."""

import sqlite3
import zlib
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from frontend.config.sqlite import Sqlite

VERSION = 3
_VERSIONS_WITH_SUMS = (2, 3, 4)
"""Only a database that has had tables added is at version 4."""
# `saves` has one row. Its number counts the transactions, and `layout` is the checksum of the schema.
SCHEMA = """
CREATE TABLE sums (name TEXT, row INTEGER, sum INTEGER, PRIMARY KEY (name, row)) WITHOUT ROWID;
CREATE TABLE saves (version INTEGER, number INTEGER, layout INTEGER, sum INTEGER)
"""

Tables = dict[str, list[str]]
"""Each table's name, with the names of its columns."""


class CorruptionError(sqlite3.DatabaseError):
    """The file does not hold what was written to it."""


def row_text(values: Sequence[object]) -> str:
    return ascii(tuple(values))


def row_sum(*values: object) -> int:
    return zlib.crc32(ascii(values).encode())


def _require(is_true: object) -> bool:
    if not is_true:
        raise CorruptionError("a row does not match its checksum")
    return True


def _unpacked(data: bytes) -> str | None:
    try:
        return zlib.decompress(data).decode()
    except (zlib.error, UnicodeError):
        return None


def connect(path: Path | None = None, wait_seconds: float = 5) -> Sqlite:
    """Opens a database whose queries can compute and require checksums, and unpack compressed text."""
    connection = Sqlite(path, wait_seconds)
    connection.define("row_sum", row_sum)
    connection.define("require", _require)
    connection.define("unpacked", _unpacked)
    return connection


def tables_of(connection: Sqlite, lookups: Collection[str] = ()) -> Tables:
    """Returns the tables whose rows have checksums. The `lookups` have none, for they follow from the others."""
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN ('sums', 'saves')"
    columns = "SELECT name FROM pragma_table_info(?)"
    return {name: connection.column(columns, name) for name in connection.column(query) if name not in lookups}


def _values(tables: Tables, name: str, row: str) -> str:
    return ", ".join(f"{row}.{column}" for column in ("rowid", *tables[name]))


def matches_sum(tables: Tables, name: str, row: str = "") -> str:
    """Returns SQL that says whether a table's current row is as it was written."""
    stored = f"SELECT sum FROM sums WHERE sums.name = '{name}' AND sums.row = {row or name}.rowid"
    return f"row_sum({_values(tables, name, row or name)}) IS ({stored})"


def keep_sums(connection: Sqlite, tables: Tables, changes: dict[tuple[str, int], str]) -> None:
    """From now on, each row that the connection changes gets its checksum, and its text goes into `changes`."""

    def changed(name: str, row: int, *values: object) -> int:
        changes[name, row] = text = row_text((row, *values))
        return zlib.crc32(text.encode())

    connection.define("changed", changed)
    connection.run("PRAGMA recursive_triggers = ON")  # Otherwise REPLACE would delete a row unseen.
    for name in tables:
        forget = f"DELETE FROM sums WHERE name = '{name}' AND row = old.rowid; SELECT changed('{name}', old.rowid);"
        note = f"INSERT INTO sums VALUES ('{name}', new.rowid, changed('{name}', {_values(tables, name, 'new')}));"
        # A damaged row must not get a fresh checksum when another of its values is changed.
        verify = f"SELECT require({matches_sum(tables, name, 'old')});"
        for event, body in {"INSERT": note, "UPDATE": verify + forget + note, "DELETE": forget}.items():
            connection.run(f"CREATE TEMP TRIGGER {name}_{event} AFTER {event} ON main.{name} BEGIN {body} END")


def seal(connection: Sqlite, tables: Tables, number: int, version: int) -> None:
    """Computes the checksums of these tables and of the schema afresh."""
    connection.run("DELETE FROM saves")
    for name in tables:
        connection.run("DELETE FROM sums WHERE name = ?", (name,))
        connection.run(f"INSERT INTO sums SELECT '{name}', rowid, row_sum({_values(tables, name, name)}) FROM {name}")
    facts = version, number, _layout(connection)
    connection.run("INSERT INTO saves VALUES (?, ?, ?, ?)", (*facts, row_sum(*facts)))
    connection.run(f"PRAGMA user_version = {version}")


def _layout(connection: Sqlite) -> int:
    return row_sum(*connection.run("SELECT type, name, tbl_name, sql FROM sqlite_master ORDER BY name"))


def save_number(connection: Sqlite) -> int:
    """Returns how many transactions the database has had."""
    rows = connection.run("SELECT version, number, layout, sum FROM saves").fetchall()
    if len(rows) != 1 or rows[0][0] not in _VERSIONS_WITH_SUMS or row_sum(*rows[0][:3]) != rows[0][3]:
        raise CorruptionError("its count of saves is damaged")
    return int(rows[0][1])


def count_save(connection: Sqlite) -> None:
    connection.run("UPDATE saves SET number = number + 1, sum = row_sum(version, number + 1, layout)")


def verify_layout(connection: Sqlite) -> None:
    if connection.run("SELECT layout FROM saves").fetchall() != [(_layout(connection),)]:
        raise CorruptionError("its schema has changed")


def verify_structure(connection: Sqlite) -> None:
    """Raises a `CorruptionError` unless all pages are well formed and each index agrees with its table."""
    if connection.run("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
        raise CorruptionError("its pages are damaged")


def verify_lookups(connection: Sqlite, lookups: Mapping[str, str]) -> None:
    """Raises a `CorruptionError` unless each of these tables has just the rows that its query gives."""
    for name, query in lookups.items():
        is_alike = f"SELECT count(*) = (SELECT count(*) FROM {name}) FROM ({query})"
        if not connection.one(is_alike) or connection.run(f"{query} EXCEPT SELECT * FROM {name} LIMIT 1").fetchall():
            raise CorruptionError("an index does not match its table")


def verify_rows(connection: Sqlite, tables: Tables) -> None:
    """Raises a `CorruptionError` if a row has changed, come or gone since its checksum was written."""
    for name in tables:
        count = f"SELECT count(*) FROM sums WHERE name = '{name}'"
        query = f"SELECT count(*), total({matches_sum(tables, name)}), ({count}) FROM {name}"
        if len(set(connection.run(query).fetchall()[0])) > 1:
            raise CorruptionError("a row does not match its checksum")
