"""Moves that are written down but stand on no position, and so may be illegal.

Those that wait for repair are stored in the notes of the last legal move, so every save keeps them. In
`[%rest 1 Nf3,g1f3,0 ( d4,d2d4,0 ) Nc6,b8c6,1 ]` the format's version comes first. Each move then has its text, its
coordinates, its side and, if there are any, its notes as percent-encoded JSON. Variations follow their move as in PGN.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from frontend.game.notes import NO_NOTES, Notes
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.game.tree import Node
from frontend.message import Message, PotezaError, excerpt

REST, _VERSION = "rest", "1"
_PIECE = re.compile(r"\+?.?")

Letters = Mapping[str, str] | None


@dataclass(slots=True, eq=False)
class Draft:
    text: str
    move: str = ""
    """The coordinates, which are known only if the move has once stood in a game."""
    side: Side | None = None
    notes: Notes = NO_NOTES
    children: "list[Draft]" = field(default_factory=list)

    def line(self) -> "list[Draft]":
        """Returns this move and those that continue it."""
        line = [self]
        while line[-1].children:
            line.append(line[-1].children[0])
        return line

    def is_for(self, position: Position) -> bool:
        return self.side in (None, position.side)

    def played_in(self, position: Position, letters: Letters = None) -> Position | None:
        """Returns the position after the move, or `None` if it is not legal here.

        A move that has stood in a game keeps its squares if it can. Otherwise it is read as a scoresheet would be, so
        `Re1` may become the other rook's move. It never becomes the move of another kind of piece.
        """
        if not self.is_for(position):
            return None
        if self.move and (move := position.legal_move(self.move)) and self._has_piece_of(after := position.after(move)):
            return after
        try:
            after = position.after(position.read_move(self.text, None if self.move else letters))
        except PotezaError:
            return None
        return after if not self.move or self._has_piece_of(after) else None

    def objection(self, position: Position, letters: Letters = None) -> Message:
        """Says why the move cannot be played."""
        if not self.is_for(position):
            return Message("A move is missing before {move}.", move=excerpt(self.text))
        try:
            position.read_move(self.text, None if self.move else letters)
        except PotezaError as error:
            return error.message
        return Message("{move} is not legal in this position.", move=excerpt(self.text))

    def _has_piece_of(self, after: Position) -> bool:
        return _PIECE.findall(after.notation)[:1] == _PIECE.findall(self.text)[:1]


def bare_draft(node: Node) -> Draft:
    """Returns a move without its notes and without those that follow."""
    return Draft(node.position.notation, node.position.move, node.position.side.other)


def draft_of(first: Node) -> Draft:
    """Returns a move with all that follows it, including what waits for repair."""
    top = bare_draft(first)
    waiting = [(first, top)]
    while waiting:
        node, draft = waiting.pop()
        rest = rest_of(node)
        draft.notes = with_rest(node.notes, []) if rest else node.notes
        draft.children = [bare_draft(child) for child in node.children]
        waiting += zip(node.children, draft.children, strict=True)
        draft.children += rest
    return top


def has_rest(node: Node) -> bool:
    """A quick test, which does not prove that the moves can be read."""
    return any(f"[%{REST} " in comment for comment in node.notes.comments)


def rest_of(node: Node) -> list[Draft]:
    """Returns the moves that wait after this one. There are none if the note is damaged or from a later version."""
    words = (node.notes.command(REST) or "").split() if has_rest(node) else []
    try:
        return _read(words[1:]) if words[:1] == [_VERSION] else []
    except (ValueError, IndexError, TypeError, RecursionError):
        return []


def with_rest(notes: Notes, drafts: Sequence[Draft]) -> Notes:
    """Returns the notes with these moves waiting in them, in place of any others."""
    if drafts:
        return notes.with_command(REST, " ".join([_VERSION, *_words(drafts)]))
    notes = notes.with_command(REST, None)
    return notes._replace(comments=tuple(filter(None, notes.comments)))


def _words(drafts: Sequence[Draft]) -> Iterator[str]:
    waiting: list[Sequence[Draft] | str] = [drafts]
    while waiting:
        if isinstance(item := waiting.pop(), str):
            yield item
        elif item:
            first = item[0]
            notes = [json.dumps(first.notes, separators=",:")] if any(first.notes) else []  # type: ignore[arg-type]
            fields = first.text, first.move, "" if first.side is None else str(int(first.side)), *notes
            yield ",".join(quote(one, safe="+=*#:", errors="replace") for one in fields)
            waiting.append(first.children)
            for variation in reversed(item[1:]):
                waiting += [")", [variation], "("]


def _read(words: list[str]) -> list[Draft]:
    top = Draft("")
    lines = [(top, top)]  # Each open line has its last move, and the one before that.
    for word in words:
        before, last = lines[-1]
        if word == "(":
            lines.append((before, before))
        elif word == ")":
            lines.pop()
        else:
            text, move, side, *notes = map(unquote, word.split(","))
            draft = Draft(text, move, Side(int(side)) if side else None)
            if notes:
                comments, glyphs, lead = json.loads(notes[0])
                draft.notes = Notes(tuple(map(str, comments)), tuple(map(int, glyphs)), tuple(map(str, lead)))
            last.children.append(draft)
            lines[-1] = last, draft
    return top.children
