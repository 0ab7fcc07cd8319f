"""Makes training data: an engine plays itself from random openings and labels the quiet positions with its scores.

    python -m frontend.pogon.training.generate SHARD [--game GAME] [--engine PROGRAM | --own] [--depth N]
        [--positions N]

Run one for each core, each with a shard of its own. Run again, it adds to the shard.
"""

import argparse
import importlib
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

from frontend.pogon.compiled.cache import SEARCHES
from frontend.pogon.training.games import Plan, play_game, record_type


def fill_shard(path: Path, plan: Plan, positions: int, play: Callable[[random.Random], bytes]) -> None:
    record_bytes = record_type(plan).itemsize
    with path.open("ab") as shard:
        shard.truncate(shard.tell() - shard.tell() % record_bytes)  # A kill may have cut off the last record.
        size = shard.seek(0, 2)
        rng = random.Random(f"{path.name} {size}")
        while size < positions * record_bytes:
            size += shard.write(play(rng))
            shard.flush()


def main() -> None:
    parser = argparse.ArgumentParser(description="Label quiet positions from an engine's games against itself.")
    parser.add_argument("shard", type=Path)
    parser.add_argument("--game", choices=SEARCHES, default="chess")
    player = parser.add_mutually_exclusive_group()
    player.add_argument("--engine", help="by default stockfish, or fairy-stockfish for shogi")
    player.add_argument("--own", action="store_true", help="let Pogon's compiled search play, in this process")
    parser.add_argument("--depth", type=int, default=4)
    parser.add_argument("--positions", type=int, default=10_000_000)
    arguments = parser.parse_args()
    game = importlib.import_module(f"{__package__}.{arguments.game}_games")
    if arguments.own:
        from frontend.pogon.training.own_games import OwnBoard

        board = OwnBoard(arguments.game, game.root, arguments.depth)
    else:
        board = game.EngineBoard(arguments.engine or game.ENGINE, arguments.depth)
    fill_shard(arguments.shard, game.PLAN, arguments.positions, partial(play_game, board, game.PLAN))


if __name__ == "__main__":
    main()
