"""Finds where each game of a file begins and ends, quickly and without reading its moves."""

import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from frontend.rules.chess.pgn.markup import CLOSING_MARKUP, OPENING_MARKUP
from frontend.rules.limits import MAX_GAME_BYTES

_CHUNK = 256 * 1024
LOOKAHEAD = 4096
"""`game_end` is sure of an end only if this many bytes follow it, or the file ends there."""
_MOST_TAGS = 50
_MOST_TAGS_LOOKED_AT = 2000

# Spaces and invisible characters, in UTF-8 or a code page.
_BLANK = rb"(?>[\x00-\x09\x0b\x0c\x0e-\x20\x7f\x85\xa0]|\xef\xbb\xbf|\xc2[\x85\xa0\xad]|\xe2\x80[\x80-\x8f\xa8-\xaf])"
_GAP = rb"(?:[\r\n]|%s)" % _BLANK
_NAME = rb"[A-Za-z][\w+#=:-]{0,60}"
_QUOTE = rb"(?:[\"'\x84\x91\x93\x94\xab]|\xe2\x80[\x98-\x9f]|\xc2[\xab\xbb])"
_ROSTER = rb"(?:Event|Site|Date|Round|White|Black|Result|FEN)"
_TAG_START = rb"\[[ \t]*(?:%s(?:[ \t\xa0]|\xc2\xa0)*%s|%s[ \t])" % (_NAME, _QUOTE, _ROSTER)
_TAG = re.compile(
    rb"\[[ \t]*(%s)(?:[ \t]*\"(?:[^\"\\\r\n]|\\.)*\"[ \t]*\]|[^\r\n]*?(?:\](?=[ \t]*[\[\r\n])|$|(?=\r)))" % _NAME, re.M
)
# A group before "*+" must be atomic. Otherwise Python before 3.11.5, such as Debian 12's, ends the match too late.
_BETWEEN_TAGS = re.compile(rb"(?>%s|[%%;][^\r\n]*|\{[^{}]*\}(?=\s*\[(?!Event)\w+ \"))*+" % _GAP)
_OTHER_TAGS = re.compile(rb"(?>\s*+\[(?!Event )[^\r\n]*+)*+\s*")
_STARTS_WITH_TAG = re.compile(_TAG_START).match
_FIRST_TAG = re.compile(rb"\{[^{}]*\}|(%s)" % _TAG_START)
# In a regex, "." is three times as fast as a class that excludes CR, so lone CRs are looked for afterwards.
_PLAIN_TAGS = re.compile(rb'\[Event ".{0,999}+\n(?>\[(?!Event ).*+\n)*+\r?\n(?=1\.)')
# These are integers, because "in" finds an integer in bytes several times as fast as a one-byte string.
_BRACE, _QUOTE_MARK, _SEMICOLON, _CR = b'{";\r'
_STARTS_MOVES = rb"(?:\d{1,4}[ .)]*(?:\xe2\x80\xa6)?\s*)?(?:(?:[A-Z]|\xe2\x99.)?[a-h]?[1-8]?[-x:]?[a-h][1-8]|[O0]-[O0])"
_LINE_START = rb"(?:^|(?<=\r)|%s)" % OPENING_MARKUP.encode()
_MOVES = re.compile(rb"%s(?=%s*+(?:\{[^{}]*\}\s*){0,9}%s)" % (_LINE_START, _BLANK, _STARTS_MOVES), re.M)
# Move text runs to the next tag, or to a result after which another game begins with "1.", perhaps below a title.
_NEXT_GAME = rb"\s+(?:[^\s{\[;%][^\r\n]{0,99}[\r\n]\s*)?1 ?\.[^.]"
# It also stops before a line that begins with move 1, so that `_body_end` can judge whether a game begins there.
_TITLE = rb"(?:(?!%s)[A-Za-z#\x80-\xff][^\r\n{}()]{0,99}[\r\n]\s*+)?" % _STARTS_MOVES
_MOVE_ONE = rb"%s(?:\{[^{}\r\n]*\}[ \t]*)?1(?: ?\.(?! ?(?:\.|\xe2\x80\xa6))|\)? +(?=[A-Za-h]))" % _TITLE
_END_OF_MARKUP = CLOSING_MARKUP.encode()
_BODY = re.compile(
    rb"(?>[^\[<`{;%%*\r\n-]+|[\r\n]\s*+(?!%s)|\{[^{}]*+\}|-(?!(?:(?<=1-)0|(?<=0-)1|1/2)%s)|\*(?!%s)|(?!%s|%s)[\[<`]"
    rb"|(?:;|(?<=[\r\n])%%)[^\r\n]*|%%)*+" % (_MOVE_ONE, _NEXT_GAME, _NEXT_GAME, _TAG_START, _END_OF_MARKUP)
)
_SPACE = re.compile(rb"\s+")
_COMMENT = re.compile(rb"\{[^{}]*\}|;[^\r\n]*")
_SECOND_MOVE = re.compile(rb"(?<![\w/])2[ .)]")
_LINE_END = re.compile(rb"(?<!\r)\r++\n|[\r\n]")
# A game has each of these tags once. So where tags have no moves after them, a second one shows another game.
_ONCE_A_GAME = frozenset((b"event", b"white", b"fen"))
_ONCE_ABOVE_A_GAP = frozenset((b"site", b"date", b"round", b"black", b"result"))
_LAST_WORD = re.compile(rb"(?:\*|-(?:1/2|0|1)|%s)\s*" % _END_OF_MARKUP)
# A pattern that begins with a single class is searched for many times faster than one that begins with a choice.
_COMMENT_END = re.compile(rb"[}\r\n](?:(?<=\})|(?=%s*+%s))" % (_BLANK, _TAG_START))
_EVENT = b"[Event "
_EVENT_LINE = re.compile(rb"\[Event (?<=[\r\n]\[Event )")

