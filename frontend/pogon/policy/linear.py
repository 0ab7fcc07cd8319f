"""The policy for shogi, which adds up a weight for each of a move's features."""

import functools
import json
from pathlib import Path

from frontend.game.rules import Position
from frontend.pogon.policy.features import View

FILE = Path(__file__).with_name("shogi.json")


@functools.cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(FILE.read_bytes())["weights"]
    return weights


def move_logits(position: Position) -> dict[str, float]:
    span, weights = position.last_span(), _weights()
    return {
        move: sum([weights.get(feature, 0) for feature in features])
        for move, features in View(position, span and span[1]).move_features().items()
    }
