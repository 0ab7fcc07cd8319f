"""The recovery of a training store ends, and says what is lost, wherever its files are cut off."""

import sqlite3
from contextlib import closing
from itertools import islice

import pytest

from frontend.training import checksums, recovery
from frontend.training.change_log import ChangeLog

ROWS = 15


def test_a_page_that_is_cut_off_gives_each_row_once(tmp_path):
    path = tmp_path / "store.sqlite"
    with closing(sqlite3.connect(path, isolation_level=None)) as store:
        store.executescript("PRAGMA page_size = 4096; CREATE TABLE cards (text); CREATE TABLE sums (name, row, sum)")
        store.executemany("INSERT INTO cards VALUES (?)", [("x" * 600,)] * ROWS)
    sound = path.read_bytes()
    for cut in (500, 1500, 3000):
        path.write_bytes(sound[:-cut])
        with closing(recovery._tolerant(path)) as source:
            numbers = [row[0] for row in islice(recovery._readable_rows(source, "SELECT rowid, text FROM cards"), 99)]
        assert numbers[:12] == list(range(1, 13)) and len(set(numbers)) == len(numbers) and 0 not in numbers


@pytest.mark.parametrize("cut", [0, 3, len("\n12345678 save 2 1")])
def test_a_log_that_ends_inside_a_save_is_not_called_whole(tmp_path, cut):
    log = ChangeLog(path := tmp_path / "store.sqlite")
    for number in (1, 2):
        log.append(number, {("cards", number): repr((number, "card"))}, has_rows=True)
    log.path.write_bytes(log.path.read_bytes()[: log.size - cut])
    layout = recovery.Layout(checksums.VERSION, "CREATE TABLE cards (text);" + checksums.SCHEMA, {}, {})
    (scratch := tmp_path / "scratch").mkdir()
    with closing(recovery.Recovery(path, layout, scratch)) as mending:
        assert mending.run("", "") == (not cut)