Span = tuple[int, int, bytes, int]
"""A game's first byte, the byte after its last, its text unless that is over the size limit, and its line ends."""


class _Tag(NamedTuple):
    position: int
    lines_above: int
    """The number of line ends between the tag before and this one."""
    is_repeat: bool


def split(file: BinaryIO) -> Iterator[Span]:
    """The spans cover the whole file. Text above the first game's tags is part of that game."""
    data, base, start, at_end = b"", 0, 0, False
    while start < len(data) or not at_end:
        end = game_end(data, start)
        if at_end or end < len(data) - LOOKAHEAD:
            game = data[start:end]
            yield base + start, base + end, game if end - start <= MAX_GAME_BYTES else b"", line_ends(game)
            start = end
        elif (room := MAX_GAME_BYTES + LOOKAHEAD - (len(data) - start)) < 0:
            size, lines, data = pass_over(data[start:], iter(lambda: file.read(_CHUNK), b""))
            yield base + start, base + start + size, b"", lines
            base, start = base + start + size, 0
        else:
            more = file.read(min(max(_CHUNK, len(data) - start), room + 1))
            data, base, start, at_end = data[start:] + more, base + start, 0, not more


def line_ends(game: bytes) -> int:
    return game.count(b"\n") or game.count(b"\r")


def pass_over(data: bytes, following: Iterator[bytes]) -> tuple[int, int, bytes]:
    """Skips the game that `data` begins with, up to the next Event tag, and holds only one piece of it at a time.

    Returns its size, the number of its line ends, and what has been read after it.
    """
    size = lines = 0
    while not (end := _next_event(data)) and (more := next(following, b"")):
        cut = max(0, len(data) - len(_EVENT) - 1)
        size, lines, data = size + cut, lines + data.count(b"\n", 0, cut), data[cut:] + more
    end = end or len(data)
    return size + end, lines + data.count(b"\n", 0, end), data[end:]


def _next_event(data: bytes) -> int:
    """Returns where the first line that begins with an Event tag begins, or 0. The very first line does not count."""
    found = _EVENT_LINE.search(data) if _EVENT[0] in data and _EVENT in data else None
    return found.start() if found else 0


