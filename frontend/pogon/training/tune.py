"""Tunes the search's constants by SPSA, and prints them for the game's `margins.py`.

    python -m frontend.pogon.training.tune CHECKPOINT.json [--game GAME] [--games N] [--nodes N]

All constants are moved a step up or down at random, and that version plays a pair of games against its opposite. They
then move a little towards the winner. Run again with the same checkpoint, it goes on.
"""

import argparse
import json
import random
from pathlib import Path

from frontend.config.atomic import write_file
from frontend.pogon.compiled.margins import Margins
from frontend.pogon.training.duel import Duel, add_options

_STEP = 0.3
"""A constant's step is this share of its first value."""
_FIRST_RATE, _LAST_RATE = 0.03, 0.008
_PAIRS_A_SAVE = 50


def tune(duel: Duel, checkpoint: Path, pairs: int) -> Margins:
    first = duel.players[1].margins
    steps = [max(abs(value) * _STEP, 1) if value else 0 for value in first]  # What is switched off stays off.
    done, values = json.loads(checkpoint.read_text("utf-8")) if checkpoint.exists() else (0, list(first))
    for pair in range(done, pairs):
        rng = random.Random(pair)
        moves = [step * rng.choice((-1, 1)) for step in steps]
        for player, sign in zip(duel.players, (1, -1), strict=True):
            player.set_margins(
                Margins(*(round(value + sign * move) for value, move in zip(values, moves, strict=True)))
            )
        gain = duel.play_pair(rng) * (_FIRST_RATE + (_LAST_RATE - _FIRST_RATE) * pair / pairs)
        values = [value + gain * move for value, move in zip(values, moves, strict=True)]
        # A constant keeps its sign, and so a divisor never becomes 0.
        values = [
            max(value, step + 1) if old > 0 else value for value, step, old in zip(values, steps, first, strict=True)
        ]
        if (pair + 1) % _PAIRS_A_SAVE == 0 or pair + 1 == pairs:
            write_file(checkpoint, json.dumps([pair + 1, values]))
    return Margins(*map(round, values))


def main() -> None:
    parser = argparse.ArgumentParser(description="Tune the search's constants by playing games.")
    parser.add_argument("checkpoint", type=Path)
    add_options(parser)
    arguments = parser.parse_args()
    print(tune(Duel(arguments.game, arguments.nodes), arguments.checkpoint, arguments.games // 2))


if __name__ == "__main__":
    main()
