import random

import pytest

from frontend.library.storing.zstd import zstd
from frontend.training import puzzles
from frontend.training.cards import Grade
from frontend.training.puzzles import Puzzle, Puzzles, note_result, puzzle_rating
from tests.helpers import public
from tests.training.helpers import cards, train

HEADER = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags\n"
TWO_MATES = "7k/8/6K1/8/8/8/8/RR6 b - - 0 1"
ROW = f"a,{TWO_MATES},h8g8 a1a8,900,80,90,10,mate mateIn1,,\n"


@pytest.fixture
def store():
    store = Puzzles()
    yield store
    store.close()


def test_lichess_sample_packed(tmp_path):
    (file := tmp_path / "puzzles.csv.zst").write_bytes(zstd.compress(public("lichess/puzzles.csv").read_bytes()))
    assert "added: 1992" in train("add", file, "--as", "puzzles").stdout
    assert "added: 0. There already: 1992" in train("add", file, "--as", "puzzles").stdout


@pytest.mark.parametrize(
    "text",
    [ROW, HEADER + ROW, (HEADER + ROW).replace(",", ";"), "\ufeff" + (HEADER + "\n" + ROW).replace("\n", "\r\n"),
     f'"Rating","Moves","Puzzle Id","FEN"\n900.0,"h8g8 a1a8",a,"{TWO_MATES}"'],
)  # fmt: skip
def test_the_first_move_is_the_opponents_and_any_mate_counts(tmp_path, text):
    (file := tmp_path / "puzzles.csv").write_bytes(text.encode())
    train("add", file, "--as", "puzzles")
    assert [(card["fen"][:5], card["answers"], card["rating"]) for card in cards()] == [
        ("6k1/8", ["a1a8", "b1b8"], 900)
    ]
    assert cards("--due") == []


def test_a_bad_row_is_named_by_line(tmp_path):
    bad = (
        ROW.replace("a1a8", "a1h8"),
        ROW.replace("7k", "9"),
        ROW.replace("900", "hard"),
        ROW.replace(" a1a8", ""),
        "x\n",
    )
    (file := tmp_path / "puzzles.csv").write_text(HEADER + "".join(bad) + ROW, "utf-8")
    done = train("add", file, "--as", "puzzles", status=1)
    assert [line.split(", ")[1][:6] for line in done.stderr.splitlines()] == [f"line {at}" for at in range(2, 7)]
    assert "added: 1" in done.stdout


def test_epd_and_pgn(tmp_path):
    (epd := tmp_path / "a.epd").write_text(
        '4k3/8/8/8/8/8/8/R3K2R w KQ - bm O-O Ra7; id "a; b";\n\n'
        "k7/8/2K5/8/8/8/8/7R w - - dm 2;\n4k3/8/8/8/8/8/8/R3K3 w - - am Ra8;\n"
    )
    (pgn := tmp_path / "a.pgn").write_text(
        '[FEN "4k3/8/8/8/8/8/P7/4K3 w - - 0 1"]\n\n1. a4 (1. a3!) (1. Kd1?) Kd7 *\n\n1. e4 *'
    )
    assert "line 4" in train("add", epd, "--as", "puzzles", status=1).stderr
    assert "line 5" in train("add", pgn, "--as", "puzzles", status=1).stderr
    found = [card["answers"] for card in cards()]
    assert found[::2] == [["e1g1", "a1a7"], ["a2a4", "a2a3"]] and found[1] in (["c6b6"], ["c6c7"])


def test_puzzles_follow_theme_and_rating_and_a_failed_one_joins_the_queue(deck, store):
    fen, rng = "7k/8/6K1/8/8/8/8/R7 w - - 0 1", random.Random(1)
    store.add(
        [
            Puzzle(str(at), "chess", fen, "", "a1a8", "", at, "fork" if at % 100 else "pin")
            for at in range(400, 3000, 10)
        ]
    )
    for _ in range(40):  # This player solves all up to 2000.
        puzzle = store.choose(deck, "", rng)
        assert abs(puzzle.rating - puzzle_rating(deck)) < 250 and puzzle.name.isdecimal()
        note_result(deck, puzzle, Grade.GOOD if puzzle.rating < 2000 else Grade.AGAIN)
    assert abs(puzzle_rating(deck) - 2000) < 200 and deck.next_card().answers == ["a1a8"]
    assert store.choose(deck, "pin", rng).themes == "pin" and store.choose(deck, "pi", rng) is None
    assert store.choose(deck, puzzles.ENGINE_MADE, rng).name.startswith("chess-")
