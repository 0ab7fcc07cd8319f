"""Files of puzzles as suites, coaches and spreadsheets really write them."""

import contextlib
import shutil

import pytest

from frontend.config.paths import training_folder
from frontend.library.listener import Listener
from frontend.training.puzzle_files import import_puzzles
from frontend.training.puzzles import Puzzles
from tests.helpers import shared

FORK = "r3k3/8/8/3N4/8/8/4P3/4K3 w - -"
BACK_RANK = "6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - -"
GREEDY = "r5k1/5ppp/8/8/8/8/P4PPP/3R2K1 b - - 0 30"
LOOSE_ROOK = "r3k3/8/8/3N4/8/7p/4P3/4K3 b - - 0 1"


@pytest.fixture
def add(tmp_path):
    """Imports a text. It returns the counts of new and known puzzles, all the puzzles, and the problems."""

    def add(name, text, encoding=None):
        (path := tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        said = []
        with contextlib.closing(Puzzles()) as store:
            counts = import_puzzles(store, path, Listener(problem=said.append), encoding)
            return counts, list(store.imported()), [str(one) for one in said]

    return add


@pytest.mark.parametrize(
    ("line", "moves", "also"),
    [
        (f'{FORK} ; bm Nc7+; id "Club 1";', "d5c7", ""),
        (f"{FORK}; bm Nc7 + ! ; c1 diff=10\0", "d5c7", ""),
        (f'{FORK} 0 1 bm Nc7+ id "bm e4; pv e3" c3 "a note"', "d5c7", ""),
        (f'{FORK} id "x"; bm 1.Nc7+!, e4; ce 500;', "d5c7", "e2e4"),
        (f"{FORK} bm d5c7 or e2e4", "d5c7", "e2e4"),
        (f"{FORK} bm Nc7+/e4 +-;", "d5c7", "e2e4"),
        (f'12. {FORK} BM "Nc7+";', "d5c7", ""),
        (f"{FORK} 1 1 Nc7+ dm 21", "d5c7", ""),
        (f"{FORK} bm 1. Nc7+ Kd7 2. Nxa8 1-0;", "d5c7 e8d7 c7a8", ""),
        (f"{FORK} bm #12; 00'40\" (Ana); PV: d5c7 e8d7 c7a8;", "d5c7 e8d7 c7a8", ""),
        (f"{FORK[:-2]} bm Nc7+;", "d5c7", ""),
        (f"// A suite\n; of one\n{BACK_RANK} 0 1 bm Rd8# dm 1", "d1d8", ""),
        (f"{BACK_RANK} bm #1; 00:00;", "d1d8", ""),
        ("8/2P5/8/8/8/k7/8/4K2R w K - bm c8 = Q O - O;", "c7c8q", "e1g1"),
    ],
)
def test_loose_epd(add, line, moves, also):
    _, [puzzle], said = add("suite.epd", line + "\n")
    assert (puzzle.lead_in, puzzle.moves, puzzle.also, said) == ("", moves, also, [])


def test_epd_of_the_side_that_is_mated_and_without_a_solution(add):
    _, [puzzle], said = add("suite.epd", f"{FORK} ; am e4;\n{GREEDY} bm #-1; PV: a8a2 d1d8;\n{FORK} ; bm Qh5\n")
    assert (puzzle.lead_in, puzzle.moves) == ("a8a2", "d1d8")
    assert [one.partition(", ")[2] for one in said] == [
        "line 1: the puzzle has no solution.",
        "line 3: Qh5 is not legal in this position.",
    ]


@pytest.mark.parametrize(
    ("fen", "text", "lead_in", "moves"),
    [
        (GREEDY, "30... Rxa2 31. Rd8# *", "a8a2", "d1d8"),
        (LOOSE_ROOK, "1... h2? 2. Nc7+ Kd7 *", "h3h2", "d5c7"),
        (LOOSE_ROOK, "1... h2 2. Nc7+! *", "h3h2", "d5c7"),
        (LOOSE_ROOK, "1... h2 2. Nc7+ Kd7 3. Nxa8 1-0", "h3h2", "d5c7 e8d7 c7a8"),
        (LOOSE_ROOK, "1... h2 2. Nc7+ Kd7 3. Nxa8 Kc8 1-0", "h3h2", "d5c7 e8d7 c7a8"),
        (LOOSE_ROOK, "1... h2 2. Nc7+ Kd7 3. Nxa8 +- *", "h3h2", "d5c7 e8d7 c7a8"),
        (FORK, "1. Nc7+ Kd7 2. Nxa8 1-0", "", "d5c7 e8d7 c7a8"),
        (FORK, "1. Nc7+ Kd7 2. Nxa8 0-1", "", "d5c7 e8d7 c7a8"),
        (FORK, "1. Nc7+! Kd7 0-1", "", "d5c7"),
        (FORK, "1. Nc7+ Kd7 *", "", "d5c7"),
        (FORK, "1. e4? (1. Nc7+! Kd7 2. Nxa8) 1... Ra1+ 0-1", "", "d5c7 e8d7 c7a8"),
    ],
)
def test_an_exercise_asks_for_the_winners_move(add, fen, text, lead_in, moves):
    _, [puzzle], said = add("sheet.pgn", f'[FEN "{fen}"]\n[Preamble "One."]\n[Preamble "Two."]\n\n{text}\n')
    assert (puzzle.lead_in, puzzle.moves, puzzle.card().answers, said) == (lead_in, moves, [moves[:4]], [])


def test_a_rating_with_a_point_between_the_thousands(add):
    rows = "".join(f"{name};{GREEDY};a8a2 d1d8;{rating}\n" for name, rating in enumerate(("1.127", "850", "1.1")))
    _, puzzles, [problem] = add("sheet.csv", "PuzzleId;FEN;Moves;Rating\n" + rows)
    assert [one.rating for one in puzzles] == [1127, 850] and "line 4: “1.1” is not a rating" in problem


def test_two_puzzles_with_one_id_are_two_puzzles(add):
    first, second, third = f"1,{GREEDY},a8a2 d1d8,900\n", f"1,{LOOSE_ROOK},h3h2 d5c7,900\n", f"1,{GREEDY},a8a3 d1d8\n"
    assert add("week1.csv", first)[0] == (1, 0)
    assert add("week2.csv", second + third + second)[0] == (2, 1)
    counts, puzzles, _ = add("again.csv", third + second + first.replace("900", "950").replace("d1d8", "Rd8#"))
    assert counts == (0, 3) and [one.lead_in for one in puzzles] == ["a8a2", "h3h2", "a8a3"]
    assert puzzles[0].name == "1" and len({one.name for one in puzzles}) == 3


def test_one_position_with_two_solutions_and_a_mate_that_is_known(add):
    assert add("a.epd", f"{FORK} bm Nc7+;\n{FORK} bm e4;\n{BACK_RANK} dm 1;")[0] == (3, 0)
    assert add("a.epd", f"{FORK} 3 9 bm e4;\n{BACK_RANK} bm #1;")[0] == (0, 2)


def test_the_released_puzzles_are_still_known(add):
    released = shared("released") / "e2dc21b/training"
    shutil.copytree(released, training_folder(), dirs_exist_ok=True, copy_function=shutil.copyfile)
    with contextlib.closing(Puzzles()) as store:
        old = list(store.imported())
    again = add("again.epd", "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;")
    assert [one.moves for one in old] == ["a1a8"] and again == ((0, 1), old, [])


def test_an_encoding_that_cannot_be_recognised_is_asked_for(add):
    data = f'{FORK} bm Nc7+; id "'.encode() + b'\x81\x98\x8d\xff";\n'
    assert "cannot be recognised" in add("a.epd", data)[2][0]
    assert add("a.epd", data, "cp852")[0] == (1, 0)


def test_a_table_as_a_spreadsheet_or_a_chat_gives_it(add):
    rows = f'a,{GREEDY},a8a2 d1d8,９００,"mate\nbackRank"\n'
    rows += f'b,{GREEDY},a8a3 d1d8,n/a,"open\n,{LOOSE_ROOK},h3h2 d5c7,,c\u030c'
    _, puzzles, said = add("sheet.csv", f"```csv\nWeek 1,,\n,,\nPuzzleId,FEN,Moves,Rating,Themes\n{rows}\n```\n")
    assert [(one.rating, one.themes) for one in puzzles] == [(900, "mate backRank"), (None, "open"), (None, "č")]
    assert not said
