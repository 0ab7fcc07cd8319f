"""What is remembered of a book outlasts damage, a new scan and a backup."""

import contextlib
import os
import sqlite3
from pathlib import Path

import pytest

from frontend.config import repairs
from frontend.config.sqlite import LaterVersionError
from frontend.scan.books import store
from frontend.scan.books.records import Corrected
from frontend.scan.books.store import Bookmark, BookStore, store_path
from tests.helpers import poteza
from tests.scan.books.pages import BACK_RANK, OPERA, diagram_at, page

SCANNED = page(3, f"{BACK_RANK}\n1.Rd8#")
CORRECTED = Corrected(**vars(diagram_at(42, 101, OPERA)), refused_rights="k")


@pytest.fixture(autouse=True)
def _filled(home):
    with contextlib.closing(BookStore("key")) as book:
        book.put(SCANNED)
        book.correct(3, CORRECTED)
        book.set_bookmark(Path("a.pdf"), Bookmark(3.5, 2))


def run_sql(query):
    with contextlib.closing(sqlite3.connect(store_path(), isolation_level=None)) as database:
        database.execute(query)


def test_a_correction_outlasts_a_new_scan(monkeypatch):
    book = BookStore("key")
    assert book.tokens(3) == SCANNED.tokens and book.figures()[3][0].diagram.fen == f"{OPERA} w - - 0 1"
    assert BookStore("other").figures() == {}
    monkeypatch.setattr(store, "SCAN_VERSION", 2)
    assert book.figures() == {} and book.corrected(3, SCANNED.figures)[0].diagram == CORRECTED


def test_damage_costs_only_what_can_be_found_again():
    run_sql("DROP TABLE pages")
    repairs.listen((said := []).append)
    book = BookStore("key")
    assert (book.figures(), book.bookmark()) == ({}, (3.5, 2)) and "books.sqlite.damaged" in str(said[0])
    assert book.corrected(3, SCANNED.figures)[0].diagram == CORRECTED


def test_a_file_of_noise_is_set_aside():
    store_path().write_bytes(b"noise" * 500)
    assert BookStore("key").bookmark() is None
    assert store_path().with_suffix(".sqlite.damaged").read_bytes() == b"noise" * 500


def test_a_later_version_is_left_alone():
    run_sql("PRAGMA user_version = 2")
    with pytest.raises(LaterVersionError):
        BookStore("key")


def test_a_backup_has_the_corrections_and_the_place(tmp_path, monkeypatch):
    assert poteza("backup", tmp_path / "b.zip", "--without-library").returncode == 0
    monkeypatch.setenv("POTEZA_HOME", str(tmp_path / "new"))
    assert poteza("restore", tmp_path / "b.zip").returncode == 0
    book = BookStore("key")
    assert book.bookmark() == (3.5, 2) and book.figures()[3][0].diagram == CORRECTED


@pytest.mark.parametrize(("old", "new"), [(b'"shown":"......k', b'"shown":"......q'), (b"Rd8", b"Rd7")])
def test_a_page_with_a_changed_byte_is_scanned_again(old, new):
    data = store_path().read_bytes()
    assert old in data
    store_path().write_bytes(data.replace(old, new))
    assert BookStore("key").figures() == {}


def test_damage_deep_in_the_file_is_mended_under_two_open_windows():
    with contextlib.closing(BookStore("key")) as book:
        for number in range(4, 40):
            book.put(SCANNED._replace(number=number))
    store_path().write_bytes(store_path().read_bytes()[:-4096] + bytes(4096))
    repairs.listen((said := []).append)
    book, other = BookStore("key"), BookStore("key") if os.name == "posix" else None
    assert book.figures() == {} and len(said) == 1
    (other or book).put(SCANNED)
    assert book.figures()[3][0].diagram == CORRECTED
