"""Backups, recovery and other players' training in the window, and the folder that release e2dc21b wrote."""

import contextlib
import random
import zipfile

import pytest
from PyQt6.QtGui import QDesktopServices

from frontend.config import settings as keys
from frontend.config.paths import restore_plan
from frontend.config.settings import Settings
from frontend.config.tab_list import FILE_NAME, TabList, write_tab_list
from frontend.training.deck import Deck
from frontend.training.people import Decks, people
from frontend.training.progress import figures
from frontend.training.repertoires import repertoires
from tests import stores
from tests.damage import DAMAGES, empty
from tests.helpers import shared
from tests.stores import PUPIL, REPERTOIRE, contents, copy_home, run
from tests.ui.test_tabs import state_of


def test_a_backup_and_a_restore(open_window, home, tmp_path, capsys):
    app, backup = open_window(), tmp_path / "backup.zip"
    app.type("e4 e5")
    app.wait(lambda: app.window.memory.is_idle)
    app.commands.options.backups.back_up(backup, with_library=True)
    app.wait(lambda: "The backup is in" in app.notices)
    assert "library/library.sqlite" in zipfile.ZipFile(backup).namelist()
    app.type("Nf3")
    assert "Another Poteza is running" in run(capsys, "restore", backup, status=1).err
    app.commands.options.backups.confirm_restore(backup)
    app.press("Restore", app.dialog)
    app.wait(lambda: app.context.starts_again)
    assert "has been restored" in run(capsys, "engines").err and open_window().moves == ["e4", "e5"]
    assert any(b"Nf3" in data for name, data in contents(home / "replaced").items() if name.endswith(".pgn"))


def test_a_cancelled_backup_and_a_foreign_zip_change_nothing(app, tmp_path, problems):
    app.commands.options.backups.back_up(tmp_path / "backup.zip", with_library=False)
    app.press("Cancel", app.dialog)
    assert not app.context.library.jobs and not (tmp_path / "backup.zip").exists()
    zipfile.ZipFile(tmp_path / "other.zip", "w").close()
    problems.expect("not a backup")
    app.commands.options.backups.confirm_restore(tmp_path / "other.zip")
    app.press("Restore", app.dialog)
    app.wait(lambda: "not a backup" in app.notices)
    assert app.window.is_open and not restore_plan().exists()


def test_a_recovery_at_the_start_is_not_hidden_by_an_offer(open_window, home, problems):
    Settings()[keys.LINES] = 5
    (home / "settings.yaml").unlink()
    (folder := home / "windows/1").mkdir(parents=True)
    write_tab_list(folder / FILE_NAME, TabList([{"page": "unknown"}], [], 0))
    problems.expect("settings.yaml was missing", "was set aside")
    app = open_window()
    app.wait(lambda: list(app.context.notices.current) == ["tabs", "repairs"])


def test_a_second_window_prevents_a_restore(open_window, problems):
    first, _ = open_window(), open_window()
    problems.expect("Another Poteza is running")
    first.command("Restore a backup…")


def test_my_folder_is_shown(app, home, monkeypatch):
    shown = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: shown.append(url.toLocalFile()) or True)
    app.command("Show my folder")
    assert shown == [home.as_posix()]


@pytest.mark.parametrize("damage", DAMAGES)
def test_every_tab_comes_back_from_a_damaged_list(open_window, home, problems, damage):
    app, path = open_window(), home / "windows/1/tabs.json"
    app.type("e4")
    app.window.memory.write_now()
    older = path.read_bytes()
    app.commands.files.paste('[White "Ana"]\n\n1. f4 e5 *')
    app.keys("Right")
    before = state_of(app)
    app.window.close()
    damage(path, random.Random(1), older)
    problems.expect("Its last copy has taken its place")
    assert state_of(open_window()) == before and len(before) == 2


