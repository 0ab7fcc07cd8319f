"""A file of shogi games: its encoding, its format, and where each game begins. Only one game is held in memory."""

import codecs
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from frontend.game.files import Entry, Format, Reading
from frontend.message import Message
from frontend.rules import limits
from frontend.rules.shogi.files import kif_reader, plain, sfen_lines
from frontend.rules.shogi.files.csa import CSA, CsaReader
from frontend.rules.shogi.files.game_reader import GameReader
from frontend.rules.shogi.files.kif import KIF
from frontend.rules.shogi.rules import SHOGI
from frontend.rules.source import PlainGame, Source
from frontend.rules.text_file import TextFile, clean_text

_SAMPLE_LINES = 5000
_SAMPLE_PIECES = 4
_LONGEST_HEADER = 1000
_MOST_HEADERS = 1000
_BYTES_BEFORE = 4096
_LINE = re.compile(rb"[^\r\n]*+(?:(?<!\r)\r*\n|\r)|[^\r\n]+")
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
        re.compile(
            rf"(?:開始日時|対局日|棋戦|表題|手合割|[先後上下]手(?:の持駒)?)\s*[：:]|#KIF|{kif_reader.TITLE_LINE.pattern}"
        ),
        re.compile(r"(?:\d+[.\s]+[▲△☗☖]?|[▲△☗☖])(?:\d[\d一二三四五六七八九]\D|投了|中断)|まで"),
    ),
    CSA: (re.compile(r"'CSA enc|V[23](\.\d)?$|N\+|P[1I]|/$"), re.compile(r"[-+]\d|%|[-+]$")),
    sfen_lines.SFEN: (sfen_lines.FIRST_LINE, sfen_lines.FIRST_LINE),
}
# Among a game's moves, such a line is no header and begins no game. Most lines are such, and need not be decoded.
_AMONG_MOVES: dict[Format, re.Pattern[bytes]] = {
    KIF: re.compile(rb" *[0-9*]"),
    CSA: re.compile(rb"(?:[-+][0-9]{4}[A-Z]{2},?)?(?:T[0-9]+)?(?<=\w)\r?$|'\*"),
    sfen_lines.SFEN: re.compile(rb"(?!)"),
}
_ONCE_A_GAME = {"#KIF", "後手の持", "上手の持"}
# Header lines that stand just above a new game's first known line belong to that game too.
_HEADER = re.compile(r"$|#|N-|\$(?!END_TIME)|(?!変化|終了日時)[^\d\s*&'▲△☗☖：:][^：:]{0,39}[：:]")


