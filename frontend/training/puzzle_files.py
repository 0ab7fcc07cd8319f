"""Reading puzzles: from Lichess's CSV, from EPD, or from a file of games with set-up positions."""

import contextlib
import csv
import functools
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path

import chess
import chess.engine

from frontend.config.engine_list import BUILT_IN
from frontend.game.rules import NULL_MOVE, Position
from frontend.game.tree import Game
from frontend.library.inputs import Input, find_inputs
from frontend.library.listener import Listener
from frontend.library.records import Progress
from frontend.message import Message, PotezaError, at_line, excerpt
from frontend.rules import rules_for
from frontend.rules.files import read_position
from frontend.rules.source import Source
from frontend.rules.text_file import clean_text
from frontend.training.cards import position_key
from frontend.training.puzzles import Puzzle, Puzzles, is_mate, mating_moves

_AT_ONCE = 5000
_COLUMNS = ["puzzleid", "fen", "moves", "rating", "ratingdeviation", "popularity", "nbplays", "themes"]
# It finds the separator beside the title FEN, or between a position and its moves.
_SEPARATOR = re.compile(
    r'(?i)(?:^"?fen|(?=[,;\t][" ]*fen\b)|/\S+ [wb] [^,;\t]*(?=.[" ]*(?:[a-h][1-8]){2}))[" ]*([,;\t])'
)
_EPD_LINE = re.compile(r"\s*(\S+/\S+\s+\S+\s+\S+\s+\S+(?:\s+\d+\s+\d+)?)\s+([a-zA-Z].*)")
_OPERATION = re.compile(r'(\w+)\s*((?:"[^"]*"|[^;"])*)')
_GOOD_GLYPHS = {1, 3}
_MATE_SECONDS = 20


def import_puzzles(store: Puzzles, path: Path, listener: Listener) -> tuple[int, int]:
    """Returns how many were added, and how many were there already. A bad one is reported, and the rest go on."""
    added = known = 0
    for given in find_inputs([path], listener.problem, (".csv", ".epd")):
        reader = _PuzzleReader(store, given, listener)
        with contextlib.closing(reader):
            puzzles = reader.puzzles()
            while batch := list(islice(puzzles, _AT_ONCE)):
                new = store.add(batch)
                added, known = added + new, known + len(batch) - new
                share = given.bytes_done(reader.bytes_read) / max(1, given.size)
                listener.progress(Progress(Message("Puzzles added: {count}", count=added), share))
        known += reader.known
        if given.failure or not (added or known):
            listener.problem(given.failure or Message("{file} holds no puzzle.", file=given.name))
    return added, known


def _from_row(row: dict[str, str]) -> Puzzle:
    """The first move is the opponent's. The usual row is checked by python-chess alone, which is quicker."""
    if not all(row.get(name) for name in _COLUMNS[:3]):
        raise PotezaError("the row needs an id, a position and moves.")
    fen, moves, rating = row["fen"], row["moves"].split(), row.get("rating") or "1500"
    if not (re.fullmatch(r"\d+(\.\d*)?([eE]\+?\d+)?", rating, re.ASCII) and float(rating) < 10_000):
        raise PotezaError("“{text}” is not a rating.", text=excerpt(rating))
    if len(moves) < 2:
        raise PotezaError("the puzzle has no solution.")
    game = "chess"
    if not _is_playable(fen, moves):
        start = rules_for(game).read_position(fen)
        game, fen, moves = start.rules.name, start.fen(), _read_line(start, moves)
    themes = " ".join(re.findall(r"\w{1,40}", row.get("themes", "")))
    return Puzzle(row["puzzleid"], game, fen, moves[0], _solution(moves[1:]), "", round(float(rating)), themes)


def _is_playable(fen: str, moves: list[str]) -> bool:
    with contextlib.suppress(ValueError):
        board = chess.Board(fen)
        return board.is_valid() and all(board.push_uci(move).uci() == move != NULL_MOVE for move in moves)
    return False


def _read_line(position: Position, words: list[str]) -> list[str]:
    moves = []
    for word in words:
        moves.append(move := position.read_move(word))
        position = position.after(move)
    if NULL_MOVE in moves:
        raise PotezaError("“{move}” is not a move.", move=words[moves.index(NULL_MOVE)])
    return moves


def _solution(moves: list[str]) -> str:
    """It ends with the solver's move."""
    return " ".join(moves[: len(moves) - 1 + len(moves) % 2])


def _named_by_position(start: Position, moves: list[str], also: list[str]) -> Puzzle:
    if not moves:
        raise PotezaError("the puzzle has no solution.")
    mates = is_mate(start.line(moves)[-1])
    themes = f"mate mateIn{(len(moves) + 1) // 2}" if mates else ""
    return Puzzle(
        position_key(start), start.rules.name, start.fen(), "", _solution(moves), " ".join(also), themes=themes
    )


