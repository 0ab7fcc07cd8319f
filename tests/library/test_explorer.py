import io
import random

import chess
import chess.polyglot
import numpy as np
import pytest

from frontend.library.filters import Filter
from frontend.library.indexing import popular
from frontend.library.keeping import deleting
from frontend.library.listener import Listener
from frontend.library.querying.explorer import explore, novelty
from frontend.library.querying.exporting import build_book
from frontend.library.records import Line
from frontend.rules import rules_for
from frontend.rules.files import open_source
from frontend.rules.formats import book_builder
from tests.helpers import CHESS, position_after, poteza
from tests.library.helpers import (
    SHOGI_KIF,
    add,
    assert_explorer_agrees,
    explored,
    pgn,
    random_board,
    real_games,
    replayed,
)

TRICKY = [
    "1. Nf3 Nf6 2. Ng1 Ng8 3. e4",  # The start comes twice.
    "1. Nf3 Nf6 2. Rg1 Rg8 3. Rh1 Rh8 4. e4",  # The same pieces, with other castling rights.
    "1. Nf3 Nf6 2. d4",
    "1. e4 a6 2. e5 d5 3. exd6",
    "1. e4 d6 2. e5 a6 3. Nf3 d5 4. Ng1 Nf6 5. Nc3 Ng8 6. Nb1",
    "1. e3 a6 2. e4 d6 3. e5 d5 4. d4",  # As two lines above, without en passant.
    "1. e4 e6 2. e5 Qe7 3. d3 a6 4. d4 Qh4 5. a3 Qe4+ 6. Be2 d5 7. exd6",
    "1. e4 e5 2. f4 Qe7 3. fxe5 Qxe5 4. d3 Qe7 5. e5 d5 6. d4",  # The pawn is pinned, so there is no en passant.
    "1. e4 e5 2. f4 Qe7 3. fxe5 d6 4. d3 Qd8 5. Nf3 Qe7 6. Ng1 d5 7. Nc3",
]


def test_counts_equal_a_replay_on_games_that_often_meet(library, tmp_path, either_path, monkeypatch):
    monkeypatch.setattr(popular, "LEAST_GAMES", 10)
    rng = random.Random(1)
    lines = [
        chess.Board().variation_san(random_board(rng, rng.randint(0, 30), breadth=3).move_stack) for _ in range(120)
    ]
    games = [pgn(line, rng.choice(("1-0", "0-1", "1/2-1/2", "*")), White=at) for at, line in enumerate(TRICKY + lines)]
    games.append(pgn("2. c4", FEN=position_after("Nf3 Nf6").fen()))
    for part in (games[:70], games[70:]):
        assert not add(library, tmp_path, "".join(part))[0].has_problems
    assert all(len(segment.arrays["popular"]) > 2 for segment in library.segments)
    assert_explorer_agrees(library, tallies := replayed(io.StringIO("".join(games))), list(tallies))
    deleting.delete_games(library, np.arange(1, 21), Listener())
    assert_explorer_agrees(library, replayed(io.StringIO("".join(games[20:]))), list(tallies)[:200])


def test_counts_equal_a_replay_on_real_games(library, tmp_path, kernels):
    """The benchmark compares every position of these games. Here it is all that recur, and a sample of the others."""
    data = real_games(3200)
    assert add(library, tmp_path, data)[0].added == 3200 and len(library.segments[0].arrays["popular"])
    tallies = replayed(io.StringIO(data.decode("cp1250")))
    shared = [key for key, counts in tallies.items() if counts.total() > 1]
    assert_explorer_agrees(library, tallies, shared + random.Random(1).sample(list(tallies), 6000))


def test_ratings_years_top_games_and_filters(library, tmp_path, either_path):
    add(
        library,
        tmp_path,
        pgn("1. e4 c5", "1-0", WhiteElo=2000, BlackElo=2700, Date="1999.??.??")
        + pgn("1. e4 c5", "0-1", White="Cene", WhiteElo=2500, BlackElo=2400)
        + pgn("1. e4 c5 2. c3", "1/2-1/2", White="Dora", Date="2005.01.01"),
    )
    found = explore(library, Filter(), position_after("e4"))
    assert found.moves == [("c7c5", (3, 1, 1, 1), 2550, 2020)]
    assert [game.first for game in found.top_games] == ["Cene", "Ana", "Dora"]
    assert explore(library, Filter(player="dora"), position_after("e4")).moves == [("c7c5", (1, 0, 1, 0), 0, 2005)]
    assert explore(library, Filter(), position_after("e4 c5")).total.games == 3


def test_castling_is_spelt_as_each_game_spells_it(library, tmp_path):
    standard, shuffled = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1", "rk5r/8/8/8/8/8/8/RK5R w HAha - 0 1"
    add(library, tmp_path, pgn("1. O-O", FEN=standard) + pgn("1. O-O", FEN=shuffled, Variant="Chess960"))
    assert [explored("--fen", fen)["moves"][0]["move"] for fen in (standard, shuffled)] == ["e1g1", "b1h1"]
    assert explored() == {"games": 0, "first_wins": 0, "draws": 0, "second_wins": 0, "moves": []}


def test_shogi(library, tmp_path):
    pytest.importorskip("rsshogi")
    add(library, tmp_path, SHOGI_KIF, name="game.kif")
    add(library, tmp_path, pgn())
    for moves, played in (("", "7g7f"), ("7g7f 3c3d", "8h2b+"), ("7g7f 3c3d 8h2b+ 3a2b", "B*4e")):
        position = position_after(moves, rules=rules_for("shogi"))
        assert explore(library, Filter(), position).moves == [(played, (1, 1, 0, 0), 0, 2020)]
    assert explored("--game", "shogi")["games"] == 1


def test_the_novelty_is_past_transpositions_and_ignores_the_game_itself(library, tmp_path):
    own = pgn("1. Nf3 d5 2. d4 Nf6 3. Bg5 Ne4", White="Cene")
    add(library, tmp_path, pgn("1. d4 d5 2. Nf3 Nf6 3. c4") + own)
    game = next(open_source(tmp_path / "own.pgn", contents=own.encode()).readings()).game
    assert novelty(library, Line.of(game), ("Cene", "Bor")) == 5
    assert novelty(library, Line.of(game), ("Dora", "Bor")) is None
    reviewed = poteza("review", "-", "--engine", "pogon", "--depth", 1, input=own).stdout
    assert "$146" in reviewed.partition("3. Bg5")[2].partition("{")[0] and reviewed.count("$146") == 1


def test_a_book_has_the_weights_of_one_built_from_the_file(library, tmp_path):
    rng, builder = random.Random(2), book_builder(CHESS)
    lines = [chess.Board().variation_san(random_board(rng, 30, breadth=2).move_stack) for _ in range(30)]
    add(
        library,
        tmp_path,
        "".join(pgn(line, rng.choice(("1-0", "0-1", "*")), White=at) for at, line in enumerate(lines)),
    )
    for reading in open_source(tmp_path / "games.pgn").readings():
        builder.add(reading.game)
    assert build_book(library, Filter(), "chess", tmp_path / "book.bin", Listener()) == 30
    with chess.polyglot.open_reader(tmp_path / "book.bin") as book:
        assert {(entry.key, entry.raw_move): entry.weight for entry in book} == builder.weights


def test_a_book_from_a_file_takes_its_variations(tmp_path):
    builder = book_builder(CHESS)
    builder.add(next(open_source(tmp_path / "a.pgn", contents=b"1. e4 (1. d4 d5) 1-0").readings()).game)
    assert sorted(builder.weights.values()) == [1, 1, 3]
