"""Chess in the library. The moves are coded as Pogon's are, and `compiled/keys.py` computes the same keys."""

from collections.abc import Hashable

import chess

from frontend.game.rules import NULL_MOVE, Position
from frontend.library.storing.coding import Coding
from frontend.pogon.compiled.chess import state
from frontend.pogon.compiled.chess.codes import encode, move_name
from frontend.rules.chess.position import ChessPosition, bitboards_of, board_of

PAWNS_FOR_EXACT_KEY = 11
"""With this many pawns at home, a key stands for one position. With fewer it stands for pawns and material only,
which change less often, so that the index is smaller."""
MULTIPLIER = 0x2545_F491_4F6C_DD1D
LAST_NAMED_PLY = 49
_ALL_BITS = 2**64 - 1


def _hash(*values: int) -> int:
    total = 0
    for value in values:
        total = (total ^ value) * MULTIPLIER & _ALL_BITS
        total ^= total >> 32
    return total


def bitboards(board: chess.Board) -> tuple[int, ...]:
    kinds = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    return *kinds, board.occupied_co[chess.WHITE]


def exact_hash(board: chess.Board) -> int:
    """It leaves castling and en passant out."""
    return _hash(2 - board.turn, *bitboards(board))


def material(board: chess.Board) -> int:
    """Four bits for the number of each kind of piece but the king, first White's and then Black's."""
    white, black, total = board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK], 0
    for kind, pieces in enumerate(bitboards(board)[:5]):
        total += ((pieces & white).bit_count() << 4 * kind) + ((pieces & black).bit_count() << 4 * kind + 20)
    return total


def _home_pawns(board: chess.Board) -> int:
    colours = board.occupied_co
    return board.pawns & (colours[chess.WHITE] & chess.BB_RANK_2 | colours[chess.BLACK] & chess.BB_RANK_7)


class ChessCoding(Coding):
    def code(self, position: Position, move: str) -> int:
        return 0 if move == NULL_MOVE else encode(board_of(position), chess.Move.from_uci(move))

    def move(self, position: Position, code: int) -> str:
        return move_name(code, board_of(position).chess960) if code else NULL_MOVE

    def after(self, position: Position, code: int) -> Position:
        board, kind = board_of(position).copy(stack=False), code >> 12
        promotion = kind - state.PROMOTION + chess.PAWN if kind > state.PROMOTION else None
        board.push(chess.Move(code & 63, code >> 6 & 63, promotion))
        return ChessPosition(position.rules, board)

    def identity(self, position: Position) -> Hashable:
        return bitboards_of(position)

    def index_key(self, position: Position) -> int:
        board = board_of(position)
        if _home_pawns(board).bit_count() >= PAWNS_FOR_EXACT_KEY:
            return exact_hash(board) & 0xFFFF_FFFF
        return _hash(material(board), board.pawns, board.pawns & board.occupied_co[chess.WHITE]) & 0xFFFF_FFFF

    def may_reach(self, position: Position, target: Position) -> bool:
        board, wanted = board_of(position), board_of(target)
        has_enough = board.occupied.bit_count() >= wanted.occupied.bit_count()
        return has_enough and not _home_pawns(wanted) & ~_home_pawns(board)
