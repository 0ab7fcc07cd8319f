"""The file formats and opening books of each game. Each is imported when it is first needed."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from frontend.game.book import Book, BookBuilder
from frontend.game.files import Format, RecordFormat
from frontend.game.rules import Rules
from frontend.game.tree import Game


def usual_format(rules: Rules) -> RecordFormat:
    """Returns the format that stores a game without losing anything."""
    if rules.family == "shogi":
        from frontend.rules.shogi.files.kif import KIF

        return KIF
    from frontend.rules.chess.pgn.format import PGN

    return PGN


def formats_of(rules: Rules) -> list[Format]:
    if rules.family == "shogi":
        from frontend.rules.shogi.files.csa import CSA
        from frontend.rules.shogi.files.sfen_lines import SFEN

        return [usual_format(rules), CSA, SFEN]
    return [usual_format(rules)]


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
    return _book_types(rules)[0](path)


def book_builder(rules: Rules) -> BookBuilder[Any]:
    return _book_types(rules)[1]()


def _book_types(rules: Rules) -> tuple[Callable[[Path], Book], Callable[[], BookBuilder[Any]]]:
    if rules.family == "shogi":
        from frontend.rules.shogi.book import Joseki, JosekiBuilder

        return Joseki, JosekiBuilder
    from frontend.rules.chess.book import PolyglotBook, PolyglotBuilder

    return PolyglotBook, PolyglotBuilder
