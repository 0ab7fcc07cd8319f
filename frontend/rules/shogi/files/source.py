"""A file of shogi games: its encoding, its format, and where each game begins. All of it is held in memory."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import BinaryIO

from frontend.game.files import Entry, Format, Reading
from frontend.rules.shogi.files import kif_reader, sfen_lines
from frontend.rules.shogi.files.csa import CSA, CsaReader
from frontend.rules.shogi.files.game_reader import GameReader
from frontend.rules.shogi.files.kif import KIF
from frontend.rules.shogi.rules import SHOGI
from frontend.rules.source import Source
from frontend.rules.text_file import TextFile, clean_text

_SHIFT_JIS = "cp932"
# Programs that say Shift-JIS write Windows's extension of it.
_DECLARED = re.compile(rb"(?i)\s*(?:#KIF|'CSA).*encoding=(?:(shift.?jis|cp932|windows-31j)|euc.?jp)")
_DECLARED_NAMES = {_SHIFT_JIS: "Shift_JIS", "euc_jp": "EUC-JP", "euc_jis_2004": "EUC-JP"}
_SIGNATURES: dict[Format, re.Pattern[str]] = {
    KIF: re.compile(
        r"#KIF|手合割|手数[-–]|[先後上下]手(?:の持駒)?\s*[：:]|(?:\d+[.\s]*)?[▲△☗☖]?[1-9１-９][一二三四五六七八九]|[▲△☗☖]\d\d"
    ),
    CSA: re.compile(r"V[23](\.\d)?$|N[+-]|P1\s*[-+*]|PI(\d\d[A-Z]{2})*$|P[+-]\d\d|[-+]\d{4}[A-Z]{2}"),
    sfen_lines.SFEN: re.compile(rf"{sfen_lines.FIRST_LINE.pattern}|{sfen_lines.MOVES.pattern}"),
}
_READERS: dict[Format, type[GameReader]] = {
    KIF: kif_reader.KifReader,
    CSA: CsaReader,
    sfen_lines.SFEN: sfen_lines.SfenReader,
}
# Each format has two patterns. A line that matches the first begins a new game if a line has matched the second since
# the current game began.
_GAME_BOUNDARIES: dict[Format, tuple[re.Pattern[str], re.Pattern[str]]] = {
    KIF: (
        re.compile(r"(?:開始日時|対局日|棋戦|表題|手合割|[先後上下]手(?:の持駒)?)\s*[：:]|#KIF|#\s*-+.*棋譜"),
        re.compile(r"(?:\d+[.\s]+[▲△☗☖]?|[▲△☗☖])(?:\d[\d一二三四五六七八九]\D|投了|中断)|まで"),
    ),
    CSA: (re.compile(r"'CSA enc|V[23](\.\d)?$|N\+|P[1I]|/$"), re.compile(r"[-+]\d|%|[-+]$")),
    sfen_lines.SFEN: (sfen_lines.FIRST_LINE, sfen_lines.FIRST_LINE),
}
_ONCE_A_GAME = {"#KIF", "後手の持", "上手の持"}
# Header lines that stand just above a new game's first known line belong to that game too.
_HEADER = re.compile(r"$|#|N-|\$(?!END_TIME)|(?!変化|終了日時)[^\d\s*&'▲△☗☖：:][^：:]{0,39}[：:]")


def _tidy(line: str) -> str:
    """Cleans a line, but keeps the full-width spaces with which Japanese comments are laid out."""
    return "\u3000".join(map(clean_text, line.split("\u3000"))).replace("\n", " ").strip()


class ShogiSource(Source):
    """Here an entry's `start` and `end` are line indexes, not byte offsets."""

    rules = SHOGI

    def __init__(self, file: TextFile) -> None:
        super().__init__(file)
        self._raw = re.findall(rb"[^\r\n]*+(?:(?<!\r)\r*\n|\r)|[^\r\n]+", file.read())
        if self._raw and (declared := _DECLARED.match(self._raw[0])):
            file.code_page = _SHIFT_JIS if declared[1] else "euc_jp"
        self._lines = [_tidy(file.decode(line)) for line in self._raw]
        by_name = next((one for one in _SIGNATURES if file.path.suffix.lower() in one.suffixes), KIF)
        recognised = (one for line in self._lines for one, signature in _SIGNATURES.items() if signature.match(line))
        self._detected_format = next(recognised, by_name)
        is_ki2 = file.path.suffix.lower().startswith(".ki2") or any(map(self._is_ki2_move, self._lines))
        self.format = None if is_ki2 and self._detected_format is KIF else self._detected_format

    @property
    def guessed_encoding(self) -> bool:
        """Shift-JIS does not count as a guess, because it is the standard encoding of these formats."""
        return super().guessed_encoding and self.file.code_page != _SHIFT_JIS

    @staticmethod
    def _is_ki2_move(line: str) -> bool:
        return kif_reader.KI2_MOVE.match(unicodedata.normalize("NFKC", line[:8])) is not None

    def _starts(self) -> Iterator[int]:
        yield 0
        start_line, move_line = _GAME_BOUNDARIES[self._detected_format]
        seen: set[str] = set()
        has_moves, above = False, 0
        for index, line in enumerate(self._lines):
            if start_line.match(line) and (has_moves or line[:4] in seen):
                has_moves, seen = False, set()
                yield (
                    index if line.startswith("#KIF") else next(at for at in range(above, index + 1) if self._lines[at])
                )
            above = above if _HEADER.match(line) and not start_line.match(line) else index + 1
            has_moves = has_moves or bool(move_line.match(line))
            seen |= {line[:4]} & _ONCE_A_GAME
        yield len(self._lines)

    def _spans(self) -> Iterator[Entry]:
        for number, (start, end) in enumerate(pairwise(self._starts()), 1):
            yield Entry(number, start, end, start + 1)

    def spans(self) -> Iterator[tuple[Entry, bytes]]:
        return ((entry, self.bytes_of(entry)) for entry in self._spans())

    def bytes_of(self, entry: Entry) -> bytes:
        return b"".join(self._raw[entry.start : entry.end])

    def entries(self) -> Iterator[Entry]:
        for entry in self._spans():
            if (reading := self.read(entry)).is_game:
                tags = reading.game.tags if reading.game else {}
                names = (*SHOGI.side_names, "Result", "Date", "Event", "Opening", "Round")
                yield Entry(*entry[:4], *(tags.get(name, "") for name in names))

    def read(self, entry: Entry) -> Reading:
        reading = _READERS[self._detected_format]().read(self._lines[entry.start : entry.end])
        return self._with_locations(reading, entry.number, entry.line)

    def _all_readings(self) -> Iterator[Reading]:
        return map(self.read, self._spans())

    def write_text(self, target: BinaryIO, entry: Entry | None, text: str, is_clean: bool = False) -> Entry:
        if entry is None:
            entry = Entry(sum(1 for _ in self.entries()), len(self._raw), len(self._raw), 0)
        reading, start, number = Reading(None) if is_clean else self.read(entry), entry.start, entry.number
        if reading.damage or reading.skipped or entry.start == entry.end:
            start, number = entry.end, number + 1
        head = b"".join(self._raw[:start])
        line_end = "\r\n" if self._raw and self._raw[0].endswith(b"\r\n") else "\n"
        if head and not head.endswith((b"\r", b"\n")):
            head += line_end.encode()
        text = (self._detected_format.separator if any(self._lines[:start]) else "") + text
        new = self._encode(text.replace("\n", line_end))
        target.write(self.file.as_stored(head + new + b"".join(self._raw[entry.end :])))
        return Entry(number, start, start + text.count("\n"), start + 1)

    def _encode(self, text: str) -> bytes:
        """Encodes in the file's code page, or in Shift-JIS for a new .kif. If a letter is lacking, it uses UTF-8."""
        is_new_kif = not self._raw and self.path.suffix.lower() == ".kif"
        encoding = _SHIFT_JIS if is_new_kif else self.encoding
        name = _DECLARED_NAMES.get(encoding, encoding)
        declared = text.replace("encoding=UTF-8", f"encoding={name}", 1)
        return self._in_code_page(declared, encoding) or text.encode(errors="replace")
