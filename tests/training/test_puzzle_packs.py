"""A large file's rows are packed as they are, and their moves are checked when they are served."""

import contextlib
import random
import sqlite3

import pytest

from frontend.library.listener import Listener
from frontend.training import database, puzzle_files
from frontend.training.cards import Grade
from frontend.training.puzzle_files import import_puzzles
from frontend.training.puzzles import Puzzle, Puzzles, note_result, puzzle_rating
from tests.helpers import public
from tests.test_damaged_stores import listening

FEN = "6k1/5ppp/8/8/8/8/r7/4R1K1 b - - 0 1"
RNG = random.Random(1)


def row(name, rating=900, themes="mate", moves="a2a3 e1e8", fen=FEN):
    return f"{name},{fen},{moves},{rating},80,90,10,{themes},,\n"


MANY = [row(f"p{at}", 600 + 20 * at, "pin" if at % 25 else "fork pin") for at in range(100)]


@pytest.fixture
def store(monkeypatch):
    monkeypatch.setattr(puzzle_files, "_FEWEST_PACKED", 2)
    monkeypatch.setattr(puzzle_files, "PACKED_AT_ONCE", 60)
    with contextlib.closing(Puzzles()) as store:
        yield store


@pytest.fixture
def add(store, tmp_path):
    def add(*rows, **listener):
        (path := tmp_path / "rows.csv").write_text("".join(rows), "utf-8")
        return import_puzzles(store, path, Listener(**listener))

    return add


def test_packs_give_the_puzzles_that_checking_at_import_gives(store, monkeypatch, tmp_path):
    monkeypatch.setattr(puzzle_files, "PACKED_AT_ONCE", 5000)
    assert import_puzzles(store, public("lichess/puzzles.csv"), Listener()) == (1992, 0)
    packed, themes = sorted(store.imported()), store.themes()
    assert not store.one("SELECT count(*) FROM puzzles")
    monkeypatch.setenv("POTEZA_HOME", str(tmp_path / "other"))
    monkeypatch.setattr(puzzle_files, "_FEWEST_PACKED", 5000)
    with contextlib.closing(Puzzles()) as other:
        assert import_puzzles(other, public("lichess/puzzles.csv"), Listener()) == (1992, 0)
        assert (sorted(other.imported()), other.themes()) == (packed, themes)


def test_a_bad_form_is_named_at_import_and_bad_moves_when_served(store, add, deck):
    problems, said = [], listening()
    bad = row("wide", fen=FEN.replace("r7", "r8")), row("short", moves="a2a3"), row("hard", "hard")
    served = row("illegal", 1200, "rare", "a2a3 e1f8"), row("kingless", 1200, "rare", fen=FEN.replace("k", "q", 1))
    assert add(*MANY[:9], *bad, *served, row("good", 1201, "rare"), problem=problems.append) == (12, 0)
    assert [str(one).split(", ")[1][:7] for one in problems] == ["line 10", "line 11", "line 12"] and not said
    note_result(deck, puzzle := store.choose(deck, "rare", RNG), Grade.GOOD)
    assert puzzle.name == "good" and store.choose(deck, "rare", RNG) is None
    assert [one.split("“")[1].split("”")[0] for one in said] == ["illegal", "kingless"]
    assert store.themes()["rare"] == 1 and len(list(store.imported())) == store.themes()[""] == 10
    assert len(said) == 2 and not store.has("illegal")


def test_nothing_is_added_twice_and_nothing_is_dropped(store, add):
    store.add([Puzzle(name, "chess", FEN, "a2a3", "e1e8", rating=rating) for name, rating in (("p1", 5), ("p2", None))])
    other = row("p3", moves="a2a4 e1e8")
    assert add(*MANY[:5], MANY[4], other, *MANY[5:]) == (99, 3)
    assert add(other, *reversed(MANY), row("p5", moves="a2a3 Re8#"), row("p6", moves="a2a4 e1e8")) == (1, 102)
    assert (store.named("p1").rating, store.named("p2").rating, store.named("p3").lead_in) == (5, 640, "a2a3")
    assert len({one.name for one in store.imported()}) == store.themes()[""] == 102


def test_an_import_that_was_stopped_carries_on(store, add):
    def stop(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        add(*MANY, progress=stop)
    assert add(*MANY) == (40, 60)


def test_choice_and_samples_follow_theme_and_rating(store, add, deck):
    add(*MANY)
    store.add([Puzzle("own", "chess", FEN, "a2a3", "e1e8", rating=1200, themes="fork")])
    forks = []
    while (puzzle := store.choose(deck, "fork", RNG)).name in ("own", "p0", "p25", "p50", "p75"):
        forks.append(puzzle.name)
        note_result(deck, puzzle, Grade.HARD)
    assert set(forks[:2]) == {"own", "p25"} and forks[-1] == "p75" and len(forks) == 5
    for _ in range(20):
        puzzle = store.choose(deck, "", RNG)
        assert abs(puzzle.rating - puzzle_rating(deck)) < 300
        note_result(deck, puzzle, Grade.GOOD if puzzle.rating < 1800 else Grade.AGAIN)
    assert sorted(one.rating for one in store.sample("pin", 1010, 1110, 5, RNG)) == [1020, 1040, 1060, 1080, 1100]


def test_the_rating_follows_answers_that_were_lost(store, add, deck):
    add(*MANY)
    ratings = []
    for name in ("p30", "p31"):
        note_result(deck, store.named(name), Grade.GOOD)
        ratings.append(puzzle_rating(deck))
    deck.rows("DELETE FROM puzzle_answers WHERE puzzle = 'p31'")
    assert puzzle_rating(deck) == ratings[0] < ratings[1]


@pytest.mark.parametrize(
    ("harm", "is_large", "lost"),
    [
        ("UPDATE packs SET rows = x'00' WHERE rowid = 1", True, 2),
        ("DELETE FROM packs_by_name WHERE pack = 1", False, 0),
    ],
)
def test_damage_costs_only_its_pack(store, add, monkeypatch, harm, is_large, lost):
    said = listening()
    if is_large:
        monkeypatch.setattr(database, "SMALL_BYTES", 0)
    add(*MANY)
    store.close()
    with contextlib.closing(sqlite3.connect(store.path)) as outside, outside:
        outside.execute(harm)
    with contextlib.closing(Puzzles()) as again:
        assert len(list(again.imported())) == again.themes()[""] == 100 - lost and len(said) == 1
        assert again.add_unchecked([f"p{at}\t{FEN}\ta2a3 e1e8\t900\t" for at in range(100)]) == (lost, set())
