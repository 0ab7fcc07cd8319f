"""The encryption of one connection, with RFC 8439's ChaCha20-Poly1305. The page's `channel.js` does the same.

A visitor and the host first have a key in common: the link's, or one that SPAKE2 makes of a short code. Under it
the host sends a new key for this connection alone, bound to the visitor's nonce, so no recording can be replayed.
"""

import base64
import contextlib
import secrets
import struct

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from frontend.remote.lan.invitation import Address
from frontend.remote.lan.messages import VERSION, Hello, Keys

TAG_BYTES = 16
_NONCE_BYTES = 12
_SHORTEST_MESSAGE = 1024
_HELLO, _KEYS = b"poteza 2 hello", b"poteza 2 keys"
_VISITOR, _HOST = b"poteza 2 visitor", b"poteza 2 host"


def _of_link(key: str) -> ChaCha20Poly1305:
    return ChaCha20Poly1305(base64.b64decode(key + "="))


def _decrypt(cipher: ChaCha20Poly1305, nonce: bytes, sealed: bytes, context: bytes | None) -> bytes:
    try:
        return cipher.decrypt(nonce, sealed, context)
    except InvalidTag:
        raise ValueError("another key has sealed this, or it has been changed") from None


class Channel:
    """Each direction counts its messages, and the count is the nonce. So a message opens only once, and in its turn."""

    def __init__(self, key: bytes, is_host: bool) -> None:
        self._cipher = ChaCha20Poly1305(key)
        self._is_host = is_host
        self._sent = self._received = 0

    def seal(self, text: str) -> bytes:
        """The text is padded with spaces to a power of two, since its exact length would give a move away."""
        data, nonce = text.encode(), struct.pack("<IQ", self._is_host, self._sent)
        self._sent += 1
        return self._cipher.encrypt(nonce, data.ljust(max(_SHORTEST_MESSAGE, 1 << (len(data) - 1).bit_length())), None)

    def open(self, sealed: bytes) -> str:
        """Raises `ValueError` unless it is the other end's next message."""
        data = _decrypt(self._cipher, struct.pack("<IQ", not self._is_host, self._received), sealed, None)
        self._received += 1
        return data.decode().rstrip(" ")


class _CodeExchange:
    """Turns a short code into a strong key. Nobody can try codes against what is sent, except one a connection."""

    def __init__(self, pin: str, is_host: bool) -> None:
        from spake2 import SPAKE2_A, SPAKE2_B

        self._exchange = (SPAKE2_B if is_host else SPAKE2_A)(pin.encode(), idA=_VISITOR, idB=_HOST)
        self.share: str = self._exchange.start().hex()

    def finish(self, share: str) -> ChaCha20Poly1305:
        try:
            return ChaCha20Poly1305(self._exchange.finish(bytes.fromhex(share)))
        except Exception as error:  # The library's errors for a bad share have no other class in common.
            raise ValueError("this is no share of SPAKE2") from error


class Greeting:
    """A visitor's half of the handshake."""

    def __init__(self, address: Address) -> None:
        self._key, self._nonce = address.key, secrets.token_bytes(_NONCE_BYTES)
        self._exchange = None if address.key else _CodeExchange(address.pin, is_host=False)

    @property
    def hello(self) -> Hello:
        if self._exchange:
            return Hello(VERSION, self._nonce.hex(), share=self._exchange.share)
        return Hello(VERSION, self._nonce.hex(), _of_link(self._key).encrypt(self._nonce, b"", _HELLO).hex())

    def finish(self, keys: Keys) -> Channel:
        """Raises `ValueError` unless a host with the same key or code has answered this very greeting."""
        common = self._exchange.finish(keys.share) if self._exchange else _of_link(self._key)
        key = _decrypt(common, bytes.fromhex(keys.nonce), bytes.fromhex(keys.sealed), _KEYS + self._nonce)
        return Channel(key, is_host=False)


def proves(hello: Hello, key: str) -> bool:
    """Returns whether someone with this link's key has made the greeting."""
    with contextlib.suppress(ValueError):
        return _decrypt(_of_link(key), bytes.fromhex(hello.nonce), bytes.fromhex(hello.proof), _HELLO) == b""
    return False


def answer_link(hello: Hello, key: str) -> tuple[Keys, Channel]:
    return _answer(hello, _of_link(key), "")


def answer_code(hello: Hello, pin: str) -> tuple[Keys, Channel]:
    """The answer is useless to a visitor whose code is wrong. Raises `ValueError` for a malformed greeting."""
    exchange = _CodeExchange(pin, is_host=True)
    return _answer(hello, exchange.finish(hello.share), exchange.share)


def _answer(hello: Hello, common: ChaCha20Poly1305, share: str) -> tuple[Keys, Channel]:
    key, nonce = ChaCha20Poly1305.generate_key(), secrets.token_bytes(_NONCE_BYTES)
    sealed = common.encrypt(nonce, key, _KEYS + bytes.fromhex(hello.nonce))
    return Keys(nonce.hex(), sealed.hex(), share), Channel(key, is_host=True)
