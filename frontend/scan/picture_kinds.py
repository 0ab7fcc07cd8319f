"""Telling a picture from other files, without decoding it."""

import re
from pathlib import Path

from frontend.message import PotezaError

SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".webp", ".bmp", ".tif", ".tiff", ".gif")
_OTHER_SUFFIXES = (".heic", ".heif", ".avif", ".svg")
_SIGNATURES = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "WebP": rb"RIFF....WEBP",
    "BMP": rb"BM....\0\0\0\0",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "GIF": rb"GIF8[79]a",
    "AVIF": rb"....ftypavi[fs]",
    "HEIC": rb"....ftyp(?:he[iv][cmsx]|m[is]f1)",
}
_UNREADABLE = ("AVIF", "HEIC")
_SIGNATURE_BYTES = 12


def kind_of(data: bytes) -> str | None:
    """Returns the name of the picture format that these bytes begin with."""
    return next((kind for kind, signature in _SIGNATURES.items() if re.match(signature, data, re.DOTALL)), None)


def readable_kind_of(data: bytes, name: object) -> str:
    """Returns the name of the format, or raises a `PotezaError` that says how to get a picture that can be read."""
    kind = kind_of(data)
    if kind is None:
        raise PotezaError(
            "{file} is not a PNG, JPEG, WebP, BMP, TIFF or GIF picture. Take a screenshot of what it shows.",
            file=name,
        )
    if kind in _UNREADABLE:
        raise PotezaError(
            "{file} is in the format {format}, which Poteza cannot read. Save it as JPEG, or take a screenshot of it.",
            file=name,
            format=kind,
        )
    return kind


def has_picture_name(name: str) -> bool:
    return name.lower().endswith(SUFFIXES + _OTHER_SUFFIXES)


def is_picture(path: Path) -> bool:
    """Whether a file's name or first bytes say that it is a picture, even one that cannot be read."""
    if has_picture_name(path.name):
        return True
    try:
        if not path.is_file():  # What is read from a pipe is gone.
            return False
        with path.open("rb") as file:
            return kind_of(file.read(_SIGNATURE_BYTES)) is not None
    except OSError:
        return False
