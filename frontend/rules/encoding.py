"""Guessing how a file's text is encoded."""

import codecs
import re

from frontend.message import PotezaError, excerpt

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_WORD = re.compile(rb"[A-Za-z\x80-\xff]{3,}")
# Spellings that are usual in one code page and unlikely in the other. The same bytes are, for example, č and è.
_CENTRAL = re.compile(
    rb"[\x8a\x8e\x9a\x9e\x8c\x9c\x8f\x9f\x8d\x9d]"  # š ž ś ź ť
    rb"|[a-z][\xb3\xb9\xbf\xbe]|[\xa3\xaf][a-z]"  # ł ą ż ľ
    rb"|i[\xe6\xe8](?![a-z])"  # -ić, -ič
    rb"|[\xe8\xc8\xf8\xd8][aeiou\xed\xe1]|\xc8[a-z]|\xe8k"  # č or ř before a vowel
    rb"|[a-z]\xec[a-z]|\xf1[sc]|[a-z]\xf9[a-z]|\xfd(?![a-z])"  # ě, ń, ů, -ý
)
_WESTERN = re.compile(
    rb"\xf1[aeiou]|\xe3o|[\xe0\xe5\xc5\xc0\xfb\xef]"  # ñ ão à å û ï
    rb"|\xe8(?:[cglmnrtv]e|s(?![a-z]))|(?<![a-z])\xe8(?![a-z])|[\xf8\xe6][bdglmnrs]"  # è, ø and æ before a consonant
)


def wide_encoding(start: bytes) -> str | None:
    """Detects UTF-16 or UTF-32 from the first bytes of a file, with or without a byte order mark."""
    for mark, name in _MARKS:
        if start.startswith(mark):
            return name
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) // 4 and min(even, odd) <= len(start) // 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def guess_code_page(sample: bytes) -> str:
    """Guesses the Windows code page of text that is not UTF-8. Without evidence for another, it is Western."""
    words = [word for word in _WORD.findall(sample) if not word.isascii()]
    without_latin = sum(not re.search(rb"[A-Za-z]", word) for word in words)
    if without_latin * 2 > len(words):
        return "cp1251"
    return "cp1250" if len(_CENTRAL.findall(sample)) > len(_WESTERN.findall(sample)) else "cp1252"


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