def _from_game(game: Game) -> Puzzle:
    """The main line is the solution. Another first move counts if it is marked as good."""
    start = game.root.position
    if start.rules.name != "chess960" and start.key() == start.rules.start().key():
        raise PotezaError("an exercise needs a set-up position.")
    moves = [node.position.move for node in game.main_line[1:]]
    others = (one for one in game.root.children[1:] if one.position.move != NULL_MOVE)
    also = [one.position.move for one in others if _GOOD_GLYPHS.intersection(one.notes.glyphs)]
    return _named_by_position(start, moves[: [*moves, NULL_MOVE].index(NULL_MOVE)], also)


class _PuzzleReader:
    def __init__(self, store: Puzzles, given: Input, listener: Listener) -> None:
        self._store = store
        self._input = given
        self._listener = listener
        self._engine: chess.engine.SimpleEngine | None = None
        self.bytes_read = self.known = 0

    def close(self) -> None:
        if self._engine:
            self._engine.close()

    def puzzles(self) -> Iterator[Puzzle]:
        source = self._input.open(None)
        lines = self._lines(source)
        head = list(islice(lines, 50))
        if found := next(filter(None, (_SEPARATOR.search(text[:400]) for _, text in head)), None):
            makers = self._rows(chain(head, lines), found[1])
        elif any(_EPD_LINE.match(text) for _, text in head) and not any(text.startswith("[") for _, text in head):
            makers = ((line, functools.partial(self._from_epd, text)) for line, text in chain(head, lines))
        else:
            makers = self._games(source)
        for line, make in makers:
            try:
                yield make()
            except PotezaError as error:
                self._listener.problem(at_line(source.path, line, error.message))

    def _lines(self, source: Source) -> Iterator[tuple[int, str]]:
        """Those that are neither blank nor comments, with their numbers."""
        number = 0
        for piece in source.file.pieces(0):
            self.bytes_read += len(piece)
            for number, text in enumerate(clean_text(source.file.decode(piece)).splitlines(), number + 1):  # noqa: B020
                if text.strip(" ,;\t") and not text.lstrip().startswith(("#", "%", "sep=")):
                    yield number, text.strip(" ")

    def _rows(self, lines: Iterator[tuple[int, str]], separator: str) -> Iterator[tuple[int, Callable[[], Puzzle]]]:
        columns = _COLUMNS
        for line, text in lines:
            cells = next(csv.reader([text[:10_000]], delimiter=separator, skipinitialspace=True))
            cells = [cell.strip() for cell in cells]
            if {"fen", "moves"} <= set(map(str.lower, cells)):
                columns = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
            elif self._store.has((row := dict(zip(columns, cells, strict=False))).get("puzzleid", "")):
                self.known += 1
            else:
                yield line, functools.partial(_from_row, row)

    def _games(self, source: Source) -> Iterator[tuple[int, Callable[[], Puzzle]]]:
        for entry, data in source.spans():
            reading, self.bytes_read = source.read_span(entry, data), entry.end
            for _, problem in reading.damage:
                self._listener.problem(problem)
            if reading.game and not reading.damage:
                yield entry.line, functools.partial(_from_game, reading.game)

    def _from_epd(self, text: str) -> Puzzle:
        """`bm` has the right moves, `pv` the line, and `dm` the length of a mate."""
        found = _EPD_LINE.match(text[:2000])
        start = read_position(found[1] if found else text, rules_for("chess"))
        operations = {
            name: value.replace(",", " ").split() for name, value in _OPERATION.findall(found[2] if found else "")
        }
        best = [_read_line(start, [word.rstrip("!")])[0] for word in operations.get("bm", ())]
        moves = (
            _read_line(start, [word for word in operations.get("pv", ()) if not word.rstrip(".").isdecimal()])
            or best[:1]
        )
        length = "".join(operations.get("dm", ()))
        if not moves and length.isdecimal() and len(length) <= 2:
            moves = mating_moves(start)[:1] or self._find_mate(start, int(length))
        return _named_by_position(start, moves, [move for move in best if move != moves[0]])

    def _find_mate(self, start: Position, length: int) -> list[str]:
        if self._store.has(position_key(start)):
            return [start.gestures()[0].move]  # It will not be added again, so any move serves.
        try:
            self._engine = self._engine or chess.engine.SimpleEngine.popen_uci(BUILT_IN.arguments() or [], timeout=300)
            board = chess.Board(start.fen(), chess960=start.rules.name == "chess960")
            line = self._engine.analyse(board, chess.engine.Limit(mate=length, time=_MATE_SECONDS)).get("pv", [])
        except (chess.engine.EngineError, OSError):
            line, self._engine = [], None
        moves = [move.uci() for move in line]
        if not (moves and is_mate(start.line(moves)[-1])):
            raise PotezaError("Pogon has found no mate in {length}.", length=length)
        return moves
