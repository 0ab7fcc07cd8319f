"""The network's shape, which the trainer and the search share.

Each side sees 768 inputs, piece by square, turned so that it plays upwards with its king on the left. They sum into
`WIDTH` units a side, which are clipped to 0..1 and squared. One of `BUCKETS` outputs, by the number of pieces,
reads them.
"""

from pathlib import Path

import numpy as np

FEATURES = 12 * 64
WIDTH = 128
BUCKETS = 4
HIDDEN_ONE = 255
OUTPUT_ONE = 64
SCORE_SCALE = 250
"""The centipawns that one unit of output is worth. The output is the logit of the expected result."""

WEIGHTS = np.dtype(
    [
        ("features", "<i2", (FEATURES, WIDTH)),
        ("bias", "<i2", WIDTH),
        ("output", "<i2", (BUCKETS, 2, WIDTH)),
        ("output_bias", "<i4", BUCKETS),
    ]
)
WEIGHTS_FILE = Path(__file__).with_name("network.bin")
