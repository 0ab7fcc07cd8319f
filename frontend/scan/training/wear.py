"""Spoils a drawn picture as printing, scanning, photographing and compressing do."""

import random

import cv2
import numpy as np

from frontend.scan.training.canvas import smooth_noise
from frontend.scan.vision.arrays import Array


def printed(rng: random.Random, canvas: Array) -> Array:
    """Lets the ink run or fade, unevenly and with ragged edges, as in an old book."""
    size = len(canvas)
    soft: Array = cv2.GaussianBlur(canvas, (0, 0), rng.uniform(0.5, 1.3))
    soft += smooth_noise(rng, size, rng.randint(size // 5, size // 2)) * rng.uniform(0.01, 0.11)
    soft += smooth_noise(rng, size, rng.randint(3, 30)) * rng.uniform(0, 0.06)
    return np.clip((soft - rng.uniform(0.42, 0.68)) * rng.uniform(2, 9) + 0.5, 0, 1)


def captured(rng: random.Random, canvas: Array, scale: float, is_photo: bool) -> Array:
    """Returns the picture as bytes, at a share of its size."""
    size = round(len(canvas) * scale)
    picture = cv2.resize(
        canvas,
        (size, size),
        interpolation=rng.choice((cv2.INTER_AREA,) * 3 + (cv2.INTER_LINEAR,)) if scale > 0.5 else cv2.INTER_AREA,
    )
    if is_photo:
        if rng.random() < 0.3:  # The other side of the page shows through.
            picture *= 1 - rng.uniform(0.03, 0.14) * (
                1 - np.roll(cv2.blur(picture, (3, 3))[:, ::-1], rng.randrange(size), 0)
            )
        picture = cv2.GaussianBlur(
            picture, (0, 0), rng.uniform(0.3, 0.6 + 1.5 * scale), sigmaY=rng.uniform(0.3, 0.6 + 1.5 * scale)
        )
        if rng.random() < 0.3:  # A phone sharpens its photographs.
            picture += rng.uniform(0.3, 1.2) * (picture - cv2.GaussianBlur(picture, (0, 0), 1.5))
        light = np.exp(smooth_noise(rng, size, rng.randint(2, 4)) * rng.uniform(0, 0.17))
        if rng.random() < 0.25:  # The phone casts a shadow.
            light *= 1 - rng.uniform(0.15, 0.45) * np.clip(smooth_noise(rng, size, 3) * rng.uniform(2, 12), 0, 1)
        black = rng.uniform(0, 0.35)
        picture = (black + (1 - black) * picture) * light * (rng.uniform(0.6, 1.05) / light.mean())
        picture += smooth_noise(rng, size, rng.choice((size, size // 2))) * rng.uniform(0, 0.035)
    levels = (np.arange(256) / 255) ** rng.uniform(0.75, 1.35) * 255
    picture = cv2.LUT(cv2.convertScaleAbs(np.maximum(picture, 0), alpha=255), levels.astype(np.uint8))
    if rng.random() < (0.7 if is_photo else 0.3):
        packed = cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, rng.randint(20, 90)))[1]
        return np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE))
    return picture
