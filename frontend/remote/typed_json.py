"""Records as JSON objects, and back. What comes from outside is checked against the records' annotations."""

import functools
import math
from dataclasses import is_dataclass
from enum import Enum
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

T = TypeVar("T")

_LARGEST_NUMBER = 2**53  # JavaScript counts no further exactly.


def to_json(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.value
    if is_dataclass(value) or hasattr(value, "_fields"):
        kind: Any = type(value)
        return {name: to_json(getattr(value, name)) for name in _field_types(kind)}
    return [to_json(item) for item in value] if isinstance(value, tuple | list) else value


def from_json(kind: type[T], data: object) -> T:
    """Raises `ValueError` if the data does not fit. Unknown fields are passed over, so that more can be added."""
    value: T = _read(kind, data)
    return value


def _read(kind: Any, data: Any) -> Any:
    """A union must have the form `X | None`."""
    if get_origin(kind) is UnionType:
        return None if data is None else _read(get_args(kind)[0], data)
    if get_origin(kind) is tuple and isinstance(data, list):
        kinds = get_args(kind)
        pairs = zip(kinds[:1] * len(data) if kinds[-1] is ... else kinds, data, strict=True)
        return tuple(_read(*pair) for pair in pairs)
    if get_origin(kind) is None:
        if issubclass(kind, Enum) and type(data) in (int, str):
            return kind(data)
        if (is_dataclass(kind) or hasattr(kind, "_fields")) and isinstance(data, dict):
            values = {name: _read(inner, data[name]) for name, inner in _field_types(kind).items() if name in data}
            try:
                return kind(**values)
            except TypeError as error:
                raise ValueError("a field is missing") from error
        if kind in (int, float) and type(data) in (int, kind) and abs(data) < _LARGEST_NUMBER and math.isfinite(data):
            return kind(data)
        if kind in (str, bool) and type(data) is kind:
            return data
    raise ValueError(f"{kind} is needed")


@functools.cache
def _field_types(record: Any) -> dict[str, Any]:
    return get_type_hints(record)
