"""A game is dropped only if nothing in it would be lost, and probable doubles can be merged."""

import pytest

from frontend.library.keeping import deleting
from frontend.library.keeping.merging import merge_games
from frontend.library.listener import Listener
from frontend.library.querying.doubles import probable_doubles
from frontend.message import PotezaError
from tests.library.helpers import SHOGI_KIF, add, command, found, pgn, texts

LINE = "1. e4 e5 2. Nf3 Nc6"
LONG_LINE = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O 9. h3 Nb8 10. d4 Nbd7"
UNKNOWN = {"White": "?", "Black": "?", "Date": "????.??.??"}


@pytest.mark.parametrize(
    "one, other, doubles",
    [
        (pgn(LINE, "1-0", Round=1), pgn(LINE, "1-0", Round=3), 0),
        (pgn(LINE, "1-0"), pgn(LINE, "0-1"), 1),
        (pgn(LINE, "1-0", Event="Spring"), pgn(LINE, "1-0", Event="Autumn"), 1),
        (pgn(LINE, "1-0", Event="Lesson 1", **UNKNOWN), pgn(LINE, "1-0", Event="Lesson 2", **UNKNOWN), 0),
        (pgn(LINE, "1-0", Site="https://a.example/1"), pgn(LINE, "1-0", Site="https://a.example/2"), 0),
        (pgn(LINE, "1-0"), pgn(LINE, "1-0", WhiteElo=1900), 1),
        (pgn(LINE), pgn("1. e4 {A} e5 2. Nf3 Nc6"), 1),
        (pgn("1. e4 {A} e5"), pgn("1. e4 {B} e5"), 1),
        (pgn(LINE), pgn("1. e4 e5"), 1),
        (pgn("1. e4 {Mine} e5"), pgn(LINE, "1-0"), 1),
        (pgn("1. e4", **UNKNOWN), pgn(LINE, "1-0", **UNKNOWN), 1),
        (pgn(LINE, "1-0", Date="2020.??.??"), pgn("1. e4", "1-0", Date="2020.??.??", Event="Autumn"), 0),
        (pgn(LINE), pgn(LINE, Date="2020.05.02"), 0),
    ],
)
def test_games_that_differ_are_both_kept(library, tmp_path, one, other, doubles):
    assert add(library, tmp_path, one + other)[0][1:4] == (2, 0, doubles)
    assert add(library, tmp_path, other + one)[0][1:4] == (0, 2, 0)
    assert len(probable_doubles(library, "", Listener())) == doubles


@pytest.mark.parametrize(
    "kept, dropped",
    [
        (pgn(LINE, White="Novak, Ana"), pgn("1.e4 e5 2.Nf3 {} Nc6", White="Novak,Ana")),
        (pgn(LINE, "1-0", Round=2, WhiteElo=1900), pgn(LINE, "1-0", Round="?")),
        (pgn("1. e4 $1 {A} (1. d4 d5) e5"), pgn("1. e4 { A } (1. d4) 1... e5")),
        (pgn("1. e4 {Mine} e5"), pgn("1. e4 e5")),
        (pgn(LINE, "1-0"), pgn("1. e4 e5", Termination="Unterminated")),
    ],
)
def test_a_game_that_adds_nothing_is_dropped(library, tmp_path, either_path, kept, dropped):
    add(library, tmp_path, kept)
    before = texts(library)
    assert add(library, tmp_path, dropped)[0][1:4] == (0, 1, 0) and texts(library) == before
    assert add(library, tmp_path, dropped, into="Another")[0].added == 1


def test_a_finished_game_replaces_its_unfinished_selves(library, tmp_path, either_path):
    add(library, tmp_path, pgn("1. e4") + pgn("1. d4", White="Cene") + pgn("1. e4 e5", PlyCount=2))
    report = add(library, tmp_path, pgn("1. c4", White="Dana") + pgn(LINE, "0-1", PlyCount=4))[0]
    assert (report.added, report.finished, report.doubles) == (2, 1, 0)
    assert found(library) == [1, 2, 4] and found(library, result="0-1") == [1]
    assert add(library, tmp_path, pgn(LINE) + pgn(LINE, "1-0"), into="One file")[0][1:3] == (1, 1)
    assert found(library, collection="One file") == found(library, result="1-0")


def test_doubles_are_listed_and_merged_without_loss(library, tmp_path):
    one = pgn(LONG_LINE.replace("e5", "e5 {Open} (1... c5)", 1), "1-0", White="Belič, Ana", Event="Bled", Round=2)
    other = pgn(LONG_LINE.replace("e5", "e5 $1 (1... e6)", 1), "1-0", White="Belic,A", Date="2020.??.??", WhiteElo=1900)
    add(library, tmp_path, one + other + pgn(LONG_LINE, "1-0", White="Belič, Bor"))
    listed = command("doubles").stdout
    assert (
        listed.startswith("1 2  Belič, Ana - Bor") and "Event: Bled | Test" in listed and "WhiteElo: - | 1900" in listed
    )
    command("merge", 1, 2)
    library.refresh()
    merged = " ".join(texts(library)[0].split())
    assert "e5 $1 {Open} ( 1... c5 ) ( 1... e6 )" in merged and found(library, min_moves=10) == [1, 3]
    assert all(tag in merged for tag in ('[Event "Bled"]', '[OtherEvent "Test"]', '[WhiteElo "1900"]'))
    assert deleting.undo_deletion(library, Listener()) == 1 and found(library) == [1, 2, 3]
    with pytest.raises(PotezaError, match="no two games"):
        merge_games(library, 1, 9)


def test_the_longer_shogi_game_gives_the_main_line(library, tmp_path):
    pytest.importorskip("rsshogi")
    shorter = SHOGI_KIF.partition("4 同")[0].replace("*初手", "*別の注")
    assert add(library, tmp_path, shorter + SHOGI_KIF, name="two.kifu")[0][1:4] == (2, 0, 1)
    merge_games(library, 1, 2)
    (text,) = texts(library)
    assert all(part in text for part in ("初手", "別の注", "４五角打", "投了"))
