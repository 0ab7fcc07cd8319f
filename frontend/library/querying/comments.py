"""Finds the games that have some words in a comment."""

import re

import numpy as np

from frontend.game.notes import prose
from frontend.library import interruption
from frontend.library.filters import read_words
from frontend.library.storing.arrays import Array
from frontend.library.storing.games import ANNOTATED, DAMAGED
from frontend.library.storing.lines import family_of
from frontend.library.storing.segment import Segment
from frontend.text.words import folded

# A tag is matched only so that a brace or a semicolon in its value begins no comment.
_COMMENTS = {
    "chess": re.compile(r'\[\s*\w+\s*"(?:[^"\\\n]|\\.)*"|(\{[^}]*|;.*)'),
    "shogi": re.compile(r"((?:^'?\*.*\n?)+)", re.MULTILINE),
}
_FIRST_WITHOUT_SPACES = "\u2e80"
"""From this character on come the scripts of East Asia, in which no space shows where a word begins."""


class CommentFinder:
    """All the words must begin words of one comment, in any line. Commands such as `[%clk …]` do not count."""

    def __init__(self, text: str) -> None:
        self._words = read_words(text)
        self._starts = [word if word[0] >= _FIRST_WITHOUT_SPACES else f" {word}" for word in self._words]

    def find(self, segment: Segment, rows: Array) -> Array:
        rows = rows[segment.arrays["flags"][rows] & (ANNOTATED | DAMAGED) != 0]
        kept: Array = rows[np.array([self._has_them(segment, row) for row in rows.tolist()], bool)]
        return kept

    def _has_them(self, segment: Segment, row: int) -> bool:
        interruption.check()
        text = segment.text(row).decode(errors="replace")
        whole = text.lower() if text.isascii() else folded(text)
        if not all(word in whole for word in self._words):
            return False
        comments = filter(None, _COMMENTS[family_of(segment.arrays["game"][row])].findall(text))
        return any(
            all(start in words for start in self._starts) for words in (f" {folded(prose((one,)))}" for one in comments)
        )
