"""Trains the network on shards from `generate`, and writes it quantised.

    python -m frontend.pogon.training.train SHARD... --checkpoint FILE.npz [--epochs N] [--out FILE]

Run again with the same checkpoint, it goes on from the last finished epoch.
"""

import argparse
import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numba
import numpy as np

from frontend.config.atomic import replacing, write_file
from frontend.pogon.compiled.shape import (
    BUCKETS,
    FEATURES,
    HIDDEN_ONE,
    OUTPUT_ONE,
    SCORE_SCALE,
    WEIGHTS,
    WEIGHTS_FILE,
    WIDTH,
)

Array = Any

SAMPLE = np.dtype([("occupied", "<u8"), ("pieces", "u1", 16), ("score", "<i2"), ("side", "u1"), ("result", "i1")])

# All parameters are one vector, so that the optimiser is one loop.
_BIAS = FEATURES * WIDTH
_OUTPUT = _BIAS + WIDTH
_OUTPUT_BIAS = _OUTPUT + BUCKETS * 2 * WIDTH
_SIZE = _OUTPUT_BIAS + BUCKETS
_BATCH = 8192
_THREADS = 2
_HELD_OUT = 100_000
_RESULT_SHARE = 0.08
_RATES = 2e-3, 2e-5
_DECAY = 0.01
_LARGEST_WEIGHT = 1.98  # With this bound, an activation times an output weight fits in 16 bits.


@numba.njit(nogil=True, fastmath=True)  # type: ignore[untyped-decorator]
def _features(sample: Array, out: Array) -> int:
    """Writes the features as `compiled.network` sees them, and returns the number of pieces.

    Row 0 of `out` is from the view of the side to move, and row 1 from the other side's.
    """
    count, occupied, views = 0, sample.occupied, [0, 0]
    for square in range(64):
        if occupied >> np.uint64(square) & np.uint64(1):
            piece = sample.pieces[count >> 1] >> 4 * (count & 1) & 15
            out[0, count] = piece * 64 + square
            if piece >= 10:
                views[piece & 1] = (piece & 1) * (64 + 56) + (7 if square & 4 else 0)
            count += 1
    for index in range(count):
        out[1, index] = out[0, index] ^ views[1 - sample.side]
        out[0, index] ^= views[sample.side]
    return count


@numba.njit(nogil=True, fastmath=True)  # type: ignore[untyped-decorator]
def _add_gradient(samples: Array, parameters: Array, gradient: Array) -> float:
    """Adds the samples' gradient to `gradient`, and returns their summed squared error."""
    weights, weight_steps = parameters[:_BIAS].reshape(FEATURES, WIDTH), gradient[:_BIAS].reshape(FEATURES, WIDTH)
    outputs = parameters[_OUTPUT:_OUTPUT_BIAS].reshape(BUCKETS, 2, WIDTH)
    output_steps = gradient[_OUTPUT:_OUTPUT_BIAS].reshape(BUCKETS, 2, WIDTH)
    features, hidden = np.empty((2, 32), np.uint32), np.empty((2, WIDTH), np.float32)
    zero, one, loss = np.float32(0), np.float32(1), 0.0
    for sample in samples:
        count = _features(sample, features)
        bucket = (count - 1) * BUCKETS // 32
        value = parameters[_OUTPUT_BIAS + bucket]
        for view in range(2):
            row = hidden[view]
            for unit in range(WIDTH):
                row[unit] = parameters[_BIAS + unit]
            for index in range(count):
                feature = features[view, index]
                for unit in range(WIDTH):
                    row[unit] += weights[feature, unit]
            for unit in range(WIDTH):
                row[unit] = min(max(row[unit], zero), one)
                value += row[unit] * row[unit] * outputs[bucket, view, unit]

        sign = 1 - 2 * np.int64(sample.side)
        by_score = 1 / (1 + math.exp(-sign * sample.score / SCORE_SCALE))
        wanted = (1 - _RESULT_SHARE) * by_score + _RESULT_SHARE * (sign * sample.result + 1) / 2
        predicted = 1 / (1 + math.exp(-value))
        loss += (predicted - wanted) ** 2
        slope = np.float32((predicted - wanted) * predicted * (1 - predicted))
        gradient[_OUTPUT_BIAS + bucket] += slope
        for view in range(2):
            row = hidden[view]
            for unit in range(WIDTH):
                active = row[unit]
                output_steps[bucket, view, unit] += slope * active * active
                row[unit] = slope * (active + active) * outputs[bucket, view, unit] if active < one else zero
            for unit in range(WIDTH):
                gradient[_BIAS + unit] += row[unit]
            for index in range(count):
                feature = features[view, index]
                for unit in range(WIDTH):
                    weight_steps[feature, unit] += row[unit]
    return loss


