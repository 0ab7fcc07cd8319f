"""A library that is damaged, partly lost, out of date or away loses nothing that can be read, and says so."""

import gc
import json
import os
import random
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from frontend.library.filters import Filter
from frontend.library.importing import mirror
from frontend.library.importing.reading import records_in
from frontend.library.keeping import deleting, upkeep
from frontend.library.listener import Listener
from frontend.library.querying import names
from frontend.library.querying.explorer import explore
from frontend.library.querying.listing import listed_ids, rows_of
from frontend.library.storing import serials
from frontend.library.storing.seal import VERSION
from frontend.library.storing.store import Library
from tests.damage import DAMAGES
from tests.helpers import CHESS, IS_WINDOWS, position_after, shared
from tests.library.helpers import add, command, found, pgn, random_games, save, take_in, texts


def opened(folder):
    """Opens a library as a new process would, and returns it with the list of all that it says."""
    said = []
    library = Library(
        folder, Listener(problem=lambda text: said.append(str(text)), remark=lambda text: said.append(str(text)))
    )
    return closing(library), said


def answers(library):
    """Everything that the library can be asked, but for the numbers of My games, which a recovery may change."""

    def ask():
        take_in(library)
        imported = listed_ids(library, Filter(without_my_games=True))
        overview = upkeep.overview(library)
        return {
            "games": sorted(texts(library)),
            "rows": rows_of(library, imported),
            "collections": (sorted(overview.collections), overview.can_undo, overview.uuid),
            "explorer": [explore(library, Filter(), at)[:2] for at in (CHESS.start(), position_after("e4"))],
            "filters": [
                len(found(library, **wanted)) for wanted in ({"player": "me"}, {"event": "test"}, {"min_rating": 99})
            ],
        }

    return library.attempt(ask)


def contents(folder):
    return {path: path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}


def put_back(files, *folders):
    """Makes the folders hold just these files again."""
    if IS_WINDOWS:
        gc.collect()  # An exception's traceback can keep a damaged file mapped, which then cannot be deleted.
    for folder in folders:
        shutil.rmtree(folder)
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


@pytest.fixture
def history(library, home, tmp_path):
    """A library in which all kinds of change have been made. Returns each file's earliest contents."""
    older = {}
    (home / "games").mkdir()
    (home / "games/own.pgn").write_text(pgn("1. c4", White="Human"), "utf-8")
    for step in (
        lambda: add(
            library, tmp_path, random_games(1, 10, plies=6) + pgn("1. e4 {Gone}") + pgn("1. e4 {Old}", Round=2), "Club"
        ),
        lambda: add(library, tmp_path, pgn("1. a3 {Removed}"), "Removed"),
        lambda: take_in(library),
        lambda: deleting.delete_games(library, np.array([11]), Listener()),
        lambda: deleting.compact(library, Listener()),
        lambda: add(library, tmp_path, random_games(2, 5, plies=6), "Späť"),
        lambda: save(library, 12, pgn("1. e4 {New}", Round=2)),
        lambda: deleting.remove_collection(library, "Removed"),
        lambda: library.change(lambda: names.join_names(library.catalogue, "me", ["Player 2 1"])),
    ):
        step()
        older = contents(library.folder) | older
    library.close()
    return older


@pytest.mark.parametrize("keeps_copies", [True, False])
@pytest.mark.parametrize("harm", ["missing", "empty", "older", "noise"])
def test_a_lost_catalogue_is_made_again(library, history, harm, keeps_copies):
    folder, path = library.folder, library.folder / "library.sqlite"
    with opened(folder)[0] as sound:
        before, files = answers(sound), set(folder.glob("*.segment"))
    if not keeps_copies:
        shutil.rmtree(folder / "copies")
    path.unlink()
    if harm != "missing":
        path.write_bytes({"empty": b"", "older": history[path], "noise": b"ruined" * 999}[harm])
    mended, said = opened(folder)
    with mended as library:
        assert answers(library) == before and "catalogue" in said[0] and not any("are lost" in text for text in said)
        assert set(folder.glob("*.segment")) == files and not list(upkeep.check(library, Listener()))
        games = "".join(before["games"])
        assert "{New}" in games and not any(word in games for word in ("{Old}", "{Gone}", "{Removed}"))
        assert deleting.undo_deletion(library, Listener()) == 1 and len(found(library, collection="Removed")) == 1
    assert (harm == "noise") == (folder / "library.sqlite.damaged").exists()


