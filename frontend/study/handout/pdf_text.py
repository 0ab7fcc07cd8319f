"""Making the text that is copied from a PDF, or searched in it, the text that was typeset.

A font may draw several characters with one glyph, such as 二 and the radical ⼆. Qt then tells the PDF that the glyph
stands for the lowest of them, whichever was meant.
"""

import re
from functools import partial

from PyQt6.QtGui import QRawFont, QTextBlock

from frontend.required import required

_CHARACTER_MAP = re.compile(rb"(?s)\n(\d+) 0 obj\n<< /Length \d+ >>\nstream\n(/CIDInit .*?)endstream")
_RANGE = re.compile(rb"(?m)^<(\w{4})> <(\w{4})> (<\w{4}>|\[[^\]]*\])$")
_TRAILER = re.compile(rb"(?s)trailer\s*<<(.*)>>\s*startxref\s*(\d+)")


class UsedLetters:
    """The characters of a handout, and the fonts that have drawn them."""

    def __init__(self) -> None:
        self._letters: set[str] = set()
        self._fonts: dict[str, QRawFont] = {}

    def add(self, block: QTextBlock) -> None:
        if not self._letters.issuperset(text := block.text()):
            self._letters.update(text)
            runs = required(block.layout()).glyphRuns(0, block.length())
            self._fonts |= {run.rawFont().familyName(): run.rawFont() for run in runs}

    def corrected(self, pdf: bytes) -> bytes:
        """Returns the PDF with each font's map from glyphs to characters put right."""
        glyphs = [
            (font, {font.glyphIndexesForString(letter)[0]: letter for letter in sorted(self._letters, reverse=True)})
            for font in self._fonts.values()
        ]
        maps = {}
        for number, old in _CHARACTER_MAP.findall(pdf):
            if (new := _RANGE.sub(partial(self._corrected_range, glyphs), old)) != old:
                maps[int(number)] = new
        return _with_streams(pdf, maps) if maps else pdf

    def _corrected_range(self, glyphs: list[tuple[QRawFont, dict[int, str]]], found: re.Match[bytes]) -> bytes:
        """A range of glyphs has a list of characters, or the first of several that follow each other."""

        def meant(letter: str) -> str:
            twins = (used.get(glyph) for font, used in glyphs if (glyph := font.glyphIndexesForString(letter)[0]))
            return letter if letter in self._letters or letter == "\0" else next(filter(None, twins), letter)

        codes = [int(code, 16) for code in re.findall(rb"\w{4}", found[3])]
        if not found[3].startswith(b"["):
            codes = [codes[0] + step for step in range(int(found[2], 16) - int(found[1], 16) + 1)]
        if (letters := [meant(chr(code)) for code in codes]) == list(map(chr, codes)):
            return found[0]
        listed = " ".join(f"<{letter.encode('utf-16-be').hex().upper()}>" for letter in letters)
        return b"<%s> <%s> [%s]" % (found[1], found[2], listed.encode())


def _with_streams(pdf: bytes, streams: dict[int, bytes]) -> bytes:
    """Replaces the objects with these numbers by an incremental update, which leaves every other one in its place."""
    ((trailer, old_table),) = _TRAILER.findall(pdf, pdf.rindex(b"trailer"))
    update, table = b"\n", b"xref\n0 1\n0000000000 65535 f \n"
    for number, stream in sorted(streams.items()):
        table += b"%d 1\n%010d 00000 n \n" % (number, len(pdf) + len(update))
        update += b"%d 0 obj\n<< /Length %d >>\nstream\n%s\nendstream\nendobj\n" % (number, len(stream), stream)
    end = b"trailer\n<<%s/Prev %s\n>>\nstartxref\n%d\n%%%%EOF\n" % (trailer, old_table, len(pdf) + len(update))
    return pdf + update + table + end
