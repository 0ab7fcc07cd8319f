"""Draws what stands around a board: a frame, coordinates, captions, marks for the side to move, and other text."""

import random

import cv2
import numpy as np

from frontend.game.outcome import Side
from frontend.scan.training.canvas import SQUARE, Pen, Supplies, stamp
from frontend.scan.vision.arrays import Array
from frontend.scan.vision.margins import BLACK_MARK, FIRST_FILE, FIRST_RANK, MARGIN, WHITE_MARK

ORIGIN = round(MARGIN * SQUARE)
END = ORIGIN + 8 * SQUARE
Label = tuple[float, float, int]
"""A label is a point on the canvas, and what the margins' network should see there."""

_SIDES = (("White", "WHITE", "Beli", "Weiß", "Белые"), ("Black", "BLACK", "Črni", "Schwarz", "Черные"))
_CAPTIONS = ("to move", "to play", "TO MOVE", "to play and win", "moves first", "na potezi", "am Zug", "wins", "")
_WORDS = (
    "Diagram Exercise No. Position after While Which With Back Blank Block Below Bled Wien Mate in two the and of a "
    "bishop knight pawn attack square is now this Moscow 1927 2014 12. 23... 7 148 36 5 (2) Nf3 Bxe6+ Qh5 e4 Rd8 O-O "
    "0:59 10:00 1-0 = + * ★ → Problem Solution Chapter Belgrade Where THE ENDING WITH BISHOPS diagram zmaga poteza"
).split()


def draw_frame(rng: random.Random, canvas: Array, grey: float) -> int:
    """Returns the frame's width."""
    reach = 0
    for _ in range(rng.choice((0, 1, 1, 1, 2))):
        gap, width = rng.choice((0, 0, 2, 4)) + 2 * bool(reach), rng.randint(1, 6)
        for offset in range(reach + gap + 1, reach + gap + width + 1):
            cv2.rectangle(canvas, (ORIGIN - offset,) * 2, (END - 1 + offset,) * 2, (grey,))
        reach += gap + width
    return reach


def draw_coordinates(
    rng: random.Random, supplies: Supplies, canvas: Array, frame: int | None, is_flipped: bool
) -> list[Label]:
    """Without a frame's width, they stand in the corners of the outer squares."""
    pen = Pen.random(rng, supplies, SQUARE * (rng.uniform(0.13, 0.27) if frame is None else rng.uniform(0.2, 0.55)))
    letters = "ABCDEFGH" if rng.random() < 0.15 else "abcdefgh"
    corner = SQUARE / 2 - pen.size * rng.uniform(0.45, 0.7)
    away = corner - SQUARE / 2 if frame is None else frame + pen.size * rng.uniform(0.5, 1)
    rank_shift, file_shift = (-corner, rng.choice((-corner, corner))) if frame is None else (0, 0)
    everywhere = frame is not None and rng.random() < 0.25
    columns = (ORIGIN - away, END + away) if everywhere else (rng.choice((ORIGIN - away, ORIGIN - away, END + away)),)
    labels = []
    for step in range(8):
        middle = ORIGIN + (step + 0.5) * SQUARE
        file, rank = (7 - step, step) if is_flipped else (step, 7 - step)
        spots = [(x, middle + rank_shift, str(rank + 1), FIRST_RANK + rank) for x in columns]
        spots += [
            (middle + file_shift, y, letters[file], FIRST_FILE + file)
            for y in (END + away, ORIGIN - away)[: 1 + everywhere]
        ]
        for x, y, text, kind in spots:
            behind = float(canvas[round(y) - 3 : round(y) + 4, round(x) - 3 : round(x) + 4].mean())
            contrast = rng.uniform(0.2, 0.5) if frame is None else rng.uniform(0.5, 1)
            stamp(canvas, pen.lettering(text), min(max(behind + contrast * (1 if behind < 0.65 else -1), 0), 1), x, y)
            labels.append((x, y, kind))
    return labels


def draw_mark(rng: random.Random, supplies: Supplies, canvas: Array, away: float, side: Side) -> list[Label]:
    """Draws a caption under or over the board, or a symbol or a letter beside it."""
    kind = BLACK_MARK if side else WHITE_MARK
    pen = Pen.random(rng, supplies, SQUARE * rng.uniform(0.3, 0.62))
    away = min(away + pen.size * rng.uniform(0.6, 1), ORIGIN - pen.size * 0.45)
    x, y = rng.uniform(ORIGIN, END - 3 * SQUARE), rng.choice((ORIGIN - away, END + away))
    if rng.random() < 0.5:
        name = rng.choices(_SIDES[side], (6, 2, 1, 1, 1))[0]
        line, width = pen.lettering(f"{name} {rng.choice(_CAPTIONS)}"), pen.lettering(name).shape[1]
        stamp(canvas, line, 0, x + line.shape[1] / 2, y)
        return [(x + width / 2, y, kind)]
    if rng.random() < 0.7:
        x, y = (
            rng.choice((ORIGIN - away, END + away, END + away)),
            rng.choice((ORIGIN + 24, END - 24, rng.uniform(ORIGIN, END))),
        )
        if rng.random() < 0.2:
            stamp(canvas, pen.lettering("WB"[side]), 0, x, y)
            return [(x, y, FIRST_FILE + 1 if side else kind)]
    corners, turn = rng.choice(((3, 1 / 4), (3, 3 / 4), (4, 1 / 8), (4, 1 / 8), (32, 0), (32, 0)))
    angles = (np.arange(corners) / corners + turn) * 2 * np.pi
    outline = (
        (np.column_stack([np.cos(angles), np.sin(angles)]) * pen.size * rng.uniform(0.35, 0.6) + (x, y))
        .round()
        .astype(np.int32)
    )
    cv2.fillPoly(canvas, [outline], (rng.uniform(0, 0.15) if side else 1,))
    cv2.polylines(canvas, [outline], True, (rng.uniform(0, 0.3),), rng.randint(1, 3))
    return [(x, y, kind)]


def draw_text(rng: random.Random, supplies: Supplies, canvas: Array, away: float, grey: float) -> None:
    """Draws lines of text that say nothing about the board, at least so far from it."""
    pen = Pen.random(rng, supplies, SQUARE * rng.uniform(0.25, 0.6))
    away += pen.size * rng.uniform(0.7, 1.6)
    for y in rng.sample((ORIGIN - away, END + away), rng.randint(1, 2)):
        x = rng.uniform(-SQUARE, END / 2)
        for word in rng.choices(_WORDS, k=rng.randint(1, 8)):
            lettering = pen.lettering(word)
            stamp(canvas, lettering, grey, x + lettering.shape[1] / 2, y)
            x += lettering.shape[1] + pen.size / 4
    if rng.random() < 0.4:
        is_before = rng.random() < 0.5
        for y in np.arange(rng.uniform(0, END), END + ORIGIN, pen.size * 1.25):
            lettering = pen.lettering(rng.choice(_WORDS))
            offset = away + lettering.shape[1] / 2
            stamp(canvas, lettering, grey, ORIGIN - offset if is_before else END + offset, float(y))
