"""Mishaps that come together: two lost files, a move during a change, a failed write before a query."""

import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from frontend.cli.library import open_library
from frontend.config.settings import Settings
from frontend.library.importing import mirror
from frontend.library.keeping import deleting, merging, moving, upkeep
from frontend.library.listener import Listener
from frontend.library.storing.catalogue import Catalogue
from frontend.library.storing.store import Library
from frontend.message import PotezaError
from tests.helpers import IS_WINDOWS, only_on
from tests.library.helpers import add, command, found, pgn, save, take_in, texts
from tests.library.test_recovery import contents, opened, released  # noqa: F401 (a fixture)


def test_a_change_that_waited_for_a_move_follows_it(library, tmp_path, monkeypatch):
    add(library, tmp_path, pgn() + pgn("1. d4"))
    deleting.delete_games(library, np.array([2]), Listener())
    source, run, begun = library.folder, library.catalogue.run, []

    def wait_for_the_move(query, values=()):
        if query == "BEGIN IMMEDIATE":
            begun.append(query)
            assert len(begun) < 5
            if len(begun) == 1:
                with closing(Library(source)) as other:
                    moving.move_library(other, tmp_path / "new", Listener())
        return run(query, values)

    monkeypatch.setattr(library.catalogue, "run", wait_for_the_move)
    assert deleting.remove_collection(library, "Test") == 1
    assert library.folder == tmp_path / "new"
    assert IS_WINDOWS or not list(source.glob("*.segment"))  # Windows keeps the files that the waiting one had open.


def test_a_library_that_cannot_be_written_still_answers_rightly(library, home, tmp_path, monkeypatch):
    add(library, tmp_path, pgn())
    (home / "games").mkdir()
    (home / "games/own.pgn").write_text(pgn("1. c4"), "utf-8")

    def refuse(catalogue, count):
        raise sqlite3.OperationalError("attempt to write a readonly database")

    monkeypatch.setattr(Catalogue, "new_game_ids", refuse)
    with open_library(Settings(), needs_my_games=True) as read_only:
        assert found(read_only) == [1]


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:40])])
def test_an_older_version_in_the_place_of_a_lost_one_is_a_loss(library, tmp_path, harm):
    add(library, tmp_path, pgn("1. e4 {Old}"))
    older = contents(library.folder)
    save(library, 1, pgn("1. e4 {New}"))
    newer = library.segments[0].path
    library.close()
    harm(newer)
    for path in (path for path in older if path.suffix == ".segment"):
        path.write_bytes(older[path])
    mended, said = opened(library.folder)
    with mended:
        assert any(newer.name in text and "are lost" in text and ": 1." in text for text in said)


@pytest.mark.parametrize("is_older", [False, True])
def test_a_segment_that_is_lost_with_the_catalogue_is_named(library, tmp_path, is_older):
    add(library, tmp_path, pgn())
    older, catalogue = contents(library.folder), library.folder / "library.sqlite"
    add(library, tmp_path, pgn("1. c4"))
    add(library, tmp_path, pgn("1. d4"), "Later")
    path = library.segments[-1].path
    library.close()
    path.unlink()
    catalogue.write_bytes(older[catalogue] if is_older else b"")
    mended, said = opened(library.folder)
    with mended:
        assert any(f"{path} is missing. Games of Later" in text for text in said)


def test_an_older_catalogue_without_the_ledger_brings_nothing_back(library, tmp_path):
    add(library, tmp_path, pgn() + pgn("1. d4"))
    older = contents(library.folder)
    add(library, tmp_path, pgn("1. c4"))
    deleting.delete_games(library, np.array([1]), Listener())
    ledger, catalogue = library.files()[-1], library.folder / "library.sqlite"
    library.close()
    ledger.unlink()
    catalogue.write_bytes(older[catalogue])
    with opened(library.folder)[0] as mended:
        assert found(mended) == [2, 3] and deleting.undo_deletion(mended, Listener()) == 1


@pytest.mark.parametrize("pair", [(1, 2), (2, 1)])
def test_undo_brings_back_a_game_that_another_holds(library, tmp_path, pair):
    add(library, tmp_path, pgn(Event="One") + pgn(Event="Other"))
    merging.merge_games(library, *pair)
    assert deleting.undo_deletion(library, Listener()) == 1 and sorted(found(library)) == [1, 2]


def test_a_move_that_was_cut_off_can_be_made_again(library, tmp_path, monkeypatch):
    add(library, tmp_path, pgn())
    target, replace = tmp_path / "new", Path.replace

    def fail_at_the_catalogue(path, new):
        if new == target / "library.sqlite":
            raise KeyboardInterrupt
        return replace(path, new)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", fail_at_the_catalogue)
        moving.move_library(library, target, Listener())
    library.refresh()
    moving.move_library(library, target, Listener())
    with closing(Library(target)) as moved:
        assert found(moved) == [1]


def test_a_folder_that_the_settings_cannot_name_is_refused(library, tmp_path):
    add(library, tmp_path, pgn())
    with pytest.raises(PotezaError, match="space at the end"):
        moving.move_library(library, tmp_path / "new ", Listener())
    assert found(library) == [1]


def test_a_late_save_finds_a_collection_that_no_file_can_be_named_after(library, tmp_path):
    add(library, tmp_path, pgn(), "Club: 2020/21")
    save(library, mirror.place_of(library, 1), pgn("1. e4 {Saved}"), takes_in=False)
    library.change(lambda: library.forget(np.array([1])))
    take_in(library)
    assert [one.name for one in upkeep.overview(library).collections] == ["My games", "Club: 2020/21"]
    assert "{Saved}" in texts(library, collection="Club: 2020/21")[0]


@only_on(sys.platform == "linux", "only there can a file's name be any bytes")
def test_odd_names_do_not_stop_the_library(library, tmp_path):
    add(library, tmp_path, pgn())
    (library.folder / "folder.segment").mkdir()
    shutil.copy(library.segments[0].path, library.folder / "\udcff.segment")
    assert not command("alias", "me", "\udcff").stderr and command("list").stdout.split() == ["1", "Test"]


@pytest.mark.parametrize(
    "harm",
    [
        "UPDATE segments SET file = NULL WHERE rowid = (SELECT min(rowid) FROM segments)",
        "UPDATE segments SET superseded_rows = 'text'",
        "UPDATE segments SET collection = 99",
        "UPDATE collections SET is_removed = 1",
        "INSERT INTO deletions (games) VALUES (NULL)",
        "UPDATE files SET path = NULL",
    ],
)
def test_a_damaged_row_of_version_1_costs_no_game(released, harm):  # noqa: F811
    with closing(sqlite3.connect(released / "library.sqlite", isolation_level=None)) as connection:
        connection.execute(harm)
    with opened(released)[0] as library:
        take_in(library)
        assert sum(one.games for one in upkeep.overview(library).collections) >= 18
        assert len(found(library, event="klubski", without_my_games=True)) == 12
