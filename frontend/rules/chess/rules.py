"""`Rules` for chess and Chess960."""

import random
from collections.abc import Iterable, Mapping

import chess

from frontend.game.outcome import Side
from frontend.game.rules import Grid, Rules, Square
from frontend.game.tree import Game
from frontend.message import mark
from frontend.rules.chess.position import ChessPosition

_PIECE_NAMES = {
    "wk": mark("white king"),
    "wq": mark("white queen"),
    "wr": mark("white rook"),
    "wb": mark("white bishop"),
    "wn": mark("white knight"),
    "wp": mark("white pawn"),
    "bk": mark("black king"),
    "bq": mark("black queen"),
    "br": mark("black rook"),
    "bb": mark("black bishop"),
    "bn": mark("black knight"),
    "bp": mark("black pawn"),
}

_RIGHTS = {
    "K": mark("White may castle short"),
    "Q": mark("White may castle long"),
    "k": mark("Black may castle short"),
    "q": mark("Black may castle long"),
}


class ChessRules(Rules):
    grid = Grid(tuple("abcdefgh"), tuple("12345678"))
    side_names = (mark("White"), mark("Black"))
    piece_names = _PIECE_NAMES
    rights = _RIGHTS
    file_suffix = ".pgn"

    def __init__(self, name: str) -> None:
        self.name = name

    def start(self) -> ChessPosition:
        board = chess.Board.from_chess960_pos(random.randrange(960)) if self is CHESS960 else chess.Board()
        return ChessPosition(self, board)

    def read_position(self, text: str) -> ChessPosition:
        from frontend.rules.chess.fen import read_fen

        board = read_fen(text, chess960=self is CHESS960)
        return ChessPosition(CHESS960 if board.chess960 else CHESS, board)

    def compose(self, pieces: Mapping[Square, str], side: Side, rights: Iterable[str]) -> str:
        board = chess.BaseBoard.empty()
        for square, piece in pieces.items():
            board.set_piece_at(chess.square(*square), chess.Piece.from_symbol(_symbol(piece)))
        return f"{board.board_fen()} {'wb'[side]} {''.join(rights) or '-'} - 0 1"

    def write(self, game: Game) -> str:
        from frontend.rules.chess.pgn.writer import write_game

        return write_game(game)

    def piece_art(self, piece: str) -> str:
        """Colin Burnett's pieces, which come with python-chess."""
        from chess.svg import PIECES

        drawing = PIECES[_symbol(piece)]
        return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 45 45">{drawing}</svg>'


def _symbol(piece: str) -> str:
    return piece[1].upper() if piece[0] == "w" else piece[1]


CHESS = ChessRules("chess")
CHESS960 = ChessRules("chess960")
