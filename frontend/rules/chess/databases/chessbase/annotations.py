"""Reading a game's comments, symbols and other annotations from the `.cba` file."""

import re
import struct
from bisect import bisect_left
from collections.abc import Callable, Iterator

from frontend.game.notes import NO_NOTES, Notes, duration_value, prose, score_value
from frontend.game.score import Score
from frontend.message import mark
from frontend.rules.chess.databases.binary import BinaryFile, Cursor, damaged
from frontend.rules.chess.databases.chessbase.moves import SQUARE_NAMES
from frontend.rules.chess.databases.chessbase.signs import readable
from frontend.rules.chess.databases.chessbase.tags import RESULTS, player_name
from frontend.rules.chess.pgn.movetext import tidy_comment

WHOLE_GAME = -1
"""The place of an annotation that belongs to no move. The moves count from 0, in the order in which they are stored."""
TEXT_AFTER, TEXT_BEFORE = 0x02, 0x82

_SYMBOLS, _SQUARES, _ARROWS, _TIME_SPENT, _QUESTION, _QUOTATION = 0x03, 0x04, 0x05, 0x07, 0x09, 0x13
_LINK, _EVALUATION, _MEDALS, _TIME_CONTROL, _EVALUATIONS = 0x1C, 0x21, 0x22, 0x24, 0x26
_CLOCKS = {0x16: "WhiteClock", 0x17: "BlackClock"}
_LEFT_OUT = (
    {0x10: mark("sounds"), 0x11: mark("pictures")}
    | dict.fromkeys((0x20, 0x25), mark("videos"))
    | dict.fromkeys((0x14, 0x15, 0x18, 0x23), mark("coloured lines and marks for critical positions or piece paths"))
)
_OTHER = mark("annotations of an unknown kind")
_COLOURS = {2: "G", 3: "Y", 4: "R"}
_HEAD_BYTES, _ITEM_BYTES = 14, 6
_MOST_BYTES = 4 * 2**20
_MOST_ON_ONE_MOVE = 200
_LONGEST_SHARED_COMMENT = 200
_ALL_MOVES = 1000
_CENTIPAWNS, _MATE = 0, 1
_HAS_MOVES, _IS_SET_UP, _SET_UP_BYTES = 2, 64, 28
_OLD_EVALUATION_BYTES = 32
"""The layout of an evaluation of this size is not published."""
_QUESTION_HEAD_BYTES = 11
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")

Item = tuple[int, int, bytes]
"""An annotation's place, its type and its data."""


def items_at(file: BinaryFile, offset: int) -> Iterator[Item]:
    size = int.from_bytes(file.read(offset, _HEAD_BYTES)[-4:])
    if not _HEAD_BYTES <= size <= _MOST_BYTES:
        raise damaged()
    data, at = file.read(offset, size), _HEAD_BYTES
    while at < size:
        end = at + int.from_bytes(data[at + 4 : at + _ITEM_BYTES])
        if not at + _ITEM_BYTES <= end <= size:
            raise damaged()
        yield int.from_bytes(data[at : at + 3], signed=True), data[at + 3], data[at + _ITEM_BYTES : end]
        at = end