def game_end(data: bytes, start: int) -> int:
    plain = _PLAIN_TAGS.match(data, start)
    if plain and (_CR not in (tags := plain[0]) or tags.count(_CR) == tags.count(b"\r\n")):
        # Nearly every game is tidy, and plain searches show that faster than the pattern for move text does.
        end = data.find(b"\n[", plain.end()) + 1
        body = data[plain.end() : end]
        is_closed = _BRACE not in body or body.rfind(b"}") > body.rfind(b"{")
        is_one_game = b"\n1." not in body and b" 1. " not in body and _QUOTE_MARK not in body and _SEMICOLON not in body
        is_tidy = end and is_closed and is_one_game and data.startswith(b'[Event "', end)
        return end if is_tidy else _body_end(data, plain.end())
    while not _STARTS_WITH_TAG(data, start):
        end = _body_end(data, start)
        if end == len(data) or _MOVES.search(data[start:end]):
            return end
        start = end  # This was prose, which belongs to the game below it.
    return _tagged_game_end(data, start)


def _tagged_game_end(data: bytes, position: int) -> int:
    tags: list[_Tag] = []
    first_of: dict[bytes, int] = {}
    lines_above = 0
    while found := _TAG.match(data, position):
        name = found[1].lower()
        tags.append(_Tag(position, lines_above, is_repeat=name in first_of))
        first = first_of.setdefault(name, len(tags) - 1)
        if tags[-1].is_repeat and (name in _ONCE_A_GAME or (name in _ONCE_ABOVE_A_GAP and _has_a_gap(tags, first))):
            return _next_game_among(tags[first + 1 :])
        # No real game has so many tags, and looking at millions one by one would take minutes.
        gap = (_BETWEEN_TAGS if len(tags) < _MOST_TAGS_LOOKED_AT else _OTHER_TAGS).match(data, found.end())
        position = gap.end() if gap else found.end()
        lines_above = len(_LINE_END.findall(data, found.end(), position))
    return _body_end(data, position)


def _has_a_gap(tags: list[_Tag], first: int) -> bool:
    """Whether a blank line follows the tag at `first`, in a file that has none between all its lines."""
    recent = [tag.lines_above for tag in tags[max(first + 1, len(tags) - _MOST_TAGS) :]]
    return max(recent) > max(1, min(tag.lines_above for tag in tags[1:_MOST_TAGS]))


def _next_game_among(tags: list[_Tag]) -> int:
    """The next game begins below the widest gap. Failing that, it begins where the tags begin to repeat."""
    run = len(tags) - 1
    while run and tags[run - 1].is_repeat:
        run -= 1
    return max(reversed(tags), key=lambda tag: (tag.lines_above, tag is tags[run])).position


def first_tag(data: bytes, start: int = 0) -> int | None:
    return next((found.start() for found in _FIRST_TAG.finditer(data, start) if found[1]), None)


def tag_spans(data: bytes) -> Iterator[tuple[str, int, int]]:
    """Yields the name, the start and the end of each tag of one game."""
    position = first_tag(data)
    while position is not None and (found := _TAG.match(data, position)):
        yield found[1].decode(), *found.span()
        gap = _BETWEEN_TAGS.match(data, found.end())
        position = gap.end() if gap else found.end()


def first_moves(data: bytes) -> int:
    found = _MOVES.search(data)
    return found.end() if found else 0


def _body_end(data: bytes, position: int) -> int:
    judged, depth, has_moves, has_second_move = position, 0, False, False
    while True:
        body = _BODY.match(data, position)
        position = body.end() if body else position
        if data[position : position + 1] == b"{":
            # This comment holds another brace or is never closed. It must end before the next game's tags.
            end = _COMMENT_END.search(data, position)
            if end is None:
                return len(data)
            position = end.end()
        elif space := _SPACE.match(data, position):
            # Move 1 begins a new game if moves have come before it, and it is in no variation.
            moves, judged, position = _COMMENT.sub(b" ", data[judged:position]), position, space.end()
            depth = max(0, depth + moves.count(b"(") - moves.count(b")"))  # A move's number may end with ")".
            has_moves = has_moves or bool(_MOVES.search(moves))
            has_second_move = has_second_move or (has_moves and bool(_SECOND_MOVE.search(moves)))
            if has_moves and depth <= 0 and (has_second_move or len(_LINE_END.findall(space[0])) > 1):
                return position
        else:
            last = _LAST_WORD.match(data, position)
            return last.end() if last else position
