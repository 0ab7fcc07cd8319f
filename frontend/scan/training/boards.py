"""Draws a board as a book prints it or a program shows it."""

import random

import cv2
import numpy as np

from frontend.scan.diagram import EMPTY
from frontend.scan.training.canvas import SQUARE, Supplies, smooth_noise, stamp
from frontend.scan.training.pieces import Carver
from frontend.scan.vision.arrays import Array

_BOARD = 8 * SQUARE
_X, _Y = np.meshgrid(*[np.arange(SQUARE, dtype=np.float32)] * 2)


def draw_squares(rng: random.Random, supplies: Supplies, is_print: bool) -> Array:
    if is_print:
        light, dark = _plain(1 if rng.random() < 0.85 else rng.uniform(0.88, 1)), _printed_square(rng)
    else:
        level = rng.uniform(0.55, 1)
        light, dark = _plain(level), _plain(level * rng.uniform(0.35, 0.88))
        if supplies.textures and rng.random() < 0.35:
            for square in light, dark:
                square += cv2.resize(rng.choice(supplies.textures), square.shape) * rng.uniform(0.4, 1.3)
    if rng.random() < 0.1:
        light, dark = dark, light
    board = np.tile(np.block([[light, dark], [dark, light]]), (4, 4))
    if rng.random() < 0.2:
        width, grey = rng.randint(1, 2), rng.choice((0, 0, 0.4, 1))
        for offset in range(width):
            board[offset::SQUARE] = board[:, offset::SQUARE] = grey
    if not is_print and rng.random() < 0.2:
        board += smooth_noise(rng, _BOARD, rng.randint(10, 120)) * rng.uniform(0.01, 0.05)
    return board


def _plain(grey: float) -> Array:
    return np.full((SQUARE, SQUARE), grey, np.float32)


def _printed_square(rng: random.Random) -> Array:
    """Returns a dark square that is grey, hatched, cross-hatched or dotted."""
    kind = rng.random()
    if kind < 0.25:
        return _plain(rng.uniform(0.45, 0.88))
    period, share = SQUARE / rng.uniform(4, 17), rng.uniform(0.13, 0.42)

    def lines(along: Array) -> Array:
        distance = abs((along / period + rng.random()) % 1 - 0.5) * period
        return np.clip(distance - share * period / 2 + 0.5, 0, 1).astype(np.float32)

    rising, falling = (_X + _Y) * 0.707, (_X - _Y) * 0.707
    if kind < 0.78:
        return lines(rng.choices((rising, falling, _X, _Y), (14, 3, 1, 1))[0])
    if kind < 0.85:
        return np.minimum(lines(rising), lines(falling)) * 0.8 + 0.2
    share, period = share**0.5, min(period, 7)
    return np.maximum(lines(rising), lines(falling))


def draw_pieces(rng: random.Random, canvas: Array, origin: int, shown: str, carver: Carver, is_print: bool) -> None:
    """The board's top left corner is at `origin` on both of the canvas's axes."""
    halo = rng.choice((0, 3, 5, 5, 7, 9)) if is_print else 0
    shadow = rng.uniform(0.2, 0.5) if not is_print and rng.random() < 0.25 else 0
    shift, wobble = rng.gauss(0, 1.5), rng.choice((0, 0, 0.7, 1.5))
    is_hollow = rng.random() < 0.03 and is_print  # A word processor lets the square show through a white piece.
    for place, kind in enumerate(shown):
        if kind == EMPTY:
            continue
        x, y = (origin + (step + 0.5) * SQUARE + rng.gauss(0, wobble) for step in (place % 8, place // 8))
        paint, opacity = cv2.split(carver.piece(kind))
        if is_hollow:
            paint, opacity = paint * 0, opacity - paint
        elif halo:
            stamp(
                canvas, cv2.dilate(opacity, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (halo, halo))), 1, x, y + shift
            )
        if shadow:
            stamp(canvas, cv2.blur(opacity, (5, 5)) * shadow, 0, x + 2, y + shift + 2)
        stamp(canvas, opacity, paint, x, y + shift)


def draw_highlights(rng: random.Random, board: Array) -> None:
    """Tints, rings and dots some squares, as programs do for the last move, a check and a piece's targets."""
    for _ in range(rng.choice((0, 2, 2, 3, 8))):
        shape, middle = np.zeros((SQUARE, SQUARE), np.float32), (SQUARE // 2, SQUARE // 2)
        match rng.randrange(7):
            case 0:
                cv2.circle(shape, middle, rng.randint(26, 30), (1,), rng.randint(2, 6))
            case 1:
                cv2.circle(shape, middle, rng.randint(5, 11), (0.6,), cv2.FILLED)
            case 2:
                shape = np.clip(1.6 - np.hypot(_X - middle[0], _Y - middle[1]) / 24, 0, 1)
            case 3:
                cv2.rectangle(shape, (0, 0), (SQUARE - 1, SQUARE - 1), (1,), rng.randint(3, 9))
            case _:
                shape += 0.7
        x, y = ((rng.randrange(8) + 0.5) * SQUARE for _ in range(2))
        stamp(board, shape * rng.uniform(0.4, 1), rng.uniform(0.15, 0.95), x, y)


def draw_arrows(rng: random.Random, board: Array, is_print: bool) -> None:
    """Draws arrows over the pieces, and sometimes a badge in a square's corner."""
    mask = np.zeros(board.shape, np.uint8)
    width = rng.randint(2, 5) if is_print else rng.randint(5, 14)
    for _ in range(rng.randint(1, 4)):
        start, end = ((np.array(divmod(place, 8)) + 0.5) * SQUARE for place in rng.sample(range(64), 2))
        along = (end - start) / np.linalg.norm(end - start)
        neck, wing = end - along * (12 + 1.3 * width), along[::-1] * (1, -1) * (4 + width)
        start += along * rng.choice((0, 22))
        cv2.line(mask, start.astype(int).tolist(), neck.astype(int).tolist(), (255,), width, cv2.LINE_AA)
        cv2.fillConvexPoly(mask, np.array([end, neck + wing, neck - wing], np.int32), (255,), cv2.LINE_AA)
    opacity = mask.astype(np.float32) / 255 * (1 if is_print else rng.uniform(0.35, 0.85))
    stamp(board, opacity, rng.uniform(0, 0.4 if is_print else 0.8), _BOARD / 2, _BOARD / 2)
    if not is_print and rng.random() < 0.5:
        centre = rng.randint(1, 8) * SQUARE - rng.randint(0, 10), rng.randrange(8) * SQUARE + rng.randint(0, 10)
        cv2.circle(board, centre, rng.randint(10, 14), (rng.uniform(0.3, 0.7),), cv2.FILLED)
        cv2.line(board, (centre[0], centre[1] - 6), (centre[0], centre[1] + 6), (1,), 3)
