"""Polyglot opening books: reading, editing and building them."""

import random
import struct
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

import chess
import chess.polyglot

from frontend.game.rules import PASS, Position
from frontend.game.tree import Game
from frontend.message import PotezaError, unreadable
from frontend.rules.chess.position import board_of

MAX_WEIGHT = 0xFFFF
BOOK_PLIES = 24

_ENTRY = struct.Struct(">QHHI")
_ENTRIES_CHECKED = 64


def _raw_move(board: chess.Board, move: str) -> int:
    """Polyglot writes castling as the king taking its rook."""
    parsed = chess.Move.from_uci(board.uci(chess.Move.from_uci(move), chess960=True))
    return parsed.to_square | parsed.from_square << 6 | (parsed.promotion - 1 if parsed.promotion else 0) << 12


class Book:
    """The file is opened for each question, so that it can be replaced at any time."""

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
        """Legal moves and their weights, heaviest first."""
        weights: Counter[str] = Counter()
        try:
            with chess.polyglot.open_reader(self.path) as reader:
                for entry in reader.find_all(board_of(position), minimum_weight=0):
                    weights[entry.move.uci()] += entry.weight
        except OSError as error:
            raise unreadable(self.path, error) from error
        return weights.most_common()

    def choose(self, position: Position, dice: random.Random | None = None) -> str | None:
        playable = {move: weight for move, weight in self.moves(position) if weight}
        return (dice or random).choices(list(playable), list(playable.values()))[0] if playable else None

    def with_weight(self, position: Position, move: str, weight: int | None) -> bytes:
        """The whole book with one move added, changed or, for `None`, removed."""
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


class BookBuilder:
    """A move's weight is 3 for each game that its side won, 2 for a draw or no result, and 1 for a loss."""

    def __init__(self) -> None:
        self._weights: Counter[tuple[int, int]] = Counter()

    def add(self, game: Game) -> None:
        winner = game.outcome.winner if game.outcome else None
        for node in islice(game.root.continuation(), BOOK_PLIES):
            before = node.position.parent
            if before is None or node.position.move == PASS:
                break
            board = board_of(before)
            points = 2 if winner is None else 3 if winner is before.side else 1
            self._weights[chess.polyglot.zobrist_hash(board), _raw_move(board, node.position.move)] += points

    def entries(self) -> Iterator[bytes]:
        key_before, scale = None, 1.0
        for (key, raw), weight in sorted(self._weights.items(), key=lambda item: (item[0][0], -item[1])):
            if key != key_before:
                key_before, scale = key, min(1.0, MAX_WEIGHT / weight)
            yield _ENTRY.pack(key, raw, max(1, int(weight * scale)), 0)
