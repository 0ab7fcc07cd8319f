"""Whatever happens to one stored file, Poteza answers rightly or names the damage, and keeps what could be read."""

import contextlib
import os
import random
import shutil
import sqlite3

import pytest

from frontend.config import repairs
from frontend.config import settings as keys
from frontend.config.engine_list import EngineList, EngineSpec
from frontend.config.settings import Settings
from frontend.library.indexing import openings
from frontend.library.listener import Listener
from frontend.library.places import library_folder
from frontend.message import PotezaError
from frontend.training import building, database
from frontend.training.cards import Grade
from frontend.training.deck import Deck
from frontend.training.puzzles import Puzzles, starter_set
from tests import stores
from tests.damage import DAMAGES, delete, empty, flip, truncate
from tests.helpers import IS_WINDOWS, only_on, shared
from tests.stores import REPERTOIRE, contents, copy_home, other_state, run, training_state

SEEDS = int(os.environ.get("SEEDS", "1"))
PAGE = 4096


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


def listening():
    said = []
    repairs.listen(lambda message: said.append(str(message)))
    return said


def spoil_page(path, number):
    with path.open("r+b") as file:
        file.seek(number * PAGE)
        file.write(b"\xff" * PAGE)


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("is_running", [False, True], ids=["closed", "killed"])
def test_any_damage_to_any_file(home, tmp_path, monkeypatch, seed, is_running):
    for store in stores.use_stores(0):
        store.close()
    opened = stores.use_stores(1)
    older = contents(home)
    for store in (*stores.use_stores(2), *opened):
        if is_running and not (tmp_path / "sound").exists():  # A copy has the -wal files that a kill would leave.
            shutil.copytree(home, tmp_path / "sound", ignore=shutil.ignore_patterns("*-shm"))
        store.close()
    sound = tmp_path / "sound" if is_running else home
    files, right, rng = contents(sound), (training_state(), other_state()), random.Random(seed)
    names = [name for name in sorted(files) if not name.startswith(("games", "books", "repertoires"))]
    names = [name for name in names if name.endswith(("-wal", "training/training.sqlite")) or not is_running]
    assert ("training/training.sqlite-wal" in names) == is_running
    # Copies and a second deck are many and alike, so for each seed they get one kind of damage.
    cases = [
        (name, damage)
        for name in names
        for damage in (rng.sample(DAMAGES, 1) if "copies" in name or "player" in name else DAMAGES)
    ]
    for number, (name, damage) in enumerate(cases):
        path = copy_home(sound, tmp_path / str(number), monkeypatch) / name
        damage(path, rng, older.get(name))
        left, said, case = path.read_bytes() if path.exists() else None, listening(), (name, damage.__name__)
        is_training = name.startswith("training")
        found = training_state() if is_training else other_state()
        if name in ("settings.yaml", "engines.yaml") and found != right[1]:
            # This can be an edit by hand, so it counts. It is named, and the last file is kept.
            assert damage not in (truncate, empty, delete) and name in said[0], case
            assert files[name] in contents(path.parent).values(), case
        else:
            assert found == right[not is_training], case
        if left and said and "copies" not in name:
            assert left in contents(path.parent).values(), case
        if damage in (empty, delete) and name.endswith((".sqlite", ".yaml", ".json")):
            assert path.name in said[0], case
        said.clear()
        assert (training_state() if is_training else other_state()) == found and not said, case
        shutil.rmtree(tmp_path / str(number))


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_repertoire_file_loses_neither_its_text_nor_progress(home, damage):
    stores.fill()
    path, right, said = home / "repertoires/white.pgn", training_state(), []
    damage(path, random.Random(1), b'[Event "White"]\n\n1. e4 *\n')
    with contextlib.closing(Deck()) as deck:
        building.refresh(deck, None, Listener(problem=said.append, remark=said.append))
        assert (home / "training/copies/repertoire-1.pgn.1").read_text("utf-8") == REPERTOIRE
        assert damage not in (truncate, empty, delete) or "white.pgn" in str(said[0])
        assert damage not in (empty, delete) or training_state() == right
        path.write_text(REPERTOIRE, "utf-8")
        building.refresh(deck, None, Listener())
    assert training_state() == right


