"""Trains our own chess policy on shards from `policy_data`.

python -m frontend.pogon.training.train_policy SHARD.npz... [--epochs N] [--out FILE.npz]
"""

import argparse
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np

from frontend.pogon.policy import network
from frontend.pogon.policy.network import Weights

Array = np.ndarray[Any, Any]

_MOVE_UNITS, _POSITION_UNITS, _HIDDEN_UNITS = 64, 128, 32
_BATCH, _RATE, _DECAY = 256, 6e-3, 0.03
_RAREST = 12  # A feature that occurs less often than this gets no weights.
_HELD_OUT_SHARE = 0.02


class Bags(NamedTuple):
    """Lists of features. List `i` is `rows[starts[i] : starts[i + 1]]`."""

    rows: Array
    starts: Array
    names: list[str]


class Data(NamedTuple):
    moves: Bags
    positions: Bags
    first_moves: Array
    shares: Array


def _starts(sizes: list[Array]) -> Array:
    return np.concatenate(([0], np.cumsum(np.concatenate(sizes), dtype=np.int64)))


def _bags(shards: list[Any], kind: str) -> Bags:
    names, features = ([shard[f"{kind}_{part}"] for shard in shards] for part in ("names", "features"))
    counts = Counter[str]()
    for own_names, own in zip(names, features, strict=True):
        counts.update(dict(zip(own_names.tolist(), np.bincount(own).tolist(), strict=True)))
    kept = ["", *sorted(name for name, count in counts.items() if count >= _RAREST)]
    row_of = {name: row for row, name in enumerate(kept)}
    tables = (np.array([row_of.get(name, 0) for name in own.tolist()], np.uint16) for own in names)
    rows = np.concatenate([table[own] for table, own in zip(tables, features, strict=True)])
    return Bags(rows, _starts([shard[f"{kind}_sizes"] for shard in shards]), kept)


def read_shards(paths: list[Path]) -> Data:
    shards = [np.load(path) for path in paths]
    widths, shares = ([shard[name] for shard in shards] for name in ("widths", "shares"))
    return Data(_bags(shards, "move"), _bags(shards, "position"), _starts(widths), np.concatenate(shares))


@numba.njit(fastmath=True)  # type: ignore[untyped-decorator]
def _sum_rows(table: Array, rows: Array, starts: Array, chosen: Array) -> Array:
    sums = np.zeros((len(chosen), table.shape[1]), np.float32)
    for index, bag in enumerate(chosen):
        for row in rows[starts[bag] : starts[bag + 1]]:
            for unit in range(table.shape[1]):
                sums[index, unit] += table[row, unit]
    return sums


@numba.njit(fastmath=True)  # type: ignore[untyped-decorator]
def _spread_slopes(table: Array, rows: Array, starts: Array, chosen: Array, slopes: Array) -> Array:
    """Returns the table's gradient, given that of the sums which `_sum_rows` made."""
    gradient = np.zeros_like(table)
    for index, bag in enumerate(chosen):
        for row in rows[starts[bag] : starts[bag + 1]]:
            for unit in range(table.shape[1]):
                gradient[row, unit] += slopes[index, unit]
    gradient[0] = 0
    return gradient


@numba.njit(fastmath=True, error_model="numpy")  # type: ignore[untyped-decorator]
def _adam_step(values: Array, slopes: Array, means: Array, squares: Array, rate: float) -> None:
    real = np.float32
    step, kept = real(rate), real(1 - rate * _DECAY)
    for index in range(len(values)):
        means[index] += real(0.1) * (slopes[index] - means[index]) + real(1e-20)  # Denormal numbers would be slow.
        squares[index] += real(0.002) * (slopes[index] ** 2 - squares[index]) + real(1e-20)
        values[index] = values[index] * kept - step * means[index] / (np.sqrt(squares[index]) + real(1e-5))


