"""A PGN file of any size and encoding. Only one game at a time is in memory."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from frontend.game.files import Entry, Reading
from frontend.rules.chess.pgn.format import PGN
from frontend.rules.chess.pgn.limits import MAX_GAME_BYTES, too_large
from frontend.rules.chess.pgn.reader import read_game
from frontend.rules.chess.pgn.splitter import first_moves, first_tag, split
from frontend.rules.chess.pgn.tags import find_tags, read_tags, standard_result
from frontend.rules.chess.rules import CHESS
from frontend.rules.source import Source
from frontend.rules.text_file import clean_text

_SAMPLE_BYTES = 256 * 1024
_TAG_BYTES = 8192
# The text around the quoted values of the seven standard tags, as programs write them.
_ROSTER = ["[Event ", *(f"]\n[{name} " for name in ("Site", "Date", "Round", "White", "Black", "Result"))]
_ECO, _OPENING = "]\n[ECO ", "]\n[Opening "
_RESULTS = frozenset(("1-0", "0-1", "1/2-1/2", "*"))


class PgnSource(Source):
    rules = CHESS
    format = PGN

    def text(self) -> str:
        """Returns the whole text. Use it only for a small file."""
        return clean_text(self.file.decode(self.file.read()))

    def list_of_positions(self) -> str:
        text = "" if self.path.suffix.lower() == ".pgn" else self.text()
        return text if find_tags(text[:10_000]) is None and text.count("/") >= 7 else ""

    def _spans(self) -> Iterator[tuple[int, int, int, int, bytes | None]]:
        line, number = 1, 0
        with self.file.opened() as file:
            for start, end, data in split(file):
                number += 1
                yield number, start, end, line, data
                line += (data.count(b"\n") or data.count(b"\r")) if data else self._count_lines(start, end)

    def _count_lines(self, start: int, end: int) -> int:
        with self.file.opened() as file:
            file.seek(start)
            sizes = (min(_SAMPLE_BYTES, end - at) for at in range(start, end, _SAMPLE_BYTES))
            return sum(file.read(size).count(b"\n") for size in sizes)

    def entries(self) -> Iterator[Entry]:
        for number, start, end, line, data in self._spans():
            head = self.file.decode(data[: data.find(b"\n1.", 0, _TAG_BYTES) + 1] or data) if data else ""
            parts = (head.replace("\r", "") if "\r" in head else head).split('"')
            if parts[:14:2] == _ROSTER and len(parts) > 13 and parts[13] in _RESULTS and "\\" not in head:
                opening = parts[parts.index(_ECO) + 1] if _ECO in parts and parts[-1] != _ECO else ""
                if _OPENING in parts and parts[-1] != _OPENING:
                    opening = f"{opening} {parts[parts.index(_OPENING) + 1]}".strip()
                yield Entry(
                    number, start, end, line, parts[9], parts[11], parts[13], parts[5], parts[1], opening, parts[7]
                )
            elif data is None:
                yield Entry(number, start, end, line)
            elif (tags := self._loose_tags(data)) is not None:
                opening_name = " ".join(filter(None, (tags.get("ECO"), tags.get("Opening"))))
                white, black, date, event = (tags.get(name, "?") for name in ("White", "Black", "Date", "Event"))
                result = standard_result(tags.get("Result", "")) or "*"
                yield Entry(
                    number, start, end, line, white, black, result, date, event, opening_name, tags.get("Round", "")
                )

    def _loose_tags(self, data: bytes) -> dict[str, str] | None:
        text = clean_text(self.file.decode(data))
        if (position := find_tags(text)) is not None:
            return read_tags(text, position, lambda at, problem: None)[0]
        # The start of a long game shows that it is one, and its end gives the result.
        if len(text) > _TAG_BYTES and read_game(text[:_TAG_BYTES].rpartition(" ")[0]).game:
            return {"Result": text.split()[-1]}
        reading = read_game(text)
        return reading.game.tags if reading.game else None

    def spans(self) -> Iterator[tuple[Entry, bytes]]:
        return ((Entry(number, start, end, line), data or b"") for number, start, end, line, data in self._spans())

    def bytes_of(self, entry: Entry) -> bytes:
        with self.file.opened() as file:
            file.seek(entry.start)
            return file.read(min(entry.end - entry.start, MAX_GAME_BYTES))

    def read(self, entry: Entry) -> Reading:
        data = self.bytes_of(entry) if entry.end - entry.start <= MAX_GAME_BYTES else None
        return self._read(entry.number, entry.line, data)

    def _all_readings(self) -> Iterator[Reading]:
        return (self._read(number, line, data) for number, _, _, line, data in self._spans())

    def _read(self, number: int, line: int, data: bytes | None) -> Reading:
        reading = Reading(None, ((0, too_large()),)) if data is None else read_game(self.file.decode(data))
        return self._with_locations(reading, number, line)

    def write_text(self, target: BinaryIO, entry: Entry | None, text: str, is_clean: bool = False) -> Entry:
        data = self.file.read()
        if entry is None:
            entry = Entry(sum(1 for _ in self._spans()), len(data), len(data), data.count(b"\n") + 1)
        old = data[entry.start : entry.end]
        reading = Reading(None) if is_clean else self.read(entry)
        start, number, after = entry.start + (first_tag(old) or 0), entry.number, ""
        if reading.skipped and not reading.damage and first_tag(old) is None:
            start += first_moves(old)
        if reading.damage or not old:
            start, number = entry.end, number + 1
        elif reading.skipped and self.file.decode(old).rstrip().endswith(reading.skipped[-1][-20:]):
            after = reading.skipped[-1] + "\n"
        above = data[entry.start : start] if start < entry.end else None
        if above is not None:  # The comments above the tags are now part of the game's text.
            above = re.sub(rb"(?m)\{[^{}]*\}|^;.*", b"", above)
        head = data[:start] if above is None else data[: entry.start] + above
        line_end = "\r\n" if b"\r\n" in data[:_SAMPLE_BYTES] else "\n"
        if above is None and head.strip():
            head += line_end.encode() * max(0, 2 - head[len(head.rstrip()) :].count(b"\n"))
        new = self._encode((text + after).replace("\n", line_end))
        whole = head + new + data[entry.end :]
        target.write(self.file.as_stored(whole))
        start = len(head) if above is None else entry.start
        return Entry(number, start, len(head) + len(new), head.count(b"\n", 0, start) + 1)

    def _encode(self, text: str) -> bytes:
        """Uses the file's code page if it has all the letters, or else UTF-8, which the reader detects per game."""
        return self._in_code_page(text, self.encoding) or text.encode(errors="replace")
