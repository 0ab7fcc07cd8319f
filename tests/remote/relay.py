"""A listener on 127.0.0.1, who passes everything on between visitors and a host, and records it."""

import json
import struct
from functools import partial
from urllib.parse import urlsplit

from PyQt6.QtCore import QObject
from PyQt6.QtNetwork import QHostAddress, QTcpServer, QTcpSocket

_TEXT, _BINARY = 1, 2


class Relay(QObject):
    def __init__(self, link):
        super().__init__()
        self.host_port, self.server = urlsplit(link).port, QTcpServer(self)
        self._sockets, self.connections = [], []
        """For each connection, the bytes that the visitor has sent and those that the host has."""
        self.server.listen(QHostAddress("127.0.0.1"))
        self.server.newConnection.connect(self._accept)
        self.port = self.server.serverPort()
        self.link = link.replace(f":{self.host_port}/", f":{self.port}/")

    def _accept(self):
        while visitor := self.server.nextPendingConnection():
            host, streams = QTcpSocket(self), (bytearray(), bytearray())
            self.connections.append(streams)
            self._sockets += visitor, host
            host.connectToHost("127.0.0.1", self.host_port)
            for source, target, stream in ((visitor, host, streams[0]), (host, visitor, streams[1])):
                source.readyRead.connect(partial(_pass_on, source, target, stream))
                source.disconnected.connect(target.disconnectFromHost)

    def close(self):
        self.server.close()
        for socket in self._sockets:
            socket.blockSignals(True)
            socket.abort()

    def finds(self, words):
        """Returns those of the words that a listener can read, as they are or as JSON writes them."""
        parts = [bytes(stream) for streams in self.connections for stream in streams]
        heard = b"\n".join([*parts, *(payload for part in parts for _, payload in frames(part))])
        return [word for word in words if word.encode() in heard or json.dumps(word)[1:-1].encode() in heard]

    def check_that_only_the_handshake_is_readable(self):
        """Returns how many encrypted messages there were."""
        sent = [one for streams in self.connections for stream in streams for one in frames(bytes(stream))]
        in_clear = [json.loads(payload) for kind, payload in sent if kind == _TEXT]
        assert {one["type"] for one in in_clear} - {"Ping"} == {"Hello", "Keys"}
        assert set().union(*in_clear) == {"type", "version", "nonce", "proof", "share", "sealed"}
        sealed = [payload for kind, payload in sent if kind == _BINARY]
        assert all((len(one) - 16).bit_count() == 1 and len(set(one)) > 200 for one in sealed)
        assert len({one[:16] for one in sealed}) == len(sealed)
        return len(sealed)


def _pass_on(source, target, stream):
    stream += (data := source.readAll().data())
    target.write(data)


def frames(stream):
    """Yields the kind and the unmasked payload of each WebSocket frame. Compression would hide text, so it fails."""
    head, _, rest = stream.partition(b"\r\n\r\n")
    assert b"content-encoding" not in head.lower()
    while b"upgrade: websocket" in head.lower() and len(rest) > 10:
        assert rest[0] & 0xF0 == 0x80, "The frame is compressed or split."
        layout = {126: ">H", 127: ">Q"}.get(size := rest[1] & 127, "")
        size = struct.unpack_from(layout, rest, 2)[0] if layout else size
        at = 2 + struct.calcsize(layout)
        mask, at = (rest[at : at + 4], at + 4) if rest[1] & 128 else (bytes(4), at)
        if len(payload := rest[at : at + size]) == size:
            yield rest[0] & 15, (int.from_bytes(payload) ^ int.from_bytes((mask * size)[:size])).to_bytes(size)
        rest = rest[at + size :]
