"""Draws the pictures that the networks are trained on.

    python -m frontend.scan.training.draw SHARD.npz [--boards N] [--seed N] [--root FOLDER]

It needs Debian's pychess, texlive-games, scid-data, fonts-dejavu-core, fonts-symbola, fonts-freefont-ttf,
fonts-liberation and fonts-noto-core, either installed or unpacked into the root folder.
"""

import argparse
import random
from pathlib import Path

import cv2
import numpy as np
from PyQt6.QtGui import QGuiApplication
from tqdm import tqdm

from frontend.game.outcome import Side
from frontend.scan.diagram import EMPTY
from frontend.scan.training import wear
from frontend.scan.training.canvas import SQUARE, Supplies, load_supplies
from frontend.scan.training.scenes import draw_scene
from frontend.scan.training.surroundings import ORIGIN, Label
from frontend.scan.vision import margins, squares
from frontend.scan.vision.arrays import Array
from frontend.scan.vision.grid import Grid, stretched

IGNORED = 255
_CROP, _CROPS = 96, 5


def draw_example(rng: random.Random, supplies: Supplies) -> dict[str, Array]:
    """Returns a board with its squares' kinds, and some parts of its margin with their labels."""
    is_print, empty = rng.random() < 0.62, rng.choice((0.15, 0.25, 0.35, 0.7))
    others = 0.5 if rng.random() < 0.03 else 0.015
    shown = "".join(
        EMPTY if rng.random() < empty else squares.OTHER if rng.random() < others else rng.choice(squares.PIECES)
        for _ in range(64)
    )
    scene = draw_scene(rng, supplies, shown, is_print, rng.random() < 0.5, rng.choice(list(Side)))
    scale = rng.choice((1, rng.uniform(0.5, 1), rng.uniform(0.5, 1), rng.uniform(0.27, 0.6)))
    picture = wear.captured(rng, scene.canvas, scale, rng.random() < (0.45 if is_print else 0.15))
    scale = len(picture) / len(scene.canvas)
    corners = np.array([(0, 0), (8, 0), (8, 8), (0, 8)], np.float32)
    slip = rng.choice((0.01, 0.03, 0.06))  # A board is never found exactly.
    slipped = np.array([[one + rng.gauss(0, slip) for one in corner] for corner in corners], np.float32)
    grid = Grid(cv2.getPerspectiveTransform(corners, slipped * SQUARE + ORIGIN))
    board = grid.scaled(scale, scale).view(picture, squares.SQUARE_PIXELS)
    view = stretched(grid.scaled(scale, scale).view(picture, margins.SQUARE_PIXELS, margins.MARGIN), board)
    crops, answers = zip(
        *(_crop(rng, view, grid, scene.labels, last) for last in [True] + [False] * (_CROPS - 1)), strict=True
    )
    return {
        "squares": stretched(board, board)[None],
        "squares_answers": np.array([squares.KINDS.index(kind) for kind in shown], np.uint8).reshape(1, 8, 8),
        "margins": np.array(crops),
        "margins_answers": np.array(answers),
    }


def _crop(rng: random.Random, view: Array, grid: Grid, labels: list[Label], shows_last: bool) -> tuple[Array, Array]:
    """Cuts a part out of the margin. The last label is the mark for the side to move, which is rare otherwise."""
    points = np.array([(x, y) for x, y, _ in labels] or [(0, 0)], np.float64)
    points = (Grid(np.linalg.inv(grid.homography)).points(points) + margins.MARGIN) * margins.SQUARE_PIXELS
    most = len(view) - _CROP
    corner = np.array(
        rng.sample((rng.randint(0, most), rng.choice((rng.randint(0, 24), most - rng.randint(0, 24)))), 2)
    )
    if labels and (shows_last or rng.random() < 0.4):
        middle = points[-1 if shows_last else rng.randrange(len(points))]
        corner = np.clip(middle - (rng.randint(24, 72), rng.randint(24, 72)), 0, most).astype(int)
    ticks = np.arange(0, _CROP, margins.STRIDE) + 1
    answer = np.full((len(ticks),) * 2, margins.NOTHING, np.uint8)
    for (x, y), (_, _, kind) in zip(points - corner, labels, strict=False):
        distance = np.maximum(abs(ticks - x)[None], abs(ticks - y)[:, None])
        answer[distance < (20 if kind >= margins.WHITE_MARK else 12)] = IGNORED
        if min(x, y) > 4 and max(x, y) < _CROP - 4:
            answer[distance <= 6] = kind
    return view[corner[1] : corner[1] + _CROP, corner[0] : corner[0] + _CROP], answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shard", type=Path)
    parser.add_argument("--boards", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--root", type=Path, default=Path("/"))
    arguments = parser.parse_args()
    _application = QGuiApplication(["draw", "-platform", "offscreen"])
    cv2.setNumThreads(1)
    rng, supplies = random.Random(arguments.seed), load_supplies(arguments.root)
    examples = [draw_example(rng, supplies) for _ in tqdm(range(arguments.boards), disable=None)]
    arrays = {name: np.concatenate([one[name] for one in examples]) for name in examples[0]}
    np.savez(arguments.shard, allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
