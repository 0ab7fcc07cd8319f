"""Runs the two convolutional networks, of which one reads a board's squares and the other its margins."""

import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from frontend.scan.vision.arrays import Array

WEIGHTS = Path(__file__).with_name("network.npz")


class Layer(NamedTuple):
    channels: int
    kernel: int = 3
    stride: int = 1
    padding: int = 1


class Network(NamedTuple):
    """Each layer is a convolution, and a ReLU follows all but the last."""

    name: str
    layers: tuple[Layer, ...]

    def run(self, picture: Array) -> tuple[Array, Array]:
        """Returns the last layer's input and output, both by row, column and channel."""
        features = values = folded(picture)
        for index, layer in enumerate(self.layers):
            features = np.maximum(values, 0) if index else values
            weights, bias = (_weights()[f"{self.name}.{index}.{part}"] for part in ("weights", "bias"))
            padded = np.pad(features, ((layer.padding,) * 2, (layer.padding,) * 2, (0, 0)))
            windows = sliding_window_view(padded, (layer.kernel,) * 2, (0, 1))[:: layer.stride, :: layer.stride]
            rows, columns = windows.shape[:2]
            patches = windows.transpose(0, 1, 3, 4, 2).reshape(rows * columns, -1)
            values = (patches @ weights + bias).reshape(rows, columns, -1)
        return features, values


def folded(picture: Array) -> Array:
    """Makes each two by two grey pixels the four channels of one, with values from -1 to 1."""
    *batch, height, width = picture.shape
    blocks = picture.reshape(*batch, height // 2, 2, width // 2, 2).swapaxes(-3, -2)
    return blocks.reshape(*batch, height // 2, width // 2, 4).astype(np.float32) / 127.5 - 1


def log_shares(scores: Array) -> Array:
    """Turns a network's scores into the logarithms of probabilities."""
    shifted = scores - scores.max(-1, keepdims=True)
    shares: Array = shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
    return shares


@functools.cache
def _weights() -> dict[str, Array]:
    with np.load(WEIGHTS) as file:
        return {name: file[name].astype(np.float32) for name in file.files}
