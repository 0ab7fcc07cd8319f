"""The puzzles that come with Poteza, and the scripts that make them."""

import contextlib
import random
from collections import Counter

import chess.engine
import pytest

from frontend.training import puzzles, starter_set
from frontend.training.cards import Grade
from frontend.training.puzzles import ENGINE_MADE, Puzzle, Puzzles, is_mate, note_result, puzzle_rating
from frontend.training.starter.finds import Find, append_find, next_game, read_finds
from frontend.training.starter.themes import MOTIFS, themes_of
from frontend.training.starter.verifying import verified
from tests.helpers import program

FORK = "r3k3/5ppp/8/3N4/8/8/PP3PPP/6K1 b - - 0 30"


def of_game(game):
    return [one for one in puzzles.starter_set() if one.game == game]


@pytest.fixture
def store():
    with contextlib.closing(Puzzles()) as store:
        yield store


def test_the_set_has_every_motif_and_level_and_is_not_mostly_mates():
    chess_ones = of_game("chess")
    themes = Counter(theme for one in chess_ones for theme in one.themes.split())
    assert len({one.name for one in chess_ones}) == themes[ENGINE_MADE] == len(chess_ones) >= 1500
    assert themes["mate"] < len(chess_ones) * 0.4 and all(themes[motif] >= 5 for motif in MOTIFS)
    assert {one.rating // 200 * 200 for one in chess_ones} >= set(range(400, 2001, 200))


def test_stockfish_agrees_with_a_sample():
    with chess.engine.SimpleEngine.popen_uci(program("stockfish")) as engine:
        for one in of_game("chess")[::40]:
            end = one.solution.position.line(one.moves.split())[-1]
            assert end.side is not one.solution.position.side and is_mate(end) == ("mateIn" in one.themes)
            score = engine.analyse(chess.Board(end.fen()), chess.engine.Limit(depth=8))["score"]
            assert score.relative.score(mate_score=9999) < -100, one


@pytest.mark.parametrize(
    ("fen", "lead_in", "solution"),
    [
        (FORK, "h7h6", ["d5c7", "a8"]),
        ("r3k3/5ppp/8/3N4/8/8/PP3PPP/2Q3K1 b - - 0 30", "h7h6", None),  # Many moves win.
        (FORK, "a8d8", None),
    ],
)
def test_only_a_clear_win_is_verified_and_it_ends_with_the_gain(fen, lead_in, solution):
    with chess.engine.SimpleEngine.popen_uci(program("stockfish")) as engine:
        found = verified(engine, fen, lead_in, 10)
    assert (found and [found.moves[0], found.moves[-1][2:]]) == solution


def test_themes_and_ratings_are_made_from_the_lines(tmp_path):
    fork = Find("chess-1-7-58", "chess", FORK, "h7h6", "d5c7 e8d7 c7a8", "d7d6 g1f1")
    assert themes_of(fork) == [ENGINE_MADE, "fork", "short", "endgame"]
    for find in (
        fork,
        fork._replace(name="chess-1-9-58"),
        fork._replace(name="chess-2-30-1", lead_in="g7g6", moves="g1f1", sequel=""),
    ):
        append_find(tmp_path / "finds.csv", find)
    finds = read_finds(tmp_path / "finds.csv")
    assert next_game(finds, "chess", 1) == 10 and next_game(finds, "shogi", 1) == 1
    assert starter_set.write_set(tmp_path / "set.csv", finds, {}) == 1 and read_finds(tmp_path / "set.csv") == [fork]
    assert 400 <= int((tmp_path / "set.csv").read_text("utf-8").split(",")[-2]) < 1800


def test_mining_is_seeded_and_goes_on_where_it_ended(tmp_path):
    pytest.importorskip("numba")
    for name, last in (("whole", 3), ("parts", 1), ("parts", 3)):
        starter_set.main(["chess", str(tmp_path / name), "--games", str(last), "--engine", program("stockfish")])
    assert read_finds(tmp_path / "whole") == read_finds(tmp_path / "parts") != []


def test_every_tsume_mates_by_checks_and_pogons_solver_finds_the_same():
    pytest.importorskip("rsshogi")
    from frontend.pogon.shogi.tsume import Solver

    for number, one in enumerate(of_game("shogi")):
        line = one.start.line(moves := one.moves.split())
        assert len(line) == len(moves) and all(after.checked() for after in line[::2]) and is_mate(line[-1])
        if number % 8 == 0:
            found = Solver(one.start.board(), lambda: True).solve()
            assert (len(found), found[0]) == (len(moves), moves[0]), one
    assert {len(one.moves.split()) for one in of_game("shogi")} >= {1, 3, 5, 7} and len(of_game("shogi")) >= 200


def test_a_second_solution_spoils_a_tsume():
    pytest.importorskip("rsshogi")
    from frontend.training.starter.tsume import solution

    assert solution("4k4/9/4P4/9/9/9/9/9/9 b G2r2b3g4s4n4l17p 1", 1) == ["G*5b"]
    assert solution("4k4/9/4G4/9/9/9/9/9/9 b GS2r2b2g3s4n4l18p 1", 1) is None
    assert solution("4k4/9/3G1G3/9/9/9/9/9/9 b 2r2b2g4s4n4l18p 1", 1) is None


def test_the_set_is_offered_without_being_stored_and_follows_the_users_game(deck, store):
    rng = random.Random(1)
    assert store.themes_on_offer()[""] == len(puzzles.starter_set()) and store.themes() == {}
    chosen = store.choose(deck, "", rng, "chess960")
    assert chosen.game == "chess" and abs(chosen.rating - 1200) < 100
    assert "fork" in store.choose(deck, "fork", rng, "shogi").themes
    if of_game("shogi"):
        assert store.choose(deck, "", rng, "shogi").game == store.choose(deck, "tsume", rng).game == "shogi"


def test_one_who_has_the_earlier_set_keeps_it_and_the_rating_and_gets_the_new_set_first(deck, store):
    old = [
        Puzzle(f"pogon{at}", "chess", "7k/8/6K1/8/8/8/8/R7 w - - 0 1", "", "a1a8", "", 1200, f"{ENGINE_MADE} old", True)
        for at in (1, 2)
    ]
    store.add(old)
    note_result(deck, old[0], Grade.AGAIN)
    rating, rng = puzzle_rating(deck), random.Random(1)
    assert store.choose(deck, "", rng).name.startswith("chess-") and store.choose(deck, "old", rng) == old[1]
    assert rating < 1200 and deck.next_card().details["name"] == "pogon1"
