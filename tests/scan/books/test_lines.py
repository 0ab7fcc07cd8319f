"""The moves in a book's text are placed in the right positions."""

import pytest

from frontend.game.outcome import Side
from frontend.rules.formats import write_game
from frontend.scan.books.games import games_of
from frontend.scan.books.records import Spot
from frontend.scan.books.scanning import page_of
from frontend.scan.diagram import Clue
from tests.scan.books.pages import BACK_RANK, OPERA, SIZE, diagram_at, games_in, page, problems_in, read, words_at

SPANISH = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 5. O-O Qd6 6. Re1 Kd8"
TO_THE_DIAGRAM = """
1.e4 e5 2.Nf3 d6 3.d4 Bg4 4.dxe5 Bxf3 5.Qxf3 dxe5 6.Bc4 Nf6 7.Qb3 Qe7
8.Nc3 c6 9.Bg5 b5 10.Nxb5 cxb5 11.Bxb5+ Nbd7 12.O-O-O Rd8
"""


@pytest.mark.parametrize(
    "text",
    [
        SPANISH,
        "1 e4 e5 2 Nf3 Nc6 3 Bb5 a6 4 BXc6 dXc6 5 0-0 Qd6 6 Re1 Kd8",
        "1.e2-e4 e7-e5 2.Ng1–f3 Nb8–c6 3.Bf1-b5 a7-a6 4.Bb5×c6 d7×c6 5.0–0 Qd8-d6 6.Rf1-e1 Ke8-d8",
        "1.e4 e5 2.♘f3 ♞c6 3.♗ b5 a6 4.♗xc6 dxc6 5.O-O ♛d6 6.♖e1± ♚d8=",
        "1.e4 e5 2.Sf3 Sc6 3.Lb5 a6 4.Lc6: dc6: 5.0-0 Dd6 6.Te1 Kd8",
        "1.e4, e5; 2.Cf3, Cc6; 3.Ab5, a6; 4.Axc6, dxc6; 5.0-0, Dd6; 6.Te1, Rd8",
        "1.e4 e5 2.Cf3 Cc6 3.Fb5 a6 4.Fxc6 dxc6 5.0-0 Dd6 6.Te1 Rd8",
        "1. е4 е5 2. Кf3 Кс6 3. Сb5 а6 4. С:с6 dc 5. 0—0 Фd6 6. Ле1 Крd8",
        "1.e4 e5 2.¤f3 ¤c6 3.¥b5 a6 4.¥xc6 dxc6 5.0-0 £d6 6.¦e1 ¢d8",
        "1.e4 e5 2.\nNf3\nNc6 3.Bb5 3...\na6 4.Bxc6 4. ... dxc6 5.O-O 5… Qd6 6.Re1 6.– Kd8",
    ],
)
def test_a_game_needs_no_diagram_in_any_notation(text):
    reader = read(text)
    assert (games_in(reader), problems_in(reader)) == ([SPANISH], [])


def test_an_odd_figurine_is_told_by_the_moves_after_it():
    assert games_in(read("1.e4 e5 2.%f3 d6 3.%xf7+ @xf7")) == ["1. e4 e5 2. Qf3 d6 3. Qxf7+ Kxf7"]
    assert problems_in(read("1.e4 e5 2.%f3 d6"))[0] == "%f3 is ambiguous: it could be Nf3, Qf3."
    # The symbol that has twice been a bishop is no other piece, and no other symbol is a bishop.
    text = "1.e4 e5 2.\ue06ef3 \ue06ec6 3.\ue062b5 a6 4.\ue062xc6 dxc6 5.0-0 Wd6"
    assert games_in(read(text)) == [SPANISH.partition(" 6.")[0]]


