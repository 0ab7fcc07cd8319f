"""Readers for single values in a YAML file. Each returns the tidy value or raises a `PotezaError`."""

import contextlib
import re
from collections.abc import Callable

import yaml

from frontend.message import PotezaError, excerpt

_SWITCH_WORDS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


class Unquoted(str):
    """Text that YAML would read as a number or a truth value, such as `2.10` or `Off`. It is saved as written."""


def as_yaml_reads(value: str) -> str:
    """Returns the text of what YAML makes of a value: `false` for an unquoted `Off`, and `2.1` for `2.10`."""
    with contextlib.suppress(ValueError, yaml.YAMLError):
        if isinstance(value, Unquoted) and isinstance(typed := yaml.safe_load(value), int | float | None):
            return "" if typed is None else str(typed).lower()
    return value


def switch(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in _SWITCH_WORDS:
        raise PotezaError("“{value}” should be true or false", value=excerpt(str(value)))
    return _SWITCH_WORDS[word]


def text(value: object) -> str:
    if isinstance(value, dict | list) or "\0" in str(value):
        raise PotezaError("a single value is needed here")
    return value if isinstance(value, Unquoted) else str(value).strip()


def texts(value: object) -> list[str]:
    return [text(item) for item in value] if isinstance(value, list) else [text(value)]


def one_of(*choices: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        word = text(value).lower()
        if word not in choices:
            raise PotezaError("“{value}” should be one of: {choices}", value=excerpt(word), choices=", ".join(choices))
        return word

    return read


def number(low: float, high: float) -> Callable[[object], float]:
    def read(value: object) -> float:
        written = text(value)
        # "1,500" may be one and a half or fifteen hundred; any other comma is a decimal one.
        if not re.fullmatch(r"\d{1,3},\d{3}", written):
            try:
                parsed = int(written, 16) if written.startswith("0x") else float(written.replace(",", "."))
                if low <= parsed <= high:
                    return parsed
            except ValueError:
                pass
        raise PotezaError(
            "“{value}” should be a number from {low} to {high}",
            value=excerpt(written),
            low=f"{low:.12g}",
            high=f"{high:.12g}",
        )

    return read


def in_seconds(value: object) -> str:
    """Rewrites a time that is given as minutes and seconds, such as `1:30`."""
    return re.sub(r"^(\d{1,4}):([0-5]?\d)(?!\d)", lambda found: str(int(found[1]) * 60 + int(found[2])), text(value))


def seconds(low: float, high: float) -> Callable[[object], float]:
    return lambda value: number(low, high)(in_seconds(value))


def whole(low: int, high: int) -> Callable[[object], int]:
    def read(value: object) -> int:
        parsed = number(low, high)(value)
        if not parsed.is_integer():
            raise PotezaError("“{value}” should be a whole number", value=excerpt(str(value)))
        return int(parsed)

    return read


def options(value: object) -> dict[str, str]:
    """An engine's options, as the text that is sent to it."""
    if not isinstance(value, dict):
        raise PotezaError("lines of the form “key: value” are needed here")
    return {text(name): "" if item is None else text(item) for name, item in value.items()}