def tags_in(item: Item) -> dict[str, str] | None:
    """Returns the tags for an annotation that PGN keeps as tags."""
    place, kind, data = item
    if place == WHOLE_GAME and kind in _CLOCKS:
        return {_CLOCKS[kind]: _clock(data)}
    if kind == _TIME_CONTROL:
        stages = struct.iter_unpack(">IIHx", data[: len(data) // 11 * 11])
        value = ":".join(
            (f"{moves}/" if 0 < moves < _ALL_MOVES else "") + str(time // 100) + (f"+{more // 100}" if more else "")
            for time, more, moves in stages
            if time or more
        )
        return {"TimeControl": value} if value else {}
    return None


def _clock(data: bytes) -> str:
    return duration_value(Cursor(data).big(4) / 100)


class Annotations:
    """It collects one game's annotations in the form that PGN gives them."""

    def __init__(self, decode: Callable[[bytes], str]) -> None:
        self.notes: dict[int, Notes] = {}
        self.tags: dict[str, str] = {}
        self.left_out: list[str] = []
        self._decode = decode
        self._evaluations = b""

    def add(self, item: Item) -> None:
        place, kind, data = item
        if (tags := tags_in(item)) is not None:
            self.tags |= tags
        elif kind in (TEXT_AFTER, TEXT_BEFORE):
            self._comment(place, self._text(data[2:]), is_before=kind == TEXT_BEFORE)
        elif kind == _SYMBOLS:
            self.add_glyphs(place, data[:3])
        elif kind in (_SQUARES, _ARROWS):
            self._shapes(place, *(("csl", 2) if kind == _SQUARES else ("cal", 3)), data)
        elif kind == _TIME_SPENT:
            hours, minutes, seconds = Cursor(data).take(3)
            self._command(place, "emt", duration_value(3600 * hours + 60 * minutes + seconds))
        elif kind in _CLOCKS:
            self._command(place, "clk", _clock(data))
        elif kind == _EVALUATION and len(data) != _OLD_EVALUATION_BYTES:
            self._score(place, *struct.unpack("<hhh", Cursor(data).take(6)))
        elif kind == _EVALUATIONS:
            self._evaluations = data[2 : 2 + (len(data) - 2) // 4 * 4]
        elif kind == _MEDALS:
            self._command(place, "mdl", str(Cursor(data).big(4)))
        elif kind == _LINK:
            cursor = Cursor(data, 2)
            address, caption = (self._text(cursor.take(cursor.byte())) for _ in range(2))
            self._comment(place, f"{caption} {address}".strip())
        elif kind == _QUOTATION:
            self._quotation(place, Cursor(data, 2))
        elif kind == _QUESTION:
            self._question(place, data)
        else:
            self.left_out.append(_LEFT_OUT.get(kind, _OTHER))

    def add_glyphs(self, place: int, glyphs: bytes) -> None:
        notes = self.notes.get(place, NO_NOTES)
        self.notes[place] = notes._replace(glyphs=tuple(dict.fromkeys(filter(None, (*notes.glyphs, *glyphs)))))

    def add_evaluations(self, main_length: int) -> None:
        """Gives the main line's moves the scores that are stored as one list, unless they have their own."""
        scores = struct.iter_unpack(">BBh", self._evaluations)
        for place, (kind, depth, value) in zip(range(WHOLE_GAME, main_length), scores, strict=False):
            if not self.notes.get(place, NO_NOTES).command("eval"):
                self._score(place, value, kind, depth)

    def _text(self, data: bytes) -> str:
        return tidy_comment(readable(data, self._decode).replace("\n", "\n\n"))

    def _comment(self, place: int, text: str, is_before: bool = False) -> None:
        comments, glyphs, lead = self.notes.get(place, NO_NOTES)
        if len(comments) + len(lead) > _MOST_ON_ONE_MOVE:
            raise damaged()
        if text and is_before and place != WHOLE_GAME:
            self.notes[place] = Notes(comments, glyphs, (*lead, text))
        elif text:
            self.notes[place] = Notes((*comments, text), glyphs, lead)

    def _command(self, place: int, name: str, value: str) -> None:
        """Commands that follow each other share one comment."""
        notes, text = self.notes.get(place, NO_NOTES), f"[%{name} {value}]"
        if notes.comments and len(last := notes.comments[-1]) < _LONGEST_SHARED_COMMENT and not prose((last,)):
            self.notes[place], text = notes._replace(comments=notes.comments[:-1]), f"{last} {text}"
        self._comment(place, text)

    def _shapes(self, place: int, command: str, size: int, data: bytes) -> None:
        """A shape is a colour and its squares, which count from 1 here. An unknown colour becomes blue."""
        shapes = [
            _COLOURS.get(colour, "B") + "".join(SQUARE_NAMES[square - 1] for square in squares)
            for colour, *squares in zip(*(data[first::size] for first in range(size)), strict=False)
            if all(1 <= square <= 64 for square in squares)
        ]
        if shapes:
            self._command(place, command, ",".join(shapes))

    def _score(self, place: int, value: int, kind: int, depth: int) -> None:
        """Some games have the score's size in the place of the depth."""
        if kind == _CENTIPAWNS or (kind == _MATE and value):
            known_depth = depth if 0 < depth < 256 and depth != abs(value) else 0
            self._command(place, "eval", score_value(Score(value, mate=kind == _MATE), known_depth))

    def _quotation(self, place: int, cursor: Cursor) -> None:
        """A quoted game becomes a reference to it, as in a book."""

        def text() -> str:
            return " ".join(self._decode(cursor.take(cursor.byte() + 1)[:-1]).split())

        if cursor.big(2) == _HAS_MOVES:
            self.left_out.append(mark("moves of quoted games"))
        cursor.take(_SET_UP_BYTES if cursor.big(2) & _IS_SET_UP else 0)
        white, black = (player_name(*text().partition(",")[::2]) for _ in range(2))
        cursor.take(6)
        event, site, year = text(), text(), cursor.big(4) >> 9
        result = RESULTS[cursor.take(11)[-1] % len(RESULTS)]["Result"].strip("*")
        where = " ".join(filter(None, (event or site, str(year or ""))))
        self._comment(place, tidy_comment(", ".join(filter(None, (f"{white} – {black}", where, result)))))

    def _question(self, place: int, data: bytes) -> None:
        """The layout is not published, so the texts are known by the lengths that stand before them.

        The first is the question. Hints and replies go after the move, where they give nothing away.
        """
        self.left_out.append(mark("points and other answers of training questions"))
        at, is_first = _QUESTION_HEAD_BYTES, True
        controls = [*(found.start() for found in _CONTROL_BYTE.finditer(data)), len(data)]
        while at < len(data):
            length = int.from_bytes(data[at : at + 2], "little")
            start = at + (4 if data[at + 2 : at + 4] == b"\0\0" else 2)
            end = start + length
            if length > 2 and end <= len(data) and controls[bisect_left(controls, start)] >= end - 1:
                self._comment(place, self._text(data[start:end]), is_before=is_first)
                at, is_first = end, False
            else:
                at += 1
