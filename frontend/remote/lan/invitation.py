"""The link and the short code that lead to a host."""

import ipaddress
import re
import secrets
import string
from dataclasses import dataclass

from PyQt6.QtNetwork import QAbstractSocket, QNetworkInterface

from frontend.message import PotezaError, excerpt, mark

# This is Crockford's alphabet, which leaves out the letters that look like digits.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OIL", "011", " -–—\t\u00a0")
_CODE_LENGTH = 15
_PIN_BITS = _CODE_LENGTH * 5 - 32 - 16
_KEY_LENGTH = 43
_PLACE = r"(?i)(?:^|(?<=[\s/<(\"'“]))(\[[\da-f:.]+\]|[\w.-]+):(\d{1,5})"
_LINK = re.compile(rf"{_PLACE}/?(?:\?[^\s#]*)?(?:#|%23)([a-z\d]{{{_KEY_LENGTH}}})(?![a-z\d])", re.ASCII)
_LINK_OF_PROTOCOL_1 = re.compile(rf"{_PLACE}/[\w-]{{22}}(?![\w-])", re.ASCII)
_CUT_LINK = re.compile(r"(?i)http://\S+:\d{1,5}/?(?:#\w*)?")
_CODE = re.compile(r"[^\W_]{5}(?:[\s–—-]*[^\W_]{5}){2}")
_LONGEST_TEXT = 500
OLD_LINK = mark(
    "This link is from an older Poteza, which did not encrypt. Ask your friend to update and send a new one."
)
CUT_LINK = mark("This link is incomplete. Ask your friend for all of it, with the letters after the # sign.")


@dataclass(frozen=True, slots=True)
class Address:
    host: str
    port: int
    key: str = ""
    """It stands in the link's fragment, which no browser sends."""
    pin: str = ""
    """The secret part of a short code. It stands in for the key, if the host consents."""

    @property
    def authority(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def link(self) -> str:
        return f"http://{self.authority}/#{self.key}"

    @property
    def code(self) -> str:
        """It is empty unless the host is an IPv4 address."""
        try:
            number = (int(ipaddress.IPv4Address(self.host)) << 16 | self.port) << _PIN_BITS | int(self.pin)
        except ValueError:
            return ""
        letters = "".join(_ALPHABET[number >> 5 * place & 31] for place in reversed(range(_CODE_LENGTH)))
        return "-".join(letters[start : start + 5] for start in range(0, _CODE_LENGTH, 5))


def new_secret(length: int = 22) -> str:
    """It has only letters and digits, because chat programs cut other signs off the end of a link."""
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(length))


def new_key() -> str:
    """Read as base 64, it is the 32 bytes of a cipher's key."""
    return new_secret(_KEY_LENGTH)


def is_key(text: str) -> bool:
    return len(text) == _KEY_LENGTH and text.isascii() and text.isalnum()


def new_pin() -> str:
    return str(secrets.randbits(_PIN_BITS))


def find_invitation(text: str) -> Address | None:
    """Reads a link, also one amid a few words, or a short code."""
    if len(text) > _LONGEST_TEXT:
        return None
    if (found := _LINK.search(text)) and 0 < int(found[2]) < 2**16:
        return Address(found[1].strip("[]"), int(found[2]), found[3])
    letters = text.strip().upper().translate(_LOOKALIKES)
    if not _CODE.fullmatch(text.strip()) or not set(letters) <= set(_ALPHABET):
        return None
    number = sum(_ALPHABET.index(letter) << 5 * place for place, letter in enumerate(reversed(letters)))
    place, pin = divmod(number, 2**_PIN_BITS)
    return Address(str(ipaddress.IPv4Address(place >> 16)), place & 0xFFFF, pin=str(pin))


def fault_of_link(text: str) -> str | None:
    """Returns why something that looks like a link leads to no game, marked for translation."""
    if len(text) > _LONGEST_TEXT or find_invitation(text):
        return None
    return OLD_LINK if _LINK_OF_PROTOCOL_1.search(text) else CUT_LINK if _CUT_LINK.fullmatch(text.strip()) else None


def read_invitation(text: str) -> Address:
    if fault := fault_of_link(text):
        raise PotezaError(fault)
    if (address := find_invitation(text)) is None:
        raise PotezaError("“{text}” is neither a link to a game nor a short code.", text=excerpt(text))
    return address


def own_hosts() -> list[str]:
    """Returns the addresses at which others may reach this computer, with those of a home network first."""
    ranked = []
    for interface in QNetworkInterface.allInterfaces():
        if interface.flags() & QNetworkInterface.InterfaceFlag.IsRunning:
            is_virtual = re.match(r"(?i)docker|br-|vir|veth|vbox|vmnet|vmware|tun|utun", interface.humanReadableName())
            for host in (entry.ip() for entry in interface.addressEntries()):
                if host.protocol() is QAbstractSocket.NetworkLayerProtocol.IPv4Protocol and not host.isLoopback():
                    ranked.append((host.isLinkLocal(), bool(is_virtual), not host.isPrivateUse(), host.toString()))
    return [host for *_, host in sorted(ranked)] or ["127.0.0.1"]
