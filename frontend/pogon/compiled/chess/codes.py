"""Moves as the 16-bit numbers that the kernels use. This module does not need numba."""

import chess

from frontend.pogon.compiled.chess import state


def encode(board: chess.Board, move: chess.Move) -> int:
    kind, target = state.NORMAL, move.to_square
    if board.is_castling(move):
        kind, target = state.CASTLING, chess.Move.from_uci(board.uci(move, chess960=True)).to_square
    elif board.is_en_passant(move):
        kind = state.EN_PASSANT
    elif move.promotion:
        kind = state.PROMOTION + move.promotion - chess.PAWN
    return move.from_square | target << 6 | kind << 12


def move_name(move: int, chess960: bool) -> str:
    origin, target, kind = move & 63, move >> 6 & 63, move >> 12
    if kind == state.CASTLING and not chess960:
        target = origin + (2 if target > origin else -2)
    return chess.Move(origin, target, kind - state.PROMOTION + chess.PAWN if kind > state.PROMOTION else None).uci()
