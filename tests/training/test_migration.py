"""Decks and puzzles of earlier versions open whole, and can still be recovered from what those versions left."""

import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from frontend.config.paths import training_folder
from frontend.insights.gathering import gather
from frontend.library.filters import Filter
from frontend.library.listener import Listener
from frontend.library.storing.store import Library
from frontend.training import database, deck
from frontend.training.deck import Deck
from frontend.training.mined_games import mined_games
from frontend.training.puzzles import Puzzles
from tests import stores
from tests.helpers import shared
from tests.test_damaged_stores import listening, spoil_page
from tests.training.helpers import as_before_packs, store_singly

PACKED_ROW = "x\t6k1/5ppp/8/8/8/8/r7/4R1K1 b - - 0 1\ta2a3 e1e8\t900\tmate"
KINDS = {"hanging": ("hangingPiece", False), "fork": ("fork", False), "mate": ("mate", False), "": ("", False)}
KINDS["missed"] = "mate", True


def kinds_in(opened):
    return Counter(
        (one.points, one.kind, one.is_missed) for game in mined_games(opened).values() for one in game.losses
    )


def test_the_released_deck_keeps_every_loss(tmp_path, monkeypatch):
    home, said = stores.copy_home(shared("released/e2dc21b"), tmp_path / "old", monkeypatch), listening()
    with closing(sqlite3.connect(home / "training/training.sqlite")) as old:
        losses = Counter((points, *KINDS[kind]) for points, kind in old.execute("SELECT points, kind FROM losses"))
    with closing(Deck()) as opened:
        assert kinds_in(opened) == losses and losses and not said
    with closing(Library(home / "library", Listener())) as library:
        report = gather(library, Filter(player="me"))
    assert (report.games, report.earlier) == (13, 13) and report.figures[0].mistakes == losses.total()
    assert report.waiting and not report.weaknesses


@pytest.mark.parametrize("harm", ["none", "before", "after"])
def test_puzzles_of_version_3_take_packs(monkeypatch, tmp_path, harm):
    said, path = listening(), training_folder() / "puzzles.sqlite"
    with monkeypatch.context() as patch:
        as_before_packs(patch)
        with closing(Puzzles()) as old:
            store_singly(old, stores.puzzles(range(3)))
            assert old.one("PRAGMA user_version") == 3
    if harm == "before":
        spoil_page(path, 0)
    with closing(Puzzles()) as store:
        assert store.add_unchecked([PACKED_ROW]) == (1, set()) and store.one("PRAGMA user_version") == 4
    if harm == "after":
        path.unlink()
    with closing(Puzzles()) as store:
        assert list(store.imported()) == [*stores.puzzles(range(3)), store.named("x")] and store.themes()[""] == 4
    assert len(said) == (harm != "none")


@pytest.fixture
def version_2(monkeypatch):
    """Writes a deck and puzzles as version 2 did, with their copies and logs."""
    schema = deck._SCHEMA.replace("text TEXT, details TEXT", "text TEXT").replace("key TEXT, game TEXT", "key TEXT")
    with monkeypatch.context() as patch:
        patch.setattr(deck, "_SCHEMA", schema.replace(", is_missed INTEGER, details TEXT", ""))
        patch.setattr(database, "VERSION", 2)
        as_before_packs(patch)
        with closing(Deck()) as old, closing(Puzzles()) as puzzles:
            old.rows("INSERT INTO mined_games VALUES ('g', 20200501, '', 80, '')")
            old.for_all("INSERT INTO losses VALUES ('g', 9, 'opening', ?, NULL)", zip(KINDS))
            store_singly(puzzles, stores.puzzles(range(3)))
    return training_folder() / "training.sqlite"


@pytest.mark.parametrize("harm", ["none", "before", "after", "first page and all copies"])
def test_version_2(version_2, harm):
    said = listening()
    if harm == "after":
        with closing(Deck()) as opened:
            opened.rows("UPDATE mined_games SET accuracy = 70")
    if harm == "first page and all copies":
        for path in (*training_folder().glob("copies/*"), version_2.with_suffix(".log")):
            path.unlink()
        spoil_page(version_2, 0)
    elif harm != "none":
        version_2.unlink()
    for _ in range(2):
        with closing(Deck()) as opened, closing(Puzzles()) as puzzles:
            assert kinds_in(opened) == Counter((9, *kind) for kind in KINDS.values())
            assert mined_games(opened)["g"].accuracy == (70 if harm == "after" else 80)
            assert len(list(puzzles.imported())) == 3 and opened.one("PRAGMA user_version") == 3
    assert len(said) == (harm != "none")
