"""What the position and a highlighted move tell about which way round a board is, and who moves."""

import numpy as np

from frontend.game.outcome import Side
from frontend.scan.diagram import EMPTY
from frontend.scan.vision.arrays import Array

_HOME_WEIGHTS = {"p": 1.0, "k": 1.0, "r": 0.45, "n": 0.45, "b": 0.45, "q": 0.3}
_OPPOSED_PAWNS = 3.0
_CLEAR_TINT, _FAINT_TINT = 22, 0.5
_MOST_GREY = 12


def lead_of_white_below(shown: str) -> float:
    """Returns a positive number if White seems to play up the picture, and a larger one the clearer that is."""
    lead = sum(
        _HOME_WEIGHTS[kind.lower()] * (place // 8 - 3.5) * (1 if kind.isupper() else -1)
        for place, kind in enumerate(shown)
        if kind != EMPTY
    )
    for file in range(8):  # Pawns on one file seldom get past each other.
        pawns = "".join(kind for kind in shown[file::8] if kind in "Pp")
        lead += _OPPOSED_PAWNS * (("pP" in pawns) - ("Pp" in pawns))
    return lead


def backgrounds(board: Array) -> Array:
    """Returns each square's colour, taken from a band near its edge, in a view of the board in colour."""
    pixels = len(board) // 8
    cells = board.reshape(8, pixels, 8, pixels, 3).swapaxes(1, 2).reshape(64, pixels, pixels, 3)
    band = np.concatenate([cells[:, 1, 1:-1], cells[:, 1:-1, 1], cells[:, 1:-1, -2]], 1)
    colours: Array = np.median(band, 1)
    return colours


def is_grey(colours: Array) -> bool:
    """Whether the squares are print: they have no colour but that of the paper."""
    hues = colours - colours.mean(1, keepdims=True)
    return bool(np.abs(hues - np.median(hues, 0)).max() < _MOST_GREY)


def side_after_highlight(colours: Array, shown: str) -> Side | None:
    """Returns the side to move if two tinted squares show a move: one is empty, and the mover stands on the other."""
    is_light = np.indices((8, 8)).sum(0).ravel() % 2 == 0
    usual = np.where(is_light[:, None], np.median(colours[is_light], 0), np.median(colours[~is_light], 0))
    tints = np.linalg.norm(colours - usual, axis=1)
    first, second, third = np.argsort(-tints)[:3]
    if tints[second] < _CLEAR_TINT or tints[third] > tints[second] * _FAINT_TINT:
        return None
    mover = (shown[first] + shown[second]).replace(EMPTY, "")
    return None if len(mover) != 1 else Side.SECOND if mover.isupper() else Side.FIRST
