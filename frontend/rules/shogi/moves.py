"""Reading one move: USI, Western, Japanese (as in KIF and KI2) or CSA."""

import re
import unicodedata
from typing import NamedTuple

from rsshogi.core import Board, Move32

from frontend.game.rules import Square
from frontend.message import Message, PotezaError, excerpt
from frontend.rules.shogi.pieces import (
    FROM_CSA,
    FROM_KANJI,
    GRID,
    NUMERALS,
    code,
    kind_moved,
    kind_of,
    pieces_on,
    square_name,
    square_of,
)
from frontend.rules.shogi.refusals import reach, why_no_drop, why_no_move
from frontend.rules.shogi.spelling import western

SIDE_MARKS = "▲△☗☖▼▽"
JAPANESE = re.compile(
    rf"(?:(?:[同仝]\s*)?(?P<file>[1-9{NUMERALS}])(?P<rank>[1-9{NUMERALS}])\s*同?|[同仝])\s*"
    rf"(?P<piece>{'|'.join(sorted(FROM_KANJI, key=len, reverse=True))})"
    r"(?P<hints>[左右直上引寄行入下]{0,2})(?P<action>打|合|不成|ならず|生|成)?(?:\s*\(\s*(?P<origin>[1-9]{2})\s*\))?"
)
_WESTERN = re.compile(
    r"(?P<piece>\+?[PLNSGBRK])?\(?(?P<origin>[1-9][a-i1-9])?\)?(?P<way>[-–x:*'’@])?(?P<target>[1-9][a-i1-9])"
    r"(?P<action>[+=])?[#!?]{0,3}",
    re.IGNORECASE,
)
_CSA = re.compile(r"[+-]?(?P<origin>00|[1-9]{2})(?P<target>[1-9]{2})(?P<piece>[A-Z]{2})")


class _Wish(NamedTuple):
    """What a text says of a move. `None` is for what it leaves open."""

    target: str
    kind: str | None = None
    origin: str | None = None
    is_drop: bool | None = None
    promotes: bool | None = None
    hints: str = ""


def read_move(board: Board, text: str, last_target: str | None) -> str:
    """In USI's spelling. Where promotion is forced, it need not be written."""
    wish = _read_wish(board, unicodedata.normalize("NFKC", text).strip().lstrip(SIDE_MARKS).strip(), last_target)
    if wish is None:
        raise PotezaError("“{move}” is not a move.", move=excerpt(text))
    moves = [move for move in board.legal_moves_move32() if _fits(move, wish)]
    if wish.promotes is False:
        moves = [move for move in moves if not move.is_promotion() or _is_forced(move, moves)]
    if wish.is_drop is None and len(moves) > 1:  # a drop is marked only where a piece on the board could go there too
        moves = [move for move in moves if not move.is_drop()]
    moves = _hinted(moves, wish.hints, -1 if int(board.turn) else 1)
    if not moves:
        raise PotezaError("{move} is not legal: {reason}.", move=excerpt(text), reason=_why_not(board, wish))
    if len(moves) > 1:
        choices = ", ".join(western(board, move.to_usi()) for move in moves)
        raise PotezaError("{move} is ambiguous: it could be {choices}.", move=excerpt(text), choices=choices)
    return moves[0].to_usi()


def _read_wish(board: Board, text: str, last_target: str | None) -> _Wish | None:
    if found := JAPANESE.fullmatch(text):
        target = square_name(found["file"], found["rank"]) if found["file"] else last_target
        origin = square_name(*found["origin"]) if found["origin"] else None
        is_drop = True if found["action"] in ("打", "合") else False if origin or found["hints"] else None
        kind = FROM_KANJI[found["piece"]]
        return _Wish(target, kind, origin, is_drop, found["action"] == "成", found["hints"]) if target else None
    if (found := _CSA.fullmatch(text)) and found["piece"] in FROM_CSA:
        target, kind = square_name(*found["target"]), FROM_CSA[found["piece"]]
        if found["origin"] == "00":
            return _Wish(target, kind, is_drop=True)
        origin = square_name(*found["origin"])
        was_unpromoted = kind[1:] == kind_of(pieces_on(board).get(square_of(origin), "??"))
        return _Wish(target, kind[1:] if was_unpromoted else kind, origin, False, was_unpromoted)
    if found := _WESTERN.fullmatch(text):
        origin = square_name(*found["origin"]) if found["origin"] else None
        is_drop = found["way"] in "*'’@" if found["way"] else False if origin else None
        is_usi = origin and not found["piece"]
        promotes = found["action"] == "+" if found["action"] or is_usi else None
        return _Wish(
            square_name(*found["target"]), found["piece"] and found["piece"].upper(), origin, is_drop, promotes
        )
    return None


def _fits(move: Move32, wish: _Wish) -> bool:
    usi = move.to_usi()
    return (
        usi[2:4] == wish.target
        and wish.kind in (None, kind_moved(move))
        and wish.origin in (None, usi[:2])
        and wish.is_drop in (None, move.is_drop())
        and (move.is_promotion() or not wish.promotes)
    )


def _is_forced(move: Move32, moves: list[Move32]) -> bool:
    return all(other.to_usi() != move.to_usi()[:4] for other in moves)


def _hinted(moves: list[Move32], hints: str, sign: int) -> list[Move32]:
    """First by how the piece moves (up, back, sideways, straight), then by where it stands (left, right)."""

    def start(move: Move32) -> Square:
        """From the target, as the mover sees it."""
        origin, target = square_of(move.to_usi()[:2]), square_of(move.to_usi()[2:4])
        return sign * (origin[0] - target[0]), sign * (origin[1] - target[1])

    for hint in sorted(hints, key=lambda hint: hint in "左右"):
        starts = [start(move) for move in moves]
        if hint in "左右":
            outermost = (min if hint == "左" else max)((right for right, _ in starts), default=0)
            keeps = [right == outermost for right, _ in starts]
        elif hint == "寄":
            keeps = [ahead == 0 for _, ahead in starts]
        elif hint in "引下":
            keeps = [ahead > 0 for _, ahead in starts]
        else:
            keeps = [ahead < 0 and (hint != "直" or right == 0) for right, ahead in starts]
        moves = [move for move, keep in zip(moves, keeps, strict=True) if keep]
    return moves


def _why_not(board: Board, wish: _Wish) -> Message:
    pieces, target, side = pieces_on(board), square_of(wish.target), int(board.turn)
    if wish.origin:
        origin = square_of(wish.origin)
        if wish.kind and pieces.get(origin) != code(side, wish.kind):
            return Message("the mover has no such piece on {square}", square=GRID.name(origin))
        return why_no_move(board, origin, target, wish.promotes or None)
    piece = code(side, wish.kind or "P")
    origins = [at for at in pieces if pieces[at] == piece and target in reach(piece, at, pieces)]
    if wish.is_drop or (wish.is_drop is None and not origins and board.hand_counts(board.turn).get(wish.kind or "")):
        return why_no_drop(board, wish.kind or "P", target)
    if origins and not wish.hints:
        return why_no_move(board, origins[0], target, wish.promotes or None)
    return Message("no such piece can go there")
