"""Telling a picture from other files, without decoding it."""

import re
from pathlib import Path

from frontend.message import PotezaError

PDF = "PDF"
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


def kind_of_file(path: Path) -> str | None:
    """Returns the picture format that a file's first bytes name, or `PDF`."""
    try:
        if not path.is_file():  # What is read from a pipe is gone.
            return None
        with path.open("rb") as file:
            head = file.read(_SIGNATURE_BYTES)
    except OSError:
        return None
    return PDF if head.startswith(b"%PDF-") else kind_of(head)


def is_picture(path: Path) -> bool:
    """Whether a file's first bytes or else its name say that it is a picture, even one that cannot be read."""
    kind = kind_of_file(path)
    return kind != PDF if kind else has_picture_name(path.name)


def is_cut_off(data: bytes, kind: str) -> bool:
    """The decoders of these formats fill in what is missing, and the pieces there would pass for empty squares."""
    try:
        match kind:
            case "JPEG":
                return data.find(b"\xff\xd9", _start_of_jpeg_pixels(data)) < 0
            case "GIF":
                return _end_of_gif_frame(data) > len(data)
            case "BMP":
                return int.from_bytes(data[2:6], "little") > len(data)
    except IndexError:
        return True
    return False


def _start_of_jpeg_pixels(data: bytes) -> int:
    """Passes over the segments before them, one of which may hold a whole small picture."""
    at = 2
    while data[at] == 0xFF and data[at + 1] not in (0xDA, 0xFF):
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
    return at


def _end_of_gif_frame(data: bytes) -> int:
    def colour_bytes(flags: int) -> int:
        return 6 << (flags & 7) if flags & 0x80 else 0

    at, is_frame = 13 + colour_bytes(data[10]), False
    while not is_frame and data[at] in b"!,":
        is_frame = data[at] == ord(",")
        at += 11 + colour_bytes(data[at + 9]) if is_frame else 2
        while data[at]:  # Each block begins with its length, and an empty one is the last.
            at += 1 + data[at]
        at += 1
    return at
