"""Pogon's compiled search, loaded from its cache as users get it."""

import os
import random
import re
import shutil
import subprocess
import sys

import chess
import chess.engine
import numpy as np
import pytest

from frontend.pogon.chess_board import ChessBoard
from frontend.pogon.compiled import cache, shape
from frontend.pogon.compiled.chess.codes import encode, move_name
from frontend.pogon.compiled.chess.root import ChessRoot
from frontend.pogon.compiled.chess.state import SHAPE
from tests.helpers import POGON, public
from tests.pogon.test_pogon import TABLES, talk

CACHE = cache.SEARCHES["chess"]
COMPILED = "setoption name Search value Compiled\n"


def new_memory():
    memory = cache.load_search("chess")
    memory.configure(1, 1)
    return memory


def load(memory, board, uses_network=True):
    memory.load(ChessRoot(board, TABLES, uses_network))


@pytest.fixture(scope="module")
def memory(compiled):
    return new_memory()


@pytest.fixture
def pogon(compiled):
    with chess.engine.SimpleEngine.popen_uci(POGON.arguments(), timeout=120) as engine:
        engine.configure({"Search": "Compiled"})
        yield engine


@pytest.mark.parametrize(("suite", "depth"), [("perft_standard.epd", 5), ("perft_fischer.epd", 4)])
def test_perft(memory, suite, depth):
    checked = 0
    for line in public(f"epd/{suite}").read_text("utf-8").splitlines():
        counts = {int(plies): int(nodes) for plies, nodes in re.findall(r";D(\d) (\d+)", line) if int(plies) <= depth}
        load(memory, chess.Board(line.split(";")[0], chess960=True))
        if counts:
            assert memory.perft(memory.threads[0], max(counts)) == counts[max(counts)], line
            checked += 1
    assert checked > 100


