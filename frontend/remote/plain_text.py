"""Names and chat as people write them, made into one harmless line with every emoji whole."""

import re

from PyQt6.QtCore import QTextBoundaryFinder

# These are controls, marks that turn the text's direction, and halves of surrogate pairs. Joiners and tags stay,
# because emoji and several scripts are built with them, and so do characters that are newer than Python's tables.
_UNWANTED = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ud800-\udfff\ufeff\ufff9-\ufffb]"
)


def cut(text: str, length: int) -> str:
    """Returns at most `length` code points of a text, ending where a reader sees a character end."""
    if len(text) <= length:
        return text
    units = text[:length].encode("utf-16-le", "surrogatepass")
    finder = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Grapheme, text[: length + 1])
    finder.setPosition(len(units) // 2)
    end = finder.position() if finder.isAtBoundary() else finder.toPreviousBoundary()
    return units[: 2 * end].decode("utf-16-le", "surrogatepass")


def plain_line(text: str, length: int) -> str:
    line = " ".join(_UNWANTED.sub(" ", text[: length * 4]).split())
    return line if len(line) <= length else cut(line, length - 1) + "…"
