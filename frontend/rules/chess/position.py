"""`Position` on a python-chess board."""

from collections.abc import Hashable, Mapping

import chess

from frontend.game.outcome import Ending, Outcome, Side
from frontend.game.rules import DIAGONAL, KING, NULL_MOVE, PAWN, STRAIGHT, Gesture, PieceKind, Position, Rules, Square
from frontend.message import PotezaError, mark

_COLOURS = (chess.WHITE, chess.BLACK)
_KINDS = {
    chess.PAWN: PAWN,
    chess.KNIGHT: PieceKind(mark("knight"), 3),
    chess.BISHOP: PieceKind(mark("bishop"), 3, DIAGONAL),
    chess.ROOK: PieceKind(mark("rook"), 5, STRAIGHT),
    chess.QUEEN: PieceKind(mark("queen"), 9, STRAIGHT + DIAGONAL),
    chess.KING: KING,
}
_PAWN_VALUES = {piece_type: kind.value for piece_type, kind in _KINDS.items() if kind is not KING}
_PROMOTIONS = (chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT)
_PLIES_OF_A_THREEFOLD_REPETITION = 8
_FIGURINES = "♔♕♖♗♘"


def _square(square: chess.Square) -> Square:
    return square & 7, square >> 3


def _code(colour: chess.Color, piece_type: chess.PieceType) -> str:
    return ("w" if colour else "b") + chess.piece_symbol(piece_type)


def bitboards_of(position: Position) -> Hashable:
    assert isinstance(position, ChessPosition)
    return position.bitboards()


def board_of(position: Position) -> chess.Board:
    """Returns the python-chess board, for use inside this package only. The board must not be changed."""
    assert isinstance(position, ChessPosition)
    return position.board


