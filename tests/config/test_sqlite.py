import sqlite3
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from frontend.config.sqlite import LaterVersionError, Sqlite, uri_of

FIRST = {1: "CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('old')"}
SECOND = FIRST | {2: "ALTER TABLE notes ADD COLUMN stars INTEGER DEFAULT 3"}


@pytest.fixture
def file(tmp_path):
    with closing(Sqlite(tmp_path / "notes.sqlite")) as file:
        file.migrate(FIRST)
        yield file


def test_a_uri_never_names_a_host():
    assert uri_of(PurePosixPath("/club/šah?#1.sqlite")) == "file:///club/%C5%A1ah%3F%231.sqlite"
    assert uri_of(PureWindowsPath(r"D:\My games\a.sqlite")) == "file:///D:/My%20games/a.sqlite"
    assert uri_of(PureWindowsPath(r"\\server\share\a.sqlite")) == "file:////server/share/a.sqlite"


def test_each_step_runs_once_and_keeps_the_rows(file):
    file.migrate(SECOND)
    file.migrate(SECOND)
    assert (file.version, file.run("SELECT * FROM notes").fetchall()) == (2, [("old", 3)])


def test_a_step_that_fails_leaves_the_file_as_it_was(file):
    before = file.path.read_bytes()
    with pytest.raises(sqlite3.OperationalError):
        file.migrate(SECOND | {3: lambda: file.run("DELETE FROM no_such_table")})
    assert (file.version, file.path.read_bytes()) == (1, before)


def test_a_later_version_is_refused_and_left_alone(file):
    file.migrate(SECOND)
    before = file.path.read_bytes()
    with pytest.raises(LaterVersionError, match="later version"):
        file.migrate(FIRST)
    assert file.path.read_bytes() == before


def test_an_inner_transaction_is_rolled_back_with_the_outer_one(file):
    with closing(Sqlite(file.path)) as other, pytest.raises(KeyError), file.transaction():
        with file.transaction():
            file.run("DELETE FROM notes")
        assert other.is_being_written()
        raise KeyError
    assert file.column("SELECT text FROM notes") == ["old"]
