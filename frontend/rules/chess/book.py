"""Polyglot opening books: reading, editing and building them."""

import struct
from collections import Counter
from itertools import pairwise
from pathlib import Path

import chess
import chess.polyglot

from frontend.game.book import Book, BookBuilder
from frontend.game.rules import Position
from frontend.message import PotezaError, unreadable
from frontend.rules.chess.position import board_of

_ENTRY = struct.Struct(">QHHI")
_ENTRIES_CHECKED = 64


def _raw_move(board: chess.Board, move: str) -> int:
    """Polyglot writes castling as the king taking its rook."""
    parsed = chess.Move.from_uci(board.uci(chess.Move.from_uci(move), chess960=True))
    return parsed.to_square | parsed.from_square << 6 | (parsed.promotion - 1 if parsed.promotion else 0) << 12


class PolyglotBook(Book):
    max_weight = 0xFFFF

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            size = path.stat().st_size
            with path.open("rb") as file:
                start = file.read(_ENTRY.size * _ENTRIES_CHECKED)
        except OSError as error:
            raise unreadable(path, error) from error
        if size % _ENTRY.size or any(a[0] > b[0] for a, b in pairwise(_ENTRY.iter_unpack(start))):
            raise PotezaError("{file} is not a Polyglot book.", file=path)

    def moves(self, position: Position) -> list[tuple[str, int]]:
        weights: Counter[str] = Counter()
        try:
            with chess.polyglot.open_reader(self.path) as reader:
                for entry in reader.find_all(board_of(position), minimum_weight=0):
                    weights[entry.move.uci()] += entry.weight
        except OSError as error:
            raise unreadable(self.path, error) from error
        return weights.most_common()

    def with_weight(self, position: Position, move: str, weight: int | None) -> bytes:
        board = board_of(position)
        key, raw = chess.polyglot.zobrist_hash(board), _raw_move(board, move)
        try:
            data = self.path.read_bytes()
            with chess.polyglot.open_reader(self.path) as reader:
                start, end = (reader.bisect_key_left(one) * _ENTRY.size for one in (key, key + 1))
        except OSError as error:
            raise unreadable(self.path, error) from error
        entries = list(_ENTRY.iter_unpack(data[start:end]))
        learnt = next((entry[3] for entry in entries if entry[1] == raw), 0)
        entries = [entry for entry in entries if entry[1] != raw] + (
            [] if weight is None else [(key, raw, weight, learnt)]
        )
        entries.sort(key=lambda entry: -entry[2])
        return data[:start] + b"".join(_ENTRY.pack(*entry) for entry in entries) + data[end:]


class PolyglotBuilder(BookBuilder[tuple[int, int]]):
    def key(self, position: Position, move: str) -> tuple[int, int]:
        return chess.polyglot.zobrist_hash(board_of(position)), _raw_move(board_of(position), move)

    def contents(self) -> bytes:
        entries, key_before, scale = [], None, 1.0
        for (key, raw), weight in sorted(self.weights.items(), key=lambda item: (item[0][0], -item[1])):
            if key != key_before:
                key_before, scale = key, min(1.0, PolyglotBook.max_weight / weight)
            entries.append(_ENTRY.pack(key, raw, max(1, int(weight * scale)), 0))
        return b"".join(entries)
