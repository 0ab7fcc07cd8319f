"""The kernels as ordinary functions. They release Python's lock, and each thread has a state of its own."""

import threading
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from frontend.game.rules import Position
from frontend.library.compiled import bulk, keys, patterns, reader, search
from frontend.library.compiled.verdicts import CHESS_TAGS, GAME_START
from frontend.library.storing.arrays import Array, Arrays
from frontend.library.storing.chess_coding import bitboards
from frontend.pogon.compiled.chess.state import STATE
from frontend.rules.chess.position import board_of


class Read(NamedTuple):
    """What `read_games` has found."""

    verdicts: Array
    bodies: Array
    """Where each game's move text begins."""
    tags: Array
    """For each game and each of `CHESS_TAGS`, the number of its value, from 1 on. It is 0 for a missing tag."""
    values: Array
    """Where each value begins and ends."""
    lines: bytes
    line_ends: Array
    rights: Array
    """For each game with a FEN, its `written_rights`."""


class Kernels(threading.local):
    def __init__(self) -> None:
        self._state = np.zeros(1, STATE)[0]

    @staticmethod
    def find_games(data: bytes) -> tuple[Array, Array, Array]:
        """Returns `data` with line ends after it, each place where a line begins with an Event tag and then the end of
        `data`, and the number of line ends before each of those places."""
        text = np.frombuffer(b"".join([b"\n", data, b"\n" * 64]), np.uint8)
        found = np.empty(2 * (len(text) // len(GAME_START) + 1), np.int64)
        bounds, lines = found[: bulk.find_games(text, len(data) + 1, found)].reshape(-1, 2).T.copy()
        return text[1:], bounds, lines

    @staticmethod
    def line_checksums(arrays: Arrays) -> Array:
        checksums = np.empty(len(arrays["move_offsets"]) - 1, np.int64)
        bulk.line_checksums(arrays["moves"], arrays["move_offsets"], checksums)
        return checksums.view("<u8")

    def read(self, text: Array, bounds: Array) -> Read:
        count = len(bounds) - 1
        tags, facts = np.zeros((count, len(CHESS_TAGS)), np.int64), np.empty((count, 4), np.int64)
        slots, values = np.zeros(1 << (tags.size + 1).bit_length(), np.int64), np.zeros((tags.size + 1, 2), np.int64)
        moves = np.empty(len(text) // 2, "<u2")
        reader.read_games(self._state, text, bounds, tags.ravel(), slots, values.ravel(), moves, facts.ravel())
        verdicts, bodies, ends, rights = facts.T
        values, lines = values[1 : values[0, 0] + 1].copy(), moves[: ends[-1]].tobytes()
        return Read(verdicts, bodies, tags, values, lines, 2 * ends, rights)

    def index(self, arrays: Arrays, rows: Array, fens: Mapping[int, str], opening_slots: Array) -> tuple[Array, Array]:
        """Returns the index's entries, and a row of `index_games`'s facts for each game.

        `fens` has the text for each value of the column `start`.
        """
        starts, which = np.unique_inverse(arrays["start"][rows])
        text = np.frombuffer('"'.join(["", *map(fens.__getitem__, starts.tolist()), "\n\n"]).encode(), np.uint8)
        begins = np.where(starts, np.flatnonzero(text == ord('"'))[: len(starts)] + 1, 0)
        entries, facts = np.empty(len(arrays["moves"]) + len(rows), np.int64), np.empty(2 * len(rows), np.int64)
        count = keys.index_games(
            self._state,
            arrays["moves"],
            arrays["move_offsets"],
            rows,
            text,
            begins[which],
            opening_slots,
            entries,
            facts,
        )
        return entries[:count], facts.reshape(-1, 2)

    @staticmethod
    def target(position: Position) -> Array:
        board = board_of(position)
        en_passant = board.ep_square if board.has_legal_en_passant() else 0
        facts = *bitboards(board), position.side, board.clean_castling_rights(), en_passant
        return np.array(facts, np.uint64).view(np.int64)

    def find_position(self, arrays: Arrays, rows: Array, target: Array) -> Array:
        found = np.empty(len(rows), np.int64)
        search.find_position(self._state, arrays["moves"], arrays["move_offsets"], rows, target, found)
        return found

    def find_material(self, arrays: Arrays, rows: Array, wanted: Sequence[int]) -> Array:
        found = np.empty(len(rows), np.int64)
        search.find_material(self._state, arrays["moves"], arrays["move_offsets"], rows, np.array(wanted), found)
        return found.astype(bool)

    @staticmethod
    def find_placement(arrays: Arrays, rows: Array, start: Array, weights: Array, total: int, guards: int) -> Array:
        games, found = (arrays["moves"], arrays["move_offsets"], rows), np.empty(len(rows), np.int64)
        patterns.find_placement(*games, start.astype("<u2"), weights, total, guards, np.empty(64, "<u2"), found)
        return found

    @staticmethod
    def find_manoeuvre(
        arrays: Arrays, rows: Array, start: Array, steps: Array, first: int, kind: int, last: int
    ) -> Array:
        games, found = (arrays["moves"], arrays["move_offsets"], rows), np.empty(len(rows), np.int64)
        patterns.find_manoeuvre(*games, start.astype("<u2"), steps, first, kind, last, np.empty(64, np.int64), found)
        return found
