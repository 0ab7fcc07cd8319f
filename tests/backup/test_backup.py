"""Backing up and restoring, and a plain copy of the user's folder."""

import contextlib
import json
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from frontend.backup.manifest import NAME
from frontend.backup.running import running_command
from frontend.config import settings as keys
from frontend.config.engine_list import EngineList, EngineSpec
from frontend.config.paths import config_folder, data_folder
from frontend.config.settings import Settings
from frontend.config.tab_list import TabList, read_tab_list, write_tab_list
from frontend.match.match_file import load_match, save_match
from frontend.match.spec import Entrant, MatchSpec
from frontend.training.deck import Deck
from frontend.training.repertoires import repertoires
from tests import stores
from tests.helpers import IS_WINDOWS, only_on
from tests.library.helpers import pgn
from tests.stores import REPERTOIRE, contents, copy_home, other_state, run, training_state


@pytest.fixture
def backup(tmp_path, capsys):
    stores.fill()
    run(capsys, "backup", tmp_path / "backup.zip", "--without-library")
    return tmp_path / "backup.zip"


def import_game(capsys, folder, event):
    (folder / "in.pgn").write_text(pgn("1. d4 d5", Event=event), "utf-8")
    run(capsys, "library", "import", folder / "in.pgn", "--into", event)


def use_two_folders(monkeypatch, root):
    monkeypatch.delenv("POTEZA_HOME")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(root / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(root / "data"))


def repacked(backup, change):
    with zipfile.ZipFile(backup) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(files[NAME])
    change(files, manifest)
    with zipfile.ZipFile(backup, "w") as archive:
        for name, data in (files | ({NAME: json.dumps(manifest)} if NAME in files else {})).items():
            archive.writestr(name, data)


def test_a_backup_made_while_poteza_runs_restores_all_and_keeps_what_it_replaces(home, tmp_path, capsys):
    import_game(capsys, tmp_path, "Before")
    opened = stores.use_stores(0)
    right, game = (training_state(), other_state()), home / "games/0.pgn"
    os.utime(game, (10**9, 10**9))
    assert "backup.zip" in run(capsys, "backup", home / "backup.zip").out
    for store in (*opened, *stores.use_stores(1)):
        store.close()
    import_game(capsys, tmp_path, "After")
    replaced = contents(home)
    said = run(capsys, "restore", home / "backup.zip")
    (kept,) = (home / "replaced").iterdir()
    assert str(kept) in said.out and not said.err
    assert contents(kept) | {"backup.zip": replaced["backup.zip"]} == {
        name: data for name, data in replaced.items() if not name.startswith(("known-libraries", "opening-names"))
    }
    assert (training_state(), other_state()) == right and game.stat().st_mtime == 10**9
    listed = run(capsys, "library", "list")
    assert "Before" in listed.out and "After" not in listed.out and not listed.err


@only_on(sys.platform == "linux", "only Linux has two folders")
def test_a_backup_goes_from_one_folder_to_two_and_back(backup, tmp_path, monkeypatch, capsys):
    right = training_state(), other_state()
    use_two_folders(monkeypatch, tmp_path)
    run(capsys, "restore", backup)
    assert (training_state(), other_state()) == right
    assert Settings()[keys.RECENT] == [str(data_folder() / "repertoires/white.pgn")]
    assert (config_folder() / "books/own.bin").exists() and not (config_folder() / "games").exists()
    run(capsys, "backup", backup)
    monkeypatch.setenv("POTEZA_HOME", str(tmp_path / "third"))
    run(capsys, "restore", backup)
    assert (training_state(), other_state()) == right


