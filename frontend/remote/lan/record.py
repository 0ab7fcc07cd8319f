"""What is kept on disk of a seat, so that its game outlasts the program. It holds the secrets that no game file may."""

import contextlib
import json
import secrets
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from frontend.config.atomic import write_file
from frontend.config.locks import FileBusyError, locked
from frontend.config.paths import seats_folder
from frontend.game.outcome import Side
from frontend.message import PotezaError, unwritable
from frontend.remote.lan.invitation import Address
from frontend.remote.lan.room import SavedRoom
from frontend.remote.typed_json import from_json, to_json

_VERSION = 1
_OWNER_ONLY = 0o700
_SECONDS_KEPT_WHEN_FINISHED = 7 * 86_400


class Seat(NamedTuple):
    address: Address
    """For a host, where it listens."""
    secret: str
    name: str
    room: SavedRoom | None = None
    """Only a host has it."""
    is_open: bool = True
    """Whether the game has a tab, to which it returns at the next start."""
    is_finished: bool = False
    side: Side | None = None
    game: int = 0
    file: str = ""
    """The name of that game's file in My games."""
    version: int = _VERSION


def _read(path: Path) -> Seat | None:
    try:
        seat = from_json(Seat, json.loads(path.read_bytes()))
    except (OSError, ValueError, RecursionError):
        return None
    return seat if seat.version == _VERSION else None


def stored_seats() -> Iterator[tuple[str, Seat]]:
    """Yields each key and its seat. A seat whose game was finished long ago is removed."""
    for path in sorted(seats_folder().glob("*.json")):
        with contextlib.suppress(OSError):
            seat = _read(path)
            if seat and seat.is_finished and time.time() - path.stat().st_mtime > _SECONDS_KEPT_WHEN_FINISHED:
                path.unlink()
            elif seat:
                yield path.stem, seat


class SeatFile:
    """It is locked until `release`, so that only one window plays a seat."""

    def __init__(self, key: str, seat: Seat | None = None) -> None:
        self.key = key
        self._path = seats_folder() / f"{Path(key).name}.json"
        self._lock = contextlib.ExitStack()
        try:
            seats_folder().mkdir(_OWNER_ONLY, parents=True, exist_ok=True)
            self._lock.enter_context(locked(self._path, seconds=0, purpose="seat", reentrant=False))
        except FileBusyError:
            raise PotezaError("This game is open in another window.") from None
        except OSError as error:
            raise unwritable(self._path, error) from error
        if (seat := seat or _read(self._path)) is None:
            self.release()
            raise PotezaError("This game cannot go on, because {file} is missing or damaged.", file=self._path)
        self.seat = seat

    @staticmethod
    def new(seat: Seat) -> "SeatFile":
        return SeatFile(f"{time.time_ns() // 10**6:x}{secrets.token_hex(3)}", seat)

    def save(self, seat: Seat) -> None:
        self.seat = seat
        write_file(self._path, json.dumps(to_json(seat)), lock=False)

    def remove(self) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink()

    def release(self) -> None:
        self._lock.close()
