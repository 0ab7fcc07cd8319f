"""Syzygy endgame tablebases."""

import os
import struct
from pathlib import Path
from typing import NamedTuple

import chess
import chess.syzygy

from frontend.game.outcome import Ending, Outcome
from frontend.game.rules import Position
from frontend.message import PotezaError, unreadable
from frontend.rules.chess.position import board_of

_MOST_PIECES = 7
_FIFTY_MOVE_PLIES = 100


class Verdict(NamedTuple):
    move: str
    result: int
    """For the mover, 2 is a win, 1 a win that the fifty-move rule spoils and 0 a draw. Losses are -1 and -2."""
    distance: int | None
    """Plies to mate or to the next capture or pawn move; `None` for a draw, or without the distance tables."""


class Syzygy:
    def __init__(self, folders: str) -> None:
        """Several folders are separated as in `PATH`, which is the form that engines accept too."""
        self._folders = folders
        self._tables = chess.syzygy.Tablebase()
        found = 0
        for folder in folders.split(os.pathsep):
            try:
                found += self._tables.add_directory(str(Path(folder)))
            except OSError as error:
                raise unreadable(folder, error) from error
        if not found:
            raise PotezaError("{folder} holds no Syzygy tables (.rtbw files).", folder=folders)

    def _probe(self, board: chess.Board) -> tuple[int, int | None] | None:
        if board.occupied.bit_count() > _MOST_PIECES or board.castling_rights:
            return None
        try:
            result = self._tables.get_wdl(board)
            return None if result is None else (result, self._tables.get_dtz(board))
        except (OSError, ValueError, IndexError, struct.error) as error:
            name = chess.syzygy.calc_key(board)
            raise PotezaError("The table {name} in {folder} is damaged.", name=name, folder=self._folders) from error

    def verdicts(self, position: Position) -> list[tuple[str, int, int | None]] | None:
        """Returns a verdict for each legal move, best first, or `None` if the tables do not cover the position."""
        board, verdicts = board_of(position).copy(), []
        for move in list(board.legal_moves) if self._probe(board) else ():
            board.push(move)
            probed, ends, clock = self._probe(board), board.is_checkmate(), board.halfmove_clock
            board.pop()
            if probed is None:
                return None
            result, distance = -probed[0], probed[1]
            if distance is not None and abs(result) == 2 and not ends and abs(distance) + clock > _FIFTY_MOVE_PLIES:
                result //= 2
            plies = None if distance is None or not result else 1 if ends or not clock else abs(distance) + 1
            verdicts.append((not ends, Verdict(move.uci(), result, plies)))
        verdicts.sort(key=lambda item: (-item[1].result, item[0], item[1].result * (item[1].distance or 0)))
        return [verdict for _, verdict in verdicts] or None

    def outcome(self, position: Position) -> Outcome | None:
        """Gives a result only right after a capture or pawn move, when the fifty-move rule cannot change it."""
        board = board_of(position)
        if board.halfmove_clock or (probed := self._probe(board.copy())) is None:
            return None
        return Outcome({2: position.side, -2: position.side.other}.get(probed[0]), Ending.TABLEBASE)