@pytest.mark.parametrize(
    ("text", "game"),
    [
        (
            "1.e4 e5 (1...c5 2.Nf3 (2.c3 d5) d6; 1...e6 [2.d4]) 2.Nf3!? (2.f4) Nc6",
            "1. e4 e5 (1... c5 2. Nf3 (2. c3 d5) 2... d6) (1... e6 2. d4) 2. Nf3 $5 (2. f4) 2... Nc6",
        ),
        (
            "*1.e4 e5*\nAlso good is 1...c5, as f7 is safe. After 2.Nf3 or 2.c3 it is equal. *2.Nf3 Nc6*",
            "1. e4 e5 (1... c5 2. Nf3 (2. c3)) 2. Nf3 Nc6",
        ),
        (
            "1.e4 e5\nIn 1972 he tried 1...c5 2.Nf3 d6 in 3 games.\n2.Nc3\nIf 2...Nf6 then 3.f4.\n2...Nc6 3.f4",
            "1. e4 e5 (1... c5 2. Nf3 d6) 2. Nc3 Nc6 (2... Nf6 3. f4) 3. f4",
        ),
        (
            "*1.d4 d5 2.c4*\nBlack can choose:\na) 2...c6 3.Nf3\nb) 2...e6 3.Nc3\n*2...dxc4 3.Nf3* What now? *Nf6*",
            "1. d4 d5 2. c4 dxc4 (2... c6 3. Nf3) (2... e6 3. Nc3) 3. Nf3 Nf6",
        ),
        (
            "*1.e4 e5*\n1...c5\n*2.Nf3*\n2.Nc3\n*2...Nc6*\nNc6 guards the pawn.",
            "1. e4 e5 (1... c5) 2. Nf3 (2. Nc3) 2... Nc6",
        ),
        ("1.e4 e5 2.d4 Not 2.Ke2 d5, but the game went on 2...exd4", "1. e4 e5 2. d4 (2. Ke2 d5) 2... exd4"),
    ],
)
def test_variations_stand_in_brackets_or_in_prose(text, game):
    reader = read(text)
    assert (games_in(reader), problems_in(reader)) == ([game], [])


def test_a_line_goes_on_in_the_next_column_and_on_the_next_page():
    first = page(
        1, "The game began in the usual way, and so on.\n1.e4 e5 2.", "Nf3 Nc6 3.Bb5 a6 4.Bxc6 dxc6 5.O-O Qd6 6."
    )
    head = [*words_at(40, 30, "12 The Spanish Game"), *words_at(40, 100, "Re1 Kd8")]
    assert games_in(read(first, page_of(2, SIZE, head, []))) == [SPANISH]


def test_a_table_of_moves_is_no_pair_of_columns():
    words = words_at(40, 100, "word " * 20)
    for row, (white, black) in enumerate([("1. e4", "e5"), ("2. Nf3", "Nc6")]):
        words += words_at(220, 120 + 12 * row, white) + words_at(330, 120 + 12 * row, black)
    assert games_in(read(page_of(1, SIZE, words, []))) == ["1. e4 e5 2. Nf3 Nc6"]


def test_an_illegal_move_and_those_after_it_say_why():
    reader = read("1.e4 e5 2.Nf4 Nc6 3.Bb5\nAnd in another game, 31.Rd1 was best.")
    illegal = "Nf4 is not legal in this position."
    assert games_in(reader) == ["1. e4 e5"]
    later = f"An earlier move of this line cannot be played. {illegal}"
    assert problems_in(reader) == [illegal, later, later, "No diagram or earlier move leads up to this move."]


def test_the_move_after_a_diagram_gives_its_side_and_number():
    reader = read(BACK_RANK, "He missed 23...Ra1 24.Rxa1.")
    assert games_in(reader) == ["23... Ra1 24. Rxa1"]
    assert reader.diagrams_on(1)[0].diagram.side is Side.SECOND


def test_the_move_before_a_diagram_gives_its_side():
    (found,) = read(f"He played 23.Rd1 (D)\n{BACK_RANK}").diagrams_on(1)
    assert found.line.node.position.fen() == f"{BACK_RANK} b - - 0 23"


def test_the_moves_turn_a_diagram_that_has_black_at_the_bottom():
    reader = read(f"{OPERA[::-1]}\n13.Rxd7 Rxd7 14.Rd1")
    assert reader.diagrams_on(1)[0].diagram.is_flipped and games_in(reader) == ["13. Rxd7 Rxd7 14. Rd1"]


def test_a_diagram_in_a_game_is_part_of_it_and_loses_its_doubts():
    first = page(1, f"{TO_THE_DIAGRAM}{OPERA.replace('p2nq', 'p2bq')}\n13.Rxd7 Better was 12...Qb4.")
    misread = diagram_at(40, 124, OPERA.replace("p2nq", "p2bq"), doubts=(11,))
    reader = read(first._replace(figures=[first.figures[0]._replace(diagram=misread)]))
    (found,) = reader.diagrams_on(1)
    assert (found.diagram.fen, found.diagram.doubts, found.line.node.ply) == (f"{OPERA} w k - 0 1", (), 24)
    assert games_in(reader)[0].endswith("12. O-O-O Rd8 (12... Qb4) 13. Rxd7")


def test_a_misread_diagram_does_not_break_its_game():
    reader = read(f"{TO_THE_DIAGRAM}{OPERA.replace('2KR3R', '2KB3R')}\n13.Rxd7 Rxd7")
    assert games_in(reader)[0].endswith("Rd8 13. Rxd7 Rxd7") and not problems_in(reader)


