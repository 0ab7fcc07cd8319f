"""Writing the library's games out: as text, or as an opening book."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from frontend.config.atomic import replacing, write_file
from frontend.game.book import BOOK_PLIES
from frontend.game.rules import Position
from frontend.jobs.progress import Progress
from frontend.library.filters import Filter
from frontend.library.listener import Listener
from frontend.library.querying.search import Search
from frontend.library.records import FIRST_WINS, SECOND_WINS
from frontend.library.storing.arrays import Array
from frontend.library.storing.games import UNREAD
from frontend.library.storing.lines import coding_of, family_of, is_of_family
from frontend.library.storing.store import Library
from frontend.library.storing.stored_game import StoredGame
from frontend.message import Message, PotezaError
from frontend.rules import rules_for
from frontend.rules.files import family_of_file
from frontend.rules.formats import book_builder, usual_format

_GAMES_FOR_EACH_REPEAT = 20_000
"""A move enters a book if it was played once, and once more for each so many games."""


def texts_of(games: Iterable[StoredGame]) -> Iterator[str]:
    for number, game in enumerate(games):
        yield usual_format(rules_for(game.rules_name)).separator * bool(number) + game.text()


def export_games(games: Iterable[StoredGame], count: int, path: Path, listener: Listener) -> int:
    """Writes the games of the family that the file's name stands for, and returns their number."""
    family, written = family_of_file(path, "chess"), 0
    with replacing(path) as file:
        for written, text in enumerate(texts_of(one for one in games if family_of(one.game_code) == family), 1):
            file.write(text.encode())
            listener.progress(Progress(Message("Games written: {count}", count=written), written / count))
        if not written:
            raise PotezaError("None of these games can go into {file}. Chess needs .pgn, and shogi .kif.", file=path)
    if written < count:
        listener.remark(Message("Games left out, since a file holds chess or shogi: {count}", count=count - written))
    return written


def build_book(library: Library, wanted: Filter, game: str, path: Path, listener: Listener) -> int:
    """The weights are those of `BookBuilder.add`. Returns the number of games."""
    parts = []
    for segment, rows in Search(library, wanted).rows():
        arrays, offsets = segment.arrays, segment.arrays["move_offsets"]
        rows = rows[is_of_family(arrays["game"][rows], rules_for(game).family) & (arrays["flags"][rows] & UNREAD == 0)]
        places = offsets[rows, None] + np.arange(BOOK_PLIES)
        codes = np.append(arrays["moves"], 0).astype("<u2").take(places, mode="clip") * (
            places < offsets[rows + 1, None]
        )
        parts.append(
            (codes, arrays["result"][rows], arrays["start"][rows].astype(np.int64) << 8 | arrays["game"][rows])
        )
    builder = book_builder(rules_for(game))
    codes, results, starts = map(np.concatenate, zip(*parts, strict=True)) if parts else np.zeros((3, 0), np.int64)
    least, done = 1 + len(codes) // _GAMES_FOR_EACH_REPEAT, 0

    def follow(position: Position, rows: Array, ply: int) -> None:
        nonlocal done
        coding, left = coding_of(position), len(rows)
        for code, group in _grouped(codes[rows, ply], rows, least) if ply < BOOK_PLIES else ():
            if code:
                lead = int((results[group] == FIRST_WINS).sum() - (results[group] == SECOND_WINS).sum())
                key = builder.key(position, coding.move(position, code))
                builder.weights[key] += 2 * len(group) + (-lead if position.side else lead)
                follow(coding.after(position, code), group, ply + 1)
                left -= len(group)
        done += left
        listener.progress(Progress(Message("Building the book…"), done / len(codes)))

    for start, rows in _grouped(starts, np.arange(len(starts)), least):
        follow(library.starts.position(start & 255, start >> 8), rows, 0)
    if not builder.weights:
        raise PotezaError("These games have no moves to make a book of.")
    write_file(path, builder.contents())
    return len(codes)


def _grouped(values: Array, rows: Array, least: int) -> Iterator[tuple[int, Array]]:
    distinct, counts = np.unique_counts(values)
    return ((value, rows[values == value]) for value in distinct[counts >= least].tolist())