class ChessPosition(Position):
    __slots__ = ("_captures", "_fen", "board")

    def __init__(
        self, rules: Rules, board: chess.Board, parent: Position | None = None, move: str = "", notation: str = ""
    ) -> None:
        self.rules = rules
        self.board = board
        self._fen = ""
        self._captures: tuple[str, ...] | None = None if parent else ()
        self.parent = parent
        self.move = move
        self.notation = notation
        self.side = Side.FIRST if board.turn else Side.SECOND
        self.number = board.fullmove_number

    def fen(self) -> str:
        self._fen = self._fen or self.board.fen()
        return self._fen

    def key(self) -> str:
        return self.fen().rsplit(" ", 2)[0]

    def signature(self) -> Hashable:
        return self.bitboards()

    def bitboards(self) -> Hashable:
        """Returns the same facts as `key`, but much faster. The library's index stores a hash of them."""
        board = self.board
        pieces = (board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings)
        en_passant = board.ep_square if board.has_legal_en_passant() else None
        return (*pieces, board.occupied_co[chess.WHITE], board.turn, board.clean_castling_rights(), en_passant)

    def after(self, move: str) -> "ChessPosition":
        return self.after_parsed(chess.Move.from_uci(move), move)

    def after_parsed(self, move: chess.Move, text: str | None = None) -> "ChessPosition":
        board = self.board.copy(stack=False)
        notation = board.san_and_push(move)
        return ChessPosition(self.rules, board, self, text or move.uci(), notation)

    def after_unambiguous(self, move: chess.Move) -> "ChessPosition":
        """For a piece's move that no other piece of its kind can make. It saves the search for such pieces."""
        board, target = self.board.copy(stack=False), move.to_square
        letter = chess.piece_symbol(board.piece_type_at(move.from_square) or chess.KING).upper()
        notation = letter + "x" * (board.occupied >> target & 1) + chess.SQUARE_NAMES[target]
        board.push(move)
        if board.is_check():
            notation += "#" if board.is_checkmate() else "+"
        return ChessPosition(self.rules, board, self, move.uci(), notation)

    def after_null_move(self) -> "ChessPosition | None":
        return None if self.board.is_check() else self.after(NULL_MOVE)

    def read_move(self, text: str, letters: Mapping[str, str] | None = None) -> str:
        return self._parse(text, letters).uci()

    def _parse(self, text: str, letters: Mapping[str, str] | None = None) -> chess.Move:
        from frontend.rules.chess.moves import read_move

        return read_move(self.board, text, letters)

    def legal_move(self, text: str) -> str | None:
        try:
            move = self.board.parse_uci(text)
        except ValueError:
            try:
                move = self._parse(text)
            except PotezaError:
                return None
        if self.board.kings >> move.from_square & 1 and self.board.is_castling(move):
            return self.board.uci(move)
        return move.uci() if move else None

    def spelt(self, notation: str, letters: Mapping[str, str]) -> str:
        shown = _FIGURINES if notation == "figurines" else "".join(letters)
        return self.notation.translate(str.maketrans(self.rules.piece_letters, shown))

    def outcome(self) -> Outcome | None:
        board = self.board
        if not any(board.generate_legal_moves()):
            return Outcome(self.side.other, Ending.MATE) if board.is_check() else Outcome(None, Ending.STALEMATE)
        if not board.pawns and board.is_insufficient_material():
            return Outcome(None, Ending.INSUFFICIENT_MATERIAL)
        if board.halfmove_clock >= 100:
            return Outcome(None, Ending.FIFTY_MOVES)
        if board.halfmove_clock >= _PLIES_OF_A_THREEFOLD_REPETITION and self._occurrences() >= 3:
            return Outcome(None, Ending.REPETITION)
        return None

    def _occurrences(self) -> int:
        count, earlier, occupied = 1, self.parent, self.board.occupied
        for _ in range(self.board.halfmove_clock):
            if not isinstance(earlier, ChessPosition):
                break
            if earlier.board.occupied == occupied and earlier.bitboards() == self.bitboards():
                count += 1
            earlier = earlier.parent
        return count

    def rights(self) -> list[str]:
        tests = self.board.has_kingside_castling_rights, self.board.has_queenside_castling_rights
        holds = [test(colour) for colour in _COLOURS for test in tests]
        return [code for code, held in zip("KQkq", holds, strict=True) if held]

    def can_win(self, side: Side) -> bool:
        return not self.board.has_insufficient_material(_COLOURS[side])

    def pieces(self) -> dict[Square, str]:
        return {_square(at): _code(piece.color, piece.piece_type) for at, piece in self.board.piece_map().items()}

    def kinds(self, side: Side) -> dict[Square, PieceKind]:
        return {
            _square(at): kind
            for piece_type, kind in _KINDS.items()
            for at in chess.scan_forward(self.board.pieces_mask(piece_type, _COLOURS[side]))
        }

    def attacks(self, origin: Square) -> list[Square]:
        return [_square(at) for at in chess.scan_forward(self.board.attacks_mask(chess.square(*origin)))]

    def gestures(self) -> list[Gesture]:
        board = self.board
        moves = [move for move in board.legal_moves if not board.is_castling(move)]
        gestures = [self._gesture(board.turn, move, board.is_capture(move)) for move in moves]
        return gestures + self._castling_gestures(board, list(board.generate_castling_moves()))

    def premoves(self) -> list[Gesture]:
        colour, gestures = not self.board.turn, []
        for origin in chess.scan_forward(self.board.occupied_co[colour]):
            alone = chess.BaseBoard.empty()
            alone.set_piece_at(origin, self.board.piece_at(origin))
            targets = alone.attacks_mask(origin)
            is_pawn = bool(alone.pawns)
            if is_pawn:
                ahead = chess.shift_up if colour else chess.shift_down
                step = ahead(alone.pawns)
                targets |= step | ahead(step & (chess.BB_RANK_3 if colour else chess.BB_RANK_6))
            for target in chess.scan_forward(targets):
                promotes = is_pawn and chess.BB_SQUARES[target] & chess.BB_BACKRANKS
                for promotion in _PROMOTIONS if promotes else (None,):
                    gestures.append(self._gesture(colour, chess.Move(origin, target, promotion), captures=False))
        passed = self.board.copy(stack=False)
        passed.turn = colour
        castlings = self._castling_gestures(passed, list(passed.generate_castling_moves()))
        spans = {(gesture.origin, gesture.target) for gesture in castlings}
        return [gesture for gesture in gestures if (gesture.origin, gesture.target) not in spans] + castlings

    @staticmethod
    def _gesture(colour: chess.Color, move: chess.Move, captures: bool) -> Gesture:
        becomes = _code(colour, move.promotion) if move.promotion else None
        return Gesture(_square(move.from_square), _square(move.to_square), move.uci(), captures, becomes)

    @staticmethod
    def _castling_gestures(board: chess.Board, moves: list[chess.Move]) -> list[Gesture]:
        gestures = []
        for move in moves:
            king = _square(move.from_square)
            rook = _square(chess.Move.from_uci(board.uci(move, chess960=True)).to_square)
            landing = (6 if rook > king else 2, king[1])
            gestures.append(Gesture(king, rook, move.uci()))
            # In Chess960 the king may land one square away, where the gesture means an ordinary king move.
            if abs(landing[0] - king[0]) >= 2 and landing != rook:
                gestures.append(Gesture(king, landing, move.uci()))
        return gestures

    def span(self, move: str) -> tuple[Square, Square] | None:
        if not move or move == NULL_MOVE:
            return None
        parsed = chess.Move.from_uci(move)
        return _square(parsed.from_square), _square(parsed.to_square)

    def checked(self) -> Square | None:
        king = self.board.king(self.board.turn)
        return _square(king) if king is not None and self.board.is_check() else None

    def captured_by(self, side: Side) -> list[str]:
        taken = (piece for piece in self._all_captures() if piece[0] == "bw"[side])
        return sorted(taken, key=lambda piece: -chess.PIECE_SYMBOLS.index(piece[1]))

    def _all_captures(self) -> tuple[str, ...]:
        """Returns all pieces captured so far. Each position caches them, so the next need not scan the whole game."""
        position, unknown = self, []
        while position._captures is None and isinstance(position.parent, ChessPosition):
            unknown.append(position)
            position = position.parent
        for later in reversed(unknown):
            old, victim = position.board, later.board.turn
            lost = old.occupied_co[victim] & ~later.board.occupied_co[victim]
            taken = (_code(victim, old.piece_type_at(chess.lsb(lost)) or chess.PAWN),) if lost else ()
            later._captures, position = (position._captures or ()) + taken, later
        return self._captures or ()

    def material_lead(self, side: Side) -> int:
        def material(colour: chess.Color) -> int:
            return sum(self.board.pieces_mask(kind, colour).bit_count() * n for kind, n in _PAWN_VALUES.items())

        return material(_COLOURS[side]) - material(not _COLOURS[side])
