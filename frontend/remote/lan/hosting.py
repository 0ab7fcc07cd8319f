"""A host's session, which runs the room and its port besides playing in it."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from frontend.game.clock import TimeControl
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.message import PotezaError
from frontend.remote.lan.invitation import Address, new_key, new_pin, new_secret, own_hosts
from frontend.remote.lan.links import LocalLink, SocketLink
from frontend.remote.lan.messages import Table, plain_name
from frontend.remote.lan.page_content import PageContent
from frontend.remote.lan.record import Seat, SeatFile, damaged
from frontend.remote.lan.room import Room, SavedRoom
from frontend.remote.lan.server import Server
from frontend.remote.lan.session import Session
from frontend.remote.link import Invitation

_EVERYWHERE = "0.0.0.0", "::"


class HostTerms(NamedTuple):
    start: Position
    side: Side
    control: TimeControl | None = None
    name: str = ""
    bind: str = ""
    port: int = 0


def host_seat(terms: HostTerms, bind_setting: str = "") -> Seat:
    name, secret, key = plain_name(terms.name), new_secret(), new_key()
    names = ("", name) if terms.side else (name, "")
    table = Table(1, terms.start.rules.name, terms.start.fen(), str(terms.control or ""), names)
    room = SavedRoom(table, key, new_key(), new_pin(), terms.side, (secret, ""))
    seat = Seat(Address("", terms.port, key), secret, name, room, side=terms.side, game=table.game)
    return replace(seat, bind=terms.bind, bind_setting=bind_setting)


class HostSession(Session):
    """It listens only on the address that the invitation shows, unless it is told to listen on all."""

    def __init__(self, file: SeatFile, page: PageContent, bind_setting: Callable[[], str] = str) -> None:
        assert file.seat.room
        self.room = Room(file.seat.room, self._store, page)
        super().__init__(file, LocalLink(self.room))
        self._server = Server(self.room)
        self._bind_setting = bind_setting
        self._hosts: list[str] = []
        self.room.changed.connect(self.changed)

    @property
    def invitation(self) -> Invitation | None:
        seat = self.file.seat
        if not (self._server.http.port and seat.room):
            return None
        addresses = [replace(seat.address, host=host, pin=seat.room.pin) for host in self._hosts]
        return Invitation(
            tuple(one.link for one in addresses),
            tuple(one.code for one in addresses),
            self._hosts.index(seat.address.host),
            self._choose,
            replace(seat.address, key=seat.room.watchers_key).link,
        )

    def start(self) -> None:
        """If the port cannot be had, `failure` says why."""
        seat, setting = self.file.seat, self._bind_setting()
        self.bind(seat.bind if setting == seat.bind_setting else setting)

    def bind(self, address: str) -> None:
        """Starts on one address, or moves to it. Without one it keeps its last, if the computer still has that."""
        hosts = own_hosts() if address in ("", *_EVERYWHERE) else ["127.0.0.1" if address == "localhost" else address]
        last = self.file.seat.address.host
        try:
            self._listen(address, last if last in hosts else hosts[0])
        except PotezaError as error:
            self.failure = error.message
            self.changed.emit()
            return
        self._hosts = hosts
        self.save(bind=address, bind_setting=self._bind_setting(), room=self.room.saved)
        if self.is_started:
            self.failure = None
            self.changed.emit()
        else:
            super().start()

    def close(self) -> None:
        self._server.close()
        self.room.close()
        super().close()

    def _store(self, room: SavedRoom) -> None:
        self.save(room=room, key_prefix="" if all(room.secrets) else self.file.seat.key_prefix)

    def _choose(self, index: int) -> None:
        """If the port is taken on that address, it raises a `PotezaError` and stays on the one that it had."""
        seat = self.file.seat
        try:
            self._listen(seat.bind, self._hosts[index])
        except PotezaError:
            self.bind(seat.bind)
            raise
        self.changed.emit()

    def _listen(self, bind: str, host: str) -> None:
        http, address = self._server.http, self.file.seat.address
        http.stop_listening()
        http.listen(bind if bind in _EVERYWHERE else host, address.port)
        self.save(address=replace(address, host=host, port=http.port))


def session_for(file: SeatFile, page: PageContent, bind_setting: Callable[[], str]) -> Session:
    if not file.seat.room:
        return Session(file, SocketLink(lambda: file.seat.address))
    try:
        return HostSession(file, page, bind_setting)
    except (PotezaError, LookupError):  # A file of version 1 has no checksum, so its damage may show only now.
        file.release()
        raise damaged(file.path) from None