def fresh_network_score(board):
    network = np.fromfile(SHAPE.file, SHAPE.weights)[0]
    bucket, total = (len(board.piece_map()) - 1) * SHAPE.buckets // 32, 0
    for view, colour in enumerate((board.turn, not board.turn)):
        turned = (0 if colour else 56) ^ (7 if chess.square_file(board.king(colour)) > 3 else 0)
        king = board.king(colour) ^ turned
        first = 768 * (int(king > chess.B1) if king < chess.A2 else 2 if king < chess.A3 else 3)
        rows = [
            first + (2 * (piece.piece_type - 1) + (piece.color != colour)) * 64 + (at ^ turned)
            for at, piece in board.piece_map().items()
        ]
        units = np.clip(network["bias"] + network["features"][rows].astype(int).sum(0), 0, shape.HIDDEN_ONE)
        total += int((units * units * network["output"][bucket, view]).sum())
    return (
        (total // shape.HIDDEN_ONE + int(network["output_bias"][bucket]))
        * SHAPE.score_scale
        // (shape.HIDDEN_ONE * shape.OUTPUT_ONE)
    )


@pytest.mark.parametrize("seed", range(12))
def test_moves_keys_and_evaluations_follow_a_random_game(memory, seed):
    rng, fresh, uses_network = random.Random(seed), new_memory(), bool(seed % 3)
    board = chess.Board.from_chess960_pos(rng.randrange(960)) if seed % 2 else chess.Board()
    load(memory, board, uses_network)
    s = memory.threads[0]
    while board.ply() < 120 and (moves := list(board.legal_moves)):
        assert sorted(move_name(move, board.chess960) for move in memory.legal_moves()) == sorted(map(str, moves))
        move = rng.choice([one for one in moves if board.is_castling(one) or board.is_en_passant(one)] or moves)
        score = memory.advance(s, encode(board, move), False)
        board.push(move)
        load(fresh, board.copy(stack=False), uses_network)
        assert s["keys"][s["game_plies"] + s["ply"]] == fresh.threads[0]["keys"][0]
        assert score == (
            fresh_network_score(board) if uses_network else ChessBoard(board.copy(stack=False), TABLES).evaluate()
        )


def test_mates_threads_and_lines(pogon):
    puzzles = [chess.Board.from_epd(line) for line in public("epd/mate_in_1to4.epd").read_text("utf-8").splitlines()]
    for board, operations in puzzles[::4]:
        if operations["dm"] <= 3:
            assert (
                pogon.analyse(board, chess.engine.Limit(mate=operations["dm"]))["score"].relative.mate()
                == operations["dm"]
            )
    pogon.configure({"Threads": 2, "Hash": 8})
    lines = pogon.analyse(chess.Board(), chess.engine.Limit(depth=10), multipv=3)
    assert len({line["pv"][0] for line in lines}) == 3 and all(line["depth"] == 10 for line in lines)
    chess.Board().variation_san(lines[0]["pv"])


@pytest.mark.parametrize("depth", [2, 3, 4])
def test_a_shallow_line_leaves_no_piece_hanging(pogon, depth):
    board = chess.Board("r1bqkbnr/pppp1p1p/2n3p1/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 0 4")
    lines = pogon.analyse(board, chess.engine.Limit(depth=depth), multipv=3)
    assert all(line["pv"][0].from_square == chess.H5 and line["score"].white().score() > -200 for line in lines)


def test_draws_by_rule_and_a_won_ending(pogon):
    limit = chess.engine.Limit(nodes=50_000)
    assert pogon.analyse(chess.Board("7k/8/8/8/8/8/q7/6K1 w - - 99 90"), limit)["score"].relative.score() == 0
    board = chess.Board("8/8/8/4k3/8/8/8/RK6 w - - 0 1")
    while not board.is_game_over(claim_draw=True):
        board.push(pogon.play(board, limit).move)
    assert board.is_checkmate()


def test_the_search_is_reproducible(compiled):
    runs = [re.findall(r"nodes (\d+)", talk(f"{COMPILED}go depth 11\n")) for _ in range(2)]
    assert runs[0] == runs[1] and len(runs[0]) == 11


def test_a_position_too_full_for_it_gets_a_remark(compiled):
    output = talk(f"{COMPILED}position fen k7/pppppppp/8/8/PPPPPPPP/PPPPPPPP/PPPPPPPP/K7 w\ngo depth 2\n")
    assert "more than 16 pieces" in output and output.endswith("bestmove (none)\n")


def test_the_plain_search_plays_while_a_damaged_cache_is_made_again(compiled, tmp_path, monkeypatch):
    good = CACHE.folder()
    for name in ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    shutil.copytree(good, CACHE.folder(), copy_function=shutil.copyfile)
    assert CACHE.is_ready()
    max(CACHE.folder().glob("*/*.nbc"), key=os.path.getsize).write_bytes(b"damaged")
    assert not CACHE.is_ready()
    output = talk("isready\ngo depth 2\n")
    assert "plain search plays until" in output and "bestmove" in output
    both = [subprocess.Popen([*POGON.arguments(), "prepare", "chess"]) for _ in range(2)]
    assert [process.wait() for process in both] == [0, 0]
    assert "plain" not in talk("isready\ngo depth 2\n")


def test_the_plain_search_plays_where_numba_is_broken(compiled):
    program = (
        "from frontend.pogon.compiled import cache; cache.load_search = lambda game: 1 / 0;"
        "import frontend.pogon.__main__"
    )
    done = subprocess.run([sys.executable, "-c", program], input="go depth 1\n", capture_output=True, encoding="utf-8")
    assert "The plain search plays: ZeroDivisionError" in done.stdout and "bestmove" in done.stdout


CROWDED = "position fen qqqqkqqq/qqrrbbnn/8/8/8/8/QQRRBBNN/QQQQKQQQ w - - 0 1\n"


@pytest.mark.parametrize("search", ["Plain", "Compiled"])
@pytest.mark.parametrize(("level", "position", "nodes"), [(10, CROWDED, 1000), (2, "", 50), (2, "", 1), (9, "", 700)])
def test_a_node_limit_holds_from_the_first_iteration_on(compiled, search, level, position, nodes):
    options = f"setoption name Search value {search}\nsetoption name Level value {level}\n"
    output = talk(f"{options}{position}go nodes {nodes}\n")
    counts = [int(count) for count in re.findall(r" nodes (\d+)", output)]
    assert (
        re.search(r"bestmove [a-h]", output) and max(counts, default=0) <= nodes + 1 and (counts or nodes in (1, 1000))
    )


@pytest.mark.parametrize("command", ["setoption name MultiPV value 2", "position startpos moves e2e4", "ucinewgame"])
def test_stop_is_heard_after_a_command_that_has_to_wait(command):
    before, _, after = talk(f"go depth 90\n{command}\nstop\ngo depth 1\n").partition("bestmove")
    assert "multipv 2" not in before and ("multipv 2" in after) == ("MultiPV" in command)
    assert bool(re.search(r"bestmove .[78]", after)) == ("e2e4" in command)


@pytest.mark.parametrize("search", ["Compiled", "Plain"])
@pytest.mark.parametrize(
    "fen",
    [
        "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1",
        "5n2/8/7k/1r1R4/1Q6/8/K3B3/8 w - - 0 1",
        "R7/8/8/n1K5/6B1/8/8/k1r2Q2 w - - 0 1",
    ],
)
def test_pruning_does_not_hide_a_mate_in_two(pogon, search, fen):
    pogon.configure({"Search": search})
    lines = pogon.analyse(chess.Board(fen), chess.engine.Limit(nodes=60_000), multipv=2)
    assert lines[0]["score"].relative.mate() == 2 and len(lines[0]["pv"]) == 3
    assert lines[1]["pv"][0] != lines[0]["pv"][0]


@pytest.mark.parametrize(
    ("fen", "is_drawn"),
    [
        ("8/8/4k3/8/8/2NN4/4K3/8 w - - 0 1", True),
        ("7k/8/8/7P/8/8/4B3/6K1 w - - 0 1", True),
        ("7k/8/8/7P/8/8/3B4/6K1 w - - 0 1", False),
        ("7k/8/8/6P1/8/8/4B3/6K1 w - - 0 1", False),
        ("7k/8/8/7P/8/8/4N3/6K1 w - - 0 1", False),
    ],
)
def test_known_draws_against_a_bare_king_score_as_draws(pogon, fen, is_drawn):
    board = chess.Board(fen)
    for one in (board, board.mirror(), board.transform(chess.flip_horizontal)):
        score = pogon.analyse(one, chess.engine.Limit(depth=8), game=one.fen())["score"].relative.score(mate_score=9999)
        assert abs(score) < 30 if is_drawn else score > 200


def test_bishop_and_knight_mate_from_the_wrong_corner(pogon):
    board = chess.Board("k7/8/8/8/8/8/8/2B1K1N1 w - - 0 1")
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        board.push(pogon.play(board, chess.engine.Limit(nodes=200_000 if board.turn else 30_000)).move)
    assert board.is_checkmate()
