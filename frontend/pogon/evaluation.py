"""The evaluations that are sums over squares: `Material` and `Tables`. Scores are centipawns from White's view."""

import chess

from frontend.pogon.tables import Tables

PIECE_VALUES = (0, 100, 320, 330, 500, 900, 0)
"""The values are indexed by python-chess's piece type."""

ENDING_PIECES = 4
"""With no more pieces than this, pawns and kings aside, a king belongs in the centre."""
CENTRE_BONUS = 12
CLOSING_IN_BONUS = 8
DECISIVE_LEAD = 300

EDGE_DISTANCE = [min(square & 7, 7 - (square & 7)) + min(square >> 3, 7 - (square >> 3)) for square in range(64)]


def is_mopping_up(board: chess.Board) -> bool:
    """Whether the mover is a rook or more ahead of an opponent who has only pawns left."""
    own, other = (
        sum(PIECE_VALUES[kind] * board.pieces_mask(kind, colour).bit_count() for kind in chess.PIECE_TYPES)
        for colour in (board.turn, not board.turn)
    )
    return (
        not board.occupied_co[not board.turn] & ~board.pawns & ~board.kings and own - other >= PIECE_VALUES[chess.ROOK]
    )


class Evaluation:
    def __init__(self, tables: Tables | None) -> None:
        """Without tables, it counts material alone."""
        self.has_tables = tables is not None
        white = [
            [value + (tables or {}).get(kind, [0] * 64)[square] for square in range(64)]
            for kind, value in enumerate(PIECE_VALUES)
        ]
        black = [[-values[chess.square_mirror(square)] for square in range(64)] for values in white]
        self.values = (black, white)
        """The values are indexed by colour, piece type and square."""

    def total(self, board: chess.Board) -> int:
        return sum(self.values[piece.color][piece.piece_type][square] for square, piece in board.piece_map().items())

    def change(self, board: chess.Board, move: chess.Move) -> int | None:
        """Returns what a move adds to the total, or `None` for castling and en passant, which touch more squares."""
        kind = board.piece_type_at(move.from_square) or 0
        if (kind == chess.KING and board.is_castling(move)) or (
            kind == chess.PAWN and move.to_square == board.ep_square
        ):
            return None
        own = self.values[board.turn]
        change = own[move.promotion or kind][move.to_square] - own[kind][move.from_square]
        victim = board.piece_type_at(move.to_square)
        return change - self.values[not board.turn][victim][move.to_square] if victim else change

    def ending(self, board: chess.Board, total: int) -> int:
        """Returns the correction for an endgame, since the kings' table is meant for the middle game.

        Both kings should head for the centre, and the winning side's king should approach the other.
        """
        if not self.has_tables or (board.occupied & ~board.pawns & ~board.kings).bit_count() > ENDING_PIECES:
            return 0
        white, black = board.king(chess.WHITE) or 0, board.king(chess.BLACK) or 0
        score = CENTRE_BONUS * (EDGE_DISTANCE[white] - EDGE_DISTANCE[black])
        score -= self.values[chess.WHITE][chess.KING][white] + self.values[chess.BLACK][chess.KING][black]
        if abs(total) > DECISIVE_LEAD:
            loser = black if total > 0 else white
            pressure = CLOSING_IN_BONUS * (14 - chess.square_manhattan_distance(white, black))
            pressure += CENTRE_BONUS * (6 - EDGE_DISTANCE[loser])
            score += pressure if total > 0 else -pressure
        return score
