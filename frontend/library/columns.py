"""From a game's tags to the columns that it is listed and filtered by."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from frontend.library.arrays import Array
from frontend.library.catalogue import Catalogue, Kind
from frontend.library.chunk import Chunk
from frontend.library.games import COLUMNS, RATED, Games
from frontend.library.records import NO_RESULT, RESULT_CODES, SPEEDS, date_of
from frontend.rules.chess.pgn.tags import standard_result

_LONGEST_NAME = 200
_TIME_CONTROL = re.compile(r"(?:\d{1,3}/)?(\d{1,9})(?:\+(\d{1,5}))?", re.ASCII)
_SPEED_WORDS = re.compile("(bullet)|(blitz)|(rapid)|(classical)|(corr)")
# These are Lichess's limits, for the first seconds and 40 increments. A day or more is correspondence.
_SPEED_LIMITS = (180, 480, 1500, 86_400)


def _name(text: str) -> str:
    return text.strip()[:_LONGEST_NAME] if text.strip("?- ") else ""


def _opening(code: str, name: str, variation: str) -> str:
    return f"{_name(code)} {': '.join(filter(None, map(_name, (name, variation))))}".strip()


def _rating(text: str) -> int:
    return int(text) if text.strip().isdecimal() and len(text) <= 4 else 0


def _result(text: str) -> int:
    result = standard_result(text)
    return RESULT_CODES.index(result) if result else NO_RESULT


def speed_code(name: str) -> int:
    """Returns 1 for the first of `SPEEDS`, and so on. The code 0 stands for an unknown speed."""
    return 1 + list(SPEEDS).index(name)


def _speed_of_control(control: str) -> int:
    found = _TIME_CONTROL.match(control)
    return 1 + sum(int(found[1]) + 40 * int(found[2] or 0) >= limit for limit in _SPEED_LIMITS) if found else 0


def _speed_of_event(event: str) -> int:
    found = _SPEED_WORDS.search(event.lower())
    return (found.lastindex or 0) if found else 0


def _said_to_be_rated(event: str) -> int:
    """Returns 1 or -1 where the event says "Rated" or "Casual", as on Lichess."""
    return event.startswith(("Rated ", "rated ")) - event.startswith(("Casual ", "casual "))


def games_of(chunk: Chunk, catalogue: Catalogue) -> Games:
    """New names go into the catalogue. The games have no ids yet."""
    tags, values = chunk.tags.T, chunk.values
    event, date, utc_date, result, control, code, opening, variation, start = tags[4:]

    def converted(column: Array, convert: Callable[[str], Any], kind: Kind | None = None) -> Array:
        used, table = np.flatnonzero(np.bincount(column.ravel())), np.zeros(len(values), np.int32)
        results = list(map(convert, map(values.__getitem__, used.tolist())))
        table[used] = results if kind is None else catalogue.name_ids(kind, results)
        return table[column]

    size, combined = len(values), (code.astype(np.int64) * len(values) + opening) * len(values) + variation
    triples, places = np.unique(combined, return_inverse=True)
    openings = [
        _opening(values[one // size**2], values[one // size % size], values[one % size]) for one in triples.tolist()
    ]
    players, ratings = converted(tags[:2], _name, Kind.PLAYER), converted(tags[2:4], _rating)
    dates, speeds, said = (
        converted(date, date_of),
        converted(control, _speed_of_control),
        converted(event, _said_to_be_rated),
    )
    columns = {
        "id": np.zeros(len(chunk.lines)),
        "first": players[0],
        "second": players[1],
        "event": converted(event, _name, Kind.EVENT),
        "tagged_opening": np.array(catalogue.name_ids(Kind.OPENING, openings))[places],
        "start": converted(start, str, Kind.START),
        "date": np.where(dates, dates, converted(utc_date, date_of)),
        "first_rating": ratings[0],
        "second_rating": ratings[1],
        "result": converted(result, _result),
        "game": chunk.games,
        "speed": np.where(speeds, speeds, converted(event, _speed_of_event)),
        "flags": chunk.flags | np.where(said, said > 0, ratings.all(axis=0)) * RATED,
    }
    return Games({name: columns[name].astype(kind) for name, kind in COLUMNS.items()}, chunk.lines, chunk.texts)
