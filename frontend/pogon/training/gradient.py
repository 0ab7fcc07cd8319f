"""The network in floating point: its parameters, and the gradient of its error.

The features come from the search's own code, so the trainer and the search cannot see a position differently.
"""

import functools
import math
import random
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numba
import numpy as np

from frontend.pogon.compiled.rows import make_add_to_rows, make_sum_rows
from frontend.pogon.compiled.shape import HIDDEN_ONE, OUTPUT_ONE, Shape

Array = Any

_UNITS = {"features": HIDDEN_ONE, "bias": HIDDEN_ONE, "output": OUTPUT_ONE, "output_bias": HIDDEN_ONE * OUTPUT_ONE}
# Going backwards takes most of the time. So a smaller slope is passed on only sometimes, enlarged to make up for that.
_SMALL_SLOPE = 0.01
_ZERO, _ONE, _A_STEP = np.float32(0), np.float32(0.999), np.float32(1 / HIDDEN_ONE)

_compiled: Any = numba.njit(nogil=True, fastmath=True, error_model="numpy", _nrt=False)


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


@_compiled  # type: ignore[untyped-decorator]
def _activate(sums: Array, row: Array, outputs: Array) -> Any:
    """Writes the clipped units into `row`, and returns their part of the output."""
    value = _ZERO
    for unit in range(len(row)):
        active = np.float32(min(max(sums[unit], 0), HIDDEN_ONE)) * _A_STEP
        row[unit] = active
        value += active * active * outputs[unit]
    return value


@_compiled  # type: ignore[untyped-decorator]
def _backwards(row: Array, outputs: Array, slope: Any, output_steps: Array, bias_steps: Array) -> None:
    """Replaces each unit by the error's slope in it."""
    for unit in range(len(row)):
        active = row[unit]
        output_steps[unit] += slope * active * active
        row[unit] = slope * (active + active) * outputs[unit] * np.float32(active < _ONE)
    for unit in range(len(row)):
        bias_steps[unit] += row[unit]


@_compiled  # type: ignore[untyped-decorator]
def _quantise(source: Array, target: Array) -> None:
    for index in range(len(source)):
        target[index] = np.int32(np.rint(source[index] * np.float32(HIDDEN_ONE)))


def load_first_layer(s: Any, weights: Array, bias: Array) -> None:
    _quantise(weights.ravel(), s["features"].ravel())
    _quantise(bias, s["bias"])


@functools.cache
def make_add_gradient(shape: Shape) -> Callable[..., float]:
    """The function adds the samples' gradient to `steps`, and returns their summed squared error.

    It sums the first layer from the state's weights, which `load_first_layer` sets. They are half the size.
    """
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

    @_compiled  # type: ignore[untyped-decorator]
    def add_gradient(
        s: Any, positions: Array, sides: Array, targets: Array, network: Array, steps: Array, hidden: Array
    ) -> float:
        _, _, outputs, output_bias = network
        weight_steps, bias_steps, output_steps, output_bias_steps = steps
        loss = 0.0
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
                sum_rows(s.units, s.bias, s.features, s.active[side], count)
                value += _activate(s.units, row, outputs[bucket, turn])

            predicted = 1 / (1 + math.exp(-value))
            loss += (predicted - targets[sample]) ** 2
            slope = np.float32((predicted - targets[sample]) * predicted * (1 - predicted))
            if abs(slope) < _SMALL_SLOPE:
                if random.random() * _SMALL_SLOPE >= abs(slope):
                    continue
                slope = np.float32(math.copysign(_SMALL_SLOPE, slope))
            output_bias_steps[bucket] += slope
            for turn in range(2):
                side, row = s.side ^ turn, hidden[turn]
                _backwards(row, outputs[bucket, turn], slope, output_steps[bucket, turn], bias_steps)
                add_to_rows(weight_steps, s.active[side], row, s.active_count[side])
        return loss

    return lambda *arguments: add_gradient(*arguments, np.empty((2, width), np.float32))
