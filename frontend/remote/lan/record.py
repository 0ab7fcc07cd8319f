"""What is kept on disk of a seat, so that its game outlasts the program. It holds the secrets that no game file may."""

import contextlib
import hashlib
import secrets
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec import convert, to_builtins

from frontend.config import repairs
from frontend.config.locks import FileBusyError
from frontend.config.paths import seats_folder
from frontend.game.outcome import Side
from frontend.message import Message, PotezaError, unwritable
from frontend.remote.driver import RemoteTag
from frontend.remote.lan import seat_store
from frontend.remote.lan.invitation import Address, new_key, new_pin, new_secret
from frontend.remote.lan.room import SavedRoom
from frontend.remote.lan.seat_store import Stored

_OWNER_ONLY = 0o700


@dataclass(frozen=True, slots=True)
class Seat:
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
    bind: str = ""
    """The one address that the host has asked for. Without it, any of the computer's may be chosen."""
    bind_setting: str = ""
    """The value that `remote.bind` had when the host last listened. A change of it overrules `bind`."""
    key_prefix: str = ""
    """How the key of the new link begins, in a game from protocol 1 whose guest has not come back yet."""

    def is_reached_by(self, address: Address) -> bool:
        """Returns whether an invitation is to the game in which this is a visitor's seat."""
        if self.room is not None:
            return False
        if not address.key:
            return address.code == self.address.code
        return address.key.startswith(self.key_prefix) if self.key_prefix else address.key == self.address.key


def _from_version_1(old: dict[str, Any]) -> dict[str, Any]:
    """All of its secrets have been sent in the clear, so they are replaced, and the guest's seat is freed.

    The new key begins with a digest of the old token, by which the guest's Poteza knows the game that it belongs to.
    """
    address, secret = old["address"] | {"pin": ""}, new_secret()
    prefix = hashlib.sha256(address["token"].encode()).hexdigest()[:8]
    seat = old | {"address": address, "secret": secret, "key_prefix": prefix}
    if not old["room"]:
        return seat
    key = prefix + new_key()[len(prefix) :]
    room = old["room"] | {"key": key, "watchers_key": new_key(), "pin": new_pin(), "secrets": [secret, ""]}
    return seat | {"address": address | {"key": key}, "room": room, "bind": address["host"]}


def _seat_in(stored: Stored | None) -> Seat | None:
    try:
        return convert(_from_version_1(stored.seat) if stored.version == 1 else stored.seat, Seat) if stored else None
    except (ValueError, LookupError, TypeError, AttributeError):
        return None


def damaged(path: Path) -> PotezaError:
    return PotezaError("This game cannot go on, because {file} is missing or damaged.", file=path)


def stored_seats() -> Iterator[tuple[str, Seat]]:
    """Yields each key and its seat, the oldest first."""
    for key in seat_store.stored_keys():
        if seat := _seat_in(seat_store.read(key)[0]):
            yield key, seat


class SeatFile:
    """It is locked until `release`, so that only one window plays a seat."""

    def __init__(self, key: str, seat: Seat | None = None) -> None:
        self.key, self.path = key, seat_store.path_of(key)
        self._lock = contextlib.ExitStack()
        try:
            seats_folder().mkdir(_OWNER_ONLY, parents=True, exist_ok=True)
            with contextlib.suppress(OSError):  # A copied folder may have lost its mode, and some disks have no modes.
                seats_folder().chmod(_OWNER_ONLY)
            self._lock.enter_context(seat_store.holding(key))
        except FileBusyError:
            raise PotezaError("This game is open in another window.") from None
        except OSError as error:
            raise unwritable(self.path, error) from error
        stored, is_spare = (None, False) if seat else seat_store.read(key)
        if (seat := seat or _seat_in(stored)) is None:
            self.release()
            raise damaged(self.path)
        self.seat = seat
        self.saves, self._finished_at = (stored.saves, stored.finished_at) if stored else (0, None)
        if is_spare:
            repairs.report(
                Message("{file} was missing or damaged. The game goes on from its spare copy.", file=self.path)
            )
        if is_spare or (stored and stored.version == 1):
            with contextlib.suppress(PotezaError):  # The session saves it again, and reports a failure.
                self.save(seat)

    @staticmethod
    def new(seat: Seat) -> "SeatFile":
        return SeatFile(f"{time.time_ns() // 10**6:x}{secrets.token_hex(3)}", seat)

    def save(self, seat: Seat) -> None:
        self.seat = seat
        is_over = seat.is_finished or (seat.room and seat.room.table.outcome)
        self._finished_at = (self._finished_at or time.time()) if is_over else None
        seat_store.write(self.key, Stored(to_builtins(seat), self.saves + 1, self._finished_at))
        self.saves += 1

    def check_age(self, tag: RemoteTag) -> None:
        """Lets go and raises a `PotezaError` if the game's file knows a later save, whose moves would be taken back."""
        if (saves := tag.fields.get("saves", "")).isdecimal() and float(saves) > self.saves:
            self.release()
            raise PotezaError("This game cannot go on, because {file} is older than the game.", file=self.path)

    def remove(self) -> None:
        seat_store.remove(self.key)

    def release(self) -> None:
        self._lock.close()
