"""The move policies: how natural each move looks to a player, before any search."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # On matrices this small, more threads only take cores from others.
