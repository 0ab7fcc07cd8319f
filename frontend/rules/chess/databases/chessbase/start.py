"""Reading the position from which a game starts."""

import chess

from frontend.message import PotezaError
from frontend.rules.chess.databases.binary import Cursor, DamageError, damaged
from frontend.rules.chess.databases.chessbase.moves import LETTERS, SQUARE_NAMES
from frontend.rules.chess.position import ChessPosition
from frontend.rules.chess.rules import CHESS, CHESS960

_BOARD_BYTES = 24
_BLACK_TO_MOVE = 0x10
_RIGHTS = {"K": 2, "Q": 1, "k": 8, "q": 4}
"""The bit of each castling right, in the order in which Chess960's rooks are stored."""


def read_start(cursor: Cursor, is_chess960: bool) -> ChessPosition:
    _, state, rights, number = cursor.take(4)
    board = _read_board(cursor.take(_BOARD_BYTES))
    rooks = cursor.take(8)[2:6] if is_chess960 else bytes([255] * 4)
    castling = "".join(
        _right(letter, rook, board) for (letter, bit), rook in zip(_RIGHTS.items(), rooks, strict=True) if rights & bit
    )
    side, rank = "b3" if state & _BLACK_TO_MOVE else "w6"
    en_passant = "abcdefgh"[(state & 15) - 1] + rank if 1 <= state & 15 <= 8 else "-"
    fen = f"{board.board_fen()} {side} {castling or '-'} {en_passant} 0 {number or 1}"
    try:
        return (CHESS960 if is_chess960 else CHESS).read_position(fen)
    except PotezaError as error:
        raise DamageError("{problem}", problem=error.message) from None


def _read_board(data: bytes) -> chess.BaseBoard:
    """An empty square is a 0 bit. Any other is a 1, a bit for the colour, and three for the piece."""
    board, bits, at = chess.BaseBoard.empty(), "".join(f"{byte:08b}" for byte in data) + "0" * 64, 0
    for name in SQUARE_NAMES:
        if bits[at] == "1":
            if not 0 < (kind := int(bits[at + 2 : at + 5], 2)) < len(LETTERS):
                raise damaged()
            letter = LETTERS[kind].lower() if bits[at + 1] == "1" else LETTERS[kind]
            board.set_piece_at(chess.parse_square(name), chess.Piece.from_symbol(letter))
            at += 4
        at += 1
    return board


def _right(letter: str, rook: int, board: chess.BaseBoard) -> str:
    """Names the rook's file. Some games store no valid square, and then the letter stands for the outermost rook."""
    is_white = letter.isupper()
    if rook < 64 and board.piece_at(chess.parse_square(SQUARE_NAMES[rook])) == chess.Piece(chess.ROOK, is_white):
        return SQUARE_NAMES[rook][0].upper() if is_white else SQUARE_NAMES[rook][0]
    return letter
