"""Records as JSON objects, and back. What comes from outside is checked against the records' annotations."""

import functools
from collections.abc import Callable
from dataclasses import is_dataclass
from enum import Enum
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

T = TypeVar("T")

_PLAIN = {str, int, float, bool, type(None)}
_LARGEST_NUMBER = 2**53  # JavaScript counts no further exactly.


def to_json(value: Any) -> Any:
    kind: Any = type(value)
    if kind in _PLAIN:
        return value
    if isinstance(value, Enum):
        return value.value
    if _is_record(kind):
        return {name: to_json(getattr(value, name)) for name in _field_types(kind)}
    return [to_json(item) for item in value]


def from_json(kind: type[T], data: object) -> T:
    """Raises `ValueError` if the data does not fit. Unknown fields are passed over, so that more can be added."""
    annotation: Any = kind
    value: T = _reader(annotation)(data)
    return value


@functools.cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    """A state holds all of a game's moves, so the annotations are looked at only once. A union must be `X | None`."""
    if get_origin(kind) is UnionType:
        inner = _reader(get_args(kind)[0])
        return lambda data: None if data is None else inner(data)
    if get_origin(kind) is tuple:
        readers = [_reader(one) for one in get_args(kind) if one is not ...]
        return functools.partial(_read_tuple, readers, ... in get_args(kind))
    if _is_record(kind):
        return functools.partial(_read_record, kind, {name: _reader(one) for name, one in _field_types(kind).items()})
    return functools.partial(_read_value, kind)


def _read_tuple(readers: list[Callable[[Any], Any]], is_open: bool, data: Any) -> Any:
    if not isinstance(data, list):
        raise ValueError("a list is needed")
    return tuple(read(item) for read, item in zip(readers * len(data) if is_open else readers, data, strict=True))


def _read_record(kind: Any, readers: dict[str, Callable[[Any], Any]], data: Any) -> Any:
    if not isinstance(data, dict):
        raise ValueError("an object is needed")
    try:
        return kind(**{name: read(data[name]) for name, read in readers.items() if name in data})
    except TypeError as error:
        raise ValueError("a field is missing") from error


def _read_value(kind: Any, data: Any) -> Any:
    if kind in (str, bool) and type(data) is kind:
        return data
    if kind in (int, float) and type(data) in (int, kind) and abs(data) < _LARGEST_NUMBER:  # NaN fails this too.
        return kind(data)
    if issubclass(kind, Enum) and type(data) in (int, str):
        return kind(data)
    raise ValueError(f"{kind} is needed")


@functools.cache
def _is_record(kind: Any) -> bool:
    return is_dataclass(kind) or hasattr(kind, "_fields")


@functools.cache
def _field_types(record: Any) -> dict[str, Any]:
    return get_type_hints(record)
