"""Why a move was bad: the kinds of reason, the word that stores each, and the sentence that tells it."""

import re
from enum import Enum
from typing import NamedTuple

from frontend.config.i18n import tr, tr_n
from frontend.game.rules import Position, Square
from frontend.text.notation import Notation

_PLIES = re.compile(r"[1-9][0-9]{0,2}")


class ReasonKind(Enum):
    """The values are stored in saved games."""

    HANGING = "hanging"
    FORK = "fork"
    MATE_ALLOWED = "mate"
    MATE_MISSED = "missed"


class Reason(NamedTuple):
    kind: ReasonKind
    reply: Position | None = None
    """The position after the opponent's answer. A missed mate has none."""
    squares: tuple[Square, ...] = ()
    """Where the hanging piece or the two forked pieces stand."""
    plies: int = 0
    """The length of a mate."""

    def word(self) -> str:
        """`hanging=d8h4,h4`, `fork=b5c7,e8,a8`, `mate=h5f7,1` or `missed=3`."""
        parts = [self.reply.move, *map(self.reply.rules.grid.name, self.squares)] if self.reply else []
        if self.plies:
            parts.append(str(self.plies))
        return f"{self.kind.value}={','.join(parts)}"


def read_reason(word: str, tried: Position) -> Reason | None:
    """The reason that `word` gives against the move that led to `tried`, if it fits that position."""
    match re.split("[=,]", word):
        case [ReasonKind.MATE_MISSED.value, plies] if _PLIES.fullmatch(plies):
            return Reason(ReasonKind.MATE_MISSED, plies=int(plies))
        case [kind, text, *details] if move := tried.legal_move(text):
            return _with_reply(kind, tried, tried.after(move), details)
    return None


def _with_reply(kind: str, tried: Position, reply: Position, details: list[str]) -> Reason | None:
    if kind == ReasonKind.MATE_ALLOWED.value and len(details) == 1 and _PLIES.fullmatch(details[0]):
        is_possible = details != ["1"] or not reply.gestures()
        return Reason(ReasonKind.MATE_ALLOWED, reply, plies=int(details[0])) if is_possible else None
    by_name = {tried.rules.grid.name(square): square for square in tried.kinds(reply.side)}
    if not all(name in by_name for name in details):
        return None
    squares, survivors = tuple(by_name[name] for name in details), reply.kinds(reply.side)
    if kind == ReasonKind.HANGING.value and len(squares) == 1 and squares[0] not in survivors:
        return Reason(ReasonKind.HANGING, reply, squares)
    if kind == ReasonKind.FORK.value and len(set(squares)) == len(squares) == 2 and (span := tried.span(reply.move)):
        return Reason(ReasonKind.FORK, reply, squares) if set(squares) <= set(reply.attacks(span[1])) else None
    return None


def reason_text(reason: Reason, tried: Position, notation: Notation) -> str:
    """Translations must keep a piece's name in the nominative, with no word that agrees with its gender."""
    move = notation.move(tried)
    count = reason.plies if tried.rules.numbers_plies else (reason.plies + 1) // 2
    if reason.reply is None:
        return tr_n("{move} misses mate in {count} move.", "{move} misses mate in {count} moves.", count, move=move)
    moves = {"move": move, "reply": notation.move(reason.reply)}
    if reason.kind is ReasonKind.MATE_ALLOWED:
        if count == 1:
            return tr("{move} allows mate with {reply}.", **moves)
        return tr_n(
            "{move} allows mate in {count} move, starting with {reply}.",
            "{move} allows mate in {count} moves, starting with {reply}.",
            count,
            **moves,
        )
    kinds = tried.kinds(tried.side.other)
    first, *others = (tr(kinds[square].name) for square in reason.squares)
    if reason.kind is ReasonKind.HANGING:
        return tr("{move} leaves the {piece} hanging to {reply}.", piece=first, **moves)
    if others == [first]:
        return tr("{move} allows the fork {reply}, which costs a {piece}.", piece=first, **moves)
    return tr("{move} allows {reply}, which forks the {one} and the {other}.", one=first, other=others[0], **moves)
