"""How long a person would think about a move."""

import math
import random
from collections.abc import Iterable

_OBVIOUS, _PER_DOUBT = 0.15, 0.45
_SPREAD = 0.4
_OPENING_TURNS = 10
_LONGEST = 3.0


def thinking_share(logits: Iterable[float], turns: int) -> float:
    """Returns the time for a move, as a multiple of the time for an average one.

    It grows with the entropy of people's choice, and is short in the opening, where they play from memory.
    """
    values = list(logits)
    odds = [math.exp(logit - max(values)) for logit in values]
    doubt = -sum(share * math.log(share) for one in odds if (share := one / sum(odds)) > 0)
    settled = min(1, (turns + 1) / _OPENING_TURNS)
    return min(_LONGEST, (_OBVIOUS + _PER_DOUBT * doubt) * settled * random.lognormvariate(0, _SPREAD))
