"""A PGN file of any size and encoding. Only one game at a time is in memory."""

import re
from collections.abc import Iterator, Mapping
from typing import BinaryIO

from frontend.game.files import Entry, Reading
from frontend.message import PotezaError
from frontend.rules.chess.pgn.format import PGN
from frontend.rules.chess.pgn.reader import read_game
from frontend.rules.chess.pgn.splitter import first_moves, first_tag, split, tag_spans
from frontend.rules.chess.pgn.tags import find_tags, read_tags
from frontend.rules.chess.pgn.writer import tag_line, unknown_value
from frontend.rules.chess.rules import CHESS
from frontend.rules.source import Parts, Source
from frontend.rules.text_file import clean_text, line_end_of

_TAG_BYTES = 8192
_COMMENTS = re.compile(rb"(?m)\{[^{}]*\}|^;.*")


class PgnSource(Source):
    rules = CHESS
    format = PGN
    line_ends_after_game = 2

    def text(self) -> str:
        """Returns the whole text. Use it only for a small file."""
        return clean_text(self.file.decode(self.file.read()))

    def lists_positions(self) -> bool:
        start = b"" if self.path.suffix.lower() == ".pgn" else next(self.file.pieces(0), b"")
        return first_tag(start[:10_000]) is None and start.count(b"/") >= 7

    def spans(self) -> Iterator[tuple[Entry, bytes]]:
        line = 1
        with self.file.opened() as file:
            for number, (start, end, data, lines) in enumerate(split(file), 1):
                yield Entry(number, start, end, line), data
                line += lines

    def tags_of(self, entry: Entry, data: bytes) -> dict[str, str] | None:
        text = clean_text(self.file.decode(data))
        if (position := find_tags(text)) is not None:
            return read_tags(text, position, lambda at, problem: None)[0]
        # The start of a long game shows that it is one, and its end gives the result.
        if len(text) > _TAG_BYTES and read_game(text[:_TAG_BYTES].rpartition(" ")[0]).game:
            return {"Result": text.split()[-1]}
        reading = self.read_span(entry, data)
        return reading.game.tags if reading.game else None if data else {}

    def _read_game(self, data: bytes) -> Reading:
        return read_game(self.file.decode(data))

    def write_text(self, target: BinaryIO, entry: Entry | None, text: str, is_clean: bool = False) -> Entry:
        entry = entry or self._end_of_file()
        old = self.bytes_of(entry)
        reading = Reading(None) if is_clean else self.read_span(entry, old)
        line_end = "\r\n" if b"\r\n" in next(self.file.pieces(0), b"") else "\n"
        if reading.damage or not old:
            before = b"".join(self.file.pieces(max(0, entry.end - _TAG_BYTES), entry.end))
            missing = max(0, 2 - before[len(before.rstrip()) :].count(b"\n")) if before.strip() else 0
            gap, new = line_end.encode() * missing, self._encode(text.replace("\n", line_end))
            self._splice(target, entry.end, entry.end, gap + new)
            start = entry.end + len(gap)
            return Entry(entry.number + 1, start, start + len(new), entry.line + old.count(b"\n") + missing)
        start = first_tag(old) or 0
        if reading.skipped and first_tag(old) is None:
            start = first_moves(old)
        if reading.skipped and self.file.decode(old).rstrip().endswith(reading.skipped[-1][-20:]):
            text += reading.skipped[-1] + "\n"
        # The comments above the tags are now part of the game's text.
        new = _COMMENTS.sub(b"", old[:start]) + self._encode(text.replace("\n", line_end))
        self._splice(target, entry.start, entry.end, new)
        return entry._replace(end=entry.start + len(new))

    def parts(self, entry: Entry, data: bytes) -> Parts:
        """Comments above the tags are part of the game, unless other text stands among them."""
        mark, game, _ = super().parts(entry, data)
        start, skipped = first_tag(game), self.read_span(entry, data).skipped
        if start is None:
            start = first_moves(game) if skipped else 0
        start = start if _COMMENTS.sub(b"", game[:start]).strip() else 0
        end = len(game)
        if skipped and clean_text(self.file.decode(game)).rstrip().endswith(skipped[-1]):
            lines = game.rstrip().splitlines(keepends=True)
            own = b"".join(lines[: -1 - skipped[-1].count("\n")])
            if own and clean_text(self.file.decode(game[len(own) :])).strip() == skipped[-1]:
                end = len(own)
        return Parts(mark + game[:start], game[start:end], game[end:])

    def with_tags(self, entry: Entry, data: bytes, tags: Mapping[str, str]) -> bytes:
        """Only the lines of these tags change, so even a damaged game keeps its moves exactly."""
        if refusal := self.refusal(entry, data):
            raise PotezaError("{problem}", problem=refusal)
        if not (spans := list(tag_spans(data))):
            return super().with_tags(entry, data, tags)
        line_end = line_end_of(data)
        values = {name: value or unknown_value(name) for name, value in tags.items()}
        lines = {name.lower(): self._encode(tag_line(name, value)) if value else b"" for name, value in values.items()}
        unused, pieces, copied = dict(lines), [], 0
        for name, start, end in spans:
            if name.lower() in lines:
                line = unused.pop(name.lower(), b"")
                pieces += [data[copied:start] if line else data[copied:start].removesuffix(line_end), line]
                copied = end
        first, last = unused.pop("event", b""), spans[-1][2]  # Many readers take Event for the start of a game.
        pieces += [data[copied:last], *(line_end + line for line in unused.values() if line), data[last:]]
        whole, start = b"".join(pieces), spans[0][1]
        return whole[:start] + first + line_end + whole[start:] if first else whole

    def _encode(self, text: str) -> bytes:
        """Uses the file's code page if it has all the letters, or else UTF-8, which the reader detects per game."""
        return self._in_code_page(text, self.encoding) or text.encode(errors="replace")
