"""The files in `remote/`. Each seat is written twice and with a checksum, so that one damaged file costs nothing.

Every window runs `remove_expired` as it starts, so this module imports little.
"""

import contextlib
import json
import time
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from frontend.config.atomic import write_file
from frontend.config.locks import beside, locked
from frontend.config.paths import seats_folder
from frontend.message import PotezaError, unwritable

VERSION = 2
_SPARE = ".spare"
_SECONDS_KEPT_WHEN_FINISHED = 7 * 86_400


class Stored(NamedTuple):
    seat: dict[str, Any]
    saves: int
    """It grows with each save, which tells a newer file from an older one."""
    finished_at: float | None
    version: int = VERSION


def path_of(key: str) -> Path:
    return seats_folder() / f"{Path(key).name}.json"


def stored_keys() -> list[str]:
    return sorted({path.stem for path in seats_folder().glob("[!.]*") if path.suffix in (".json", _SPARE)})


def holding(key: str) -> contextlib.AbstractContextManager[None]:
    """Raises `FileBusyError` on entry if a window is playing the seat."""
    return locked(path_of(key), seconds=0, purpose="seat", reentrant=False)


def read(key: str) -> tuple[Stored | None, bool]:
    """Returns the newer of a seat's sound files, and whether that is the spare, which is never so without damage."""
    main, spare = _read(path_of(key)), _read(path_of(key).with_suffix(_SPARE))
    return (spare, True) if spare and (main is None or spare.saves > main.saves) else (main, False)


def write(key: str, stored: Stored) -> None:
    """The spare is written second, and does not wait for the disk, since each move has to wait for this."""
    fields, spare = stored._asdict(), path_of(key).with_suffix(_SPARE)
    text = json.dumps(fields | {"checksum": _checksum(fields)})
    write_file(path_of(key), text, lock=False)
    try:
        spare.write_text(text, encoding="utf-8")
    except OSError as error:
        raise unwritable(spare, error) from error


def remove(key: str) -> None:
    for path in (path_of(key).with_suffix(_SPARE), beside(path_of(key), "tmp"), path_of(key)):
        with contextlib.suppress(OSError):
            path.unlink()


def remove_expired() -> None:
    """Removes the seats whose games ended over a week ago, except those that a window is playing."""
    for key in stored_keys():
        stored, _ = read(key)
        if stored and stored.finished_at and time.time() - stored.finished_at > _SECONDS_KEPT_WHEN_FINISHED:
            with contextlib.suppress(PotezaError), holding(key):
                remove(key)


def _checksum(fields: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(fields).encode())


def _read(path: Path) -> Stored | None:
    try:
        fields, written_at = json.loads(path.read_bytes()), path.stat().st_mtime
        if fields["version"] == 1:
            is_over = fields["is_finished"] or (fields["room"] and fields["room"]["table"]["outcome"])
            return Stored(fields, 0, written_at if is_over else None, version=1)
        if fields["version"] != VERSION or fields.pop("checksum") != _checksum(fields):
            return None
        stored = Stored(**fields)
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return None
    return stored._replace(finished_at=stored.finished_at and min(stored.finished_at, written_at))
