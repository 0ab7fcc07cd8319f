"""A check for values that are declared optional but never missing."""

from typing import TypeVar

T = TypeVar("T")


def required(value: T | None) -> T:
    """PyQt's type stubs declare nearly every returned object optional, even a window's menu bar."""
    assert value is not None
    return value
