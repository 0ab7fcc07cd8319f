"""Reads a whole file: by the compiled reader where it can, and otherwise by the ordinary one.

A PGN file is taken in blocks. Other threads run the compiled reader on each piece of a block that begins with an Event
tag. A piece counts only if the game before it ends just there, so the games are those that the ordinary splitter finds.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from frontend.game.files import Entry
from frontend.library import compiling, threads
from frontend.library.compiled.starts import NOT_KNOWN, games_and_starts
from frontend.library.compiled.verdicts import GAME_START, HAS_NOTES, IS_NOT_ASCII, NO_RESULT_GIVEN, REFUSED
from frontend.library.importing.chunk import RESULT_TAG, Chunk
from frontend.library.importing.portions import Portion, portions_of, read_portions, span_groups
from frontend.library.importing.reading import Reader, Span
from frontend.library.records import RESULT_CODES
from frontend.library.storing.arrays import Array
from frontend.library.storing.games import ANNOTATED, ORIGINAL, TAGS_ONLY
from frontend.library.storing.pieces import Pieces, slices_of
from frontend.required import required
from frontend.rules.chess.pgn.splitter import LOOKAHEAD, game_end, line_ends, pass_over
from frontend.rules.limits import MAX_GAME_BYTES
from frontend.rules.source import Source
from frontend.rules.text_file import TextFile, clean_text

if TYPE_CHECKING:
    from frontend.library.compiled.calls import Kernels, Read

_BLOCK_BYTES = 2**21
_BLOCKS_AHEAD = 24
_STRUCTURE = (b"\n", b'"', b"{", b"}")


def scan(
    reader: Reader,
    kernels: "Kernels | None",
    skipped: int = 0,
    is_cut_off: Callable[[], object] = lambda: False,
    has_changed: Callable[[], bool] | None = None,
) -> Iterator[Chunk]:
    """Passes over the first `skipped` games. The last game is left out if at the end the file `is_cut_off`.

    A source from an archive needs `has_changed`, since it cannot tell that itself.
    """
    has_changed = has_changed or reader.source.file.has_changed
    return read_portions(reader, _portions(reader.source, kernels, skipped, is_cut_off, has_changed))


def _portions(
    source: Source,
    kernels: "Kernels | None",
    skipped: int,
    is_cut_off: Callable[[], object],
    has_changed: Callable[[], bool],
) -> Iterator[Portion]:
    """If the kernels are being compiled, they take over when they are ready.

    They open the file again and count its games, so in a file that has changed they would go on at a wrong place.
    """
    is_chess = source.rules.family == "chess"
    if not (kernels and is_chess):
        for portion in plain_portions(islice(_whole_games(source.spans(), is_cut_off), skipped, None)):
            yield portion
            if is_chess and (kernels := compiling.new_kernels()) and not has_changed():
                skipped = portion.spans[-1][0].number
                break
        else:
            return
    yield from _Scanner(source.file, kernels, skipped, is_cut_off).portions()


def plain_portions(spans: Iterable[Span]) -> Iterator[Portion]:
    return (Portion(None, group) for group in span_groups(spans))


def _whole_games(spans: Iterable[Span], is_cut_off: Callable[[], object]) -> Iterator[Span]:
    waiting = None
    for span in spans:
        if waiting:
            yield waiting
        waiting = span
    if waiting and not is_cut_off():
        yield waiting


class _Block(NamedTuple):
    data: bytes
    bounds: Array
    """Where each piece begins, and where the last one ends."""
    lines_above: Array
    """For each bound, the number of line ends before it."""
    read: "Read | None"
    lines: Pieces
    texts: Pieces
    values: list[bytes]


def _read_block(data: bytes, ends_with_game: bool, kernels: "Kernels") -> _Block:
    text, bounds, lines_above = kernels.find_games(data)
    if not ends_with_game:
        bounds, lines_above = bounds[:-1], lines_above[:-1]
    if len(bounds) < 2:
        return _Block(data, bounds, lines_above, None, Pieces.of([]), Pieces.of([]), [])
    return _read_pieces(data, text, bounds, lines_above, kernels)


def _read_pieces(data: bytes, text: Array, bounds: Array, lines_above: Array, kernels: "Kernels") -> _Block:
    """`text` has the same bytes as `data`, and line ends after them."""
    read = kernels.read(text, bounds)
    starts = bounds[:-1]
    ends = np.where(read.verdicts == REFUSED, starts, np.where(read.verdicts & HAS_NOTES, bounds[1:], read.bodies))
    texts = Pieces(
        np.frombuffer(b"".join(slices_of(data, starts, ends)), np.uint8), np.append(0, (ends - starts).cumsum())
    )
    lines = Pieces(np.frombuffer(read.lines, np.uint8), np.append(0, read.line_ends))
    values = [b"", *slices_of(data, *read.values.T)]
    return _Block(data, bounds, lines_above, read, lines, texts, values)


class _Scanner:
    def __init__(self, file: TextFile, kernels: "Kernels", skipped: int, is_cut_off: Callable[[], object]) -> None:
        self._file = file
        self._kernels = kernels
        self._skipped = skipped
        self._is_cut_off = is_cut_off
        self._left_over = b""
        """The start of a game whose end is not yet sure."""
        self.place = Entry(0, 0, 0, 1)
        """It has the number of the last game so far, and the byte and the line after that game."""

    def portions(self) -> Iterator[Portion]:
        blocks, searched = self._blocks(), 0
        for block in blocks:
            # The end of a long game is looked for only when the game has doubled, which keeps the time linear.
            size = len(self._left_over) + len(block.data)
            if _BLOCK_BYTES < size < min(2 * searched, MAX_GAME_BYTES):
                self._left_over += block.data
                continue
            yield from self._take(block)
            if len(self._left_over) > MAX_GAME_BYTES + LOOKAHEAD:
                size, lines, self._left_over = pass_over(self._left_over, (block.data for block in blocks))
                yield Portion(None, self._span(b"", size, lines))
            searched = len(self._left_over)
        data, start = self._left_over, 0
        while start < len(data) and ((end := game_end(data, start)) < len(data) or not self._is_cut_off()):
            yield Portion(None, self._span(data[start:end]))
            start = end

    def _blocks(self) -> Iterator[_Block]:
        ahead: deque[Future[_Block]] = deque()
        with self._file.opened() as file:
            data = file.read(_BLOCK_BYTES)
            while data:
                more = file.read(_BLOCK_BYTES)
                is_last = not (more or self._is_cut_off())
                cut = len(data) if is_last else data.rfind(GAME_START) + 1
                ahead.append(threads.pool().submit(_read_block, data[: cut or None], cut > 0, self._kernels))
                data = data[cut:] + more if cut else more
                while ahead and (len(ahead) > _BLOCKS_AHEAD or not data):
                    yield ahead.popleft().result()

    def _span(self, data: bytes, size: int | None = None, lines: int | None = None) -> list[Span]:
        """Numbers the next game, and returns it unless it is skipped. One past the size limit has no `data`."""
        size, lines = size or len(data), line_ends(data) if lines is None else lines
        number, _, start, line = self.place
        entry = Entry(number + 1, start, start + size, line)
        self.place = entry._replace(line=line + lines)
        return [(entry, data)] if entry.number > self._skipped else []

    def _take(self, block: _Block) -> Iterator[Portion]:
        tidy, is_tidy = _tidy_games(block, block.read, self._file) if block.read else (None, np.zeros(0, bool))
        data, at = self._left_over + block.data, 0
        bounds = (block.bounds + len(self._left_over)).tolist()
        refused, is_taken = [*np.flatnonzero(~is_tidy).tolist(), len(is_tidy)], np.zeros(len(is_tidy), bool)
        spans = []
        while at < len(data):
            first = bisect_left(bounds, at)
            if tidy and first < len(is_tidy) and bounds[first] == at and is_tidy[first]:
                end = refused[bisect_left(refused, first)]
                is_taken[first:end] = self._number(tidy.entries[first:end], block, first, end) > self._skipped
                at = bounds[end]
            elif (end := game_end(data, at)) < len(data) - LOOKAHEAD:
                spans += self._span(data[at:end])
                at = end
            else:
                break
        self._left_over = data[at:]
        yield from portions_of(tidy if not tidy or is_taken.all() else tidy.taken(np.flatnonzero(is_taken)), spans)

    def _number(self, entries: Array, block: _Block, first: int, end: int) -> Array:
        """Fills in the entries of some pieces that follow the last game, and returns their numbers."""
        number, _, start, line = self.place
        bounds = block.bounds[first : end + 1] - block.bounds[first] + start
        lines = block.lines_above[first : end + 1] - block.lines_above[first] + line
        numbers = np.arange(end - first) + number + 1
        entries[:] = np.array([numbers, bounds[:-1], bounds[1:], lines[:-1]]).T
        self.place = Entry(int(numbers[-1]), 0, int(bounds[-1]), int(lines[-1]))
        return numbers


def _tidy_games(block: _Block, read: "Read", file: TextFile) -> tuple[Chunk, Array]:
    """Returns a game for each piece, without its entry, and which of those games are right."""
    count, verdicts = len(read.verdicts), read.verdicts
    raw, recoded = block.values, {}
    if (joined := b"\n".join(raw)).isascii():
        values = joined.decode().split("\n")
    else:
        values = [value.decode() if value.isascii() else clean_text(file.decode(value)) for value in raw]
    results, given = read.tags[:, RESULT_TAG], verdicts & (HAS_NOTES - 1)
    agrees = np.zeros(count, bool)
    for number in np.unique(results).tolist():
        if values[number] in RESULT_CODES:
            agrees |= (results == number) & ((given == RESULT_CODES.index(values[number])) | (given == NO_RESULT_GIVEN))
    games, starts = games_and_starts(read, values)
    is_tidy, has_notes = (games != NOT_KNOWN) & agrees, verdicts & HAS_NOTES != 0
    for row in np.flatnonzero(is_tidy & (verdicts & IS_NOT_ASCII != 0)).tolist():
        old = block.texts[row]
        recoded[row] = clean_text(file.decode(old)).encode(errors="replace")
        is_tidy[row] = all(old.count(sign) == recoded[row].count(sign) for sign in _STRUCTURE)
    texts, tags = block.texts.replaced(recoded), read.tags[:, :-1]
    tags[:, -1] = starts  # In a chunk the start position stands in the variant's place.
    flags, zeros = np.where(has_notes, ANNOTATED | ORIGINAL, TAGS_ONLY), np.zeros((count, 4), np.int64)
    return Chunk(values, tags, block.lines, texts, flags, games, zeros), is_tidy


def tidy_games(texts: list[bytes], kernels: "Kernels") -> tuple[Chunk, Array]:
    """Like `_tidy_games`, for games in UTF-8 that are already apart."""
    data, bounds = b"".join(texts), np.cumsum([0, *map(len, texts)], dtype=np.int64)
    block = _read_pieces(data, np.frombuffer(data + b"\n" * 16, np.uint8), bounds, bounds[:0], kernels)
    return _tidy_games(block, required(block.read), TextFile(Path(), "utf-8", b""))
