"""The move policies: Maia's nets, our own network for chess and the weights for shogi, and how they are fitted."""

import json
import shutil
import subprocess
import sys

import chess
import numpy as np
import pytest

from frontend.message import PotezaError
from frontend.pogon.policy import maia, network
from frontend.pogon.policy.chess_features import ChessView
from frontend.pogon.policy.features import View
from frontend.rules import rules_for
from tests.helpers import public


def install_maia(home):
    shutil.copytree(public("maia"), home / "add-ons/maia", copy_function=shutil.copyfile)
    (home / "add-ons/maia").chmod(0o755)


def board_after(moves, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for move in moves.split():
        board.push_san(move)
    return board


def logits_of(model, board, rating=1500):
    if model == "Maia":
        return maia.move_logits(public("maia"), board, [rating])[0]
    return network.load().move_logits(board, [rating])[0]


def run_module(name, *arguments, cwd):
    command = sys.executable, "-m", f"frontend.pogon.training.{name}", *map(str, arguments)
    subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.DEVNULL)


@pytest.mark.parametrize("model", ["Maia", "Own"])
@pytest.mark.parametrize(
    ("moves", "fen", "expected"),
    [
        ("", chess.STARTING_FEN, {"e2e4"}),
        ("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6", chess.STARTING_FEN, {"d7c6", "b7c6"}),
        ("d4 Nf6 c4 g6 Nf3 Bg7 g3 d6 Bg2", chess.STARTING_FEN, {"e8g8"}),
        ("Kg5", "8/P7/7k/8/8/8/1K6/8 b - - 0 60", {"a7a8q"}),
        ("Kg4", "8/1k6/8/8/8/7K/p7/8 w - - 0 60", {"a2a1q"}),
    ],
)
def test_the_obvious_move_is_the_likeliest(model, moves, fen, expected):
    board = board_after(moves, fen)
    logits = logits_of(model, board)
    assert logits.keys() == {move.uci() for move in board.legal_moves}
    assert max(logits, key=logits.get) in expected


@pytest.mark.parametrize("model", ["Maia", "Own"])
def test_the_rating_changes_the_choice(model):
    board = board_after("e4")
    low, high = (logits_of(model, board, rating) for rating in (1100, 1900))
    assert high["c7c5"] - high["e7e5"] > low["c7c5"] - low["e7e5"] + 0.5


def test_maia_sees_the_history_from_the_movers_side():
    planes = maia.planes_of(board_after("Nf3 Nf6 Ng1 Ng8 Nf3")).T
    own_knights, their_knights, repeated = planes[1], planes[7], planes[12:104:13, 0]
    assert list(np.flatnonzero(own_knights)) == [chess.B1, chess.G1]
    assert list(np.flatnonzero(their_knights)) == [chess.F6, chess.B8]
    assert list(repeated) == [1, 1, 0, 0, 0, 0, 0, 0] and not planes[6 * 13 : 104].any()
    assert list(planes[104:, 0]) == [1, 1, 1, 1, 1, 5, 0, 1]
    alone = maia.planes_of(chess.Board("8/P7/7k/8/8/8/1K6/8 b - - 0 60")).T
    assert (alone[:13] == alone[91:104]).all()


@pytest.mark.parametrize("kept", [0, 100, 600_000])
def test_a_damaged_net_is_named(tmp_path, kept):
    (tmp_path / "maia-1500.pb.gz").write_bytes(public("maia/maia-1500.pb.gz").read_bytes()[:kept])
    with pytest.raises(PotezaError, match=r"maia-1500\.pb\.gz is missing or damaged"):
        maia.move_logits(tmp_path, chess.Board(), [1500])


def test_our_own_features_see_both_colours_alike():
    fen = "r2q1rk1/pb1nbppp/1p2pn2/2pp4/2PP4/1PN1PN2/PB2BPPP/R2Q1RK1 w - - 2 11"
    black, white = board_after("Rc1", fen), board_after("Rc8", chess.Board(fen).mirror().fen())
    found = [sorted(map(sorted, ChessView(board).move_features().values())) for board in (black, white)]
    assert found[0] == found[1] and len(found[0]) == black.legal_moves.count()


def test_our_own_network_learns_from_maia_and_from_games(compiled, tmp_path):
    game = '[WhiteElo "1500"]\n[BlackElo "1500"]\n\n1. a4 h5 *\n\n'
    (tmp_path / "games.pgn").write_text(game * 20, "utf-8")
    run_module("policy_data", "shard.npz", "--maia", public("maia"), "--games=games.pgn", cwd=tmp_path)
    run_module("train_policy", "shard.npz", "--epochs=300", "--out=own.npz", cwd=tmp_path)
    logits = network.load(tmp_path / "own.npz").move_logits(chess.Board(), [1500])[0]
    assert set(sorted(logits, key=logits.get)[-3:]) == {"e2e4", "d2d4", "a2a4"}


def test_the_shogi_policy_learns_what_was_played(tmp_path):
    pytest.importorskip("rsshogi", reason="needs the shogi extra")
    (tmp_path / "games.sfen").write_text("position startpos moves 1g1f 9c9d\n" * 20, "utf-8")
    run_module("fit_policy", "games.sfen", "--out=weights.json", cwd=tmp_path)
    weights = json.loads((tmp_path / "weights.json").read_text("utf-8"))["weights"]
    moves = View(rules_for("shogi").start(), None).move_features()
    assert max(moves, key=lambda move: sum(weights.get(name, 0) for name in moves[move])) == "1g1f"
