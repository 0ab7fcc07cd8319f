"""Reading puzzles: from Lichess's CSV, from EPD, or from a file of games with set-up positions."""

import contextlib
import csv
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, dropwhile, islice
from operator import itemgetter
from pathlib import Path

import chess
import chess.engine

from frontend.config.engine_list import BUILT_IN
from frontend.game.rules import Position
from frontend.game.tree import Game
from frontend.jobs.progress import Progress
from frontend.library.importing.inputs import Input, find_inputs
from frontend.library.importing.ratings import read_rating
from frontend.library.listener import Listener
from frontend.message import Message, PotezaError, at_line, excerpt
from frontend.required import required
from frontend.rules import rules_for
from frontend.rules.files import read_position
from frontend.rules.limits import line_too_long
from frontend.rules.source import Source
from frontend.training import puzzle_epd
from frontend.training.puzzle_games import exercise_of
from frontend.training.puzzle_moves import checked_line, read_line, solution_text
from frontend.training.puzzle_packs import has_usual_form
from frontend.training.puzzles import ENGINE_MADE, Puzzle, Puzzles, is_mate, mating_moves

PACKED_AT_ONCE = 40_000
_FEWEST_PACKED = 1000
"""Fewer rows of the usual form than this are checked whole, so a short file's mistakes are named by line."""
_AT_ONCE = 5000
_PACKED_COLUMNS = ["puzzleid", "fen", "moves", "rating", "themes"]
_COLUMNS = ["puzzleid", "fen", "moves", "rating", "ratingdeviation", "popularity", "nbplays", "themes"]
# It finds the separator beside the title FEN, or between a position and its moves.
_SEPARATOR = re.compile(
    r'(?i)(?:^"?fen|(?=[,;\t][" ]*fen\b)|/\S+ [wb] [^,;\t]*(?=.[" ]*(?:[a-h][1-8]){2}))[" ]*([,;\t])'
)
_NO_RATING = ("", "-", "?", "n/a", "na", "nan", "none", "null", "unrated")
_HOLDS_POSITION = re.compile(r"(?:/[\w+]{1,18}){7}").search
_LONGEST_LINE = 10_000
_MATE_SECONDS = 20


def import_puzzles(store: Puzzles, path: Path, listener: Listener, encoding: str | None = None) -> tuple[int, int]:
    """Returns how many were added, and how many were there already. A bad one is reported, and the rest go on."""
    added = known = 0
    for given in find_inputs([path], listener.problem, (".csv", ".epd")):
        reader = _PuzzleReader(store, given, listener)
        with contextlib.closing(reader):
            for batch in reader.batches(encoding):
                new, old = reader.store(batch)
                added, known = added + new, known + old
                batch.clear()
                share = given.bytes_done(reader.bytes_read) / max(1, given.size)
                listener.progress(Progress(Message("Puzzles added: {count}", count=added), share))
        if given.failure or not (added or known or reader.has_reported):
            listener.problem(given.failure or Message("{file} holds no puzzle.", file=given.name))
    return added, known


def _from_row(row: dict[str, str]) -> Puzzle:
    """The first move is the opponent's."""
    if not (row.get("fen") and row.get("moves")):
        raise PotezaError("the row needs a position and moves.")
    fen, moves, written = row["fen"], row["moves"].split(), row.get("rating", "")
    if (rating := read_rating(written)) is None and written.lower() not in _NO_RATING:
        raise PotezaError("“{text}” is not a rating.", text=excerpt(written))
    if len(moves) < 2:
        raise PotezaError("the puzzle has no solution.")
    game, fen, lead_in, solution = checked_line(fen, moves)
    themes = " ".join(re.findall(r"\w{1,40}", unicodedata.normalize("NFC", row.get("themes", ""))))
    return Puzzle(row.get("puzzleid") or fen, game, fen, lead_in, solution, "", rating, themes)


def _picker(columns: list[str]) -> Callable[[list[str]], Sequence[str]]:
    """Returns a function that takes a packed row's cells from a table's. For a missing column it takes the last."""
    places = {name: place for place, name in enumerate(columns)}
    return itemgetter(*(places.get(name, -1) for name in _PACKED_COLUMNS))


def _named_by_position(start: Position, lead_in: str, moves: list[str], also: list[str]) -> Puzzle:
    if not moves:
        raise PotezaError("the puzzle has no solution.")
    asked = start.after(lead_in) if lead_in else start
    mates = len(moves) % 2 and is_mate(asked.line(moves)[-1])
    themes = f"mate mateIn{(len(moves) + 1) // 2}" if mates else ""
    return Puzzle(
        asked.key(), start.rules.name, start.fen(), lead_in, solution_text(moves), " ".join(also), themes=themes
    )


