"""`Rules` for chess and Chess960."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

import chess

from frontend.game.outcome import Side
from frontend.game.rules import Grid, Position, Rules, Square, Tablebase
from frontend.game_specs import FAMILIES
from frontend.message import Message, mark
from frontend.rules.chess.position import ChessPosition

if TYPE_CHECKING:
    import random

_RANDOM_PLIES = 6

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
    family = "chess"
    grid = Grid(tuple("abcdefgh"), tuple("12345678"))
    side_names = FAMILIES[family].side_names
    piece_names = _PIECE_NAMES
    white = Side.FIRST
    rights = _RIGHTS
    piece_sets: Mapping[str, str] = {"classic": mark("Classic")}
    notations: Mapping[str, str] = {"letters": mark("Letters"), "figurines": mark("Figurines")}
    piece_letters = mark("KQRBN")
    position_format = "FEN"
    move_prompt = mark("Type a move: Nf3")
    book_suffix = ".bin"
    book_format = "Polyglot"
    winning_slope = 0.00368208  # Lichess fitted this to its players' games.
    has_null_move = True
    has_opening_names = has_tablebases = True

    def __init__(self, name: str, is_shuffled: bool = False) -> None:
        self.name, self.is_shuffled = name, is_shuffled

    def start(self) -> ChessPosition:
        if not self.is_shuffled:
            return ChessPosition(self, chess.Board())
        import random

        return ChessPosition(self, chess.Board.from_chess960_pos(random.randrange(960)))

    def read_position(self, text: str) -> ChessPosition:
        from frontend.rules.chess.fen import read_fen

        board = read_fen(text, chess960=self.is_shuffled)
        return ChessPosition(CHESS960 if board.chess960 else CHESS, board)

    def compose(
        self,
        pieces: Mapping[Square, str],
        hands: Mapping[Square, int],
        side: Side,
        rights: Iterable[str],
        like: Position,
    ) -> str:
        board = chess.BaseBoard.empty()
        for square, piece in pieces.items():
            board.set_piece_at(chess.square(*square), chess.Piece.from_symbol(_symbol(piece)))
        en_passant_and_counters = " ".join(like.fen().split()[3:])
        return f"{board.board_fen()} {'wb'[side]} {''.join(rights) or '-'} {en_passant_and_counters}"

    def random_opening(self, rng: "random.Random") -> ChessPosition:
        """Moves pawns and minor pieces to safe squares. Retries until there is no check, capture or mate in one."""
        while True:
            board = chess.Board.from_chess960_pos(rng.randrange(960)) if self.is_shuffled else chess.Board()
            position = ChessPosition(self, board)
            for _ in range(_RANDOM_PLIES):
                board = position.board
                moves = board.generate_legal_moves(board.pawns | board.knights | board.bishops)
                safe = [move for move in moves if not board.is_attacked_by(not board.turn, move.to_square)]
                position = position.after(rng.choice(safe).uci()) if safe else position
            board = position.board
            is_quiet = not position.checked() and not any(board.generate_legal_captures())
            if is_quiet and not any(position.after(move.uci()).outcome() for move in list(board.legal_moves)):
                return position

    def open_tablebase(self, folders: str) -> Tablebase:
        from frontend.rules.chess.tablebase import Syzygy

        return Syzygy(folders)

    def spell_out(self, text: str, letters: Mapping[str, str], say: Callable[[Message], str]) -> str:
        from frontend.rules.chess.spelling_out import spell_out

        return spell_out(text, letters, say)

    def piece_art(self, piece: str, piece_set: str, flipped: bool) -> str:
        """Colin Burnett's pieces, which come with python-chess."""
        from chess.svg import PIECES

        drawing = PIECES[_symbol(piece)]
        return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 45 45">{drawing}</svg>'


def _symbol(piece: str) -> str:
    return piece[1].upper() if piece[0] == "w" else piece[1]


CHESS = ChessRules("chess")
CHESS960 = ChessRules("chess960", is_shuffled=True)
