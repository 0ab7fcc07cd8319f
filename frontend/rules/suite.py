"""Starting positions for a match: from a file of positions or games, from a book, or at random."""

import hashlib
import random
from collections.abc import Callable
from pathlib import Path

from frontend.game.book import Book
from frontend.game.rules import Position, Rules
from frontend.message import PotezaError, at_line, unreadable
from frontend.rules.files import open_source
from frontend.rules.formats import open_book
from frontend.rules.limits import line_too_long

Opening = tuple[str, tuple[str, ...]]
"""A FEN, and the moves from there."""

_BOOK_PLIES = 16
_MOST_DUPLICATES_IN_A_ROW = 300


def _opening(position: Position) -> Opening:
    start, moves = position.history()
    return start.fen(), tuple(moves)


class Suite:
    """No opening comes again until all have been used. The same seed gives the same order."""

    def __init__(self, rules: Rules, path: Path | None, seed: int) -> None:
        self._rules = rules
        self._rng = random.Random(seed)
        self._openings: list[Opening] = []
        self._seen: set[int] = set()
        self._generate: Callable[[], Position] | None = lambda: rules.random_opening(self._rng)
        if path and path.suffix.lower() == rules.book_suffix:
            book = open_book(rules, path)
            if not any(weight for _, weight in book.moves(rules.start())):
                raise PotezaError("{file} holds no opening.", file=path)
            self._generate = lambda: self._from_book(book)
        elif path:
            self._generate = None
            self._read(path)
            self._rng.shuffle(self._openings)

    def __getitem__(self, index: int) -> Opening:
        failures = 0
        while self._generate and index >= len(self._openings):
            failures = 0 if self._add(self._generate()) else failures + 1
            if failures > _MOST_DUPLICATES_IN_A_ROW and self._openings:
                self._generate = None
        return self._openings[index % len(self._openings)]

    def _add(self, position: Position) -> bool:
        if (key := hash(position.key())) in self._seen or position.outcome():
            return False
        self._seen.add(key)
        self._openings.append(_opening(position))
        return True

    def _read(self, path: Path) -> None:
        source = open_source(path)
        if source.rules.family != self._rules.family:
            raise PotezaError("{file} holds openings of another game.", file=path)
        if source.lists_positions():
            for number, line in source.file.numbered_lines():
                try:
                    if line is None:
                        raise PotezaError("{problem}", problem=line_too_long())
                    if not line.lstrip().startswith(("#", ";", "%")):
                        self._add(self._rules.read_position(line))
                except PotezaError as error:
                    raise PotezaError("{problem}", problem=at_line(path, number, error.message)) from None
        else:
            for reading in source.readings():
                if reading.damage:
                    raise PotezaError("{problem}", problem=reading.damage[0][1])
                if reading.game:
                    self._add(reading.game.root.end().position)
        if not self._openings:
            raise PotezaError("{file} holds no opening.", file=path)

    def _from_book(self, book: Book) -> Position:
        position = self._rules.start()
        for _ in range(_BOOK_PLIES):
            if (move := book.choose(position, self._rng)) is None or position.after(move).outcome():
                break
            position = position.after(move)
        return position


def fingerprint(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise unreadable(path, error) from error
