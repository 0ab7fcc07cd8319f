"""Telling the line breaks that a comment's author typed from those with which a program wrapped the file."""

import re
from functools import cached_property

WORD = re.compile(r"(?:\[%[^\[\]]{0,200}\]|\S)+(?: (?=[\[%])(?:\[%[^\[\]]{0,200}\]|\S)+)*")
"""What a save never breaks. A line that starts with "[" or "%" is a tag or an escape to simple readers."""

_NARROWEST_WRAP, _WIDEST_WRAP = 60, 100
_END_OF_SENTENCE = (".", "!", "?", ":", "。")
_ITEM = re.compile(r"\w\)")


class LineBreaks:
    def __init__(self, text: str, start: int) -> None:
        """The moves begin at `start` in a game's text."""
        self._text, self._start = text, start

    @cached_property
    def _is_wrapped(self) -> bool:
        lines = self._text[self._start :].split("\n")
        return all(len(line) <= _WIDEST_WRAP or WORD.fullmatch(line.strip()) for line in lines)

    def doubled(self, comment: str, at: int) -> str:
        """Returns the comment that begins at `at`, with a blank line for each break that was typed."""
        first, *others = comment.split("\n")
        if not others:
            return comment
        parts, line = [first], first
        indent = at - self._text.rfind("\n", 0, at) - 1
        for following in others:
            parts += "\n\n" if self._is_typed(line.rstrip(), indent, following.strip()) else "\n", following
            line, indent = following, 0
        return "".join(parts)

    def _is_typed(self, line: str, indent: int, following: str) -> bool:
        """A program breaks a line only when it is full. In a file that is not wrapped, a sentence's end decides."""
        word = WORD.match(following)
        if not word or following.startswith("[%") or line.rfind("[%") > line.rfind("]"):
            return False
        ends_a_sentence = line.endswith(_END_OF_SENTENCE)
        if indent + len(line) + len(word[0]) < _NARROWEST_WRAP:
            return ends_a_sentence or not following[0].islower() or bool(_ITEM.match(following))
        return ends_a_sentence and not self._is_wrapped
