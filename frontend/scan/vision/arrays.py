"""The type of pictures and of what is computed from them."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]
