"""The receipt that a save leaves beside a library game's file. The library takes in no change that lacks one."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from frontend.config.atomic import write_file

RECEIPT = ".saved"
_VERSION = 1


class Receipt(NamedTuple):
    base: str | None
    """The file's text before the first save that the library has not taken in, or `None` if that is not known."""
    saved: str
    """The digest of the file after the newest save."""


def digest_of(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()


def read_receipt(path: Path) -> Receipt | None:
    """Returns the receipt for a game's file, or `None` if it is missing or damaged."""
    try:
        fields = json.loads(path.with_name(RECEIPT).read_bytes())
        return Receipt(fields["base"], fields["saved"]) if fields["version"] == _VERSION else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def write_receipt(path: Path, before: bytes | None) -> None:
    """Records that the user has just saved the file, which held `before`. The caller holds the file's lock."""
    earlier = read_receipt(path) or Receipt(None if before is None else before.decode(errors="replace"), "")
    receipt = earlier._replace(saved=digest_of(path.read_bytes()))
    write_file(path.with_name(RECEIPT), json.dumps({"version": _VERSION, **receipt._asdict()}), lock=False)