def test_old_files_that_are_put_back_bring_back_nothing(library, history):
    with opened(library.folder)[0] as sound:
        before = answers(sound)
    for path, data in history.items():
        if path.suffix == ".segment" and not path.exists():
            path.write_bytes(data)
    with opened(library.folder)[0] as library:
        assert answers(library) == before


def test_the_command_says_what_it_has_mended(library, tmp_path):
    add(library, tmp_path, pgn(), into="Club")
    library.close()
    (library.folder / "library.sqlite").write_bytes(b"")
    done = command("list")
    assert done.stdout.split() == ["1", "Club"] and "missing or empty" in done.stderr
    (library.folder / "library.sqlite").unlink()
    assert "missing or empty" in command("check", status=1).stderr and not command("check").stderr


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "2"))))
def test_any_damage_to_any_file_is_harmless_or_named(library, history, home, tmp_path, seed):
    rng, folder = random.Random(seed), library.folder
    with opened(folder)[0] as sound:
        right = answers(sound)
        held = {segment.path: {segment.text(row) for row in segment.rows().tolist()} for segment in sound.segments}
    stored = contents(folder) | contents(home / "opened")
    for path in stored:
        for damage in DAMAGES:
            put_back(stored, folder, home / "opened")
            damage(path, rng, history.get(path))
            damaged = path.read_bytes() if path.exists() else b""
            mended, said = opened(folder)
            with mended as library:
                got, case = answers(library), (path.name, damage.__name__, said)
                if got != right:
                    assert any(path.name in text and "are lost" in text for text in said), case
                    lost = set(right["games"]) - set(got["games"])
                    assert set(got["games"]) <= set(right["games"]) and 0 < len(lost) <= len(held[path]), case
                else:
                    assert all("Games of Removed" in text for text in said if "are lost" in text), case
                    path_of_game = mirror.place_of(library, 12).path
                    assert records_in(path_of_game)[0].text.decode() in right["games"], case
                upkeep.rebuild(library, Listener())
                assert not list(upkeep.check(library, Listener())), case
            if damaged and damaged not in (stored[path], history.get(path)) and path.parent == folder:
                assert damaged in contents(folder).values(), case


def flip_in(path, wanted, at=3):
    data = bytearray(path.read_bytes())
    data[data.index(wanted) + at] ^= 4
    path.write_bytes(data)


@pytest.fixture
def many(library, tmp_path, kernels):
    """Returns a segment of several blocks, its arrays' bytes, and its games. Their texts are only their tags."""
    add(library, tmp_path, random_games(3, 300, plies=5))
    segment = library.segments[0]
    found = segment.path, {name: segment.arrays[name].tobytes() for name in segment.arrays.places}, texts(library)
    del segment
    library.close()
    return found


@pytest.mark.parametrize("name", ["texts", "moves"])
def test_one_bad_bit_costs_one_block_until_the_file_is_put_back(library, many, name):
    path, arrays, games = many
    sound = path.read_bytes()
    flip_in(path, arrays[name], 30)
    done = command("search", status=1)
    assert "lost: 128, beginning with Player 3 0 – Bor" in done.stderr and done.stdout == "".join(games[128:])
    path.write_bytes(sound)
    assert command("search").stdout == "".join(games)


def test_damage_outside_the_games_costs_nothing(library, many):
    path, arrays, games = many
    sound = contents(library.folder)
    for wanted in (b"Poteza seg", b'"about"', *(arrays[name] for name in ("id", "first_rating", "context", "entries"))):
        put_back(sound, library.folder)
        flip_in(path, wanted)
        mended, said = opened(library.folder)
        with mended as library:
            assert [path.name in str(text) for text in (*said, *upkeep.check(library, Listener()))] == [True]
            upkeep.rebuild(library, Listener())
            assert texts(library) == games and said == [f"{path} was damaged, and has been mended. No game is lost."]


