"""Chess for the plain search, on python-chess."""

from collections.abc import Hashable, Iterator

import chess

from frontend.pogon.evaluation import PIECE_VALUES, Evaluation, is_mopping_up

_DELTA_MARGIN = 150  # A capture may gain this much beyond the piece that it takes.


class ChessBoard:
    """The piece-square score is updated incrementally with each move."""

    quiet_moves_per_ply = 256

    def __init__(self, board: chess.Board, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self._board = board.root()
        self._keys = [self._key()]
        self._sums = [evaluation.total(self._board)]
        for move in board.move_stack:
            self.push(move or None)
        self._root_ply = len(self._keys) - 1

    def _key(self) -> Hashable:
        board = self._board
        pieces = (board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings)
        en_passant = board.ep_square if board.ep_square and board.has_legal_en_passant() else None
        return pieces, board.occupied_co[chess.WHITE], board.turn, board.castling_rights, en_passant

    def key(self) -> Hashable:
        return self._keys[-1]

    def name(self, move: chess.Move) -> str:
        return move.uci()

    def push(self, move: chess.Move | None) -> None:
        board = self._board
        change = self._evaluation.change(board, move) if move else 0
        board.push(move or chess.Move.null())
        self._sums.append(self._evaluation.total(board) if change is None else self._sums[-1] + change)
        self._keys.append(self._key())

    def pop(self) -> None:
        self._board.pop()
        self._sums.pop()
        self._keys.pop()

    def in_check(self) -> bool:
        return self._board.is_check()

    is_lost = in_check

    def result_by_rule(self) -> int | None:
        board = self._board
        if not (board.pawns or board.rooks or board.queens) and board.is_insufficient_material():
            return 0
        if board.halfmove_clock >= 100 and not board.is_checkmate():
            return 0
        if board.halfmove_clock >= 4:
            # One repetition within the search is a draw, since it could be forced again. A position from before the
            # root must occur three times.
            key, recent = self._keys[-1], self._keys[-board.halfmove_clock - 1 : -1]
            if key in recent and (key in self._keys[self._root_ply + 1 : -1] or recent.count(key) >= 2):
                return 0
        return None

    def mating_move(self) -> None:
        return None

    def evaluate(self) -> int:
        score = self._sums[-1] + self._evaluation.ending(self._board, self._sums[-1])
        return score if self._board.turn else -score

    def allows_null_move(self) -> bool:
        board = self._board
        has_pieces = board.occupied_co[board.turn] & ~board.pawns & ~board.kings
        return bool(has_pieces) and bool(board.peek())

    def is_mopping_up(self) -> bool:
        return is_mopping_up(self._board)

    def moves(self) -> tuple[list[chess.Move], list[chess.Move]]:
        tactical: list[chess.Move] = []
        quiet: list[chess.Move] = []
        enemies = self._board.occupied_co[not self._board.turn]
        for move in self._board.generate_legal_moves():
            (tactical if enemies >> move.to_square & 1 or move.promotion else quiet).append(move)
        tactical.sort(key=self._mvv_lva, reverse=True)
        return tactical, quiet

    def captures(self, needed: int) -> Iterator[chess.Move]:
        board = self._board
        moves = list(board.generate_legal_moves(to_mask=board.occupied_co[not board.turn]))
        if (
            promoters := board.pawns
            & board.occupied_co[board.turn]
            & (chess.BB_RANK_7 if board.turn else chess.BB_RANK_2)
        ):
            moves += board.generate_legal_moves(promoters, ~board.occupied & chess.BB_ALL)
        for move in sorted(moves, key=self._mvv_lva, reverse=True):
            gain = self._gain(move)
            if gain + _DELTA_MARGIN < needed or move.promotion not in (None, chess.QUEEN):
                continue
            risk = PIECE_VALUES[board.piece_type_at(move.from_square) or 0]
            if gain + 50 >= risk or not board.is_attacked_by(not board.turn, move.to_square):
                yield move

    def _gain(self, move: chess.Move) -> int:
        return PIECE_VALUES[self._board.piece_type_at(move.to_square) or 0] + PIECE_VALUES[move.promotion or 0]

    def _mvv_lva(self, move: chess.Move) -> int:
        """Scores a move so that the most valuable victim comes first, taken by the least valuable piece."""
        return self._gain(move) - (self._board.piece_type_at(move.from_square) or 0)