@numba.njit(nogil=True, fastmath=True)  # type: ignore[untyped-decorator]
def _adam_step(state: Array, gradients: Array, rate: float) -> None:
    """`state` holds the parameters and Adam's two moments. The gradients are reset to zero."""
    for index in range(_SIZE):
        slope = 0.0
        for thread in range(_THREADS):
            slope += gradients[thread, index]
            gradients[thread, index] = 0
        state[1, index] += 0.1 * (slope - state[1, index])
        state[2, index] += 0.001 * (slope * slope - state[2, index])
        moved = state[0, index] * (1 - rate * _DECAY) - rate * state[1, index] / (math.sqrt(state[2, index]) + 1e-6)
        state[0, index] = min(max(moved, -_LARGEST_WEIGHT), _LARGEST_WEIGHT)


def quantised(parameters: Array) -> bytes:
    network = np.zeros((), WEIGHTS)
    network["features"] = np.rint(parameters[:_BIAS] * HIDDEN_ONE).reshape(FEATURES, WIDTH)
    network["bias"] = np.rint(parameters[_BIAS:_OUTPUT] * HIDDEN_ONE)
    network["output"] = np.rint(parameters[_OUTPUT:_OUTPUT_BIAS] * OUTPUT_ONE).reshape(BUCKETS, 2, WIDTH)
    network["output_bias"] = np.rint(parameters[_OUTPUT_BIAS:] * HIDDEN_ONE * OUTPUT_ONE)
    return network.tobytes()


def train(shards: list[Path], checkpoint: Path, epochs: int, out: Path) -> None:
    samples = np.concatenate([np.fromfile(shard, SAMPLE) for shard in shards])
    # The samples at the end are held out, so that they come from games of their own.
    held_out = min(_HELD_OUT, len(samples) // 10)
    samples, unseen = samples[:-held_out], samples[-held_out:]
    state, first = np.zeros((3, _SIZE), np.float32), 0
    state[0] = np.random.default_rng(0).normal(0, 0.05, _SIZE)
    state[0, _BIAS:_OUTPUT] = 0.2
    if checkpoint.exists():
        with np.load(checkpoint) as saved:
            state, first = saved["state"], int(saved["epoch"])
    gradients, batches = np.zeros((_THREADS, _SIZE), np.float32), max(1, len(samples) // _BATCH)
    with ThreadPoolExecutor(_THREADS) as pool:
        for epoch in range(first, epochs):
            loss = 0.0
            order = np.random.default_rng(epoch).permutation(len(samples))
            for batch in range(batches):
                step = epoch * batches + batch
                rate = _RATES[1] + (_RATES[0] - _RATES[1]) * (1 + math.cos(math.pi * step / (epochs * batches))) / 2
                parts = np.array_split(order[batch * _BATCH : (batch + 1) * _BATCH], _THREADS)
                loss += sum(
                    pool.map(
                        lambda part, gradient: _add_gradient(samples.take(part), state[0], gradient), parts, gradients
                    )
                )
                _adam_step(state, gradients, rate * min(1, (step + 1) / 500))
            with replacing(checkpoint) as file:
                np.savez(file, state=state, epoch=epoch + 1)
            write_file(out, quantised(state[0]))
            unseen_loss = _add_gradient(unseen, state[0], np.zeros(_SIZE, np.float32)) / held_out
            print(
                f"epoch {epoch + 1}: loss {loss / len(samples):.5f}, held out {unseen_loss:.5f}",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description="Train Pogon's network.")
    parser.add_argument("shards", nargs="+", type=Path)
    parser.add_argument("--checkpoint", type=Path, required=True)
    parser.add_argument("--epochs", type=int, default=14)
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    arguments = parser.parse_args()
    train(arguments.shards, arguments.checkpoint, arguments.epochs, arguments.out)


if __name__ == "__main__":
    main()
