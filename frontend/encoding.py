"""Which encoding a file's text is in."""

import codecs
import functools
import re

from frontend.message import PotezaError, excerpt

WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_IN_THE_MANUAL = ("utf-8", "utf-8-sig", *WIDE, "cp1250", "cp1251", "cp1252", "cp932", "euc_jp")


class UnknownEncodingError(PotezaError):
    """chardet has no answer, so the user has to name the encoding. `sample` holds lines that need it."""

    def __init__(self, file: object, sample: bytes) -> None:
        super().__init__(
            "The encoding of {file} cannot be recognised. Name it, as with --encoding cp1250,"
            " or save the file as UTF-8.",
            file=file,
        )
        self.sample = sample


def detect_encoding(data: bytes, file: object) -> str:
    """Asks chardet, about the lines that leave room for doubt. With none, it is not even loaded, which is slow."""
    sample = data if b"\0" in data else lines_not_in_utf8(data)
    if not sample:
        return "utf-8"
    found = _guess(sample)
    if not (found or is_utf8(data)):  # chardet takes UTF-8 with a stray zero byte for no text.
        raise UnknownEncodingError(file, lines_not_in_utf8(data))
    return found or "utf-8"


@functools.lru_cache(1)
def _guess(sample: bytes) -> str | None:
    """A small file gives the same sample when it is opened and when it is decoded, so the last answer is kept."""
    import chardet

    found = chardet.detect(sample, include_encodings=_IN_THE_MANUAL, compat_names=False, no_match_encoding=None)
    return found["encoding"]


def lines_not_in_utf8(data: bytes) -> bytes:
    """A sample to tell a code page by. Lines of ASCII and move numbers would outweigh the few foreign names."""
    lines = () if is_utf8(data) else re.split(rb"[\x00-\x1f]+", data)
    return b"".join(line + b"\n" for line in lines if not is_utf8(line)).translate(None, b"0123456789.")


def known_encoding(name: str) -> str:
    try:
        "1. e4".encode(name).decode(name, "replace")
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise PotezaError(
            "“{name}” is not a known encoding. Try utf-8, cp1250 or cp1252.", name=excerpt(name)
        ) from None


def keeps_ascii(encoding: str) -> bool:
    """Whether a byte such as `[` always means that character, so that games can be found without decoding."""
    every_byte = bytes(range(256)).decode(encoding, "replace")
    pairs = (bytes([lead, ord("[")]).decode(encoding, "replace") for lead in range(128, 256))
    return every_byte[:128] == bytes(range(128)).decode() and all(pair.endswith("[") for pair in pairs)


def is_utf8(data: bytes) -> bool:
    return data.isascii() or data.decode(errors="ignore").encode() == data
