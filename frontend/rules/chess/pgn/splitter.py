"""Finds where each game of a file begins and ends, quickly and without reading its moves."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from frontend.rules.chess.pgn.limits import MAX_GAME_BYTES

_CHUNK = 256 * 1024
_LOOKAHEAD = 4096

# Spaces and invisible characters, in UTF-8 or a code page.
_BLANK = rb"(?:[\x00-\x09\x0b\x0c\x0e-\x20\x7f\x85\xa0]|\xef\xbb\xbf|\xc2[\x85\xa0\xad]|\xe2\x80[\x80-\x8f\xa8-\xaf])"
_GAP = rb"(?:[\r\n]|%s)" % _BLANK
_NAME = rb"[A-Za-z][\w+#=:-]{0,60}"
_QUOTE = rb"(?:[\"'\x84\x91\x93\x94\xab]|\xe2\x80[\x98-\x9f]|\xc2[\xab\xbb])"
_ROSTER = rb"(?:Event|Site|Date|Round|White|Black|Result|FEN)"
_TAG_START = rb"\[[ \t]*(?:%s(?:[ \t\xa0]|\xc2\xa0)*%s|%s[ \t])" % (_NAME, _QUOTE, _ROSTER)
_TAG = re.compile(
    rb"\[[ \t]*(%s)(?:[ \t]*\"(?:[^\"\\\r\n]|\\.)*\"[ \t]*\]|[^\r\n]*?(?:\](?=[ \t]*[\[\r\n])|$|(?=\r)))" % _NAME, re.M
)
_BETWEEN_TAGS = re.compile(rb"(?:%s|[%%;][^\r\n]*|\{[^{}]*\}(?=\s*\[(?!Event)\w+ \"))*" % _GAP)
_FIRST_TAG = re.compile(rb"\{[^{}]*\}|(%s)" % _TAG_START)
# In a regex, "." is three times as fast as a class that excludes CR, so lone CRs are looked for afterwards.
_PLAIN_TAGS = re.compile(rb'\[Event ".{0,999}+\n(?:\[(?!Event ).*+\n)*+\r?\n(?=1\.)')
# These are integers, because "in" finds an integer in bytes several times as fast as a one-byte string.
_BRACE, _QUOTE_MARK, _SEMICOLON, _CR = b'{";\r'
_STARTS_MOVES = rb"(?:\d{1,4}[ .)]*(?:\xe2\x80\xa6)?\s*)?(?:(?:[A-Z]|\xe2\x99.)?[a-h]?[1-8]?[-x:]?[a-h][1-8]|[O0]-[O0])"
_MOVES = re.compile(rb"(?:^|(?<=\r))%s*+(?:\{[^{}]*\}\s*){0,9}%s" % (_BLANK, _STARTS_MOVES), re.M)
# Move text runs to the next tag, or to a result after which another game begins with "1.", perhaps below a title.
_NEXT_GAME = rb"\s+(?:[^\s{\[;%][^\r\n]{0,99}[\r\n]\s*)?1 ?\.[^.]"
_BODY = re.compile(
    rb"(?:[^\[{;%%*-]+|\{[^{}]*\}|-(?!(?:(?<=1-)0|(?<=0-)1|1/2)%s)|\*(?!%s)|(?!%s)\[|(?:;|(?<=[\r\n])%%)[^\r\n]*|%%)*"
    % (_NEXT_GAME, _NEXT_GAME, _TAG_START)
)
_RESULT_REST = re.compile(rb"(?:\*|-(?:1/2|0|1))\s*")
_COMMENT_END = re.compile(rb"\}|[\r\n](?=%s*+%s)" % (_BLANK, _TAG_START))
_RESYNC = re.compile(rb"[\r\n](?=\[Event )")

Span = tuple[int, int, bytes | None]
"""A game's first byte, the byte after its last, and its text: `None` if it is over the size limit."""


def split(file: BinaryIO) -> Iterator[Span]:
    """The spans cover the whole file. Text above the first game's tags is part of that game."""
    data, base, start, at_end = b"", 0, 0, False
    while start < len(data) or not at_end:
        end = _game_end(data, start)
        if at_end or end < len(data) - _LOOKAHEAD:
            yield base + start, base + end, data[start:end] if end - start <= MAX_GAME_BYTES else None
            start = end
        elif len(data) - start > MAX_GAME_BYTES + _LOOKAHEAD:
            first, start = base + start, start + 1
            while not (found := _RESYNC.search(data, start)) and (more := file.read(_CHUNK)):
                data, base, start = data[-10:] + more, base + len(data) - len(data[-10:]), 0
            start = found.end() if found else len(data)
            yield first, base + start, None
        else:
            more = file.read(max(_CHUNK, len(data) - start))
            data, base, start, at_end = data[start:] + more, base + start, 0, not more


def _game_end(data: bytes, start: int) -> int:
    plain = _PLAIN_TAGS.match(data, start)
    if plain and (_CR not in (tags := plain[0]) or tags.count(_CR) == tags.count(b"\r\n")):
        # Nearly every game is tidy, and plain searches show that faster than the pattern for move text does.
        end = data.find(b"\n[", plain.end()) + 1
        body = data[plain.end() : end]
        is_closed = _BRACE not in body or body.rfind(b"}") > body.rfind(b"{")
        is_one_game = b"\n1." not in body and b" 1. " not in body and _QUOTE_MARK not in body and _SEMICOLON not in body
        is_tidy = end and is_closed and is_one_game and data.startswith(b'[Event "', end)
        return end if is_tidy else _body_end(data, plain.end())
    position = first_tag(data, start)
    if position is None or (position > start and _MOVES.search(data[start:position])):
        return _body_end(data, start)
    seen = set()
    while tag := _TAG.match(data, position):
        # If the tags have no moves after them, the next game begins where Event or White is repeated.
        if tag[1] in seen and tag[1] in (b"Event", b"White"):
            return position
        seen.add(tag[1])
        gap = _BETWEEN_TAGS.match(data, tag.end())
        position = gap.end() if gap else tag.end()
    return _body_end(data, position)


def first_tag(data: bytes, start: int = 0) -> int | None:
    return next((found.start() for found in _FIRST_TAG.finditer(data, start) if found[1]), None)


def first_moves(data: bytes) -> int:
    found = _MOVES.search(data)
    return found.start() if found else 0


def _body_end(data: bytes, position: int) -> int:
    while True:
        body = _BODY.match(data, position)
        position = body.end() if body else position
        if data[position : position + 1] != b"{":
            result = _RESULT_REST.match(data, position)
            return result.end() if result else position
        # This comment holds another brace or is never closed. It must end before the next game's tags.
        end = _COMMENT_END.search(data, position)
        if end is None:
            return len(data)
        position = end.end()