def test_a_file_that_is_cut_off_keeps_the_games_before_the_cut(library, many):
    path, arrays, games = many
    data = path.read_bytes()
    path.write_bytes(data[: data.index(arrays["moves"]) + len(arrays["moves"]) - 2])
    with opened(library.folder)[0] as library:
        assert texts(library)[:256] == games[:256]


def test_a_changed_name_in_the_catalogue_is_noticed_by_an_open_library(library, tmp_path):
    add(library, tmp_path, pgn(White="Zupančič"))
    flip_in(library.folder / "library.sqlite", b"Zupan")
    library.refresh()
    assert rows_of(library, np.array([1]))[0].first == "Zupančič"


def test_games_that_two_copies_of_a_library_got_are_all_kept(library, tmp_path):
    add(library, tmp_path, pgn("1. a3"))
    shutil.copytree(library.folder, tmp_path / "copy")
    with closing(Library(tmp_path / "copy")) as copy:
        add(copy, tmp_path, pgn("1. b3", White="Cene"))
    add(library, tmp_path, pgn("1. c3", White="Dana"))
    for path in (tmp_path / "copy").glob("*.segment"):
        if not (library.folder / path.name).exists():
            shutil.copy(path, library.folder)
    library.refresh()
    assert [row.first for row in rows_of(library, np.array(found(library)))] == ["Ana", "Dana", "Cene"]


def test_a_later_version_is_left_alone(library):
    path = library.folder / "library.sqlite"
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.executescript(f"CREATE TABLE more (value); PRAGMA user_version = {VERSION + 1}")
    before = path.read_bytes()
    assert "later version" in command("list", status=1).stderr and path.read_bytes() == before


def test_sets_of_serials():
    rng = random.Random(1)
    for _ in range(200):
        one, other = ({rng.randrange(30) for _ in range(rng.randrange(20))} for _ in range(2))
        both = serials.joined(*(serials.packed(np.array(list(own), "<i8")) for own in (one, other)))
        assert (
            serials.unpacked(both).tolist()
            == sorted(one | other)
            == np.flatnonzero(serials.are_in(np.arange(31), both)).tolist()
        )


@pytest.fixture
def released(home):
    pytest.importorskip("rsshogi")
    shutil.copytree(shared("released/e2dc21b"), home, dirs_exist_ok=True, copy_function=shutil.copyfile)
    return home / "library"


def test_version_1_opens_whole(released, home):
    mended, said = opened(released)
    with mended as library:
        take_in(library)
        overview = upkeep.overview(library)
        assert [one[:2] for one in overview.collections] == [("My games", 5), ("Klub", 12), ("Shogi", 1)] and not said
        assert overview.uuid == "345f5563d06b" and len(found(library, player="me", collection="Klub")) == 12
        assert (
            texts(library, collection="Klub")[0].strip()
            == (home / "opened/345f5563d06b/1/Klub.pgn").read_text("utf-8").strip()
        )
        assert not list(upkeep.check(library, Listener()))


@pytest.mark.parametrize("harm", ["catalogue", "moves", "rating"])
def test_version_1_that_is_damaged_keeps_its_games(released, harm):
    path = released / "18478f2652e06d61.segment"
    data = bytearray(path.read_bytes())
    start = 24 + int.from_bytes(data[16:24], "little")
    if harm == "catalogue":
        (released / "library.sqlite").unlink()
    else:
        data[start + json.loads(data[24:start])["moves" if harm == "moves" else "first_rating"][2]] ^= 1
        path.write_bytes(data)
    mended, said = opened(released)
    with mended as library:
        assert len(found(library, event="klubski")) == 12 and not list(upkeep.check(library, Listener()))
        assert bool(said) == (harm != "rating")  # The ratings are read again from the tags anyway.