def test_a_damaged_cache_of_opening_names_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr(openings, "cache_folder", lambda: tmp_path)
    right, path = openings._named_positions(), tmp_path / "opening-names.json"
    path.write_bytes(path.read_bytes().replace(b"Sicilian", b"Sicilion"))
    assert openings._named_positions() == right and b"Sicilian" in path.read_bytes()


def test_a_changed_value_is_noticed_and_named_on_the_command_line(home, capsys):
    stores.fill()
    right, path = run(capsys, "train", "cards", "--json").out, home / "training/training.sqlite"
    path.write_bytes(changed := path.read_bytes().replace(b"f1b5", b"f1c4"))
    said = run(capsys, "train", "cards", "--json")
    assert said.out == right and "kept as training.sqlite.damaged. All of it has been recovered" in said.err
    assert path.with_name("training.sqlite.damaged").read_bytes() == changed


def test_a_header_that_forbids_writing_is_damage(home):
    stores.fill()
    path, said = home / "training/training.sqlite", listening()
    path.write_bytes((data := path.read_bytes())[:18] + b"\3" + data[19:])
    with contextlib.closing(Deck()) as deck:
        assert deck.answer(next(deck.cards()).key, Grade.GOOD) and "All of it" in said[0]


def test_one_bad_page_does_not_stop_rebuilding(home, capsys):
    stores.fill()
    right = training_state()
    spoil_page(home / "training/training.sqlite", 1)
    assert "All of it has been recovered" in run(capsys, "train", "rebuild").err and training_state() == right


def test_an_older_copy_serves_when_the_newest_is_damaged_too(home, monkeypatch):
    stores.fill()
    with monkeypatch.context() as patch:
        patch.setattr(database.Database, "_is_log_full", lambda self: True)
        Deck().close()
    for store in stores.use_stores(2):
        store.close()
    right, said = training_state(), listening()
    for name in ("training.sqlite", "copies/training.sqlite.2"):
        spoil_page(home / "training" / name, 1)
    assert training_state() == right and "All of it" in said[0]


@only_on(not IS_WINDOWS, "Windows cannot delete a file that is open")
@pytest.mark.parametrize("damage", [delete, empty])
def test_an_answer_counts_when_the_file_is_lost_under_two_open_decks(home, damage):
    stores.fill()
    first, second, said = Deck(), Deck(), listening()
    before, key = first.one("SELECT count(*) FROM answers"), next(first.cards()).key
    damage(home / "training/training.sqlite", None, None)
    assert first.answer(key, Grade.GOOD) and second.answer(key, Grade.GOOD)
    first.close()
    second.close()
    assert Deck().one("SELECT count(*) FROM answers") == before + 2 and len(said) == 1


