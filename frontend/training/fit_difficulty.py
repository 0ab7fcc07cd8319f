"""Fits the weights of `difficulty.py` to rated puzzles, for the model of people that answers in the user's folder.

python -m frontend.training.fit_difficulty PUZZLES.csv.xz --without HELD_OUT.csv

The puzzles may all lie below some rating. Least squares would then rate every hard puzzle too low, so this is a
truncated regression. It finds the weights under which the ratings are likeliest, given the range that was kept.
"""

import argparse
import csv
import json
import lzma
import math
import random
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from frontend.training.describing import Row, describe_rows
from frontend.training.difficulty import WEIGHTS, Description

Array = NDArray[np.float64]

_BAND = 100
_PENALTY = 10
"""How strongly the weights of the standardised features are drawn towards 0."""
_STEPS, _STEP_SIZE = 5000, 0.05


def read_rows(path: Path) -> list[Row]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def even_sample(rows: Iterable[Row], count: int) -> list[Row]:
    """Takes equally many puzzles from each band of ratings, so that the file's favourites do not tilt the fit."""
    bands, rng = defaultdict(list), random.Random(1)
    for row in rows:
        bands[int(row["Rating"]) // _BAND].append(row)
    for band in bands.values():
        rng.shuffle(band)
    return [row for band in bands.values() for row in band[: count // len(bands)]]


def _normal(values: Array) -> tuple[Array, Array]:
    """Returns the density of the standard normal distribution at these values, and its share below them."""
    return np.exp(-(values**2) / 2) / math.sqrt(2 * math.pi), np.vectorize(math.erfc)(-values / math.sqrt(2)) / 2


def fit(descriptions: list[Description], ratings: list[int]) -> dict[str, float]:
    """Returns each feature's weight, found by gradient ascent with momentum."""
    names = [name for name in descriptions[0].features if name != "base"]
    features = np.array([[one.features[name] for name in names] for one in descriptions], float)
    means, spreads, unit = features.mean(0), features.std(0) + 1e-9, float(np.std(ratings))
    inputs = np.column_stack([(features - means) / spreads, np.ones(len(features))])
    targets = np.array(ratings) / unit
    # The last two unknowns are the constant, and the logarithm of the errors' spread.
    unknowns, speed = np.array([*np.zeros(len(names)), targets.mean(), 0]), np.zeros(len(names) + 2)
    for _ in range(_STEPS):
        expected, spread = inputs @ unknowns[:-1], math.exp(unknowns[-1])
        errors, low, high = ((one - expected) / spread for one in (targets, targets.min(), targets.max()))
        (at_low, below_low), (at_high, below_high) = _normal(low), _normal(high)
        kept = np.maximum(below_high - below_low, 1e-12)
        slopes = np.append(
            inputs.T @ (errors + (at_high - at_low) / kept) / spread,
            np.sum(errors**2 - 1 + (high * at_high - low * at_low) / kept),
        )
        slopes[:-2] -= _PENALTY * unknowns[:-2]
        speed = 0.9 * speed + _STEP_SIZE * spread**2 * slopes / len(targets)
        unknowns += speed
    weights = unknowns[:-2] * unit / spreads
    found = {"base": unknowns[-2] * unit - weights @ means, **dict(zip(names, weights, strict=True))}
    return {name: round(float(weight), 1) for name, weight in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", type=Path, help="a file with Lichess's columns")
    parser.add_argument("--without", type=Path, required=True, help="the puzzles on which the result is measured")
    parser.add_argument("--count", type=int, default=2400, help="how many puzzles are used")
    options = parser.parse_args()
    held_out = {row["PuzzleId"] for row in read_rows(options.without)}
    rows = even_sample((row for row in read_rows(options.puzzles) if row["PuzzleId"] not in held_out), options.count)
    descriptions, stored = describe_rows(rows), json.loads(WEIGHTS.read_bytes())
    stored["models"][descriptions[0].model] = fit(descriptions, [int(row["Rating"]) for row in rows])
    WEIGHTS.write_text(json.dumps(stored, indent=1) + "\n", "utf-8", newline="\n")


if __name__ == "__main__":
    main()
