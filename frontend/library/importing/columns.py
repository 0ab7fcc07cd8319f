"""From a game's tags to the columns that it is listed and filtered by."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from frontend.game_specs import SPEC_OF
from frontend.library.dates import readings
from frontend.library.importing.chunk import Chunk, Record, tag_names
from frontend.library.importing.ratings import read_rating
from frontend.library.importing.speeds import UNKNOWN, kind_of_site, speed_of_control, speed_of_event
from frontend.library.records import NO_RESULT, RESULT_CODES, Row, date_of, plain_name
from frontend.library.storing.arrays import Array
from frontend.library.storing.catalogue import Catalogue, Kind
from frontend.library.storing.games import COLUMNS, RATED, Games
from frontend.message import Message, excerpt
from frontend.rules.chess.pgn.tags import standard_result

_LONGEST_NAME = 200
_PLACE = tag_names(("White", "Black")).index
_CONTROL_TAGS = [_PLACE("TimeControl"), _PLACE("WhiteTimeControl")]
_EVENT_TAGS = [_PLACE("Event"), _PLACE("Site"), _PLACE("EventType"), -1]
_SHUFFLED = SPEC_OF["chess960"].code


def _name(text: str) -> str:
    return text.strip()[:_LONGEST_NAME] if text.strip("?- ") else ""


def _player(text: str) -> str:
    return _name(plain_name(text))


def _opening(code: str, name: str, variation: str) -> str:
    return f"{_name(code)} {': '.join(filter(None, map(_name, (name, variation))))}".strip()


def _rating(text: str) -> int:
    return int(text) if len(text) <= 4 and text.isdecimal() else read_rating(text) or 0


def _result(text: str) -> int:
    result = standard_result(text)
    return RESULT_CODES.index(result) if result else NO_RESULT


def _said_to_be_rated(event: str) -> int:
    """Returns 1 or -1 where the event says "Rated" or "Casual", as on Lichess."""
    return event.startswith(("Rated ", "rated ")) - event.startswith(("Casual ", "casual "))


def _converted(
    values: list[str], column: Array, convert: Callable[[str], Any], numbers: Callable[[list[Any]], list[int]] = list
) -> Array:
    """Converts each distinct value of a column once. `numbers` turns all the results into numbers at one go."""
    used, table = np.flatnonzero(np.bincount(column.ravel())), np.zeros(len(values), np.int32)
    table[used] = numbers(list(map(convert, map(values.__getitem__, used.tolist()))))
    return table[column]


def _speeds(chunk: Chunk, has_players: Array) -> Array:
    """The time control decides. Only for the games where it does not are the event and the site looked at."""
    values, size = chunk.values, len(chunk.values)
    controls = chunk.tags.T[_CONTROL_TAGS]
    usual, other = _converted(values, controls, speed_of_control)
    speeds: Array = np.where(usual, usual, other)
    rows = np.flatnonzero(speeds == UNKNOWN)
    event, site, event_type, start = chunk.tags[rows].T[_EVENT_TAGS]
    has_control = _converted(values, controls[:, rows], lambda text: bool(text.strip("? "))).any(axis=0)
    is_set_up = (_converted(values, start, bool) > 0) & (chunk.games[rows] != _SHUFFLED)
    may_be_classical = has_players[rows] & ~has_control & ~is_set_up
    facts, shape = (event, event_type, _converted(values, site, kind_of_site), may_be_classical), (size, size, 3, 2)
    distinct, places = np.unique(np.ravel_multi_index(facts, shape), return_inverse=True)
    each = zip(*(column.tolist() for column in np.unravel_index(distinct, shape)), strict=True)
    speeds[rows] = np.array([speed_of_event(values[name], values[kind], *more) for name, kind, *more in each])[places]
    return speeds


def games_of(chunk: Chunk, catalogue: Catalogue) -> Games:
    """New names go into the catalogue. The games have no ids yet."""
    tags, values = chunk.tags.T, chunk.values
    event, date, utc_date, result, _, code, opening, variation, *_, start = tags[4:]

    def converted(column: Array, convert: Callable[[str], Any], kind: Kind | None = None) -> Array:
        return _converted(values, column, convert, list if kind is None else partial(catalogue.name_ids, kind))

    size, combined = len(values), (code.astype(np.int64) * len(values) + opening) * len(values) + variation
    triples, places = np.unique(combined, return_inverse=True)
    openings = [
        _opening(values[one // size**2], values[one // size % size], values[one % size]) for one in triples.tolist()
    ]
    players, ratings = converted(tags[:2], _player, Kind.PLAYER), converted(tags[2:4], _rating)
    dates, said = converted(date, date_of), converted(event, _said_to_be_rated)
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
        "speed": _speeds(chunk, players.min(axis=0) > 0),
        "flags": chunk.flags | np.where(said, said > 0, ratings.all(axis=0)) * RATED,
    }
    return Games({name: columns[name].astype(kind) for name, kind in COLUMNS.items()}, chunk.lines, chunk.texts)


def with_tags(row: Row, record: Record) -> Row:
    """Returns a row that shows what `games_of` would store of the record's tags."""
    first, second, first_rating, second_rating, event, date, utc_date, result, _, *opening = record.tags[:12]
    return row._replace(
        first=_player(first),
        second=_player(second),
        first_rating=_rating(first_rating),
        second_rating=_rating(second_rating),
        result=RESULT_CODES[_result(result)],
        date=date_of(date) or date_of(utc_date),
        opening=_opening(*opening),
        event=_name(event),
    )


def doubtful_date(chunk: Chunk, file: Path) -> Message | None:
    """Returns a remark about the first game whose date can be read in two ways, if there is one."""
    dates = chunk.tags[:, _PLACE("Date")]
    tags = set(map(chunk.values.__getitem__, np.flatnonzero(np.bincount(dates)).tolist()))
    # Nearly every date begins with its year, and is then in no doubt.
    doubtful = [tag for tag in tags if not tag[:4].isdigit() and not date_of(tag) % 10_000 and len(readings(tag)) > 1]
    if not doubtful:
        return None
    row = int(_converted(chunk.values, dates, set(doubtful).__contains__).argmax())
    return Message(
        "{file}, game {game}: “{text}” can be read in two ways, so such a date counts only by its year.",
        file=file,
        game=int(chunk.entries[row, 0]),
        text=excerpt(chunk.values[dates[row]]),
    )
