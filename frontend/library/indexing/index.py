"""A segment's position index, which maps a position's key to the games that may have reached it.

With 2 ** bits rows, a key's top `bits` bits choose a bucket. An entry holds the key's other bits, and the row.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from frontend.game.rules import Position
from frontend.library import processes, threads
from frontend.library.compiled import loader
from frontend.library.compiled.verdicts import REFUSED
from frontend.library.indexing.openings import opening_table
from frontend.library.listener import Listener
from frontend.library.requests import Task
from frontend.library.storing.arrays import Array, Arrays, partly
from frontend.library.storing.chess_coding import LAST_NAMED_PLY, exact_hash
from frontend.library.storing.games import UNREAD
from frontend.library.storing.lines import CHESS_CODE, Starts, coding_of, is_of_family, positions, start_of
from frontend.library.storing.segment import ENTRIES_IN_PART, line_of
from frontend.rules.chess.position import board_of

_GAMES_IN_TASK = 100
_SHARES = max(1, threads.THREADS // 2)
"""During an import, the other threads read the next games."""


class Index(NamedTuple):
    arrays: dict[str, Array]
    openings: Array
    """For each game, a place in the opening table."""

    def taken(self, rows: Array) -> "Index | None":
        """Returns the index of some of the games, unless their order or the number of bits for a row would change."""
        count, entries = len(self.openings), self.arrays["entries"]
        bits = (count - 1).bit_length()
        if not len(rows) or (len(rows) - 1).bit_length() != bits or (np.diff(rows) < 0).any():
            return None
        steps_up = np.full(count, count, "<u4")
        steps_up[rows] = rows - np.arange(len(rows))
        steps = steps_up[entries & (1 << bits) - 1]
        arrays = _without(self.arrays["buckets"], entries - steps, np.flatnonzero(steps == count))
        return Index(arrays | {"fewest_pieces": self.arrays["fewest_pieces"][rows]}, self.openings[rows])


def is_usual_chess(arrays: Arrays, rows: Array) -> Array:
    """The kernels that search know only chess from the usual start."""
    is_usual: Array = (arrays["start"][rows] | arrays["game"][rows]) == CHESS_CODE
    return is_usual


def build_index(arrays: Arrays, starts: Starts) -> Index:
    count, rows = len(arrays["id"]), np.flatnonzero(arrays["flags"] & UNREAD == 0)
    facts, parts = np.zeros((count, 2), np.int64), list[Array]()
    is_chess = is_of_family(arrays["game"][rows], "chess")
    if is_chess.any() and (kernels := loader.kernels(int(is_chess.sum()))):
        shares, slots = np.array_split(rows[is_chess], _SHARES), opening_table().slots
        fens = starts.texts(arrays["start"][rows[is_chess]])

        def index_share(share: Array) -> Array:
            entries, facts[share] = kernels.index(arrays, share, fens, slots)
            return entries

        parts += threads.spread(index_share, shares)
        rows = rows[~is_chess | (facts[rows, 0] == REFUSED)]
    for task, (entries_made, facts_found) in processes.in_order(
        _tasks(arrays, rows, starts), lambda task: task, _index
    ):
        parts.append(np.frombuffer(bytearray(entries_made), np.int64))
        facts[[game.row for game in task.games]] = facts_found
    entries = parts[0] if len(parts) == 1 else np.concatenate([np.zeros(0, np.int64), *parts])
    built = _packed(entries, count) | {"fewest_pieces": facts[:, 1].astype(np.uint8)}
    return Index(built, facts[:, 0])


class _Game(NamedTuple):
    row: int
    code: int
    start: str
    line: bytes


_Indexed = tuple[bytes, list[tuple[int, int]]]
"""The entries of some games, and the facts of each."""


@dataclass
class IndexGames(Task[_Indexed]):
    needs_library = False

    games: list[_Game]

    def run(self, library: None, listener: Listener) -> _Indexed:
        return _index(self)


def _tasks(arrays: Arrays, rows: Array, starts: Starts) -> Iterator[IndexGames]:
    for first in range(0, len(rows), _GAMES_IN_TASK):
        some = rows[first : first + _GAMES_IN_TASK]
        texts = starts.texts(arrays["start"][some])
        each = zip(some.tolist(), arrays["game"][some].tolist(), arrays["start"][some].tolist(), strict=True)
        yield IndexGames([_Game(row, code, texts[start], line_of(arrays, row).tobytes()) for row, code, start in each])


def _index(task: IndexGames) -> _Indexed:
    entries, facts = [], []
    for row, code, start, line in task.games:
        keys, own = _index_game(start_of(code, start), np.frombuffer(line, "<u2").tolist())
        entries.append(np.fromiter(keys, np.int64, len(keys)) << 16 | row)
        facts.append(own)
    return np.concatenate(entries).tobytes(), facts


def _index_game(start: Position, line: list[int]) -> tuple[set[int], tuple[int, int]]:
    """Returns a game's keys, its opening, and how many pieces are left at its end."""
    coding, keys, opening, last = coding_of(start), set(), 0, start
    if start.rules.family != "chess":
        return coding.index_keys(start, line), (0, 0)
    for last in positions(start, line):
        keys.add(coding.index_key(last))
        if last is not start and 2 * (last.number - 1) + last.side <= LAST_NAMED_PLY:
            opening = opening_table().numbers.get(exact_hash(board_of(last)), opening)
    return keys, (opening, board_of(last).occupied.bit_count())


def _packed(entries: Array, games: int) -> dict[str, Array]:
    entries.sort()
    bits, packed = (games - 1).bit_length(), np.empty(len(entries), "<u4")
    buckets = np.searchsorted(entries, np.arange((1 << bits) + 1) << (48 - bits))
    np.right_shift(entries, 16, out=packed, casting="unsafe")
    packed <<= bits
    packed |= entries.astype("<u2")
    return _without(buckets, packed, np.flatnonzero(entries[1:] == entries[:-1]))


def _without(buckets: Array, entries: Array, places: Array) -> dict[str, Array]:
    return {
        "buckets": (buckets - np.searchsorted(places, buckets)).astype("<u4"),
        "entries": np.delete(entries, places),
    }


def candidates(arrays: Arrays, key: int) -> Array:
    """The rows that have the key, in order."""
    buckets = arrays["buckets"]
    bits = len(buckets).bit_length() - 1 - (len(buckets) == 2)
    start, end = buckets[(bucket := key >> (32 - bits)) : bucket + 2].tolist()
    parts = range(start // ENTRIES_IN_PART, end // ENTRIES_IN_PART + 1)
    entries, lowest = partly(arrays, "entries", parts)[start:end], key << bits & 0xFFFF_FFFF
    rows: Array = entries ^ lowest
    return rows[rows < len(arrays["id"])].astype(np.int64)
