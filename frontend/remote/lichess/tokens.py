"""The token in the system's keyring, under the address that issued it. A keyring may block, so call these in a thread.

Each backend has errors of its own, and any of them just means that there is no keyring to use.
"""

import contextlib
import re

import keyring

_SERVICE = "Poteza"


def is_token(text: str) -> bool:
    return re.fullmatch(r"[!-~]{1,512}", text) is not None


def load(address: str) -> str:
    with contextlib.suppress(Exception):
        return keyring.get_password(_SERVICE, address) or ""
    return ""


def store(address: str, token: str) -> bool:
    """Returns whether the token will be there at the next start."""
    with contextlib.suppress(Exception):
        keyring.set_password(_SERVICE, address, token)
    return load(address) == token


def forget(address: str, token: str) -> None:
    if load(address) == token:
        with contextlib.suppress(Exception):
            keyring.delete_password(_SERVICE, address)
