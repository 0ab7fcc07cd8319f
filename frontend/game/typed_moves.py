"""Several moves as they are typed or pasted, such as `10... e5 11. O-O-O! {Risky}`. No move is judged here."""

import re
from typing import NamedTuple

from frontend.game.drafts import Draft
from frontend.game.glyphs import for_mover, split_glyphs, with_glyph
from frontend.game.notes import Notes
from frontend.game.outcome import Side
from frontend.game.rules import Position, Rules
from frontend.message import PotezaError, excerpt

_END = r"(?![^\s{}(),;])"
_TOKEN = re.compile(
    r"\{(?P<comment>[^{}]*)\}|(?P<open>\()|(?P<close>\))"
    rf"|(?P<result>1-0|0-1|1/2-1/2|½-½|\*){_END}"
    rf"|(?P<number>[1-9][0-9]{{0,3}})(?P<dots>(?: ?[.…])+|{_END})"
    rf"|(?P<skip>[.…,;]+|e\.p\.)"
    r"|(?P<word>[▲△☗☖]?(?:同\s*)?[^\s{}(),;▲△☗☖][^\s{}(),;$▲△☗☖]*(?:\((?:[0-9]{2}|[QRBN])\)[+#!?]*)?)"
    r"|(?P<other>\S)"
)


class TypedMoves(NamedTuple):
    drafts: list[Draft]
    """The first move and its variations."""
    number: int | None
    """The number of the first move, if it has one."""

    def is_numbered_for(self, position: Position) -> bool:
        return self.number == position.number and self.drafts[0].is_for(position)


def read_moves(text: str, rules: Rules) -> TypedMoves:
    """Raises a `PotezaError` if there is no move, or if some of the text has no place."""
    top = Draft("")
    lines = [(top, top)]  # Each open line has its last move, and the one before that.
    number, side, lead, is_over = None, None, tuple[str, ...](), False
    for token in _TOKEN.finditer(text):
        kind, (before, last) = token.lastgroup, lines[-1]
        has_move = last is not before
        if kind == "comment":
            comment = " ".join(token[kind].split())
            if comment and has_move:
                last.notes = last.notes._replace(comments=(*last.notes.comments, comment))
            elif comment:
                lead += (comment,)
        elif is_over or kind == "other" or (kind == "open" and not has_move):
            raise _misplaced(text, token.start())
        elif kind == "open":
            lines.append((before, before))
        elif kind == "close":
            if len(lines) == 1 or not has_move:
                raise _misplaced(text, token.start())
            lines.pop()
        elif kind == "result":
            is_over = len(lines) == 1
        elif kind == "dots":
            number = number if top.children else int(token["number"])
            is_second = token[kind].count(".") > 1 or "…" in token[kind]
            side = None if rules.numbers_plies else Side(is_second)
        elif kind == "word":
            move, glyphs = split_glyphs(token[kind])
            if move:
                draft = Draft(move, side=side, notes=Notes(lead=lead))
                last.children.append(draft)
                lines[-1], side, lead = (last, draft), None, ()
            elif not has_move:
                raise _misplaced(text, token.start())
            _add_glyphs(*lines[-1], glyphs, is_number=token[kind].startswith("$"))
    if not top.children:
        raise _misplaced(text, 0)
    return TypedMoves(top.children, number)


def _add_glyphs(before: Draft, draft: Draft, typed: list[int], is_number: bool) -> None:
    """A symbol such as `↑` is the mover's. A number such as `$37` already says whose it is."""
    glyphs = draft.notes.glyphs
    mover = draft.side if draft.side is not None else Side.SECOND if before.side is Side.FIRST else Side.FIRST
    for glyph in typed:
        glyphs = with_glyph(glyphs, glyph if is_number else for_mover(glyph, mover))
    draft.notes = draft.notes._replace(glyphs=glyphs)


def _misplaced(text: str, at: int) -> PotezaError:
    return PotezaError("“{move}” is not a move.", move=excerpt(text[at : at + 120], 30))
