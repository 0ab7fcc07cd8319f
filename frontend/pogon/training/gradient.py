"""The network in floating point: its parameters, and the gradient of its error.

The features come from the search's own code, so the trainer and the search cannot see a position differently.
"""

import math
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numba
import numpy as np

from frontend.pogon.compiled.rows import make_add_to_rows, make_sum_rows
from frontend.pogon.compiled.shape import HIDDEN_ONE, OUTPUT_ONE, Shape

Array = Any

_UNITS = {"features": HIDDEN_ONE, "bias": HIDDEN_ONE, "output": OUTPUT_ONE, "output_bias": HIDDEN_ONE * OUTPUT_ONE}


def parts(shape: Shape, parameters: Array) -> tuple[Array, ...]:
    """All parameters are one vector, so that the optimiser is one loop. This returns views of its four parts."""
    shapes = [shape.weights[name].shape for name in _UNITS]
    pieces = np.split(parameters, np.cumsum([math.prod(one) for one in shapes])[:-1])
    return tuple(piece.reshape(one) for piece, one in zip(pieces, shapes, strict=True))


def parameter_count(shape: Shape) -> int:
    return sum(math.prod(shape.weights[name].shape) for name in _UNITS)


def quantised(shape: Shape, parameters: Array) -> bytes:
    network = np.zeros((), shape.weights)
    for (name, unit), part in zip(_UNITS.items(), parts(shape, parameters), strict=True):
        network[name] = np.rint(part * unit)
    return network.tobytes()


def from_quantised(shape: Shape, data: bytes) -> Array:
    network = np.frombuffer(data, shape.weights)[0]
    return np.concatenate([network[name].ravel() / unit for name, unit in _UNITS.items()])


def make_add_gradient(shape: Shape) -> Callable[..., float]:
    """The function adds the samples' gradient to `steps`, and returns their summed squared error."""
    game = import_module(f"frontend.pogon.compiled.{shape.game}.game")
    add_placement_features = import_module(f"frontend.pogon.compiled.{shape.game}.network").add_placement_features
    unpack = import_module(f"{__package__}.{shape.game}_records").unpack
    compute_state, list_attack_features, output_bucket = (
        game.compute_state,
        game.list_attack_features,
        game.output_bucket,
    )
    width, features = shape.width, shape.features
    sum_rows, add_to_rows = make_sum_rows(width), make_add_to_rows(width)

    @numba.njit(nogil=True, fastmath=True, error_model="numpy")  # type: ignore[untyped-decorator]
    def add_gradient(s: Any, positions: Array, sides: Array, targets: Array, network: Array, steps: Array) -> float:
        weights, bias, outputs, output_bias = network
        weight_steps, bias_steps, output_steps, output_bias_steps = steps
        hidden, zero, one, loss = np.empty((2, width), np.float32), np.float32(0), np.float32(1), 0.0
        for sample in range(len(positions)):
            unpack(s, positions[sample])
            s.side = sides[sample]
            compute_state(s)
            list_attack_features(s)
            bucket = output_bucket(s)
            value = output_bias[bucket]
            for turn in range(2):
                side, row, count = s.side ^ turn, hidden[turn], 0
                for index in range(add_placement_features(s, side, s.active_count[side])):
                    s.active[side, count] = s.active[side, index]
                    count += s.active[side, index] < features
                s.active_count[side] = count
                sum_rows(row, bias, weights, s.active[side], count)
                for unit in range(width):
                    row[unit] = min(max(row[unit], zero), one)
                    value += row[unit] * row[unit] * outputs[bucket, turn, unit]

            predicted = 1 / (1 + math.exp(-value))
            loss += (predicted - targets[sample]) ** 2
            slope = np.float32((predicted - targets[sample]) * predicted * (1 - predicted))
            output_bias_steps[bucket] += slope
            for turn in range(2):
                side, row = s.side ^ turn, hidden[turn]
                for unit in range(width):
                    active = row[unit]
                    output_steps[bucket, turn, unit] += slope * active * active
                    row[unit] = slope * (active + active) * outputs[bucket, turn, unit] if active < one else zero
                    bias_steps[unit] += row[unit]
                add_to_rows(weight_steps, s.active[side], row, s.active_count[side])
        return loss

    function: Callable[..., float] = add_gradient
    return function