def test_a_library_and_a_repertoire_from_outside_come_along(tmp_path, monkeypatch, capsys):
    (drive := tmp_path / "drive").mkdir()
    import_game(capsys, tmp_path, "Club")
    run(capsys, "library", "move", drive / "library")
    (drive / "black.pgn").write_text(REPERTOIRE, "utf-8")
    run(capsys, "train", "add", drive / "black.pgn", "--as", "repertoire", "--side", "second")
    run(capsys, "backup", backup := tmp_path / "backup.zip")
    (drive / "black.pgn").write_text("1. d4 d5 *", "utf-8")
    outside = contents(drive)
    said = run(capsys, "restore", backup).out
    assert contents(drive) == outside and said.count("has been left as it is") == 2
    assert (data_folder() / "repertoires/black.pgn").read_text("utf-8") == REPERTOIRE
    shutil.rmtree(drive)
    monkeypatch.setenv("POTEZA_HOME", str(new := tmp_path / "new"))
    run(capsys, "restore", backup)
    assert "Club" in run(capsys, "library", "list").out and not drive.exists()
    with contextlib.closing(Deck()) as deck:
        assert [one.path for one in repertoires(deck)] == [(new / "repertoires/black.pgn").resolve()]


def test_a_backup_without_the_library_leaves_the_library(backup, tmp_path, capsys):
    import_game(capsys, tmp_path, "Club")
    run(capsys, "library", "move", tmp_path / "drive")
    (opened := data_folder() / "opened/other/1/Club.pgn").parent.mkdir(parents=True)
    opened.touch()
    run(capsys, "restore", backup)
    assert opened.exists()
    assert Settings()[keys.LIBRARY_FOLDER] == str(tmp_path / "drive") and "Club" in run(capsys, "library", "list").out
    assert not any(name.startswith("library") for name in zipfile.ZipFile(backup).namelist())


def test_a_library_that_cannot_be_read_is_named_and_the_rest_is_backed_up(tmp_path, capsys):
    (tmp_path / "drive").write_text("", "utf-8")
    Settings()[keys.LIBRARY_FOLDER] = str(tmp_path / "drive/library")
    assert "all but the library" in run(capsys, "backup", tmp_path / "b.zip", status=1).err
    assert "config/settings.yaml" in zipfile.ZipFile(tmp_path / "b.zip").namelist()


def test_no_secret_is_in_a_backup(home, tmp_path, monkeypatch, capsys):
    secrets = seat, key, token, password, argument = "s" * 22, "k" * 43, "lip_" + "T" * 20, "open sesame", "hunter2"
    (home / "remote").mkdir()
    (home / "remote/1.json").write_text(json.dumps({"room": {"secrets": [seat]}}), "utf-8")
    (home / "games").mkdir()
    (home / "games/a.pgn").write_text(f"1. e4 {{http://127.0.0.1:4000/#{key} {seat} {token}}} e5 *", "utf-8")
    write_tab_list(home / "windows/1/tabs.json", TabList([{"text": f"1. d4 {{{seat}}} *"}], [], 0, 1))
    for size in ("16", "32"):
        spec = EngineSpec("Cloud", ("cloud", "--api-key", argument), options={"Password": password, "Hash": size})
        EngineList().save(spec, "Cloud")
    backup = tmp_path / "b.zip"
    assert "engines.yaml was left out" in run(capsys, "backup", backup, "--without-library").err
    with zipfile.ZipFile(backup) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert b"1. e4" in everything and not [secret for secret in secrets if secret.encode() in everything]
    assert not run(capsys, "restore", backup).err and seat in (home / "remote/1.json").read_text("utf-8")
    assert EngineList().named("Cloud").options["Hash"] == "32"
    assert read_tab_list(home / "windows/1/tabs.json").tabs == [{"text": f"1. d4 {{{'x' * 22}}} *"}]


def with_file(name):
    return lambda files, manifest: (files.update({name: b"x"}), manifest["files"].update({name: 0}))


OUTSIDE = "../x", "data/../../x", "/x", "data//x", "data/.restore/plan.json", "data/remote/1.json", "config", "x/y"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        *((with_file(name), "may not write") for name in OUTSIDE),
        (lambda files, manifest: files.pop(NAME), "not a backup"),
        (lambda files, manifest: files.pop("data/games/0.pgn"), "damaged"),
        (lambda files, manifest: manifest.update(files=[]), "damaged"),
        (lambda files, manifest: manifest.update(version=2), "later version"),
    ],
)
def test_a_bad_zip_changes_nothing(home, tmp_path, capsys, change, words):
    (home / "games").mkdir()
    (home / "games/0.pgn").write_text("1. e4 *", "utf-8")
    run(capsys, "backup", backup := tmp_path / "b.zip", "--without-library")
    repacked(backup, change)
    before = contents(tmp_path)
    assert words in run(capsys, "restore", backup, status=1).err and contents(tmp_path) == before


