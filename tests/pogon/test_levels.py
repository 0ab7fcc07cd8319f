"""Playing at a rating: the levels, the move policy and the choice of move."""

import math
import random
from collections import Counter
from itertools import pairwise

import chess
import pytest

from frontend.config.strength import HIGHEST_RATING, LOWEST_RATING, RATINGS
from frontend.pogon import levels
from frontend.pogon.chess_game import ChessGame
from frontend.pogon.deepening import think
from frontend.pogon.go import Go
from frontend.pogon.options import UCI_OPTIONS, Options
from frontend.pogon.timing import SearchControl
from tests.pogon.test_pogon import talk


def options(**values):
    chosen = Options(UCI_OPTIONS)
    for name, value in values.items():
        chosen.set(f"setoption name {name} value {value}")
    return chosen


def moves_at(rating, search, position, count):
    random.seed(1)
    game, go = ChessGame(options(UCI_LimitStrength="true", UCI_Elo=rating, Search=search, Hash=1), print), Go(depth=99)
    game.set_position(position.split())
    lines = (think(game.searcher(), go, SearchControl(go, 0), game.options, id, game) for _ in range(count))
    return Counter(line.moves[0] for line in lines)


def test_a_level_is_a_rating_and_the_top_is_full_strength():
    assert [options(Level=level).rating for level in range(1, 11)] == [*RATINGS[:9], None]
    assert [options(UCI_LimitStrength="true", UCI_Elo=elo).rating for elo in (1234, 3000)] == [1234, None]
    assert options(UCI_Elo=1234).rating is None


@pytest.mark.parametrize("family", ["chess", "shogi"])
def test_each_point_of_rating_counts(family):
    steps = [levels.level_for(rating, family) for rating in range(LOWEST_RATING, HIGHEST_RATING + 1)]
    for lower, higher in pairwise(steps):
        assert lower != higher and lower.largest_loss >= higher.largest_loss - 1e-9
        assert 0.9999 < higher.nodes / lower.nodes < 1.05 and 0.9999 < higher.care / lower.care < 1.03
    assert levels.level_for(150, family) == steps[0]


@pytest.mark.parametrize(("rating", "plain"), [(1000, 1000), (1500, 1635), (1800, 2070)])
def test_the_plain_search_takes_the_level_that_was_measured_to_be_equal(compiled, rating, plain):
    for search, expected in (("Plain", plain), ("Compiled", rating)):
        game = ChessGame(options(Search=search, Hash=1), print)
        game.get_ready()
        assert game.level(rating, False) == levels.level_for(expected, "chess")


def test_a_move_appeals_as_often_as_its_logit_says():
    random.seed(1)
    level = levels.level_for(1500, "chess")
    count = sum(bool(list(level.alternatives({"best": 0, "other": -1}, "best"))) for _ in range(4000))
    assert count / 4000 == pytest.approx(1 / (1 + math.exp(level.sharpness)), abs=0.02)
    assert level.cost(level.affordable_loss(1.0)) == pytest.approx(1.0, abs=0.02)


@pytest.mark.parametrize("search", ["Compiled", "Plain"])
def test_openings_are_natural_and_varied(compiled, search):
    moves = moves_at(1000, search, "startpos", 100)
    assert len(moves) > 1 and sum(moves[move] for move in ("e2e4", "d2d4", "g1f3", "c2c4")) >= 80


@pytest.mark.parametrize("search", ["Compiled", "Plain"])
@pytest.mark.parametrize("rating", [1100, 1500])
def test_an_attacked_queen_is_saved(compiled, search, rating):
    line = "e2e4 d7d5 e4d5 d8d5 b1c3"
    for move in moves_at(rating, search, f"startpos moves {line}", 200):
        board = chess.Board()
        for one in (*line.split(), move):
            board.push_uci(one)
        assert not board.is_attacked_by(chess.WHITE, board.pieces(chess.QUEEN, chess.BLACK).pop()), move


def test_shogi_has_ratings_too(compiled):
    pytest.importorskip("rsshogi", reason="needs the shogi extra")

    def nodes(rating):
        limit = f"setoption name UCI_LimitStrength value true\nsetoption name UCI_Elo value {rating}\n"
        said = talk(f"usi\n{limit}position startpos moves 7g7f 3c3d 8h2b+\ngo depth 99\n")
        assert rating < 1000 or said.rpartition("bestmove ")[2][2:4] == "2b"
        return int(said.rpartition(" nodes ")[2].split()[0])

    assert nodes(400) < nodes(2000) < nodes(2500)
