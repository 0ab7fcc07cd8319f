"""Pogon as other programs see it, and its plain search."""

import json
import random
import subprocess

import chess
import chess.engine
import pytest

from frontend.pogon.chess_board import ChessBoard
from frontend.pogon.chess_game import ChessGame
from frontend.pogon.deepening import think
from frontend.pogon.evaluation import Evaluation
from frontend.pogon.go import Go, parse_go
from frontend.pogon.options import UCI_OPTIONS, Options
from frontend.pogon.scores import MATE, moves_to_mate
from frontend.pogon.search import PlainSearch, TranspositionTable
from frontend.pogon.tables import SHIPPED, load_tables
from frontend.pogon.timing import SearchControl
from tests.helpers import POGON, public

TABLES = Evaluation(load_tables(SHIPPED))


def talk(commands):
    done = subprocess.run(POGON.arguments(), input=commands, capture_output=True, encoding="utf-8", timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def plain(board, go, level=10):
    options = Options(UCI_OPTIONS)
    options.set(f"setoption name Level value {level}")
    search = PlainSearch(ChessBoard(board, TABLES), TranspositionTable(16))
    return think(search, go, SearchControl(go, 0), options, lambda report: None, ChessGame(options, print))


@pytest.fixture
def pogon():
    with chess.engine.SimpleEngine.popen_uci(POGON.arguments(), timeout=60) as engine:
        yield engine


@pytest.mark.parametrize("limit", [{"depth": 3}, {"nodes": 500}, {"time": 0.2}, {"white_clock": 0.5, "black_clock": 0}])
def test_another_client_gets_full_lines_under_every_limit(pogon, limit):
    played = pogon.play(chess.Board(), chess.engine.Limit(**limit), info=chess.engine.INFO_ALL)
    assert played.move == played.info["pv"][0]
    assert {"depth", "seldepth", "score", "nodes", "nps", "time", "hashfull"} <= set(played.info)


def test_multipv_searchmoves_stop_and_chess960(pogon):
    lines = pogon.analyse(chess.Board(), chess.engine.Limit(depth=3), multipv=3)
    assert len({line["pv"][0] for line in lines}) == 3 and lines[0]["score"].white() >= lines[2]["score"].white()
    only = chess.Move.from_uci("h2h4")
    assert pogon.play(chess.Board(), chess.engine.Limit(depth=2), root_moves=[only]).move == only
    with pogon.analysis(chess.Board()) as analysis:
        analysis.get()
    assert analysis.wait().move in chess.Board().legal_moves
    board = chess.Board("2rkr3/2p1p3/8/8/8/8/8/RK6 w A - 0 1", chess960=True)
    castling = board.parse_san("O-O-O")
    assert pogon.play(board, chess.engine.Limit(depth=2), root_moves=[castling]).move == castling


def test_perft():
    output = talk("position fen r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1\ngo perft 3\n")
    assert output.split("\n\n")[1] == "Nodes searched: 97862"


@pytest.mark.parametrize(
    "command",
    [
        "position fen 8/8/8/8/8/8/8/8 w",
        "position startpos moves e2e5",
        "position",
        "go depth x",
        "setoption name Hash value -1",
        "dance",
    ],
)
def test_bad_commands_get_a_remark(command):
    output = talk(f"{command}\ngo depth 1\nposition startpos\ngo depth 1\n")
    assert "info string" in output and output.splitlines()[-1].startswith("bestmove") and "none" not in output[-20:]


def test_own_tables(tmp_path):
    rows = ["0,0,0,0,0,0,0,0"] * 8
    rows[4] = "0,0,0,0,0,0,0,9.5"
    file = tmp_path / "my tables.json"
    commands = f"setoption name Tables File value {file}\nsetoption name Evaluation value Tables\ngo depth 1\n"
    file.write_text(json.dumps({"PositionsValues": [{"PieceType": "pawn", "Values": rows}]}), "utf-8")
    output = talk(commands)
    assert "score cp 95" in output and "bestmove h2h4" in output
    file.write_text(file.read_text("utf-8").replace("0,0,0,0,0,0,0,9.5", "0,0"), "utf-8")
    assert "pawn, row 5: 8 values are needed, not 2" in talk(commands)
    assert "score cp 0 " in talk("setoption name Evaluation value Material\ngo depth 1\n")


def test_the_plain_search_solves_every_mate_in_one_and_two():
    puzzles = [chess.Board.from_epd(line) for line in public("epd/mate_in_1to4.epd").read_text("utf-8").splitlines()]
    short = [(board, operations["dm"]) for board, operations in puzzles if operations["dm"] <= 2]
    assert len(short) > 10
    for board, moves in short:
        line = plain(board, Go(mate=moves))
        assert moves_to_mate(line.score) == moves
        for move in line.moves:
            board.push_uci(move)
        assert board.is_checkmate()


def minimax(board, depth, ply, counter):
    counter[0] += 1
    if ply and (result_by_rule := board.result_by_rule()) is not None:
        return result_by_rule
    moves = [move for moves in board.moves() for move in moves] if depth or board.in_check() else [None]
    if not moves:
        return ply - MATE if board.is_lost() else 0
    if not depth:
        return board.evaluate()
    scores = []
    for move in moves:
        board.push(move)
        scores.append(-minimax(board, depth - 1, ply + 1, counter))
        board.pop()
    return max(scores)


@pytest.mark.parametrize("fen", [chess.STARTING_FEN, "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1"])
def test_without_selectivity_the_value_is_that_of_minimax(fen):
    board, counter = ChessBoard(chess.Board(fen), TABLES), [0]
    search = PlainSearch(board, TranspositionTable(16), selective=False)
    go = Go(depth=4)
    assert think(search, go, SearchControl(go, 0), Options(UCI_OPTIONS), lambda report: None).score == minimax(
        board, 4, 0, counter
    )
    assert search.nodes < counter[0] / 10


def test_it_knows_draws_by_rule():
    board = chess.Board("7k/8/8/8/8/8/q7/6K1 w - - 0 1")
    for move in "Kh1 Kg8 Kg1 Kh8 Kh1 Kg8".split():
        board.push_san(move)
    board.push_san("Kg1")
    assert plain(board, Go(depth=3)).moves[0] != "g8h8"
    assert plain(chess.Board("7k/8/8/8/8/8/q7/6K1 w - - 99 90"), Go(depth=3)).score == 0


def test_the_lowest_level_still_mates_a_bare_king():
    random.seed(1)
    board = chess.Board("8/8/8/4k3/8/8/8/QK6 w - - 0 1")
    while not board.is_game_over(claim_draw=True):
        board.push_uci(plain(board, Go(depth=9 if board.turn else 2), level=1 if board.turn else 10).moves[0])
    assert board.is_checkmate()


def test_a_clock_with_a_fraction_is_understood():
    assert parse_go("wtime 99.5 btime 1200.0".split(), pytest.fail) == Go(wtime=99, btime=1200)
