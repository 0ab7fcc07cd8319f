"""Generating data and training a network on it, for both games."""

import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest


def run(module, *arguments):
    return subprocess.check_output([sys.executable, "-m", f"frontend.pogon.training.{module}", *arguments], text=True)


@pytest.mark.parametrize("game", ["chess", "shogi"])
def test_training_runs_resumes_and_learns(compiled, tmp_path, game):
    pytest.importorskip("rsshogi", reason="needs the shogi extra")
    shape = import_module(f"frontend.pogon.compiled.{game}.state").SHAPE
    shard, network = tmp_path / "shard", tmp_path / "network.bin"
    for positions, player in ((1500, f"--engine={Path(sys.executable).with_name('pogon')}"), (3000, "--own")):
        run("generate", shard, f"--game={game}", player, "--depth=2", f"--positions={positions}")
        with shard.open("ab") as file:
            file.write(b"torn")

    def losses(checkpoint, *flags):
        log = run("train", shard, f"--game={game}", "--checkpoint", tmp_path / checkpoint, "--out", network, *flags)
        return [float(loss) for loss in re.findall(r": loss ([\d.]+)", log)]

    from_random = losses("first.npz", "--epochs=2") + losses("first.npz", "--epochs=80")
    assert len(from_random) == 80 and from_random[-1] < from_random[0] / 2
    # The shipped network labelled these positions, so the trainer must see them as the search does to agree with it.
    [from_shipped] = losses("second.npz", "--epochs=1", "--rate=0", "--start", shape.file)
    assert from_shipped < from_random[0] / 5 and network.read_bytes() == shape.file.read_bytes()
