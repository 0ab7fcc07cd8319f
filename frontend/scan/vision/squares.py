"""Reads what stands on each square of a straightened board."""

from typing import NamedTuple

import numpy as np

from frontend.scan.diagram import EMPTY
from frontend.scan.vision.arrays import Array
from frontend.scan.vision.network import Layer, Network, log_shares

PIECES = "PNBRQKpnbrqk"
OTHER = "?"
"""Something that is no upright chess piece stands on the square, or hides it."""
KINDS = EMPTY + PIECES + OTHER
SQUARE_PIXELS = 32
NETWORK = Network(
    "squares",
    (
        Layer(32),
        Layer(64, stride=2),
        Layer(64),
        Layer(96, stride=2),
        Layer(96),
        Layer(192, kernel=4, stride=4, padding=0),
        Layer(len(KINDS), kernel=1, padding=0),
    ),
)


class Squares(NamedTuple):
    """Both arrays have a row for each square, from the top left."""

    shares: Array
    """These are the logarithms of the probabilities of the `KINDS`."""
    looks: Array
    """The product of two squares' looks is near 1 if the network sees the same in both."""


def read_squares(board: Array) -> Squares:
    features, scores = NETWORK.run(board)
    looks = features.reshape(64, -1)
    return Squares(log_shares(scores.reshape(64, -1)), looks / (np.linalg.norm(looks, axis=1, keepdims=True) + 1e-6))
