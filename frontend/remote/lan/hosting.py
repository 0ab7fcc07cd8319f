"""A host's session, which runs the room and its port besides playing in it."""

from typing import NamedTuple

from frontend.game.clock import TimeControl
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.message import PotezaError
from frontend.play.driver import Invitation
from frontend.remote.lan.invitation import Address, new_pin, new_secret, own_hosts
from frontend.remote.lan.links import LocalLink, SocketLink
from frontend.remote.lan.messages import Table, plain_name
from frontend.remote.lan.page_content import PageContent
from frontend.remote.lan.record import Seat, SeatFile
from frontend.remote.lan.room import Room, SavedRoom
from frontend.remote.lan.server import Server
from frontend.remote.lan.session import Session


class HostTerms(NamedTuple):
    start: Position
    side: Side
    control: TimeControl | None = None
    name: str = ""
    bind: str = ""
    port: int = 0


def host_seat(terms: HostTerms) -> Seat:
    name, secret, token = plain_name(terms.name), new_secret(), new_secret()
    names = ("", name) if terms.side else (name, "")
    table = Table(1, terms.start.rules.name, terms.start.fen(), str(terms.control or ""), names)
    room = SavedRoom(table, token, new_pin(), terms.side, (secret, ""))
    return Seat(Address(terms.bind, terms.port, token), secret, name, room, side=terms.side, game=table.game)


class HostSession(Session):
    def __init__(self, file: SeatFile, page: PageContent) -> None:
        assert file.seat.room
        self.room = Room(file.seat.room, lambda room: self.save(room=room), page)
        super().__init__(file, LocalLink(self.room))
        self._server = Server(self.room)
        self._hosts: list[str] = []
        self.room.changed.connect(self.changed)

    @property
    def invitation(self) -> Invitation | None:
        seat = self.file.seat
        if not (self._server.http.port and seat.room):
            return None
        addresses = [seat.address._replace(host=host, pin=seat.room.pin) for host in self._hosts]
        return Invitation(
            tuple(one.link for one in addresses), tuple(one.code if self.room.takes_code else "" for one in addresses)
        )

    def start(self) -> None:
        """If the port cannot be had, `failure` says why."""
        address = self.file.seat.address
        try:
            self._server.http.listen(address.host, address.port)
        except PotezaError as error:
            self.failure = error.message
            self.changed.emit()
            return
        self._hosts = own_hosts(address.host)
        self.save(address=address._replace(port=self._server.http.port), room=self.room.saved)
        super().start()

    def close(self) -> None:
        self._server.close()
        self.room.close()
        super().close()


def session_for(file: SeatFile, page: PageContent) -> Session:
    return HostSession(file, page) if file.seat.room else Session(file, SocketLink(lambda: file.seat.address.authority))
