"""Which positions a worksheet asks, and what their solutions are."""

import contextlib
import random

import pytest

from frontend.config.settings import Settings
from frontend.text.notation import Notation
from frontend.training.puzzles import Puzzle, Puzzles
from frontend.training.worksheets import draw_puzzles, problems_in
from tests.study.test_verdict import games_in

EXERCISES = """[Event "Back rank"]
[FEN "6k1/5ppp/8/8/8/8/8/RR4K1 w - - 0 1"]

{Mate in one.} 1. Ra8# *

[Event "Two moves"]
[FEN "2r3k1/2r2ppp/8/8/8/8/5PPP/R5K1 b - - 0 1"]

1... Rc1+ {The first rook is given up.} 2. Rxc1 Rxc1# *

[Event "Promotion"]
[FEN "8/1P1k4/2q5/8/8/8/7P/6K1 w - - 0 1"]

{A queen is not enough.} 1. b8=N+ Kd6 2. Nxc6 *

[Event "With a move before"]
[FEN "rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2"]

2. g4 Qh4# 0-1

[Event "Two answers"]
[FEN "4k3/8/8/3q4/4P3/2N5/8/4K3 w - - 0 1"]

1. exd5 (1. Nxd5 $1) (1. Kf1 $2) *

[Event "Unsolved"]
[FEN "4k3/8/4K3/4P3/8/8/8/8 b - - 0 1"]

{Can Black hold?} *
"""


def asked(text):
    """Returns each problem as its side to move, the moves that are asked, the other right ones, and its task."""
    problems = filter(None, problems_in(games_in(text), Notation(Settings()), lambda warning: None))
    return [
        (
            root.position.side.value,
            " ".join([one.position.notation for one in root.continuation()][:plies]),
            [*also],
            task.strip(),
        )
        for root, plies, also, task, _ in problems
    ]


def test_each_set_up_position_is_one_exercise():
    assert asked(EXERCISES) == [
        (0, "Ra8#", [], "Mate in one."),
        (1, "Rc1+ Rxc1 Rxc1#", [], ""),
        (0, "b8=N+ Kd6 Nxc6", [], "A queen is not enough."),
        (1, "Qh4#", [], ""),
        (0, "exd5", ["c3d5"], ""),
        (1, "", [], "Can Black hold?"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. e4 e5 {[#]} 2. Nf3 Nc6 3. Bb5 $201 a6 *", [(0, "Nf3", [], ""), (1, "a6", [], "")]),
        ("1. e4 e5 {[#]} 2. Nf3 Nc6 3. Bb5 $1 a6 *", [(0, "Nf3 Nc6 Bb5", [], "")]),
        ("1. f3 {[#]} e5 2. g4 Qh4# {[#]} 0-1", [(1, "e5 g4 Qh4#", [], "")]),
        (
            "1. e4 e5 2. f4 $1 f6 $2 (2... exf4 $1) *",
            [(0, "f4", [], ""), (1, "exf4", [], "Find a better move than f6.")],
        ),
        (
            "1. e4 {[%review inaccuracy best=d2d4]} f5 {[%review blunder best=e7e5]} 2. a3 $2 *",
            [(1, "e5", [], "Find a better move than f5.")],
        ),
        ("手合割：香落ち\n1 ３四歩(33)\n*[#]\n2 ７六歩(77)\n", [(0, "P-7f", [], "")]),
    ],
)
def test_a_game_is_asked_at_its_diagrams_or_else_at_its_marked_moves(text, expected):
    assert asked(text) == expected


def test_puzzles_keep_to_the_theme_and_span_the_ratings_from_easy_to_hard():
    fen, rng = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1", random.Random(1)
    with contextlib.closing(Puzzles()) as store:
        store.add(
            [
                Puzzle(f"p{n}", "chess", fen, "", "a1a8", "", 600 + n // 2, "pin" if n % 2 else "fork")
                for n in range(3000)
            ]
        )
        sheet = draw_puzzles(store.sample("fork", 1000, 1900, 6, rng), 6, rng)
        few = draw_puzzles(store.sample("fork", 601, 602, 6, rng), 6, rng)
    ratings = [one.rating for one in sheet]
    assert len(set(sheet)) == 6 and {one.themes for one in sheet} == {"fork"}
    assert ratings == sorted(ratings) and 1000 <= ratings[0] < 1200 and 1700 < ratings[-1] <= 1900
    assert {"p2", "p4"} <= {one.name for one in few} and all(601 <= one.rating <= 602 for one in few)
