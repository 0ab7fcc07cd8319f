"""Looking at the bytes of a text."""

import numpy as np

from frontend.pogon.compiled.kernel import Text, inlined

_ZERO, _NINE = b"09"


@inlined
def byte_at(text: Text, at: int) -> int:
    """With an unsigned index, numba leaves out its test for a negative one."""
    return int(text[np.uint64(at)])


@inlined
def after_digits(text: Text, at: int) -> int:
    while _ZERO <= byte_at(text, at) <= _NINE:
        at += 1
    return at


@inlined
def number_in(text: Text, at: int, end: int) -> int:
    number = 0
    for place in range(at, end):
        number = 10 * number + byte_at(text, place) - _ZERO
    return number
