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
    r"(?P<modifiers>[左右直上引寄行入下]{0,2})(?P<action>打|合|不成|ならず|生|成)?(?:\s*\(\s*(?P<origin>[1-9]{2}|00)\s*\))?"
)
_WESTERN = re.compile(
    r"(?P<piece>\+?[PLNSGBRK])?\(?(?P<origin>[1-9][a-i1-9])?\)?(?P<way>[-–x:*'’@])?(?P<target>[1-9][a-i1-9])"
    r"(?P<action>[+=])?[#!?]{0,3}",
    re.IGNORECASE,
)
_CSA = re.compile(r"[+-]?(?P<origin>00|[1-9]{2})(?P<target>[1-9]{2})(?P<piece>[A-Z]{2})")
_SQUARE_NUMBERS = {f"{number // 9 + 1}{'abcdefghi'[number % 9]}": number for number in range(81)}
"""rsshogi has a move's target in the lowest seven bits of its number."""


class _MovePattern(NamedTuple):
    """What a text specifies about a move. A field that the text leaves open is `None`."""

    target: str
    kind: str | None = None
    origin: str | None = None
    is_drop: bool | None = None
    promotes: bool | None = None
    modifiers: str = ""


def read_move(board: Board, text: str, last_target: str | None) -> str:
    """Returns the move in USI notation. A forced promotion need not be written in the text."""
    pattern = _read_pattern(board, unicodedata.normalize("NFKC", text).strip().lstrip(SIDE_MARKS).strip(), last_target)
    if pattern is None:
        raise PotezaError("“{move}” is not a move.", move=excerpt(text))
    target = _SQUARE_NUMBERS.get(pattern.target)
    moves = [move for move in board.legal_moves_move32() if int(move) & 127 == target and _fits(move, pattern)]
    if pattern.promotes is False:
        moves = [move for move in moves if not move.is_promotion() or _is_forced(move, moves)]
    # A drop is marked only where a piece on the board could go there too.
    if pattern.is_drop is None and len(moves) > 1:
        moves = [move for move in moves if not move.is_drop()]
    moves = _matching_modifiers(moves, pattern.modifiers, -1 if int(board.turn) else 1)
    if not moves:
        raise PotezaError("{move} is not legal: {reason}.", move=excerpt(text), reason=_why_not(board, pattern))
    if len(moves) > 1:
        choices = ", ".join(western(board, move.to_usi()) for move in moves)
        raise PotezaError("{move} is ambiguous: it could be {choices}.", move=excerpt(text), choices=choices)
    return moves[0].to_usi()


def _read_pattern(board: Board, text: str, last_target: str | None) -> _MovePattern | None:
    if found := JAPANESE.fullmatch(text):
        target = square_name(found["file"], found["rank"]) if found["file"] else last_target
        from_hand = found["origin"] == "00" or found["action"] in ("打", "合")
        origin = square_name(*found["origin"]) if found["origin"] not in (None, "00") else None
        is_drop = True if from_hand else False if origin or found["modifiers"] else None
        kind = FROM_KANJI[found["piece"]]
        return (
            _MovePattern(target, kind, origin, is_drop, found["action"] == "成", found["modifiers"]) if target else None
        )
    if (found := _CSA.fullmatch(text)) and found["piece"] in FROM_CSA:
        target, kind = square_name(*found["target"]), FROM_CSA[found["piece"]]
        if found["origin"] == "00":
            return _MovePattern(target, kind, is_drop=True)
        origin = square_name(*found["origin"])
        was_unpromoted = kind[1:] == kind_of(pieces_on(board).get(square_of(origin), "??"))
        return _MovePattern(target, kind[1:] if was_unpromoted else kind, origin, False, was_unpromoted)
    if found := _WESTERN.fullmatch(text):
        origin = square_name(*found["origin"]) if found["origin"] else None
        is_drop = found["way"] in "*'’@" if found["way"] else False if origin else None
        is_usi = origin and not found["piece"]
        promotes = found["action"] == "+" if found["action"] or is_usi else None
        return _MovePattern(
            square_name(*found["target"]), found["piece"] and found["piece"].upper(), origin, is_drop, promotes
        )
    return None


def _fits(move: Move32, pattern: _MovePattern) -> bool:
    usi = move.to_usi()
    return (
        pattern.kind in (None, kind_moved(move))
        and pattern.origin in (None, usi[:2])
        and pattern.is_drop in (None, move.is_drop())
        and (move.is_promotion() or not pattern.promotes)
    )


def _is_forced(move: Move32, moves: list[Move32]) -> bool:
    return all(other.to_usi() != move.to_usi()[:4] for other in moves)


def _matching_modifiers(moves: list[Move32], modifiers: str, sign: int) -> list[Move32]:
    """Filters by the Japanese modifiers: first direction (up, back, sideways, straight), then place (left, right)."""

    def start(move: Move32) -> Square:
        """Returns the origin's offset from the target, as the mover sees it."""
        origin, target = square_of(move.to_usi()[:2]), square_of(move.to_usi()[2:4])
        return sign * (origin[0] - target[0]), sign * (origin[1] - target[1])

    for modifier in sorted(modifiers, key=lambda modifier: modifier in "左右"):
        starts = [start(move) for move in moves]
        if modifier in "左右":
            outermost = (min if modifier == "左" else max)((right for right, _ in starts), default=0)
            keeps = [right == outermost for right, _ in starts]
        elif modifier == "寄":
            keeps = [ahead == 0 for _, ahead in starts]
        elif modifier in "引下":
            keeps = [ahead > 0 for _, ahead in starts]
        else:
            keeps = [ahead < 0 and (modifier != "直" or right == 0) for right, ahead in starts]
        moves = [move for move, keep in zip(moves, keeps, strict=True) if keep]
    return moves


def _why_not(board: Board, pattern: _MovePattern) -> Message:
    pieces, target, side = pieces_on(board), square_of(pattern.target), int(board.turn)
    if pattern.origin:
        origin = square_of(pattern.origin)
        if pattern.kind and pieces.get(origin) != code(side, pattern.kind):
            return Message("the mover has no such piece on {square}", square=GRID.name(origin))
        return why_no_move(board, origin, target, pattern.promotes or None)
    piece = code(side, pattern.kind or "P")
    origins = [at for at in pieces if pieces[at] == piece and target in reach(piece, at, pieces)]
    if pattern.is_drop or (
        pattern.is_drop is None and not origins and board.hand_counts(board.turn).get(pattern.kind or "")
    ):
        return why_no_drop(board, pattern.kind or "P", target)
    if origins and not pattern.modifiers:
        return why_no_move(board, origins[0], target, pattern.promotes or None)
    return Message("no such piece can go there")
