"""Generating data and training a network on it, for both games."""

import json
import random
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import import_module

import chess
import pytest

from tests.helpers import IS_WINDOWS, only_on, program

# One process does several runs, so that the trainer is compiled only once.
TRAIN_IN_TURN = """
import json, sys
from frontend.pogon.training.train import main
for sys.argv[1:] in json.loads(sys.argv[1]):
    main()
"""


def run(module, *arguments):
    return subprocess.check_output(
        [sys.executable, "-m", f"frontend.pogon.training.{module}", *arguments], encoding="utf-8"
    )


@pytest.mark.parametrize("game", ["chess", "shogi"])
def test_training_runs_resumes_and_learns(compiled, tmp_path, game):
    pytest.importorskip("rsshogi", reason="needs the shogi extra")
    shape = import_module(f"frontend.pogon.compiled.{game}.state").SHAPE
    shard, network = tmp_path / "shard", tmp_path / "network.bin"
    pogon = shutil.which("pogon", path=sysconfig.get_path("scripts"))
    for positions, player in ((1500, f"--engine={pogon}"), (3000, "--own")):
        run("generate", shard, f"--game={game}", player, "--depth=2", f"--positions={positions}")
        with shard.open("ab") as file:
            file.write(b"torn")

    runs = [
        ("--checkpoint=first.npz", "--epochs=2"),
        ("--checkpoint=first.npz", "--epochs=80"),
        ("--checkpoint=second.npz", "--epochs=1", "--rate=0", f"--start={shape.file}"),
    ]
    common = [str(shard), f"--game={game}", f"--out={network}"]
    command = [sys.executable, "-c", TRAIN_IN_TURN, json.dumps([[*common, *flags] for flags in runs])]
    log = subprocess.check_output(command, encoding="utf-8", cwd=tmp_path)
    *from_random, from_shipped = map(float, re.findall(r": loss ([\d.]+)", log))
    assert len(from_random) == 80 and from_random[-1] < from_random[0] / 2
    # The shipped network labelled these positions, so the trainer must see them as the search does to agree with it.
    assert from_shipped < from_random[0] / 5 and network.read_bytes() == shape.file.read_bytes()


@only_on(not IS_WINDOWS, "Stockfish must write its network into a folder")
def test_the_teacher_agrees_with_stockfish_and_labels_a_shard(compiled, tmp_path):
    import numpy as np

    from frontend.pogon.training import chess_games, games, stockfish_network

    stockfish, rng, board = program("stockfish"), random.Random(1), chess.Board()
    teacher, commands, scores = stockfish_network.load_teacher(stockfish), "", []
    while board.ply() < 150 and not board.is_game_over():
        board.push(rng.choice(list(board.legal_moves)))
        pieces = (board.piece_at(square) for square in chess.SQUARES)
        codes = np.array([2 * (one.piece_type - 1) + (not one.color) if one else 12 for one in pieces], np.int8)
        if not board.is_check():
            commands += f"position fen {board.fen()}\neval\n"
            output = stockfish_network.network_output(teacher, codes, int(not board.turn))
            scores.append(output / 361 if board.turn else -output / 361)
    said = subprocess.check_output([stockfish], input=commands, encoding="utf-8")
    assert scores == pytest.approx(list(map(float, re.findall(r"NNUE evaluation +([-+\d.]+)", said))), abs=0.011)

    run("distil", tmp_path / "shard", f"--engine={stockfish}", "--positions=3000")
    flags = "--epochs=1", "--rate=0", "--result-share=0", "--checkpoint", tmp_path / "1.npz", "--out", tmp_path / "out"
    shape = import_module("frontend.pogon.compiled.chess.state").SHAPE
    assert (
        float(re.findall(r": loss ([\d.]+)", run("train", tmp_path / "shard", "--start", shape.file, *flags))[0]) < 0.01
    )
    assert len(np.fromfile(tmp_path / "shard", games.record_type(chess_games.PLAN))) >= 3000


@pytest.mark.parametrize("game", ["chess", "shogi"])
def test_a_duel_is_even_between_equals_and_lost_by_a_blind_network(compiled, tmp_path, game):
    pytest.importorskip("rsshogi", reason="needs the shogi extra")
    blind = tmp_path / "blind.bin"
    blind.write_bytes(bytes(import_module(f"frontend.pogon.compiled.{game}.state").SHAPE.weights.itemsize))
    flags = f"--game={game}", "--games=10", "--nodes=200"
    assert run("duel", *flags) == "Pairs with 0 to 2 points: [0, 0, 5, 0, 0]\n"
    pairs = json.loads(run("duel", *flags, f"--network={blind}").splitlines()[0].partition(":")[2])
    assert pairs[0] + pairs[1] >= 3 and not pairs[3] + pairs[4]


def test_tuning_moves_a_constant_towards_the_winner_and_resumes(tmp_path):
    pytest.importorskip("numba", reason="needs the fast extra")
    from frontend.pogon.compiled.shogi.margins import MARGINS
    from frontend.pogon.training.tune import tune

    class Player:
        margins = MARGINS._replace(probcut=0)

        def set_margins(self, margins):
            self.margins = margins

    class Duel:
        """The player with the narrower window always wins."""

        def __init__(self):
            self.players, self.pairs = (Player(), Player()), 0

        def play_pair(self, rng):
            self.pairs += 1
            first, second = (player.margins.aspiration_window for player in self.players)
            return 1 if first < second else -1

    checkpoint, resumed = tmp_path / "tuning.json", Duel()
    tuned = tune(Duel(), checkpoint, 100)
    assert tuned.aspiration_window < 0.6 * MARGINS.aspiration_window and tuned.probcut == 0
    assert tuned.futility_base == pytest.approx(MARGINS.futility_base, rel=0.2)
    tune(resumed, checkpoint, 120)
    assert resumed.pairs == 20
