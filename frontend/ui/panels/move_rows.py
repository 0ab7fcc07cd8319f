"""A game laid out for the move list: the main line in pairs, with comments and variations between them."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from frontend.game.glyphs import GLYPHS, MOVE_GLYPHS
from frontend.game.notes import prose
from frontend.game.tree import Node
from frontend.text.notation import Notation

# Japanese and Chinese have no spaces, and a line may end after any of their characters.
_WORD = r"(\s*)([\u3040-\u9fff][、。」）]*|[^\s\u3040-\u9fff]+)"  # slow to compile, so not at start-up


@dataclass(slots=True)
class Pair:
    number: int
    moves: list[Node | None] = field(default_factory=lambda: [None, None])


class Word(NamedTuple):
    text: str
    node: Node
    is_move: bool = False
    is_joined: bool = False
    """To the word before, without a space."""


Row = Pair | list[Word]


def glyph_text(node: Node) -> str:
    glyphs = sorted(node.notes.glyphs, key=lambda glyph: glyph not in MOVE_GLYPHS)
    return "".join(MOVE_GLYPHS.get(glyph) or f" {GLYPHS.get(glyph, f'${glyph}')}" for glyph in glyphs)


def _words(text: str, node: Node) -> list[Word]:
    return [Word(found[2], node, is_joined=bool(found.start()) and not found[1]) for found in re.finditer(_WORD, text)]


def rows_of(root: Node, notation: Notation) -> list[Row]:
    rows: list[Row] = [_words(root.notes.text, root)] if root.notes.text else []
    for node in root.continuation():
        before = node.position.parent
        assert before is not None
        if node.notes.lead and (lead := prose(node.notes.lead)):
            rows.append(_words(lead, node))
        pair = rows[-1] if rows else None
        column = (before.number - 1) % 2 if before.rules.numbers_plies else before.side
        if not column or not isinstance(pair, Pair):
            pair = Pair(before.number)
            rows.append(pair)
        pair.moves[column] = node
        if node.notes.comments and (text := node.notes.text):
            rows.append(_words(text, node))
        rows += [_variation(first, notation) for first in node.siblings[1:]]
    return rows


def _variation(first: Node, notation: Notation) -> list[Word]:
    words: list[Word] = []
    waiting: list[Node | Word] = [first]
    while waiting:
        item = waiting.pop()
        if isinstance(item, Word):
            words.append(item)
            continue
        words += _words(prose(item.notes.lead), item)
        text = notation.numbered(item.position, always=not (words and words[-1].is_move))
        words += [Word(text + glyph_text(item), item, is_move=True), *_words(item.notes.text, item)]
        waiting += item.children[:1]
        if item.siblings[0] is item:
            for other in reversed(item.siblings[1:]):
                waiting += [Word(")", other), other, Word("(", other)]
    return words
