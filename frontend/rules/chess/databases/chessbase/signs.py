"""Turning the characters of ChessBase's own font into text that any font shows.

The font puts pieces and symbols in the places of letters and punctuation marks. The same byte is a diagram's mark and a
ž, or a queen and an Ł, so it counts as a symbol only where it is no part of a word or of a pair of quotation marks.
"""

import re
from collections.abc import Callable

from frontend.encoding import is_utf8
from frontend.game.notes import DIAGRAM_MARK

_SIGNS = dict(zip(b"\xa2\xa3\xa4\xa5\xa6\xa7", "KQNBRP", strict=True)) | {
    0x82: "→", 0x83: "↑", 0x84: "⇆", 0x85: "∆", 0x86: "○", 0x87: "⨀", 0x91: "⇔", 0x92: "⇗", 0x93: "⊕", 0x94: "⊞",
    0x99: "□", 0x9E: DIAGRAM_MARK, 0xAA: "∟", 0xAB: "≪", 0xAC: "⊥", 0xB1: "±", 0xB2: "+=", 0xB3: "=+", 0xB5: "∓",
    0xB9: "⌓", 0xBA: "⅃", 0xBB: "≫", 0xD7: "×", 0xF7: "∞",
}  # fmt: skip
_SPELT_OUT = {0xAD: "(bishop pair)", 0xAE: "(opposite bishops)", 0xAF: "(same bishops)", 0xFE: "(passed pawn)"}
_PRIVATE_PIECES = dict(enumerate("KQRBNP", 0xE024))
"""Texts in UTF-8 have their pieces at these private code points."""

_ANY_SIGN = b"[%b]" % bytes([*_SIGNS, *_SPELT_OUT])
_PIECE = rb"[\xa2-\xa7]"
_LETTER = rb"[A-Za-z\x8a\x8c-\x8f\x9a\x9c\x9d\x9f\xa8\xb8\xbc\xbe-\xd6\xd8-\xf6\xf8-\xfd\xff]"
"""These bytes are letters in a European code page, and are never signs."""
_MOVE = rb"[KQRBN]?[a-h]?[1-8]?[-x:]?[a-h][1-8]"
_FOUND = re.compile(
    b"|".join(
        [
            # These are passed over: a sum in pounds, an ellipsis after a move's number, and the signs inside a word.
            rb"\xa3\d++(?![-x:]?[a-h][1-8])|(?<=[\d.])\x85",
            rb"(?<=%b)(?!%b%b)%b++" % (_LETTER, _PIECE, _MOVE, _ANY_SIGN),
            rb"(?P<signs>%b++x%b|%b++(?:(?=%b)|(?<=%b)(?=s\b)|(?!%b)))"
            % (_ANY_SIGN, _PIECE, _ANY_SIGN, _MOVE, _PIECE, _LETTER),
            _ANY_SIGN + b"++",
        ]
    )
)
_QUOTATION = re.compile(
    rb"(?<!\S)(?=.\S)(?:\x93[^\x93\x94]+\x94|\x84[^\x84\x93]+\x93|\x91[^\x91\x92]+\x92|[\xab\xbb][^\xab\xbb]+[\xab\xbb])"
)


def readable(text: bytes, decode: Callable[[bytes], str]) -> str:
    """Decodes a comment. `decode` knows the database's code page."""
    if is_utf8(text):
        return decode(text).translate(_PRIVATE_PIECES)
    parts, start = [], 0
    for at in _places_of_signs(text):
        if text[at - 1 : at + 2] != b" \xb3 " or decode(b"\xb3") != "і":  # In Ukrainian this is the word "and".
            parts += [decode(text[start:at]), _SIGNS.get(text[at]) or _SPELT_OUT[text[at]]]
            start = at + 1
    return "".join([*parts, decode(text[start:])])


def without_signs(text: bytes) -> bytes:
    """Returns the part of a comment from which its code page can be told."""
    signs = set(_places_of_signs(text))
    return bytes(byte for at, byte in enumerate(text) if at not in signs)


def _places_of_signs(text: bytes) -> list[int]:
    marks = {at for found in _QUOTATION.finditer(text) for at in (found.start(), found.end() - 1)}
    runs = (range(*found.span("signs")) for found in _FOUND.finditer(text))
    return [at for run in runs for at in run if text[at] > 127 and at not in marks]
