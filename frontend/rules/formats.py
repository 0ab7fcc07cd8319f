"""The file formats and opening books of each game. Each is imported when it is first needed."""

import contextlib
from pathlib import Path
from typing import Any

from frontend.game.book import Book, BookBuilder
from frontend.game.files import Format, RecordFormat
from frontend.game.rules import Rules
from frontend.game.tree import Game
from frontend.game_specs import FAMILIES


def usual_format(rules: Rules) -> RecordFormat:
    """Returns the format that stores a game without losing anything."""
    family = FAMILIES[rules.family]
    usual: RecordFormat = family.load(next(iter(family.formats.values())))
    return usual


def formats_of(rules: Rules) -> list[Format]:
    family = FAMILIES[rules.family]
    return [family.load(reference) for reference in family.formats.values()]


def match_format(rules: Rules, path: Path) -> RecordFormat:
    """Returns the format of a match's file: the one it was begun in, or else the one that its name asks for."""
    formats = [one for one in formats_of(rules) if isinstance(one, RecordFormat)]
    start = b""
    if path.is_file():
        with contextlib.suppress(OSError), path.open("rb") as file:
            start = file.read(100)
    begun = (one for one in formats if one.marker in start)
    return next(begun, None) or next((one for one in formats if path.suffix.lower() in one.suffixes), formats[0])


def write_game(game: Game) -> str:
    return usual_format(game.rules).write(game)


def open_book(rules: Rules, path: Path) -> Book:
    family = FAMILIES[rules.family]
    book: Book = family.load(family.book)(path)
    return book


def book_builder(rules: Rules) -> BookBuilder[Any]:
    family = FAMILIES[rules.family]
    builder: BookBuilder[Any] = family.load(family.book_builder)()
    return builder