class ShogiSource(Source):
    rules = SHOGI

    def __init__(self, file: TextFile) -> None:
        super().__init__(file)
        self._first_line = next(self._first_lines(), b"")
        if declared := _DECLARED.match(self._first_line):
            file.code_page = _SHIFT_JIS if declared[1] else "euc_jp"
        by_name = next((one for one in _SIGNATURES if file.path.suffix.lower() in one.suffixes), KIF)
        lines = map(self._tidy, self._first_lines())
        recognised = (one for line in lines for one, signature in _SIGNATURES.items() if signature.match(line))
        self._detected_format = next(recognised, by_name)
        sample = map(self._tidy, filter(self._may_be_telling, islice(self._first_lines(), _SAMPLE_LINES)))
        is_ki2 = file.path.suffix.lower().startswith(".ki2") or any(map(self._is_ki2_move, sample))
        self.format = None if is_ki2 and self._detected_format is KIF else self._detected_format

    @property
    def guessed_encoding(self) -> bool:
        """Shift-JIS does not count as a guess, because it is the standard encoding of these formats."""
        return super().guessed_encoding and self.file.code_page != _SHIFT_JIS

    def _may_be_telling(self, raw: bytes) -> bool:
        """Whether a line may be a move in KI2, or the first that shows the file's code page."""
        return not (raw.isascii() or (self.file.code_page and _AMONG_MOVES[KIF].match(raw)))

    @staticmethod
    def _is_ki2_move(line: str) -> bool:
        return kif_reader.KI2_MOVE.match(unicodedata.normalize("NFKC", line[:8])) is not None

    def _first_lines(self) -> Iterator[bytes]:
        """Yields the lines that the format is told from."""
        return (line for piece in islice(self.file.pieces(0), _SAMPLE_PIECES) for line in _LINE.findall(piece))

    def _raw_lines(self) -> Iterator[tuple[bytes, int]]:
        """Yields each line with its size. A line past the size limit comes without its bytes."""
        for piece in self.file.whole_lines():
            if isinstance(piece, int):
                yield b"", piece
            else:
                yield from zip(lines := _LINE.findall(piece), map(len, lines), strict=True)

    def _tidy(self, raw: bytes) -> str:
        """Cleans a line, but keeps the full-width spaces with which Japanese comments are laid out."""
        line = self.file.decode(raw).strip()
        if line.replace("\u3000", " ").isprintable():
            return line
        return "\u3000".join(map(clean_text, line.split("\u3000"))).replace("\n", " ").strip()

    def _games(self) -> Iterator[list[tuple[bytes, int]]]:
        """Yields the lines of each game, with their sizes. Those past the size limit are left empty.

        Finding a game's end takes time for each line, so the search stops at a game that has too many.
        """
        start_line, move_line = _GAME_BOUNDARIES[self._detected_format]
        is_among_moves = _AMONG_MOVES[self._detected_format].match
        seen: set[str] = set()
        lines: list[tuple[bytes, int]] = []
        has_moves, header, game_size = False, None, 0
        for raw, size in self._raw_lines():
            is_within_limits = game_size + size <= limits.MAX_GAME_BYTES and len(lines) < limits.MAX_SHOGI_LINES
            if has_moves and is_within_limits and is_among_moves(raw):
                lines.append((raw, size))
                header, game_size = None, game_size + size
                continue
            is_wanted = size <= _LONGEST_HEADER or game_size + size <= limits.MAX_GAME_BYTES
            line = self._tidy(raw) if is_wanted else raw[:_LONGEST_HEADER].decode(errors="ignore").strip()
            # In SFEN, a line that is too long to be looked at is a game of its own.
            is_unseen_game = not raw and self._detected_format is sfen_lines.SFEN
            is_start = is_unseen_game or start_line.match(line)
            if is_start and (has_moves or line[:4] in seen):
                end = len(lines) if header is None or line.startswith("#KIF") else header
                yield lines[:end]
                has_moves, seen, lines = False, set(), lines[end:]
                game_size = sum(own for _, own in lines)
            if is_start or not is_wanted or not _HEADER.match(line):
                header = None
            elif header is None and line:
                header = len(lines)
            game_size += size
            # A header may yet turn out to be the next game's.
            is_kept = game_size <= limits.MAX_GAME_BYTES or (header is not None and len(lines) < header + _MOST_HEADERS)
            lines.append((raw if is_kept else b"", size))
            if len(lines) > limits.MAX_SHOGI_LINES:
                break
            has_moves = has_moves or not raw or bool(move_line.match(line))
            seen |= {line[:4]} & _ONCE_A_GAME
        if lines:
            yield lines

    def spans(self) -> Iterator[tuple[Entry, bytes]]:
        start, line = 0, 1
        for number, lines in enumerate(self._games(), 1):
            size = sum(own for _, own in lines)
            data = b"".join(raw for raw, _ in lines) if size <= limits.MAX_GAME_BYTES else b""
            yield Entry(number, start, start + size, line), data
            start, line = start + size, line + len(lines)

    def refusal(self, entry: Entry, data: bytes) -> Message | None:
        has_too_many = len(data) > limits.MAX_SHOGI_LINES and len(_LINE.findall(data)) > limits.MAX_SHOGI_LINES
        return super().refusal(entry, data) or (limits.too_many_lines() if has_too_many else None)

    def tags_of(self, entry: Entry, data: bytes) -> dict[str, str] | None:
        if game := self.plain_game(data):
            return game.tags
        reading = self.read_span(entry, data)
        return reading.game.tags if reading.game else {} if reading.is_game else None

    def _read_game(self, data: bytes) -> Reading:
        return _READERS[self._detected_format]().read(self._lines_of(data))

    def plain_game(self, data: bytes) -> PlainGame | None:
        if len(data) > plain.LONGEST_GAME:
            return None
        return plain.read_plain(_READERS[self._detected_format](), self._lines_of(data))

    def _lines_of(self, data: bytes) -> list[str]:
        if len(data) <= plain.LONGEST_GAME:  # If no line needs cleaning, all can be decoded at once.
            text = self.file.decode(data).replace("\r\n", "\n").removesuffix("\n")
            if text.replace("\n", " ").replace("\u3000", " ").isprintable() and "\ufffd" not in text:
                return list(map(str.strip, text.split("\n")))
        return [self._tidy(raw) for raw in _LINE.findall(data)]

    def separated(self, game: bytes, is_first: bool, line_end: bytes) -> bytes:
        if not (separator := self._detected_format.separator.strip().encode()):
            return game
        first_line = _LINE.match(game)
        if first_line and first_line[0].strip() == separator:
            return game[first_line.end() :] if is_first else game
        return game if is_first else separator + line_end + game

    def _end_of_file(self) -> Entry:
        self.require_end(end := super()._end_of_file())
        return end

    def write_text(self, target: BinaryIO, entry: Entry | None, text: str, is_clean: bool = False) -> Entry:
        entry = entry or self._end_of_file()
        old = self.bytes_of(entry)
        reading = Reading(None) if is_clean else self.read_span(entry, old)
        if reading.damage or reading.skipped or not old:
            entry = Entry(entry.number + 1, entry.end, entry.end, entry.line + old.count(b"\n"))
        before = b"".join(self.file.pieces(max(0, entry.start - _BYTES_BEFORE), entry.start))
        line_end = "\r\n" if self._first_line.endswith(b"\r\n") else "\n"
        gap = line_end.encode() if before and not before.endswith((b"\r", b"\n")) else b""
        text = (self._detected_format.separator if before.removeprefix(codecs.BOM_UTF8).strip() else "") + text
        new = gap + self._encode(text.replace("\n", line_end))
        self._splice(target, entry.start, entry.end, new)
        return entry._replace(start=entry.start + len(gap), end=entry.start + len(new))

    def _encode(self, text: str) -> bytes:
        """Encodes in the file's code page, or in Shift-JIS for a new .kif. If a letter is lacking, it uses UTF-8."""
        is_new_kif = not self._first_line and self.path.suffix.lower() == ".kif"
        encoding = _SHIFT_JIS if is_new_kif else self.encoding
        name = _DECLARED_NAMES.get(encoding, encoding)
        declared = text.replace("encoding=UTF-8", f"encoding={name}", 1)
        return self._in_code_page(declared, encoding) or text.encode(errors="replace")
