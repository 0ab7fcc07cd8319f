"""The move policy: how natural each move looks before any search, from weights that were fitted to games."""

import functools
import json
from pathlib import Path

from frontend.game.rules import Position, Square
from frontend.pogon.policy.features import move_features


def weights_file(family: str) -> Path:
    return Path(__file__).with_name(f"{family}.json")


@functools.cache
def _weights(family: str) -> dict[str, float]:
    weights: dict[str, float] = json.loads(weights_file(family).read_bytes())["weights"]
    return weights


def move_logits(position: Position, last_target: Square | None) -> dict[str, float]:
    """A move with a logit that is higher by 1 is played e times as often."""
    weights = _weights(position.rules.family)
    return {
        move: sum([weights.get(feature, 0) for feature in features])
        for move, features in move_features(position, last_target).items()
    }
