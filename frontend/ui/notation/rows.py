"""A game divided into the rows of the notation: the main line in pairs, with comments and variations between them.

The rows are kept in sections of a few dozen moves. An edit rebuilds only its own section and those that enclose it, so
it costs about the same in a tree of any size.
"""

import contextlib
from enum import Enum, auto
from typing import Any

from frontend.document.document import Change
from frontend.game.notes import prose
from frontend.game.tree import Game, Node

_MOVES_IN_A_SECTION = 32
_NEAR_ROWS = 100


class Kind(Enum):
    PAIR = auto()
    LEAD = auto()  # A comment before a move of the main line.
    COMMENT = auto()
    VARIATION = auto()  # Moves and their comments, up to the next move that has alternatives.


class Row:
    __slots__ = ("contents", "depth", "height", "is_folded", "kind", "layout", "nodes")

    def __init__(self, kind: Kind, nodes: tuple[Node, ...], depth: int, is_folded: bool, contents: object) -> None:
        self.kind, self.nodes, self.depth, self.is_folded = kind, nodes, depth, is_folded
        self.contents = contents
        """A row is used again for as long as this is unchanged."""
        self.height = 0
        self.layout: Any = None
        """The view keeps its measurements here and in `height`."""

    @property
    def starts_variation(self) -> bool:
        return self.kind is Kind.VARIATION and self.nodes[0].siblings[:1] != self.nodes[:1]


class _Section:
    __slots__ = ("depth", "following", "is_stale", "outer", "rows")

    def __init__(self, depth: int) -> None:
        self.depth = depth
        self.rows: list[Row] = []
        self.following: Node | None = None
        self.outer: _Section | None = None
        self.is_stale = False


def column_of(node: Node) -> int:
    """0 for the first move of a pair, 1 for the second."""
    position = node.position
    return position.number % 2 if position.rules.numbers_plies else position.side.other


def _starts_section(node: Node) -> bool:
    return node.position.turns % _MOVES_IN_A_SECTION == 0 and not column_of(node)


class Outline:
    def __init__(self, game: Game, row_height: int) -> None:
        """`row_height` is what a row is taken to be until the view has measured it."""
        self.game = game
        self.rows: list[Row] = []
        self.row_of: dict[Node, Row] = {}
        self._row_height = row_height
        self._sections: dict[Node, _Section] = {}
        self._section_of: dict[Node, _Section] = {}
        self._known: dict[tuple[Kind, Node], Row] = {}
        self._last_index = 0
        self._folded: set[Node] = set()
        self._build()

    def apply(self, change: Change) -> None:
        for node in change.notes:
            self._invalidate(node)
        for parent, old in change.children.items():
            for node in (parent, *old, *parent.children):
                self._invalidate(node)
        self._build()

    def index_of(self, row: Row) -> int | None:
        """The search begins near the last result, because the row that is wanted is nearly always close to it."""
        for start in (max(0, self._last_index - _NEAR_ROWS), 0):
            with contextlib.suppress(ValueError):
                self._last_index = self.rows.index(row, start)
                return self._last_index
        return None

    def is_folded(self, first: Node) -> bool:
        return first in self._folded and first.siblings[0] is not first

    def set_folded(self, firsts: list[Node], is_folded: bool) -> None:
        """`firsts` are the first moves of variations."""
        for first in firsts:
            (self._folded.add if is_folded else self._folded.discard)(first)
            self._invalidate(first)
        self._build()

    def _invalidate(self, node: Node) -> None:
        section = self._section_of.get(node)
        while section:
            section.is_stale, section = True, section.outer

    def _build(self) -> None:
        root = self.game.root
        self.rows = [self._row(Kind.COMMENT, [root])] if root.notes.text else []
        if root.children:
            self._add_line(self.rows, root.children[0], 0, None)

    def _add_line(self, rows: list[Row], first: Node | None, depth: int, outer: _Section | None) -> None:
        while first:
            section = self._sections.get(first)
            if section is None or section.is_stale or section.depth != depth:
                self._sections[first] = section = self._section(first, depth)
            section.outer = outer
            rows += section.rows
            first = section.following

    def _section(self, first: Node, depth: int) -> _Section:
        section, node = _Section(depth), first
        run: list[Node] = []
        rows = section.rows
        while True:
            self._section_of[node] = section
            if depth and node is first and self.is_folded(first):
                rows.append(self._row(Kind.VARIATION, [first], depth, is_folded=True))
                return section
            notes, siblings = node.notes, node.siblings
            following = node.children[0] if node.children else None
            is_last = following is None or _starts_section(following)
            alternatives = siblings[1:] if siblings[0] is node else ()
            if not depth and notes.lead and prose(notes.lead):
                rows += [self._row(Kind.PAIR, run)] if run else []
                rows.append(self._row(Kind.LEAD, [node]))
                run = []
            run.append(node)
            has_comment = not depth and notes.comments and (notes.text or notes.command("review"))
            if is_last or alternatives or has_comment or (not depth and column_of(node)):
                rows.append(self._row(Kind.VARIATION if depth else Kind.PAIR, run, depth))
                run = []
            if has_comment:
                rows.append(self._row(Kind.COMMENT, [node]))
            for alternative in alternatives:
                self._add_line(rows, alternative, depth + 1, section)
            if following is None or is_last:
                section.following = following
                return section
            node = following

    def _row(self, kind: Kind, nodes: list[Node], depth: int = 0, is_folded: bool = False) -> Row:
        contents = nodes, [node.notes for node in nodes], depth, is_folded, nodes[0].siblings
        row = self._known.get((kind, nodes[0]))
        if row is None or row.contents != contents:
            height = row.height if row else self._row_height
            self._known[kind, nodes[0]] = row = Row(kind, tuple(nodes), depth, is_folded, contents)
            row.height = height
        if kind in (Kind.PAIR, Kind.VARIATION):
            self.row_of.update(dict.fromkeys(nodes, row))
        return row
