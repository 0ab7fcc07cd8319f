"""The file `tabs.json`, which lists a window's tabs. It has a checksum, and is recovered from its copies."""

import contextlib
import json
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from frontend.config import repairs
from frontend.config.atomic import write_file
from frontend.config.copies import copies_of, keep_copy, set_aside
from frontend.message import Message, PotezaError, unreadable

FILE_NAME = "tabs.json"
_VERSION = 2

Fields = dict[str, Any]


class TabList(NamedTuple):
    tabs: list[Fields]
    closed: list[Fields]
    current: int
    save: int = 0
    """It rises with each save, which tells an older file from the last one."""

    def written(self) -> bytes:
        fields = {"version": _VERSION, **self._asdict()}
        return json.dumps(fields | {"checksum": _checksum(fields)}, indent=1).encode()


def _checksum(fields: Fields) -> int:
    return zlib.crc32(json.dumps(fields, sort_keys=True).encode())


def _sound_tab_list(path: Path) -> TabList | None:
    """Returns what a file holds, or `None` if it is missing or damaged. Version 1 had no checksum."""
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        data = dict(json.loads(path.read_bytes()))
        checksum = data.pop("checksum", None)
        if (data["version"], checksum) in ((1, None), (_VERSION, _checksum(data))):
            tabs, closed = ([dict(one) for one in data[name]] for name in ("tabs", "closed"))
            return TabList(tabs, closed, int(data["current"]), int(data.get("save", 0)))
    return None


def last_tab_list(path: Path) -> TabList | None:
    """Returns the last list that was saved, from the file or else from its copies."""
    copy = next(filter(None, map(_sound_tab_list, copies_of(path))), None)
    return max(filter(None, (_sound_tab_list(path), copy)), key=lambda tabs: tabs.save, default=None)


def read_tab_list(path: Path) -> TabList:
    """Returns the last list that was saved. If the file does not hold it, that is reported and mended."""
    if (copy := last_tab_list(path)) and copy == _sound_tab_list(path):
        return copy
    try:
        kept = set_aside(path) if path.exists() else None
        if copy:
            repairs.report(repairs.recovered(path, kept, Message("Its last copy has taken its place.")))
            write_file(path, copy.written(), lock=False)
        elif kept:
            repairs.report(
                Message("The list of tabs could not be read, and is kept as {file}. No game is lost.", file=kept)
            )
            path.unlink()
    except OSError as error:
        repairs.report(unreadable(path, error).message)
    except PotezaError as error:
        repairs.report(error.message)
    return copy or TabList([], [], 0)


def write_tab_list(path: Path, tabs: TabList) -> None:
    """Saves the list. Only the window whose folder it is in may call this, so it takes no lock."""
    write_file(path, data := tabs.written(), lock=False)
    keep_copy(path, data)
