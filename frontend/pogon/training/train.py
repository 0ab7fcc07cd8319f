"""Trains a game's network on shards from `generate`, and writes it quantised.

    python -m frontend.pogon.training.train SHARD... --checkpoint FILE.npz [--game GAME] [--epochs N] [--out FILE]

Run again with the same checkpoint, it goes on from the last finished epoch.
"""

import argparse
import math
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

import numba
import numpy as np

from frontend.config.atomic import replacing, write_file
from frontend.pogon.compiled.cache import SEARCHES
from frontend.pogon.compiled.shape import Shape
from frontend.pogon.compiled.state import aligned_zeros, new_state
from frontend.pogon.training.games import record_type
from frontend.pogon.training.gradient import (
    Array,
    from_quantised,
    load_first_layer,
    make_add_gradient,
    parameter_count,
    parts,
    quantised,
)

_BATCH = 8192
_MANY_SAMPLES = 100_000_000
"""With more samples than this, a batch is twice as large."""
_THREADS = 2
_HELD_OUT = 100_000
_LAST_RATE_SHARE = 0.01
_WARM_UP_STEPS = 200
_LARGEST_WEIGHT = 1.98  # With this bound, an activation times an output weight fits in 16 bits.


@numba.njit(nogil=True, fastmath=True, error_model="numpy")  # type: ignore[untyped-decorator]
def _adam_step(state: Array, gradients: Array, rate: float, decay: float) -> None:
    """`state` holds the parameters and Adam's two moments. The gradients are reset to zero."""
    real = np.float32
    parameters, means, squares, step, kept = state[0], state[1], state[2], real(rate), real(1 - rate * decay)
    for index in range(len(parameters)):
        slope = real(0)
        for thread in range(_THREADS):
            slope += gradients[thread, index]
        means[index] += real(0.1) * (slope - means[index]) + real(1e-20)  # Denormal numbers would be very slow.
        squares[index] += real(0.001) * (slope * slope - squares[index]) + real(1e-20)
        moved = parameters[index] * kept - step * means[index] / (np.sqrt(squares[index]) + real(1e-3))
        parameters[index] = min(max(moved, real(-_LARGEST_WEIGHT)), real(_LARGEST_WEIGHT))
    gradients[:] = 0


@numba.njit(nogil=True, fastmath=True, error_model="numpy")  # type: ignore[untyped-decorator]
def _shared_step(moments: Array, parameters: Array, gradients: Array, buckets: int, rate: float) -> None:
    """Moves the weights of all king buckets together, so that a rare bucket learns from the common ones."""
    real, size = np.float32, moments.shape[1]
    means, squares, slopes = moments[0], moments[1], np.zeros(size, np.float32)
    for bucket in range(buckets):
        for thread in range(_THREADS):
            slopes += gradients[thread, bucket * size : (bucket + 1) * size]
    for index in range(size):
        means[index] += real(0.1) * (slopes[index] - means[index]) + real(1e-20)
        squares[index] += real(0.001) * (slopes[index] * slopes[index] - squares[index]) + real(1e-20)
        slopes[index] = real(rate) * means[index] / (np.sqrt(squares[index]) + real(1e-3))
    for bucket in range(buckets):
        parameters[bucket * size : (bucket + 1) * size] -= slopes


