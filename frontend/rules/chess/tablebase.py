"""Syzygy endgame tablebases."""

import os
import re
from pathlib import Path

import chess
import chess.syzygy

from frontend.game.outcome import Ending, Outcome
from frontend.game.rules import Position, TablebaseVerdict
from frontend.message import PotezaError, unreadable
from frontend.rules.chess.position import board_of

_MOST_PIECES = 7
_FIFTY_MOVE_PLIES = 100
_TABLE_NAME = re.compile(r"K[QRBNP]*vK[QRBNP]*")


class _ProbedBoard(chess.Board):
    """A damaged table may list a piece that is not on the board, and python-chess would look for it for ever."""

    def pieces_mask(self, piece_type: chess.PieceType, color: chess.Color) -> chess.Bitboard:
        if mask := super().pieces_mask(piece_type, color):
            return mask
        raise ValueError("The table is for other pieces.")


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

    def _probe(self, board: chess.Board, missing: set[str]) -> tuple[int | None, int | None]:
        """Returns the result and the distance, as far as there are tables. The files missed are added to `missing`."""
        result = distance = None
        try:
            if board.occupied.bit_count() <= _MOST_PIECES and not board.castling_rights:
                probed = _ProbedBoard(board.fen())
                result = self._tables.probe_wdl(probed)
                distance = self._tables.probe_dtz(probed)
        except chess.syzygy.MissingTableError as error:
            # The table may be another than the position's own, because a probe tries the captures first.
            found = _TABLE_NAME.search(str(error))
            name = chess.syzygy.normalize_tablename(found[0] if found else chess.syzygy.calc_key(board))
            missing.add(name + (".rtbw" if result is None else ".rtbz"))
        except Exception as error:  # python-chess does not check a table, so damage can raise any kind of error.
            name = chess.syzygy.calc_key(board)
            raise PotezaError("The table {name} in {folder} is damaged.", name=name, folder=self._folders) from error
        return result, distance

    def verdicts(self, position: Position) -> tuple[list[TablebaseVerdict], list[str]]:
        board, ranked = board_of(position).copy(), []
        if board.occupied.bit_count() > _MOST_PIECES + 1:  # Not even a capture leads into the tables.
            return [], []
        missing: set[str] = set()
        for move in list(board.legal_moves):
            board.push(move)
            is_mate, clock = board.is_checkmate(), board.halfmove_clock
            result, distance = (-2, 0) if is_mate else self._probe(board, missing)
            board.pop()
            if result is None:  # Such a move may be better than a loss, so it is listed above those.
                ranked.append(((0.5, True, 0), TablebaseVerdict(move.uci(), None, None)))
                continue
            result = -result
            if distance is not None and abs(result) == 2 and not is_mate and abs(distance) + clock > _FIFTY_MOVE_PLIES:
                result //= 2
            plies = None if distance is None or not result else 1 if is_mate or not clock else abs(distance) + 1
            ranked.append(((-result, not is_mate, result * (plies or 0)), TablebaseVerdict(move.uci(), result, plies)))
        verdicts = [verdict for _, verdict in sorted(ranked, key=lambda item: item[0])]
        return verdicts if any(verdict.result is not None for verdict in verdicts) else [], sorted(missing)

    def result(self, position: Position) -> int | None:
        board = board_of(position)
        result, distance = self._probe(board, set())
        if result is None or abs(result) < 2 or not board.halfmove_clock:
            return result
        if distance is None:
            return None
        return result // 2 if abs(distance) + board.halfmove_clock > _FIFTY_MOVE_PLIES else result

    def outcome(self, position: Position) -> Outcome | None:
        """Gives a result only right after a capture or pawn move, when the fifty-move rule cannot change it."""
        board = board_of(position)
        if board.halfmove_clock or (result := self._probe(board, set())[0]) is None:
            return None
        return Outcome({2: position.side, -2: position.side.other}.get(result), Ending.TABLEBASE)
