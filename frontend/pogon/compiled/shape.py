"""A network's shape, which the trainer and the search share.

Each side sees the position as a set of features. Their rows of weights sum into `width` units a side, which are clipped
to 0..1 and squared. One of `buckets` outputs, chosen by the stage of the game, reads them.
"""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

HIDDEN_ONE = 255
OUTPUT_ONE = 64
MOST_ACTIVE_FEATURES = 128


class Shape(NamedTuple):
    game: str
    features: int
    width: int
    buckets: int
    score_scale: int
    """The score that one unit of output is worth. The output is the logit of the expected result."""
    king_buckets: int = 1
    """The features are this many equal groups, of which the place of a side's own king chooses one."""

    @property
    def weights(self) -> np.dtype[Any]:
        return np.dtype(
            [
                ("features", "<i2", (self.features, self.width)),
                ("bias", "<i2", self.width),
                ("output", "<i2", (self.buckets, 2, self.width)),
                ("output_bias", "<i4", self.buckets),
            ]
        )

    @property
    def file(self) -> Path:
        return Path(__file__).with_name(self.game) / "network.bin"