def _vectors(count: int, size: int) -> Array:
    """Each vector starts on a cache line, and is padded to the end of one."""
    padded = -(-size // 16) * 16
    return aligned_zeros(4 * count * padded).view(np.float32).reshape(count, padded)


def _first_parameters(shape: Shape, start: Path | None) -> Array:
    if start:
        return from_quantised(shape, start.read_bytes())
    parameters = np.random.default_rng(0).normal(0, 0.05, parameter_count(shape))
    weights, bias, *_ = parts(shape, parameters)
    weights[:] = np.tile(weights[: shape.features // shape.king_buckets], (shape.king_buckets, 1)) * 0.4
    bias[:] = 0.3
    return parameters


def train(arguments: argparse.Namespace) -> None:
    game = import_module(f"frontend.pogon.compiled.{arguments.game}.state")
    shape, size = game.SHAPE, parameter_count(game.SHAPE)
    record = record_type(import_module(f"{__package__}.{arguments.game}_games").PLAN)
    samples = np.concatenate(
        [np.memmap(one, record, "r", shape=one.stat().st_size // record.itemsize) for one in arguments.shards]
    )
    # The samples at the end are held out, so that they come from games of their own.
    count = len(samples) - min(_HELD_OUT, len(samples) // 10)

    state, gradients, first = _vectors(3, size), _vectors(_THREADS, size), 0
    shared = _vectors(2, shape.features // shape.king_buckets * shape.width)
    state[0, :size] = _first_parameters(shape, arguments.start)
    if arguments.checkpoint.exists():
        with np.load(arguments.checkpoint) as saved:
            state[:, :size], shared[:], first = saved["state"], saved["shared"], int(saved["epoch"])
    add_gradient, boards = make_add_gradient(shape), [new_state(game.STATE) for _ in range(_THREADS)]
    network, steps = parts(shape, state[0, :size]), [parts(shape, gradient[:size]) for gradient in gradients]

    def loss_of(thread: int, chosen: Array) -> float:
        part = samples.take(chosen)
        signs, share = 1 - 2 * part["side"].astype(np.float32), arguments.result_share
        targets = (1 - share) / (1 + np.exp(-signs * part["score"] / shape.score_scale))
        targets += share * (signs * part["result"] + 1) / 2
        load_first_layer(boards[thread], *network[:2])
        positions = np.ascontiguousarray(part["position"])
        return add_gradient(boards[thread], positions, part["side"].copy(), targets, network, steps[thread])

    batches = max(1, count // (_BATCH << (count > _MANY_SAMPLES)))
    with ThreadPoolExecutor(_THREADS) as pool:
        for epoch in range(first, arguments.epochs):
            loss = 0.0
            for batch, chosen in enumerate(np.array_split(np.random.default_rng(epoch).permutation(count), batches)):
                step = epoch * batches + batch
                fall = (1 + math.cos(math.pi * step / (arguments.epochs * batches))) / 2
                rate = arguments.rate * max(fall, _LAST_RATE_SHARE) * min(1, (step + 1) / _WARM_UP_STEPS)
                loss += sum(pool.map(loss_of, range(_THREADS), np.array_split(chosen, _THREADS)))
                if shape.king_buckets > 1:
                    _shared_step(shared, state[0], gradients, shape.king_buckets, rate)
                _adam_step(state, gradients, rate, arguments.decay)
            with replacing(arguments.checkpoint) as file:
                np.savez(file, state=state[:, :size], shared=shared, epoch=epoch + 1)
            write_file(arguments.out or shape.file, quantised(shape, state[0, :size]))
            unseen_loss = loss_of(0, np.arange(count, len(samples))) / (len(samples) - count)
            gradients.fill(0)
            print(f"epoch {epoch + 1}: loss {loss / count:.5f}, held out {unseen_loss:.5f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train one of Pogon's networks.")
    parser.add_argument("shards", nargs="+", type=Path)
    parser.add_argument("--checkpoint", type=Path, required=True)
    parser.add_argument("--game", choices=SEARCHES, default="chess")
    parser.add_argument("--epochs", type=int, default=14)
    parser.add_argument("--start", type=Path, help="a network to go on from, in place of random weights")
    parser.add_argument("--rate", type=float, default=2e-3, help="the highest learning rate")
    parser.add_argument("--decay", type=float, default=0.01, help="the weight decay")
    parser.add_argument("--result-share", type=float, default=0.08, help="the weight of the game's result in a label")
    parser.add_argument("--out", type=Path, help="by default the network that Pogon plays with")
    train(parser.parse_args())


if __name__ == "__main__":
    main()
