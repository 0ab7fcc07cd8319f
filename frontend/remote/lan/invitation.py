"""The link and the short code that lead to a host."""

import ipaddress
import re
import secrets
import string
from typing import NamedTuple

from PyQt6.QtNetwork import QAbstractSocket, QNetworkInterface

from frontend.message import PotezaError, excerpt

# This is Crockford's alphabet, which leaves out the letters that look like digits.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OIL", "011", " -–—\t\u00a0")
_CODE_LENGTH = 15
_PIN_BITS = _CODE_LENGTH * 5 - 32 - 16
_LINK = re.compile(r"(?i)(?:^|(?<=[\s/<(\"'“]))(\[[\da-f:.]+\]|[\w.-]+):(\d{1,5})/([\w-]{22})(?![\w-])", re.ASCII)
_CODE = re.compile(r"[^\W_]{5}(?:[\s–—-]*[^\W_]{5}){2}")
_LONGEST_TEXT = 500


class Address(NamedTuple):
    host: str
    port: int
    token: str = ""
    pin: str = ""
    """The secret part of a short code. It stands in for the token, if the host consents."""

    @property
    def authority(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def link(self) -> str:
        return f"http://{self.authority}/{self.token}"

    def leads_to(self, known: "Address") -> bool:
        """Whether it is an invitation to the same game as one that we have taken up."""
        return self.token == known.token if self.token else self.code == known.code

    @property
    def code(self) -> str:
        """It is empty unless the host is an IPv4 address."""
        try:
            number = (int(ipaddress.IPv4Address(self.host)) << 16 | self.port) << _PIN_BITS | int(self.pin)
        except ValueError:
            return ""
        letters = "".join(_ALPHABET[number >> 5 * place & 31] for place in reversed(range(_CODE_LENGTH)))
        return "-".join(letters[start : start + 5] for start in range(0, _CODE_LENGTH, 5))


def new_secret() -> str:
    """It has only letters and digits, because chat programs cut other signs off the end of a link."""
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(22))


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


def read_invitation(text: str) -> Address:
    if (address := find_invitation(text)) is None:
        raise PotezaError("“{text}” is neither a link to a game nor a short code.", text=excerpt(text))
    return address


def own_hosts(bound: str) -> list[str]:
    """Returns the addresses at which others may reach this computer, with those of a home network first."""
    if bound not in ("", "0.0.0.0", "::"):
        return ["127.0.0.1" if bound == "localhost" else bound]
    ranked = []
    for interface in QNetworkInterface.allInterfaces():
        if interface.flags() & QNetworkInterface.InterfaceFlag.IsRunning:
            is_virtual = re.match(r"(?i)docker|br-|vir|veth|vbox|vmnet|vmware|tun|utun", interface.humanReadableName())
            for host in (entry.ip() for entry in interface.addressEntries()):
                if host.protocol() is QAbstractSocket.NetworkLayerProtocol.IPv4Protocol and not host.isLoopback():
                    ranked.append((host.isLinkLocal(), bool(is_virtual), not host.isPrivateUse(), host.toString()))
    return [host for *_, host in sorted(ranked)] or ["127.0.0.1"]