@pytest.mark.parametrize("page", [0, 30, None], ids=["first page", "later page", "cut off"])
def test_a_store_too_large_for_copies_keeps_all_that_can_be_read(home, monkeypatch, page):
    monkeypatch.setattr(database, "SMALL_BYTES", 0)
    with contextlib.closing(Puzzles()) as store:
        for first in range(0, 2000, 100):
            store.add(stores.puzzles(range(first, first + 100)))
    path, said = home / "training/puzzles.sqlite", listening()
    if page is None:
        os.truncate(path, path.stat().st_size * 3 // 4)
    else:
        data = path.read_bytes()
        spoil_page(path, page and data.index(b"p700chess") // PAGE)
    (store := Puzzles()).check()
    found = set(store.imported())
    assert found <= set(stores.puzzles(range(2000))) and len(found) >= {0: 2000, 30: 1940, None: 1300}[page]
    assert store.themes() == dict.fromkeys(("", "mate", "mateIn1"), len(found))
    assert ("All of it" in said[0]) == (page == 0) and path.with_name("puzzles.sqlite.damaged").exists()


def test_a_large_store_never_serves_a_changed_puzzle(home, monkeypatch):
    monkeypatch.setattr(database, "SMALL_BYTES", 0)
    with contextlib.closing(Puzzles()) as store:
        store.add(stores.puzzles([1]))
    path, said = home / "training/puzzles.sqlite", listening()
    path.write_bytes(path.read_bytes().replace(b"a1a8", b"a1a7"))
    served = [Puzzles().choose(Deck(), "", random.Random(seed)) for seed in range(5)]
    assert all(one in starter_set() for one in served) and "puzzles.sqlite" in said[0]


def test_version_1_with_a_bad_page_gets_its_schedule_from_the_answers(tmp_path, monkeypatch, capsys):
    copy_home(shared("released/e2dc21b"), tmp_path / "sound", monkeypatch)
    right = [line for line in run(capsys, "train", "cards").out.splitlines() if line.startswith("Repertoire")]
    path = copy_home(shared("released/e2dc21b"), tmp_path / "bad", monkeypatch) / "training/training.sqlite"
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA wal_checkpoint")
    spoil_page(path, 1)
    said = run(capsys, "train", "cards")
    assert [line for line in said.out.splitlines() if line.startswith("Repertoire")] == right and len(right) == 5
    assert "All that could still be read" in said.err


def test_a_later_version_is_refused_and_left_alone(home):
    Deck().close()
    with contextlib.closing(sqlite3.connect(home / "training/training.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = contents(home)
    with pytest.raises(PotezaError, match="later version"):
        Deck()
    assert before.items() <= contents(home).items()


@pytest.mark.parametrize("fault", ["away", "a file"])
def test_training_goes_on_without_the_library(home, tmp_path, capsys, fault):
    Settings()[keys.LIBRARY_FOLDER] = str(folder := tmp_path / "drive/library")
    if fault == "a file":
        folder.parent.write_text("", "utf-8")
    (file := tmp_path / "white.pgn").write_text(REPERTOIRE, "utf-8")
    said = run(capsys, "train", "add", file, "--as", "repertoire", "--side", "first")
    assert "repertoires: 5" in said.out and "Training goes on without the library" in said.err
    assert len(run(capsys, "train", "cards", "--due").out.splitlines()) == 5 and not folder.exists()


@pytest.mark.parametrize("damage", [truncate, empty, delete])
def test_losing_the_settings_does_not_lose_a_moved_library(home, tmp_path, damage):
    Settings()[keys.LIBRARY_FOLDER] = str(tmp_path / "drive")
    damage(home / "settings.yaml", random.Random(3), None)
    assert library_folder(Settings()) == tmp_path / "drive"


def test_edits_by_hand_count_and_are_recovered_in_their_turn(home):
    Settings().update({keys.LINES: 5, keys.SOUND: False})
    EngineList().save(EngineSpec("One", ("one",)), "One")
    settings, engines, said = home / "settings.yaml", home / "engines.yaml", listening()
    settings.write_text(settings.read_text("utf-8").replace("sound: false\n", "") + "language: sl\n", "utf-8")
    engines.write_text(engines.read_text("utf-8") + "- name: Two\n  command: two\n", "utf-8")
    for expected in (0, 2):
        assert (Settings()[keys.SOUND], Settings()[keys.LANGUAGE]) == (True, "sl")
        assert EngineList().named("One") and EngineList().named("Two") and len(said) == expected
        settings.unlink()
        engines.write_bytes(bytes(100))
    settings.write_text("version: 1\n", "utf-8")
    assert Settings()[keys.LINES] == keys.LINES.default and len(said) == 2


def test_saving_again_and_again_leaves_only_the_rotating_copies(home):
    settings, said = Settings(), listening()
    for lines in range(4, 12):
        settings[keys.LINES] = lines
    assert sorted(contents(home)) == [*(f"copies/settings.yaml.{one}" for one in (6, 7, 8)), "settings.yaml"]
    flip(home / "copies/settings.yaml.8", random.Random(1), None)
    assert Settings()[keys.LINES] == 11 and not said
