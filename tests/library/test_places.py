"""A library that is moved or away, and the files through which its games are opened."""

import shutil
from contextlib import closing

import numpy as np
import pytest

from frontend.library.importing import mirror
from frontend.library.keeping import deleting, moving
from frontend.library.listener import Listener
from frontend.library.places import AwayError
from frontend.library.storing.store import Library
from tests.helpers import IS_WINDOWS
from tests.library.helpers import add, command, count, found, pgn, random_games, save, take_in, texts


def test_moving(library, tmp_path):
    add(library, tmp_path, random_games(1, 5))
    library.close()
    command("move", tmp_path / "elsewhere")
    assert count() == 5 and [path.name for path in library.folder.iterdir()] == ["moved-to.txt"] and command("check")
    assert "already" in command("move", tmp_path / "elsewhere", status=1).stderr
    command("move", library.folder)
    assert count() == 5


def test_an_open_library_follows_a_move(library, tmp_path):
    add(library, tmp_path, random_games(1, 5))
    assert ("old copy" in command("move", tmp_path / "elsewhere").stderr) == IS_WINDOWS
    add(library, tmp_path, pgn(), into="Late")
    assert library.folder == tmp_path / "elsewhere" and count() == 6 and count("--in", "Late") == 1


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_a_library_that_is_away_does_not_become_a_new_one(library, tmp_path, leaves_mount_point):
    add(library, tmp_path, pgn())
    moving.move_library(library, drive := tmp_path / "drive", Listener())
    Library(drive).close()
    drive.rename(tmp_path / "unplugged")
    if leaves_mount_point:
        drive.mkdir()
    assert f"not in {drive}" in command("import", tmp_path / "games.pgn", status=1).stderr
    assert not list(drive.glob("*")) and drive.exists() == leaves_mount_point
    if leaves_mount_point:
        command("new")
        assert count() == 0 and not list(drive.glob("*"))
    else:
        command("move", tmp_path / "unplugged")
        assert count() == 1


def test_a_library_that_goes_while_it_is_open(library, tmp_path):
    add(library, tmp_path, pgn())
    library.close()
    library.folder.rename(tmp_path / "unplugged")
    with pytest.raises(AwayError), library.changing():
        pass
    (tmp_path / "unplugged").rename(library.folder)
    library.refresh()
    assert found(library) == [1]


def test_a_saved_game_keeps_its_place_even_if_deleted_meanwhile(library, tmp_path):
    add(library, tmp_path, pgn("1. a3") + pgn("1. b3") + pgn("1. c3"))
    deleting.delete_games(library, np.array([2, 3]), Listener())
    for words in ("Mine", "Again"):
        path = save(library, 2, pgn(f"1. h4 {{{words}}}"))
        assert found(library) == [1, 2] and words in texts(library)[1]
    path.unlink()
    take_in(library)
    assert "{Again}" in mirror.place_of(library, 2).path.read_text("utf-8")


def test_a_file_that_was_only_looked_at_changes_nothing(library, home, tmp_path):
    add(library, tmp_path, pgn("1. a3 {Secret}") + pgn("1. b3"))
    secret, other = (mirror.place_of(library, number).path for number in (1, 2))
    deleting.delete_games(library, np.array([1]), Listener())
    other.write_text(pgn("1. b4"), "utf-8")
    secret.touch()
    take_in(library)
    assert found(library) == [2] and "1. b3" in texts(library)[0]
    deleting.compact(library, Listener())
    assert not any(b"Secret" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_save_from_an_old_version_does_not_overwrite_newer_notes(library, home, tmp_path, monkeypatch):
    add(library, tmp_path, pgn())
    stale = mirror.place_of(library, 1)
    with monkeypatch.context() as patch:
        patch.setenv("POTEZA_HOME", str(tmp_path / "second home"))
        save(library, 1, pgn("1. e4 {Theirs} e5"))
    take_in(library)
    assert "{Theirs}" in texts(library)[0]
    said = []
    save(library, stale, pgn("1. e4 e5 {Mine}"), Listener(problem=said.append))
    assert ["{Theirs}" in texts(library)[0], "{Mine}" in texts(library)[1]] == [True, True] and "beside" in str(*said)
    save(library, stale, pgn("1. e4 e5 {Mine too}"))
    assert found(library) == [1, 2] and "{Mine too}" in texts(library)[1]
    assert "{Theirs}" in mirror.place_of(library, 1).path.read_text("utf-8")


@pytest.mark.parametrize("is_cut_off", [False, True])
def test_a_save_waits_for_the_library_also_in_a_copy_of_the_folder(library, home, tmp_path, monkeypatch, is_cut_off):
    add(library, tmp_path, pgn())
    path = save(library, 1, pgn("1. e4 {Mine} e5"), takes_in=False)
    if is_cut_off:
        path.write_bytes(path.read_bytes()[:-20])
    shutil.copytree(home, tmp_path / "copy")
    monkeypatch.setenv("POTEZA_HOME", str(tmp_path / "copy"))
    with closing(Library(tmp_path / "copy/library")) as copy:
        said = []
        list(mirror.take_in_changes(copy, Listener(problem=said.append)))
        assert ("1. e4 e5" if is_cut_off else "{Mine}") in texts(copy)[0] and len(said) == is_cut_off