def _from_game(game: Game) -> Puzzle:
    start = game.root.position
    if start.is_usual_start():
        raise PotezaError("an exercise needs a set-up position.")
    return _named_by_position(start, *exercise_of(game))


def _refuse_long_line() -> Puzzle:
    raise PotezaError("{problem}", problem=line_too_long())


_Lines = Iterator[tuple[int, str | None]]
"""Lines with their numbers. One that is past the size limit is `None`."""
_Entry = Puzzle | Callable[[], Puzzle] | str
"""A puzzle, a function that makes one, or a row of the usual form whose moves have not been checked."""
_Makers = Iterator[tuple[int, _Entry]]
_Batch = list[tuple[int, _Entry]]


def _is_above_table(line: tuple[int, str | None]) -> bool:
    """Whether a line is neither the columns' titles nor a row."""
    return line[1] is not None and not (_SEPARATOR.search(line[1][:400]) or _HOLDS_POSITION(line[1]))


def _whole_rows(lines: _Lines) -> _Lines:
    """Joins the lines of a quoted cell. One with a position is a new row, so a stray quote swallows no puzzle."""
    number, begun = 0, ""
    for line, text in lines:
        if begun and (text is None or _HOLDS_POSITION(text) or len(begun) > _LONGEST_LINE):
            yield number, begun
            begun = ""
        number, text = (number, f"{begun} {text}") if begun else (line, text)
        begun = text if text and text.count('"') % 2 else ""
        if not begun:
            yield number, text
    if begun:
        yield number, begun