def test_a_damaged_backup_is_refused_or_restores_the_same(backup, home, capsys):
    sound, right, refused = backup.read_bytes(), (training_state(), other_state()), 0
    cases = [sound[:size] for size in (0, 1, len(sound) // 2, len(sound) - 1)]
    cases += [sound[:at] + bytes([sound[at] ^ 16]) + sound[at + 1 :] for at in range(7, len(sound), len(sound) // 12)]
    for data in cases:
        backup.write_bytes(data)
        before = contents(home)
        if stores.main(["restore", str(backup)]):
            refused += 1
            assert contents(home) == before and backup.name in capsys.readouterr().err
        else:
            assert (training_state(), other_state()) == right
    assert refused > 10


def test_a_file_of_games_is_not_replaced_by_a_backup(tmp_path, capsys):
    (file := tmp_path / "games.pgn").write_text("1. e4 *", "utf-8")
    assert "not a ZIP" in run(capsys, "backup", file, status=1).err and file.read_text("utf-8") == "1. e4 *"


def test_a_restore_that_is_killed_at_any_step_is_finished_by_the_next_start(
    backup, home, tmp_path, monkeypatch, capsys
):
    right, rename = (training_state(), other_state()), Path.rename
    for store in stores.use_stores(2):
        store.close()
    old = contents(home)
    for step in range(99):
        folder, steps = copy_home(home, tmp_path / str(step), monkeypatch), iter(range(step))

        def dying(path, target, steps=steps):
            if next(steps, None) is None:
                raise SystemExit
            return rename(path, target)

        with monkeypatch.context() as patch, contextlib.suppress(SystemExit):
            patch.setattr(Path, "rename", dying)
            run(capsys, "restore", backup)
            break
        assert "has been restored" in run(capsys, "engines").err and (training_state(), other_state()) == right
        assert contents(next((folder / "replaced").iterdir())) == old and not (folder / ".restore").exists()
    assert 10 < step < 98


def test_a_restore_is_refused_while_a_command_runs(backup, home, capsys):
    before = contents(home)
    with running_command():
        assert "Another Poteza is running" in run(capsys, "restore", backup, status=1).err
    assert contents(home) == before


def test_a_plain_copy_of_the_folder_works(home, tmp_path, monkeypatch):
    stores.fill()
    entrants = Entrant(str(home / "books/engine")), Entrant("pogon")
    (home / "matches").mkdir()
    save_match(MatchSpec(entrants, home / "matches/a.pgn", openings=home / "games/0.pgn"), home / "matches/a.yaml")
    Settings()[keys.LAST_MATCH] = str(home / "matches/a.yaml")
    assert not [name for name, data in contents(home).items() if os.fsencode(home) in data]
    copy = copy_home(home, tmp_path / "copy", monkeypatch)
    with contextlib.closing(Deck()) as deck:
        assert [one.path for one in repertoires(deck)] == [(copy / "repertoires/white.pgn").resolve()]
    assert Settings()[keys.RECENT] == [str(copy / "repertoires/white.pgn")]
    engine, match = EngineList().named("Own 0"), load_match(Path(Settings()[keys.LAST_MATCH]))
    assert (engine.command, engine.options["BookFile"]) == ((str(copy / "books/engine"),), str(copy / "books/own.bin"))
    assert (match.entrants[0].engine, match.openings) == (engine.command[0], copy / "games/0.pgn")


@only_on(not IS_WINDOWS and sys.platform != "darwin", "these names and modes are Linux's")
def test_odd_names_and_programs_survive(home, tmp_path, capsys):
    (home / "engines").mkdir()
    files = [home / "engines" / name for name in ("a\\b:c", os.fsdecode(b"\xe8rni"), "二角")]
    for file in files:
        file.write_bytes(b"\0program")
        file.chmod(0o755)
    run(capsys, "backup", tmp_path / "b.zip", "--without-library")
    run(capsys, "restore", tmp_path / "b.zip")
    assert all(os.access(file, os.X_OK) for file in files)
