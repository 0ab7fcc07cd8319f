"""Reading one move as people write it. A spelling is accepted only where it has a single legal reading."""

import re
from collections.abc import Mapping

import chess

from frontend.message import PotezaError, excerpt

DASHES = "‐‑‒–—―−"
_TIDY = str.maketrans(
    dict(zip("♔♕♖♗♘♚♛♜♝♞", "KQRBNKQRBN", strict=True))
    | dict.fromkeys(DASHES, "-")
    | dict.fromkeys("×✕:х", "x")
    | dict.fromkeys("♙♟\ufe0e\ufe0f ", "")
    | dict(zip("асеОо", "aceOo", strict=True))  # Cyrillic letters that look the same
)
_SUFFIX = re.compile(r"(?:[+#†‡!?]|e\.?p\.?)+$")
_CASTLING = re.compile(r"[0Oo]-?[0Oo](-?[0Oo])?")
_MOVE = re.compile(r"([^\W\d_])??([a-h])?([1-8])?[-xX]?([a-h])([1-8])[=/(]?([^\W\d_x])?\)?x?")
_SHORT_PAWN_CAPTURE = re.compile(r"([a-h])x?([a-h])")
_PASSES = ("--", "Z0", "0000", "@@@@", "null")
_PIECES = {"K": chess.KING, "Q": chess.QUEEN, "R": chess.ROOK, "B": chess.BISHOP, "N": chess.KNIGHT, "P": chess.PAWN}


def read_move(board: chess.Board, text: str, letters: Mapping[str, str] | None = None) -> chess.Move:
    written = _SUFFIX.sub("", text.strip().translate(_TIDY))
    if written in _PASSES:
        moves: list[chess.Move] | None = [] if board.is_check() else [chess.Move.null()]
    else:
        moves = _readings(board, written, letters or {})
        # "bc4" is a pawn's move if it can be, and otherwise a bishop's; "E4" is typed with caps lock on.
        for respelt in (written[:1].upper() + written[1:], written.lower()):
            if not moves and respelt != written and not (respelt[0] == "b" and written[1:].islower()):
                moves = _readings(board, respelt, letters or {}) or moves
    if moves is None:
        raise PotezaError("“{move}” is not a move.", move=excerpt(text))
    if not moves:
        raise PotezaError("{move} is not legal in this position.", move=excerpt(text))
    if len(moves) > 1:
        choices = ", ".join(sorted(board.san(move) for move in moves))
        raise PotezaError("{move} is ambiguous: it could be {choices}.", move=excerpt(text), choices=choices)
    return moves[0]


def _readings(board: chess.Board, text: str, letters: Mapping[str, str]) -> list[chess.Move] | None:
    """Returns the legal moves that fit the text, or `None` if the text does not look like a move."""
    if found := _CASTLING.fullmatch(text):
        return [move for move in board.generate_castling_moves() if board.is_queenside_castling(move) == bool(found[1])]
    if found := _SHORT_PAWN_CAPTURE.fullmatch(text):
        origins, targets = (chess.BB_FILES[chess.FILE_NAMES.index(file)] for file in found.groups())
        return list(board.generate_legal_captures(origins & board.pawns, targets))
    if not (found := _MOVE.fullmatch(text)):
        return None
    letter, file, rank, target_file, target_rank, promoted = found.groups()
    piece, promotion = (
        _PIECES.get(letters.get(one.upper(), one.upper())) if one else None for one in (letter, promoted)
    )
    if (letter and not piece) or (promoted and not promotion):
        return None

    target = chess.parse_square(target_file + target_rank)
    origins = chess.BB_ALL
    if file:
        origins &= chess.BB_FILES[chess.FILE_NAMES.index(file)]
    if rank:
        origins &= chess.BB_RANKS[int(rank) - 1]
    if piece or not (file and rank):
        origins &= board.pieces_mask(piece or chess.PAWN, board.turn)
        if (piece or chess.PAWN) == chess.PAWN and not file and "x" not in text:
            origins &= chess.BB_FILES[chess.square_file(target)]
    moves = board.generate_legal_moves(origins, chess.BB_SQUARES[target] & ~board.occupied_co[board.turn])
    fitting = [move for move in moves if promotion in (None, move.promotion)]
    if not fitting and not promotion and ((file and rank) or piece == chess.KING):
        castlings = board.generate_castling_moves(origins)
        return [move for move in castlings if _castles_to(board, move, target, onto_rook=bool(file and rank))]
    return fitting


def _castles_to(board: chess.Board, move: chess.Move, target: chess.Square, onto_rook: bool) -> bool:
    landing = chess.square(6 if board.is_kingside_castling(move) else 2, chess.square_rank(move.from_square))
    return onto_rook and (target == landing or board.uci(move, chess960=True)[2:] == chess.square_name(target))
