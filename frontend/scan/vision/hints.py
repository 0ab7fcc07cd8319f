"""What a position and its squares' colours tell: which way round the board is, who moves, and what is hidden."""

import numpy as np

from frontend.game.outcome import Side
from frontend.scan.diagram import EMPTY
from frontend.scan.vision.arrays import Array

_HOME_WEIGHTS = {"p": 1.0, "k": 1.0, "r": 0.45, "n": 0.45, "b": 0.45, "q": 0.3}
_OPPOSED_PAWNS = 3.0
_CLEAR_TINT, _FAINT_TINT = 22, 0.5
_MOST_GREY = 12
_FLAT = 0.08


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


def covered(colours: Array) -> list[int]:
    """Returns the places of the squares that look like two of their neighbours, as under a dialog or a thumb."""
    grid = colours.reshape(8, 8, 3)
    across, down = (np.linalg.norm(np.diff(grid, axis=axis), axis=2) for axis in (1, 0))
    contrast = float(np.percentile(np.append(across, down), 60))
    alike = np.zeros((8, 8), int)
    for counts, differences in ((alike, across), (alike.T, down.T)):
        counts[:, 1:] += differences < _FLAT * contrast
        counts[:, :-1] += differences < _FLAT * contrast
    return [int(place) for place in np.flatnonzero(alike >= 2)] if contrast > _CLEAR_TINT else []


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
