"""Our own policy for chess, a small network over the features of each move and of the position.

The position's features are summed and rectified. They give a gain and a bias for the sum of each move's features, from
which one more layer gives the move's logit.
"""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import chess
import numpy as np

from frontend.pogon.policy.chess_features import ChessView, rating_features
from frontend.pogon.policy.maia_file import Floats

FILE = Path(__file__).with_name("chess.npz")
VERSION = 1


class Weights(NamedTuple):
    of_moves: Floats
    """A row for each feature of a move. The first row is zero, and stands for every unknown feature."""
    of_positions: Floats
    gain: Floats
    bias: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats


class Network(NamedTuple):
    weights: Weights
    move_rows: dict[str, int]
    position_rows: dict[str, int]

    def move_logits(self, board: chess.Board, ratings: Sequence[int]) -> list[dict[str, float]]:
        """Returns each legal move's logit at each rating."""
        view, weights = ChessView(board), self.weights
        if not (moves := view.move_features()):
            return [{} for _ in ratings]
        rows = [self.move_rows.get(name, 0) for names in moves.values() for name in names]
        starts = np.cumsum([0, *map(len, moves.values())])[:-1]
        sums, position, found = np.add.reduceat(weights.of_moves[rows], starts), view.position_features(), []
        for rating in ratings:
            rows = [self.position_rows.get(name, 0) for name in (*position, *rating_features(rating))]
            context = np.maximum(weights.of_positions[rows].sum(axis=0), 0)
            mixed = np.maximum(sums * (1 + context @ weights.gain) + context @ weights.bias, 0)
            logits = np.maximum(mixed @ weights.hidden + weights.hidden_bias, 0) @ weights.output + sums[:, 0]
            found.append(dict(zip(moves, logits.tolist(), strict=True)))
        return found


def save(path: Path, weights: Weights, move_names: list[str], position_names: list[str]) -> None:
    """Each row is stored as bytes with a scale of its own."""
    arrays: dict[str, np.ndarray] = {"version": np.array(VERSION)}
    arrays["move_names"], arrays["position_names"] = (np.array(one, "S") for one in (move_names, position_names))
    for name, values in zip(Weights._fields, weights, strict=True):
        arrays[f"{name}_scale"] = scale = np.abs(values).max(axis=-1, keepdims=True) / 127 + np.float32(1e-12)
        arrays[name] = np.round(values / scale).astype(np.int8)
    with path.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


@functools.cache
def load(path: Path = FILE) -> Network:
    with np.load(path) as stored:
        weights = Weights(*(stored[name] * stored[f"{name}_scale"] for name in Weights._fields))
        names = (stored[kind].astype(str).tolist() for kind in ("move_names", "position_names"))
        return Network(weights, *({name: row for row, name in enumerate(one)} for one in names))
