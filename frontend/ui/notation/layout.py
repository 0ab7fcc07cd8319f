"""Where each word of a row of the notation goes, and in which font and colour."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from PyQt6.QtCore import QRect, Qt
from PyQt6.QtGui import QFont, QFontMetrics

from frontend.config.i18n import tr
from frontend.game.glyphs import DIAGRAM, glyph_text
from frontend.game.notes import DIAGRAM_MARK, prose
from frontend.game.tree import Node
from frontend.text.notation import Notation
from frontend.text.numbers import score_text
from frontend.ui.notation.rows import Kind, Row, column_of

if TYPE_CHECKING:
    from frontend.study.player_ratings import User

PADDING = 8
INDENT = 14
_MOST_INDENTS = 6
_WIDEST_MOVE = 200
_LONGEST_COMMENT = 4000
_DIAGRAM_SIGN = " ▦"
TRANSPOSITION_SIGN = "↪"
# Japanese and Chinese have no spaces, and a line may end after any of their characters.
_WORD = r"(\s*)([\u3040-\u9fff][、。」）]*|[^\s\u3040-\u9fff]+)"
_GLYPH_COLOURS = {4: "bad", 2: "warning", 6: "accent", 1: "good", 3: "good"}


class Word(NamedTuple):
    text: str
    colour: str
    """The name of a field of `Colours`."""
    node: Node | None = None
    """Where a click goes."""
    is_move: bool = False
    gap: str = " "
    """What parts it from the word before: a space, a line end or nothing."""
    plays_proof: bool = False
    """Whether a click plays the proof of the verdict on `node`."""
    is_transposition: bool = False
    """Whether `node` is the same position in another line."""


class Box(NamedTuple):
    word: Word
    area: QRect
    """Within the row. For a move, it is what is highlighted."""
    font: QFont
    alignment: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft
    padding: int = 0


def indent_of(depth: int) -> int:
    return PADDING + INDENT * min(depth, _MOST_INDENTS)


def _move_colour(node: Node) -> str:
    return next((_GLYPH_COLOURS[glyph] for glyph in node.notes.glyphs if glyph in _GLYPH_COLOURS), "text")


def _suffix(node: Node) -> str:
    return glyph_text(node.notes.glyphs) + _DIAGRAM_SIGN * (DIAGRAM in node.notes.glyphs)


def _words(text: str, colour: str, node: Node) -> Iterator[Word]:
    shown = text if len(text) <= _LONGEST_COMMENT else text[:_LONGEST_COMMENT] + "…"
    for found in re.finditer(_WORD, shown.replace(DIAGRAM_MARK, _DIAGRAM_SIGN.strip())):
        gap = "\n" if "\n" in found[1] else " " if found[1] or not found.start() else ""
        yield Word(found[2], colour, node, gap=gap)


class Typesetter:
    def __init__(
        self,
        notation: Notation,
        font: QFont,
        width: int,
        shows_scores: bool,
        user: "User | None" = None,
        twin: Callable[[Node], Node | None] = lambda node: None,
    ) -> None:
        """`twin` returns the move that a move transposes to."""
        self._twin = twin
        self._user = user
        self._notation = notation
        self._width = width
        self._shows_scores = shows_scores
        self._font, self._main_font = font, QFont(font)
        self._main_font.setPointSizeF(max(font.pointSizeF(), 7) * 1.08)
        self._main_font.setWeight(QFont.Weight.DemiBold)
        self._metrics = QFontMetrics(font)
        self.line_height = self._metrics.height() + 3
        self.pair_height = self._metrics.height() + 9
        self.number_width = self._metrics.horizontalAdvance("0000") + 6

    def boxes(self, row: Row) -> list[Box]:
        """Also sets the row's height."""
        basis = self, [(self._twin(node), bool(node.children)) for node in row.nodes]
        if row.layout is None or row.layout[0] != basis:
            boxes = list(self._pair(row)) if row.kind is Kind.PAIR else self._flow(row)
            row.layout = basis, boxes
            last = boxes[-1].area.bottom() + 3 if boxes else 0
            row.height = self.pair_height if row.kind is Kind.PAIR else last
        result: list[Box] = row.layout[1]
        return result

    def _pair(self, row: Row) -> Iterator[Box]:
        width, align = min((self._width - self.number_width) // 2, _WIDEST_MOVE), Qt.AlignmentFlag
        first = row.nodes[0]
        number = str(first.parent.position.number) if first.parent else ""
        yield Box(
            Word(number, "muted"), QRect(0, 0, self.number_width, self.pair_height), self._font, align.AlignHCenter
        )
        cells = [QRect(self.number_width + index * width, 0, width, self.pair_height) for index in (0, 1)]
        if column_of(first):
            yield Box(Word("…", "muted"), cells[0], self._font, padding=PADDING)
        for node in row.nodes:
            text, cell = self._notation.move(node.position) + _suffix(node), cells[column_of(node)]
            metrics = QFontMetrics(self._main_font)
            twin = self._twin(node)
            sign = self._metrics.horizontalAdvance(TRANSPOSITION_SIGN) + PADDING if twin else 0
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width - PADDING - sign)
            yield Box(Word(text, _move_colour(node), node, is_move=True), cell, self._main_font, padding=PADDING)
            used = metrics.horizontalAdvance(text)
            if twin:
                area = QRect(cell.left() + PADDING + used, 0, sign, self.pair_height)
                word = Word(TRANSPOSITION_SIGN, "accent", twin, is_transposition=True)
                yield Box(word, area, self._font, align.AlignHCenter)
            score = score_text(found, node.position) if self._shows_scores and (found := node.notes.score) else ""
            if score and used + sign + self._metrics.horizontalAdvance(score) < width - 2 * PADDING:
                yield Box(Word(score, "muted"), cell, self._font, align.AlignRight, PADDING)

    def _flow(self, row: Row) -> list[Box]:
        metrics, margin, right = self._metrics, indent_of(row.depth) + (PADDING if row.depth else 0), self._width - 4
        left, top, boxes, space = margin, 2, [], metrics.horizontalAdvance(" ") + 1
        for word in self._row_words(row):
            if (advance := metrics.horizontalAdvance(word.text)) > right - margin:
                advance = right - margin
                word = word._replace(text=metrics.elidedText(word.text, Qt.TextElideMode.ElideRight, advance))
            left -= 0 if word.gap else space
            if left > margin and (left + advance > right or word.gap == "\n"):
                left, top = margin, top + self.line_height
            boxes.append(Box(word, QRect(left - 2, top, advance + 4, self.line_height), self._font, padding=2))
            left += advance + space
        return boxes

    def _row_words(self, row: Row) -> Iterator[Word]:
        node = row.nodes[0]
        if row.kind is Kind.LEAD:
            yield from _words(prose(node.notes.lead), "comment", node)
        elif row.kind is Kind.COMMENT:
            yield from self._comment(node)
        elif row.is_folded:
            yield Word(self._notation.numbered(node.position) + _suffix(node), _move_colour(node), node, is_move=True)
            yield Word("…", "muted")
        else:
            yield from self._variation(row)

    def _comment(self, node: Node) -> Iterator[Word]:
        if node.notes.command("review"):
            yield from self._verdict(node)
        yield from _words(node.notes.text, "comment", node)

    def _verdict(self, node: Node) -> Iterator[Word]:
        """Only the judgement is coloured, since several lines in red are hard to read."""
        from frontend.evaluation.accuracy import judgement_of
        from frontend.study.verdict import SENTENCES, best_move, merit_of, reasons_of, verdict_text

        fault = judgement_of(node)
        if (verdict := fault or merit_of(node)) and (text := verdict_text(node, self._notation, self._user)):
            first = tr(SENTENCES[verdict])
            yield from _words(first, _GLYPH_COLOURS[fault.value] if fault else "good", node)
            yield from _words(text.removeprefix(first), "text", node)
            if best_move(node) or any(reason.line for reason in reasons_of(node)):
                yield Word(f"▸\xa0{tr('Show me')}", "accent", node, plays_proof=True)

    def _variation(self, row: Row) -> Iterator[Word]:
        is_numbered = True
        for node in row.nodes:
            lead = list(_words(prose(node.notes.lead), "comment", node)) if node.notes.lead else []
            text = self._notation.numbered(node.position, always=is_numbered or bool(lead)) + _suffix(node)
            after = list(self._comment(node)) if node.notes.comments else []
            if self._shows_scores and (score := node.notes.score):
                after.insert(0, Word(f"({score_text(score, node.position)})", "muted", node))
            if twin := self._twin(node):
                sign = TRANSPOSITION_SIGN if node.children else f"{TRANSPOSITION_SIGN}\xa0{tr('transposes')}"
                after.insert(0, Word(sign, "accent", twin, is_transposition=True))
            yield from (*lead, Word(text, _move_colour(node), node, is_move=True), *after)
            is_numbered = bool(after)
