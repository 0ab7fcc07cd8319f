"""Finds boards by their frames. This serves where a scan or a copy has washed out the dark squares."""

import cv2
import numpy as np

from frontend.scan.vision.arrays import Array
from frontend.scan.vision.grid import Grid

_MOST_PIXELS = 1_200_000
_SHORTEST_SIDE = 90
_BOARD = np.array([(0, 0), (8, 0), (8, 8), (0, 8)], np.float32)


def find_frames(picture: Array) -> list[Grid]:
    """Returns a grid for the inside of each closed outline that is about square, the smallest first."""
    scale = min(1, (_MOST_PIXELS / picture.size) ** 0.5)
    if min(picture.shape) * scale < _SHORTEST_SIDE:
        return []
    small = cv2.resize(picture, None, None, scale, scale, cv2.INTER_AREA)
    paper = cv2.adaptiveThreshold(small, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 31, 12)
    grids = []
    for outline in cv2.findContours(255 - paper, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if len(outline) < 4 or min(cv2.boundingRect(outline)[2:]) < _SHORTEST_SIDE:
            continue
        hull = cv2.convexHull(outline)  # Pieces that touch the frame make dents in its inside.
        corners = cv2.approxPolyDP(hull, 0.02 * cv2.arcLength(hull, True), True)[:, 0].astype(np.float32)
        sides = np.linalg.norm(corners - np.roll(corners, 1, 0), axis=1)
        if (
            len(corners) == 4
            and sides.max() < 1.4 * sides.min()
            and cv2.contourArea(outline) > 0.5 * cv2.contourArea(hull)
        ):
            corners = np.roll(corners, -int(corners.sum(1).argmin()), 0)
            grids.append(Grid(cv2.getPerspectiveTransform(_BOARD, (corners + 0.5) / np.float32(scale))))
    return sorted(grids, key=lambda grid: grid.square_size)
