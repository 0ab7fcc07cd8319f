"""Explains why a move is illegal. rsshogi decides what is legal; this module only chooses the message."""

from collections.abc import Iterator

from rsshogi.core import Board

from frontend.game.rules import Square
from frontend.message import Message, mark
from frontend.rules.shogi.pieces import (
    COLOURS,
    GRID,
    PROMOTABLE,
    SLIDES,
    STEPS,
    code,
    is_stuck,
    kind_of,
    owner,
    pieces_on,
    ranks_to_go,
)
from frontend.rules.shogi.sfen import Pieces


def reach(piece: str, origin: Square, pieces: Pieces) -> Iterator[Square]:
    """Yields the squares that a piece attacks, up to the first piece in each direction, ignoring checks and pins."""
    sign, kind = -1 if owner(piece) else 1, kind_of(piece)
    for directions, furthest in ((STEPS.get(kind, ()), 1), (SLIDES.get(kind, ()), 8)):
        for right, ahead in directions:
            for steps in range(1, furthest + 1):
                target = origin[0] + sign * right * steps, origin[1] + sign * ahead * steps
                if not (min(target) >= 0 and max(target) < 9):
                    break
                yield target
                if target in pieces:
                    break


def may_promote(piece: str, origin: Square, target: Square) -> bool:
    return kind_of(piece) in PROMOTABLE and min(ranks_to_go(owner(piece), at) for at in (origin, target)) < 3


def why_no_drop(board: Board, kind: str, target: Square) -> Message:
    side, pieces = int(board.turn), pieces_on(board)
    if not board.hand_counts(COLOURS[side]).get(kind):
        return Message("no such piece is in hand")
    if target in pieces:
        return Message("a piece can be dropped only on an empty square")
    if is_stuck(side, kind, target):
        return Message("the piece could never move from there")
    if kind == "P" and any(pieces.get((target[0], row)) == code(side, "P") for row in range(9)):
        return Message("two unpromoted pawns may not stand on one file")
    # Whether a drop blocks a check depends only on its square. Only a pawn that gives check can be a forbidden mate.
    faces_king = pieces.get((target[0], target[1] + (-1 if side else 1))) == code(1 - side, "K")
    if board.is_in_check() and not (kind == "P" and faces_king and _blocks_check(board, target)):
        return Message("the king is in check")
    return Message("a pawn may not be dropped to give mate")


def _blocks_check(board: Board, target: Square) -> bool:
    side, pieces = int(board.turn), pieces_on(board)
    with_pawn = pieces | {target: code(side, "P")}
    reached = (at for origin, piece in pieces.items() if owner(piece) != side for at in reach(piece, origin, with_pawn))
    return code(side, "K") not in map(pieces.get, reached)


def why_no_move(board: Board, origin: Square, target: Square, promotes: bool | None = None) -> Message:
    side, pieces = int(board.turn), pieces_on(board)
    piece = pieces.get(origin)
    if piece is None or owner(piece) != side:
        return Message("the mover has no piece on {square}", square=GRID.name(origin))
    if target not in reach(piece, origin, pieces):
        is_blocked = target in reach(piece, origin, {})
        return Message(mark("another piece is in the way") if is_blocked else mark("the piece does not move that way"))
    if target in pieces and owner(pieces[target]) == side:
        return Message("the mover's own piece stands there")
    if promotes and not may_promote(piece, origin, target):
        return Message("the piece cannot promote with this move")
    if promotes is False and is_stuck(side, kind_of(piece), target):
        return Message("the piece must promote there")
    if kind_of(piece) == "K":
        return Message("the king would be in check there")
    return Message(mark("the king is in check") if board.is_in_check() else mark("the piece is pinned to its king"))