def test_a_plain_copy_of_a_running_poteza_brings_its_tabs(open_window, home, tmp_path, monkeypatch):
    (file := home / "own.pgn").write_text(REPERTOIRE, "utf-8")
    open_window(file=file).window.close()
    copy = copy_home(home, tmp_path / "copy", monkeypatch)
    (copy / "windows/1/lock").write_text("1\npoteza\nanother-computer\n0123\n4567\n", "utf-8")
    assert open_window().storage.origin.path == copy / "own.pgn"


def test_recovery_is_told_and_training_needs_no_library(open_window, home, tmp_path, problems):
    stores.fill()
    (tmp_path / "drive").write_text("", "utf-8")
    Settings()[keys.LIBRARY_FOLDER] = str(tmp_path / "drive/library")
    for name in ("settings.yaml", "training/training.sqlite"):
        empty(home / name, None, None)
    (home / "repertoires/white.pgn").write_text(REPERTOIRE.replace("Bb5", "Bc4"), "utf-8")
    problems.expect("settings.yaml was damaged", "All of it has been recovered", "goes on without the library")
    app = open_window()
    app.command("Today's training")
    app.wait_for_library()
    assert "All of it has been recovered" in app.notices
    assert ["f1c4"] in [card.answers for card in app.commands.training.trainer.service.deck.cards()]
    app.press("Start")
    assert app.driver.exercise


def test_a_pupil_is_trained_apart_and_removed(app):
    with contextlib.closing(Decks()) as decks:
        stores.add_mistake(decks.of(PUPIL), "e4 e5", "game")
    app.command("Today's training")
    page = app.tabs.page
    assert page.shown.headline.text() == "10 cards today"
    page.person.setCurrentIndex(1)
    page.person.activated.emit(1)
    assert page.shown.headline.text() == "1 card today"
    app.press("Start", page)
    app.type("Nf3")
    service = app.commands.training.trainer.service
    app.wait(lambda: service.shown_deck.one("SELECT count(*) FROM answers"))
    assert not service.deck.one("SELECT count(*) FROM answers")
    app.command("Find my mistakes")
    app.press("Remove this player…", page)
    app.press("Remove", app.dialog)
    assert not people() and not page.person.isVisible()


def test_a_backup_of_e2dc21b_opens_on_a_computer_without_the_seats(
    open_window, home, tmp_path, monkeypatch, capsys, problems
):
    problems.expect("This game cannot go on")
    copy_home(shared("released/e2dc21b"), tmp_path / "old", monkeypatch)
    run(capsys, "backup", backup := tmp_path / "backup.zip")
    with zipfile.ZipFile(backup) as archive:
        assert not any(b"sample00000" in archive.read(name) for name in archive.namelist())
    monkeypatch.setenv("POTEZA_HOME", str(home))
    run(capsys, "restore", backup)
    assert [tab.model.game.end.ply for tab in open_window().tabs.all] == [5, 1, 60]


def test_the_folder_of_e2dc21b_opens_whole_in_another_place(open_window, tmp_path, monkeypatch):
    home = copy_home(shared("released/e2dc21b"), tmp_path / "moved", monkeypatch)
    app, repertoire = open_window(), home / "repertoires/white.pgn"
    assert [tab.model.game.end.ply for tab in app.tabs.all] == [5, 1, 60] and app.tab is app.tabs.all[1]
    origins = [tab.model.document.storage.origin for tab in app.tabs.all]
    assert origins[0].path == repertoire and origins[2].path.is_relative_to(home)
    assert app.tabs.all[2].model.cursor.notes.text == "Not yet saved back"
    settings = app.context.settings
    assert (settings[keys.RECENT], settings[keys.THEME], settings[keys.LINES]) == ([str(repertoire)], "marble", 2)
    app.command("Today's training")
    app.wait_for_library()
    with contextlib.closing(Deck()) as deck:
        assert [one.path for one in repertoires(deck)] == [repertoire.resolve()] and not people()
        assert (len(list(deck.cards())), deck.one("SELECT count(*) FROM answers"), figures(deck).games) == (15, 3, 13)
        assert deck.one("SELECT path FROM repertoires") == b"repertoires/white.pgn"
    assert [one.moves for one in app.commands.training.trainer.service.puzzles.imported()] == ["a1a8"]
