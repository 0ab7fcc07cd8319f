"""Draws a whole diagram with its surroundings, in a random style."""

import random
from typing import NamedTuple

import numpy as np

from frontend.game.outcome import Side
from frontend.scan.training import boards, surroundings, wear
from frontend.scan.training.canvas import Supplies
from frontend.scan.training.pieces import Carver
from frontend.scan.training.surroundings import END, ORIGIN, Label
from frontend.scan.vision.arrays import Array


class Scene(NamedTuple):
    canvas: Array
    labels: list[Label]
    has_coordinates: bool
    has_mark: bool


def draw_scene(
    rng: random.Random,
    supplies: Supplies,
    shown: str,
    is_print: bool,
    is_flipped: bool,
    side: Side,
    variety: float = 1,
) -> Scene:
    paper = 1 if is_print else rng.choice((1, rng.uniform(0.85, 1), rng.uniform(0.05, 0.25), rng.random()))
    canvas = np.full((END + ORIGIN,) * 2, paper, np.float32)
    board = canvas[ORIGIN:END, ORIGIN:END]
    board[:] = boards.draw_squares(rng, supplies, is_print)
    is_hatched = is_print and board.min() < 0.4 and board[2:, 2:][:60, :124].std() > 0.2
    if not is_print or rng.random() < 0.1:
        boards.draw_highlights(rng, board)
    is_inside, has_coordinates = not is_print and rng.random() < 0.65, rng.random() < 0.65
    frame = 0 if is_inside else surroundings.draw_frame(rng, canvas, 0 if is_print else rng.random())
    labels = []
    if has_coordinates:
        labels += surroundings.draw_coordinates(rng, supplies, canvas, None if is_inside else frame, is_flipped)
    away = max([frame, *(max(ORIGIN - x, x - END) * 1.5 for x, _, _ in labels)])
    boards.draw_pieces(rng, canvas, ORIGIN, shown, Carver(rng, supplies, is_print, variety), is_print)
    if rng.random() < (0.08 if is_print else 0.35):
        boards.draw_arrows(rng, board, is_print)
    has_mark = paper > 0.85 and rng.random() < 0.55
    if has_mark:
        labels += surroundings.draw_mark(rng, supplies, canvas, away, side)
    elif rng.random() < 0.8:
        surroundings.draw_text(rng, supplies, canvas, away, float(paper < 0.5))
    if is_hatched and rng.random() < 0.55:
        canvas = wear.printed(rng, canvas)
    return Scene(canvas, labels, has_coordinates, has_mark)
