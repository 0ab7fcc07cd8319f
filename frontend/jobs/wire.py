"""Typed records as lines of JSON, between a process and its workers. msgspec converts them by their annotations.

The text is written and parsed by Python's own `json`, because msgspec's refuses file names that are not valid Unicode.
"""

import json
from pathlib import Path, PurePath
from typing import Any, get_args

from frontend.message import Message


def encode(message: object) -> str:
    """Returns one line of ASCII with the record's class and its fields, such as `["SetPaused",{"paused":true}]`."""
    import msgspec

    data = msgspec.to_builtins(message, enc_hook=_to_plain)
    return json.dumps([type(message).__name__, data], separators=(",", ":"))


def decode(line: str | bytes, union: Any) -> Any:
    """Returns the record in a line, or raises `ValueError` if it does not fit one of the union's classes."""
    match json.loads(line):
        case [name, data]:
            for kind in get_args(union) or (union,):
                if kind.__name__ == name:
                    return convert(data, kind)
    raise ValueError("no known record")


def convert(data: object, kind: Any) -> Any:
    """Builds a value of this type from plain data, such as a field whose type only its receiver knows."""
    import msgspec

    return msgspec.convert(data, kind, str_keys=True, dec_hook=_from_plain)


def _to_plain(value: object) -> object:
    match value:
        case PurePath():
            return str(value)
        case range():
            return value.start, value.stop, value.step
        case Message():
            # Any other value, such as a path or an error, is only ever shown as text.
            kept, fields = Message | int | float, value.values.items()
            return value.template, {name: one if isinstance(one, kept) else str(one) for name, one in fields}
    raise TypeError(f"{type(value)} cannot be sent")


def _from_plain(kind: type, data: Any) -> object:
    if kind is Message:
        template, values = data
        return Message(
            template, **{name: _from_plain(kind, one) if isinstance(one, list) else one for name, one in values.items()}
        )
    if kind is range:
        return range(*data)
    if kind is Path:
        return Path(data)
    raise TypeError(f"{kind} cannot be received")