def loss_and_gradient(weights: Weights, data: Data, chosen: Array) -> tuple[float, Weights]:
    """Returns the mean cross-entropy with the teacher's shares over the chosen positions, and its gradient."""
    widths = data.first_moves[chosen + 1] - data.first_moves[chosen]
    firsts = np.cumsum(widths) - widths
    moves = np.repeat(data.first_moves[chosen] - firsts, widths) + np.arange(widths.sum())

    sums = _sum_rows(weights.of_moves, *data.moves[:2], moves)
    context = np.maximum(_sum_rows(weights.of_positions, *data.positions[:2], chosen), 0)
    gains = np.repeat(1 + context @ weights.gain, widths, axis=0)
    mixed = np.maximum(sums * gains + np.repeat(context @ weights.bias, widths, axis=0), 0)
    hidden = np.maximum(mixed @ weights.hidden + weights.hidden_bias, 0)
    logits = hidden @ weights.output + sums[:, 0]
    logits -= np.repeat(np.maximum.reduceat(logits, firsts), widths)
    logits -= np.repeat(np.log(np.add.reduceat(np.exp(logits), firsts)), widths)

    errors = (np.exp(logits) - data.shares[moves]) / np.float32(len(chosen))
    at_hidden = errors[:, None] * weights.output * (hidden > 0)
    at_mixed = at_hidden @ weights.hidden.T * (mixed > 0)
    at_gain, at_bias = (_sum_rows(one, np.arange(len(one)), np.append(firsts, len(one)), np.arange(len(chosen)))
                        for one in (at_mixed * sums, at_mixed))  # fmt: skip
    at_context = (at_gain @ weights.gain.T + at_bias @ weights.bias.T) * (context > 0)
    at_sums = at_mixed * gains
    at_sums[:, 0] += errors
    return float(-logits @ data.shares[moves]) / len(chosen), Weights(
        _spread_slopes(weights.of_moves, *data.moves[:2], moves, at_sums),
        _spread_slopes(weights.of_positions, *data.positions[:2], chosen, at_context),
        context.T @ at_gain,
        context.T @ at_bias,
        mixed.T @ at_hidden,
        at_hidden.sum(axis=0),
        errors @ hidden,
    )


def _first_weights(data: Data, rng: np.random.Generator) -> Weights:
    def noise(size: float, *shape: int) -> Array:
        return size * rng.standard_normal(shape, np.float32)

    weights = Weights(
        noise(0.04, len(data.moves.names), _MOVE_UNITS),
        noise(0.04, len(data.positions.names), _POSITION_UNITS),
        noise(0.02, _POSITION_UNITS, _MOVE_UNITS),
        noise(0.02, _POSITION_UNITS, _MOVE_UNITS),
        noise(0.15, _MOVE_UNITS, _HIDDEN_UNITS),
        noise(0.01, _HIDDEN_UNITS),
        noise(0.2, _HIDDEN_UNITS),
    )
    weights.of_moves[0] = weights.of_positions[0] = 0
    return weights


def train(data: Data, epochs: int) -> Weights:
    rng, count = np.random.default_rng(1), len(data.first_moves) - 1
    held_out, used = np.split(np.arange(count), [max(1, round(count * _HELD_OUT_SHARE))])
    weights, batches = _first_weights(data, rng), max(1, len(used) // _BATCH)
    moments = [np.zeros((2, one.size), np.float32) for one in weights]
    for epoch in range(epochs):
        total = 0.0
        for step, chosen in enumerate(np.array_split(rng.permutation(used), batches), epoch * batches):
            loss, gradient = loss_and_gradient(weights, data, chosen)
            rate = _RATE * (1 - step / (epochs * batches)) * (1 - 0.998 ** (step + 1)) ** 0.5
            for values, slopes, (means, squares) in zip(weights, gradient, moments, strict=True):
                _adam_step(values.ravel(), slopes.ravel(), means, squares, rate)
            total += loss / batches
        unseen = loss_and_gradient(weights, data, held_out)[0]
        print(f"Epoch {epoch + 1}: loss {total:.4f}, and {unseen:.4f} on positions held out", flush=True)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the chess policy that plays and foresees without Maia.")
    parser.add_argument("shards", type=Path, nargs="+", help="the first one's first positions are held out")
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--out", type=Path, default=network.FILE, help="by default the network that Pogon uses")
    arguments = parser.parse_args()
    data = read_shards(arguments.shards)
    network.save(arguments.out, train(data, arguments.epochs), data.moves.names, data.positions.names)


if __name__ == "__main__":
    main()
