"""EPD as test suites and collections of mates really write it, which is much looser than the standard."""

import re
from typing import NamedTuple

_FIELD_END = r"(?![^\s;,\"])"
# After the side to move come castling rights or shogi's hands, the en passant square and the counters, if at all.
_POSITION = re.compile(
    r"\W{0,3}(?:\d{1,6}[.)]\s+)?([^\s,;]+/[^\s,;]+\s+[wbWB]\b"
    rf"(?:\s+(?!(?:bm|am|dm|pv|id)\b)(?:[-–—]+|\w+){_FIELD_END})?"
    rf"(?:\s+(?:[-–—]|[a-h][36]){_FIELD_END})?(?:\s+\d+{_FIELD_END}){{0,2}})"
)
# A quote begins a string only at the start of a word, since times are written like 00'40".
_WORD = re.compile(r'"[^"]*"|;|[^\s,;]+')
# The opcodes c1 to c8 look like a pawn's moves, so they count only before a string.
_OPCODE = re.compile(r'(?i)(bm|am|dm|pv|sm|pm|id|c[09]|c\d(?=\s+")|v\d|ac[dns]|ce|eco|hmvc|fmvn)\b:?')
_SPACE_IN_A_MOVE = re.compile(r"\s*(=)\s*(?=[QRBN]\b)|(?<=[O0])\s*(-)\s*(?=[O0]\b)")
_MATE_LENGTH = re.compile(r"[#M]?([-+]?\d{1,3})")
_NO_MOVE = re.compile(r"(?!--$)[\W_]+|e\.?p\.?|or|oder|mate|check|[01]-[01](?<!0-0)|1/2-1/2")
_MOVE_NUMBER = re.compile(r"^\d{1,3}(?:[.…]+|$)")


class Record(NamedTuple):
    position: str
    best: list[str]
    """The moves that are right, as they were written."""
    line: list[str]
    mate: int
    """The length of the mate, or 0 if none is given. It is negative if the side to move is the one that is mated."""


def has_operations(text: str) -> bool:
    """Whether the line is a position with something after it."""
    return bool((found := _POSITION.match(text)) and text[found.end() :].strip(" ;"))


def read_record(text: str) -> Record:
    """A line that begins with no position is given back whole as the position, so that reading it names the fault."""
    if not (found := _POSITION.match(text)):
        return Record(text, [], [], 0)
    operations = _operations(_SPACE_IN_A_MOVE.sub(r"\1\2", text[found.end() :]))
    best = operations.get("bm") or [word for word in operations.get("", ()) if re.search("[a-h][1-8]|O-O", word)]
    lengths = [word for word in best if re.fullmatch(r"[#M][-+]?\d{1,3}", word)]
    length = _MATE_LENGTH.fullmatch("".join([*lengths, *operations.get("dm", ())][:1]))
    line = operations.get("pv", [])
    if len([word for word in best if _MOVE_NUMBER.match(word) and "." in word]) > 1:  # It is a line, not a choice.
        best, line = [], line or best
    best = [word for word in best if word not in lengths]
    return Record(found[1], _moves(best), _moves(line), int(length[1]) if length else 0)


def _operations(text: str) -> dict[str, list[str]]:
    """An operation ends at a semicolon or at the next opcode. Words before the first one have an empty name."""
    words: list[str] = []
    operations, is_first = {"": words}, True
    for found in _WORD.finditer(text):
        opcode = _OPCODE.match(text, found.start())
        if found[0] == ";":
            words = words if is_first and not words else []
        elif opcode and opcode.end() == found.end():
            words, is_first = [], False
            operations.setdefault(opcode[1].lower(), words)
        else:
            words += found[0].strip('"').replace(",", " ").split()
    return operations


def _moves(words: list[str]) -> list[str]:
    """Leaves out move numbers, and signs that stand apart from their move."""
    parts = (part for word in words for part in re.split(r"/(?=[A-Za-h]\S)", word))
    moves = (_MOVE_NUMBER.sub("", part).strip("()") for part in parts)
    return [move for move in moves if move and not _NO_MOVE.fullmatch(move)]