def test_move_one_is_a_new_game_or_a_diagrams_solution():
    reader = read(f"{BACK_RANK}\n1.h3 h6 is slow.\n1.Rd8#\nThe next game:\n1.e4 e5 2.Nf3 1-0\n1.d4 d5")
    assert games_in(reader) == ["1. h3 (1. Rd8#) 1... h6", "1. e4 e5 2. Nf3", "1. d4 d5"]


def test_solutions_find_their_diagrams_by_number():
    exercises = page(1, f"1\n{BACK_RANK}", f"2\n{OPERA}")
    reader = read(exercises, "Solutions\nExercise 2\n13.Rxd7 Rxd7\n1. 1...Ra1 2.Rxa1")
    assert games_in(reader) == ["13. Rxd7 Rxd7", "1... Ra1 2. Rxa1"]
    assert reader.diagrams[Spot(1, 0)].diagram.side_clue is Clue.CAPTION


def test_moves_after_an_impossible_diagram_ask_for_its_correction():
    (problem,) = problems_in(read(f"{BACK_RANK.replace('k', 'q')}\n30.Rd8+"))
    assert problem.startswith("Correct the diagram before this move. This position is impossible")


def test_diagrams_become_games_with_their_pages_lines_and_doubts():
    reader = read(f"{TO_THE_DIAGRAM}{OPERA}\n13.Rxd7! (13.Kb1) Rxd7", BACK_RANK.replace("k", "q"), BACK_RANK)
    first, last = map(write_game, games_of("Tactics", [one for n in (1, 2, 3) for one in reader.diagrams_on(n)]))
    assert '[Page "1"]' in first and "13. Rxd7 $1 ( 13. Kb1 ) 13... Rxd7" in first and f"{OPERA} w k" in first
    assert '[Event "Tactics"]' in last and '[Page "3"]' in last and "does not say who moves" in last


@pytest.mark.parametrize("heading", ["{}", "{}.", "({}) Tal - Keres", "{}. Tal - Keres, Bled 1961", "{}) A back rank:"])
@pytest.mark.parametrize("first", [1, 1001])
def test_a_solution_may_have_a_heading_of_its_own(heading, first):
    exercises = page(1, f"{first}\n{BACK_RANK}", f"{first + 1}\n{OPERA}")
    reader = read(exercises, f"{heading.format(first)}\n1.Rd8#\n{heading.format(first + 1)}\n1.Rxd7 Rxd7")
    assert (games_in(reader), problems_in(reader)) == (["1. Rd8#", "1. Rxd7 Rxd7"], [])


def test_a_number_in_a_sentence_does_not_turn_to_a_diagram():
    reader = read(f"2\n{BACK_RANK}", "*1.e4 e5 2.Nf3 Nc6*\nHe had won\n2 games with this.\n*3.h3 h6*")
    assert games_in(reader) == ["1. e4 e5 2. Nf3 Nc6 3. h3 h6"]


@pytest.mark.parametrize("star", ["*", ""])
def test_a_threat_is_played_after_a_pass(star):
    reader = read(
        f"{star}1.e4 e5 2.Bc4 Nc6 3.Qh5{star}\nIt threatens 4.Qxf7# and 4.Qxe5+ Nxe5.\n{star}3...g6 4.Qf3{star}"
    )
    assert games_in(reader) == ["1. e4 e5 2. Bc4 Nc6 3. Qh5 g6 (3... -- 4. Qxf7# (4. Qxe5+ Nxe5)) 4. Qf3"]
    assert not problems_in(reader)


def test_a_main_line_that_lacks_a_move_is_no_threat():
    assert games_in(read("*1.e4 e5 2.Nf3*\nAnd so on.\n*3.Bb5*")) == ["1. e4 e5 2. Nf3"]


def test_a_threat_after_a_diagram_does_not_give_its_side():
    reader = read(f"{BACK_RANK}\nWhite threatens 24.Rd8#.\n*23...h6 24.h3*")
    assert games_in(reader) == ["23... h6 (23... -- 24. Rd8#) 24. h3"]


def test_a_reply_without_a_number_is_played_if_the_next_move_needs_it():
    reader = read("*1.e4 e5 2.Nf3*\nOr 2.Qh5, when Nf6 fails to 3.Qxe5+. Black plans Nc6.\n*2...d6*")
    assert games_in(reader) == ["1. e4 e5 2. Nf3 (2. Qh5 Nf6 3. Qxe5+) 2... d6"]
