"""Winning by declaration with an entered king, under the 27-point rule."""

from rsshogi.core import Board

from frontend.message import Message
from frontend.rules.shogi.pieces import kind_of, owner, pieces_on, ranks_to_go

_POINTS_NEEDED = (28, 27)
_PIECES_NEEDED = 10
_MAJOR_POINTS = 5


def _points(kind: str) -> int:
    return _MAJOR_POINTS if kind[-1] in "RB" else 1


def objection_to_declaring(board: Board) -> Message | None:
    side = int(board.turn)
    entered = [
        kind_of(piece) for at, piece in pieces_on(board).items() if owner(piece) == side and ranks_to_go(side, at) < 3
    ]
    if "K" not in entered:
        return Message("To declare a win, the king must be in the opponent's camp.")
    entered.remove("K")
    if board.is_in_check():
        return Message("A win cannot be declared in check.")
    if len(entered) < _PIECES_NEEDED:
        return Message(
            "To declare a win, ten other pieces must be in the opponent's camp, not {count}.", count=len(entered)
        )
    points = sum(map(_points, entered)) + sum(_points(kind) * n for kind, n in board.hand_counts(board.turn).items())
    if points < _POINTS_NEEDED[side]:
        return Message(
            "To declare a win takes {needed} points in the opponent's camp and in hand, not {count}.",
            needed=_POINTS_NEEDED[side],
            count=points,
        )
    return None