class _PuzzleReader:
    def __init__(self, store: Puzzles, given: Input, listener: Listener) -> None:
        self._store = store
        self._input = given
        self._listener = listener
        self._engine: chess.engine.SimpleEngine | None = None
        self._source: Source | None = None
        self.bytes_read = 0
        self.has_reported = False

    def close(self) -> None:
        if self._engine:
            self._engine.close()

    def batches(self, encoding: str | None) -> Iterator[_Batch]:
        """A puzzle is made at once, unless rows of the usual form are waiting before it."""
        batch, usual = _Batch(), 0
        try:
            self._source = self._input.open(encoding)
            for line, entry in self._makers(self._source):
                if isinstance(entry, str):
                    usual += 1
                if usual:
                    batch.append((line, entry))
                elif puzzle := self._made(line, entry):
                    batch.append((line, puzzle))
                if usual >= PACKED_AT_ONCE or len(batch) - usual >= _AT_ONCE:
                    yield batch
                    batch, usual = [], 0
        except PotezaError as error:  # The puzzles before this place are kept, and the other files are still read.
            yield batch
            self._report(error.message)
        else:
            yield batch

    def store(self, batch: _Batch) -> tuple[int, int]:
        """Returns how many puzzles were added, and how many were there already."""
        usual, added, taken = [entry for _, entry in batch if isinstance(entry, str)], 0, 0
        if len(usual) >= _FEWEST_PACKED:
            added, doubtful = self._store.add_unchecked(usual)
            rest = [one for one in batch if not isinstance(one[1], str) or one[1] in doubtful]
            taken, batch = len(batch) - len(rest), rest
        if puzzles := [puzzle for line, entry in batch if (puzzle := self._made(line, entry))]:
            added += self._store.add(puzzles)
        return added, taken + len(puzzles) - added

    def _made(self, line: int, entry: _Entry) -> Puzzle | None:
        try:
            if isinstance(entry, str):
                return self._from_cells(dict(zip(_PACKED_COLUMNS, entry.split("\t"), strict=True)))
            return entry if isinstance(entry, Puzzle) else entry()
        except PotezaError as error:
            source = required(self._source)
            in_database = Message("{file}, game {game}: {problem}", file=source.path, game=line, problem=error.message)
            self._report(in_database if source.is_database else at_line(source.path, line, error.message))
            return None

    def _report(self, problem: Message) -> None:
        self.has_reported = True
        self._listener.problem(problem)

    def _makers(self, source: Source) -> _Makers:
        """The first lines tell the format. Where they do not, the file's name does."""
        lines, suffixes = self._lines(source), [suffix.lower() for suffix in source.path.suffixes[-2:]]
        head = list(islice(lines, 50))
        texts, lines = [text for _, text in head if text], chain(head, lines)
        has_tags = any(text.startswith("[") for text in texts)
        is_epd = not has_tags and any(map(puzzle_epd.has_operations, texts))
        separator = next(filter(None, (_SEPARATOR.search(text[:400]) for text in texts)), None)
        if separator and not (is_epd and ".epd" in suffixes):
            return self._rows(_whole_rows(dropwhile(_is_above_table, lines)), separator[1])
        if is_epd or (not has_tags and ".epd" in suffixes):
            records = ((line, text) for line, text in lines if not (text and text.startswith((";", "//"))))
            return ((line, partial(self._from_epd, text) if text else _refuse_long_line) for line, text in records)
        return self._rows(lines, ",") if not texts and ".csv" in suffixes else self._games(source)

    def _lines(self, source: Source) -> _Lines:
        """Those that are neither blank nor comments."""
        for number, text in source.file.numbered_lines():
            self.bytes_read += len(text or "") + 1
            if text is None or (text.strip(" ,;\t") and not text.lstrip().startswith(("#", "%", "sep=", "```"))):
                yield number, text and text.strip(" ")[:_LONGEST_LINE]

    def _rows(self, lines: _Lines, separator: str) -> _Makers:
        columns, pick = _COLUMNS, _picker(_COLUMNS)

        def usual_row(cells: list[str]) -> str | None:
            cells.append("")
            try:
                row = "\t".join(pick(cells))
            except IndexError:
                return None
            return row if has_usual_form(row) and ENGINE_MADE not in row else None

        for line, text in lines:
            if text is None:
                yield line, _refuse_long_line
            elif '"' not in text and (row := usual_row(text.split(separator))):
                yield line, row
            else:
                cells = [cell.strip() for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True))]
                if {"fen", "moves"} <= set(map(str.lower, cells)):
                    columns = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
                    pick = _picker(columns)
                else:
                    yield (
                        line,
                        usual_row(cells[:]) or partial(self._from_cells, dict(zip(columns, cells, strict=False))),
                    )

    def _from_cells(self, row: dict[str, str]) -> Puzzle:
        """Recognises a row that is written just as it is stored, which spares checking its moves again."""
        old = self._store.named(row.get("puzzleid", ""))
        gains_nothing = old and (old.is_rated_by_its_file or row.get("rating", "").lower() in _NO_RATING)
        if old and gains_nothing and (old.fen, f"{old.lead_in} {old.moves}") == (row.get("fen"), row.get("moves")):
            return old
        return _from_row(row)

    def _games(self, source: Source) -> _Makers:
        for problem in source.problems():
            self._report(problem)
        for entry, data in source.spans():
            reading, self.bytes_read = source.read_span(entry, data), entry.end
            for _, problem in reading.damage:
                self._report(problem)
            if reading.game and not reading.damage:
                yield entry.line, partial(_from_game, reading.game)
        for omission in source.omissions():
            self._listener.remark(omission)

    def _from_epd(self, text: str) -> Puzzle:
        record = puzzle_epd.read_record(text)
        start = read_position(record.position, rules_for("chess"))
        best = [read_line(start, [word])[0] for word in record.best]
        moves = read_line(start, record.line) or best[:1]
        if record.mate < 0:  # The side to move is mated, so its move only leads in.
            return _named_by_position(start, "".join(moves[:1]), moves[1:], [])
        if not moves and record.mate:
            # A second search might find another line, and so make a second puzzle.
            if (old := self._store.named(start.key())) and "mate" in old.themes.split():
                return old
            moves = mating_moves(start)[:1] or self._find_mate(start, record.mate)
        return _named_by_position(start, "", moves, [move for move in dict.fromkeys(best) if move != moves[0]])

    def _find_mate(self, start: Position, length: int) -> list[str]:
        try:
            self._engine = self._engine or chess.engine.SimpleEngine.popen_uci(BUILT_IN.arguments() or [], timeout=300)
            board = chess.Board(start.fen(), chess960=start.rules.is_shuffled)
            line = self._engine.analyse(board, chess.engine.Limit(mate=length, time=_MATE_SECONDS)).get("pv", [])
        except (chess.engine.EngineError, OSError):
            line, self._engine = [], None
        moves = [move.uci() for move in line]
        if not (moves and is_mate(start.line(moves)[-1])):
            raise PotezaError("Pogon has found no mate in {length}.", length=length)
        return moves
