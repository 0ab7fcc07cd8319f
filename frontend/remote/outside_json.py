"""Reading JSON that a site or another player has sent. msgspec checks it against a record's annotations."""

import json
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")

_LARGEST_NUMBER = 2**53  # JavaScript counts no further exactly.
_UNFIT = object()
"""This stands for a number out of range. No field takes it, but it may stand in one that nobody reads."""


def _bounded(number: float) -> object:
    return number if abs(number) < _LARGEST_NUMBER else _UNFIT  # NaN fails the comparison too.


def parse(text: str | bytes) -> Any:
    """Returns plain data, or raises `ValueError`. Unlike msgspec's parser, it takes a text cut inside a character."""
    try:
        return json.loads(
            text,
            parse_int=lambda digits: _bounded(int(digits)),
            parse_float=lambda digits: _bounded(float(digits)),
            parse_constant=lambda name: _UNFIT,
        )
    except RecursionError as error:
        raise ValueError("nested too deeply") from error


def read(kind: type[T], text: str | bytes) -> T:
    """Raises `ValueError` if the text does not fit. Unknown fields are passed over, so that more can be added."""
    return msgspec.convert(parse(text), kind)
