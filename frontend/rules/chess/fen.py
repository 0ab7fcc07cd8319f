"""Reading a FEN as people paste it, and refusing positions that engines crash on."""

import re

import chess

from frontend.message import Message, PotezaError, excerpt, mark
from frontend.rules.chess.moves import DASHES

_LONGEST_TEXT = 2000
_TIDY = str.maketrans(dict.fromkeys(DASHES, "-") | dict.fromkeys("_+;,\"'“”„‘’[]\ufeff\u200b\0", " "))
_PLACEMENT = re.compile(r"(?<![\w.])(?:[pnbrqkPNBRQK1-8]+/){7}[pnbrqkPNBRQK1-8]+/?(?!\S)")
_FIELDS = re.compile(
    r"(?:([wbWB])\b\s*)?(?:(-|[KQA-Hkqa-h]{1,4})(?!\S)\s*)?(?:(-|[a-h][1-8])(?!\S)\s*)?"
    r"(?:(\d{1,6})(?!\S)\s*)?(?:(\d{1,6})(?!\S)\s*)?(.*)"
)
_EPD_OPERATION = re.compile(r"(?!moves\s)[a-zA-Z]\w{1,14}\s")
# An operand in quotes is matched too, so that the words in it are passed over.
_EPD_COUNTER = re.compile(r'(?<=\w )"[^"]*"(?=\s*;)|\b(hmvc|fmvn)\s+(\d{1,6})\b')
_IMPOSSIBLE = {
    chess.STATUS_EMPTY_BOARD | chess.STATUS_MISSING_KING: mark("each side needs a king"),
    chess.STATUS_TOO_MANY_KINGS: mark("a side has more than one king"),
    chess.STATUS_PAWNS_ON_BACKRANK: mark("a pawn stands on the first or last rank"),
    chess.STATUS_OPPOSITE_CHECK: mark("the side that is not to move is in check"),
    chess.STATUS_TOO_MUCH_MATERIAL: mark("a side has more pawns or pieces than it could have"),
    chess.STATUS_IMPOSSIBLE_CHECK: mark("no move could have given this check"),
}


def read_fen(text: str, chess960: bool = False, *, composed: bool = False) -> chess.Board:
    """Reads a FEN. Impossible castling rights and en passant squares are dropped; the rights identify Chess960.

    A `composed` position need only be playable, not reachable in a game.
    """
    tidy = " ".join(text[:_LONGEST_TEXT].replace("%20", " ").translate(_TIDY).split())
    placement = _PLACEMENT.search(tidy)
    before = tidy[: placement.start()] if placement else ""
    if not placement or re.search(r"(^|\s)[pnbrqkPNBRQK1-8]+/$", before):
        raise _unreadable(text, Message("it needs eight ranks of pieces, separated by “/”"))
    fields = _FIELDS.fullmatch(tidy[placement.end() :].strip())
    assert fields, "every part of the pattern is optional"
    turn, castling, en_passant, halfmoves, number, rest = fields.groups()
    if rest and not (turn and _EPD_OPERATION.match(rest + " ") and (en_passant or number)):
        raise _unreadable(text, Message("“{text}” is not understood", text=excerpt(rest)))

    operations = dict(_EPD_COUNTER.findall(text[:_LONGEST_TEXT]))
    counters = f"{halfmoves or operations.get('hmvc', 0)} {max(int(number or operations.get('fmvn', 1)), 1)}"
    fen = f"{placement[0].rstrip('/')} {(turn or 'w').lower()} - {en_passant or '-'} {counters}"
    try:
        board = chess.Board(fen, chess960=True)
    except ValueError:
        raise _unreadable(text, Message("each rank must have eight squares")) from None
    try:
        board.set_castling_fen("".join(sorted(set(castling or "-"))))
    except ValueError:
        raise _unreadable(text, Message("“{text}” is not understood", text=castling)) from None
    board.castling_rights = board.clean_castling_rights()
    board.chess960 = chess960 or _needs_chess960(board, castling or "")
    board.castling_rights = board.clean_castling_rights()
    if board.status() & chess.STATUS_INVALID_EP_SQUARE or not board.has_legal_en_passant():
        board.ep_square = None
    status = board.status()
    if composed:
        status &= ~(chess.STATUS_TOO_MUCH_MATERIAL | chess.STATUS_IMPOSSIBLE_CHECK)
    for flags, reason in _IMPOSSIBLE.items():
        if status & flags:
            raise PotezaError("This position is impossible: {reason}.", reason=Message(reason))
    return board


def _needs_chess960(board: chess.Board, castling: str) -> bool:
    """Requires clear evidence of Chess960, because a stale `KQkq` after a king or rook has moved is far commoner."""
    if not board.has_chess960_castling_rights():
        return False
    white, black = (board.clean_castling_rights() & rank for rank in (chess.BB_RANK_1, chess.BB_RANK_8))
    kings = board.kings & chess.BB_RANK_1, board.kings & chess.BB_RANK_8
    mirrored = chess.flip_vertical(white) == black and chess.flip_vertical(kings[0]) == kings[1]
    return bool(castling.strip("KQkq")) or (mirrored and white.bit_count() == 2)


def _unreadable(text: str, reason: Message) -> PotezaError:
    return PotezaError("The FEN “{fen}” cannot be read: {reason}.", fen=excerpt(text, 100), reason=reason)
