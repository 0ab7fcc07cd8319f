"""Games as a stream of headings, paragraphs and diagrams, which the printed page and the web page both lay out."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from frontend.config.i18n import tr
from frontend.config.settings import Settings
from frontend.drawing.scene import Shape
from frontend.drawing.shapes import shapes_in
from frontend.game.glyphs import glyph_text
from frontend.game.notes import DIAGRAM_MARK, Notes
from frontend.game.outcome import Ending
from frontend.game.rules import Position
from frontend.game.tree import Game, Node
from frontend.message import PotezaError
from frontend.required import required
from frontend.rules import rules_for
from frontend.study.handout.choices import EVERYTHING, Choices
from frontend.study.handout.heading import Heading, heading_of
from frontend.study.handout.invisible import one_line
from frontend.study.player_ratings import user_of
from frontend.study.story import moments_of
from frontend.study.verdict import verdict_text
from frontend.study.verdict_shapes import verdict_shapes
from frontend.text.notation import Notation
from frontend.text.outcomes import outcome_text, result_text, side_name

# Deeper variations stand in parentheses, because a column has no room to indent them.
_DEEPEST_INDENT = 3
# In characters. A paragraph is laid out in one step, so a longer one is cut to keep the window responsive.
_LONGEST_PARAGRAPH = 2000
_MOST_DIAGRAMS = 20  # In one comment.
_STRETCH = re.compile(rf"\S.{{0,{_LONGEST_PARAGRAPH}}}(?!\S)|\S{{{_LONGEST_PARAGRAPH}}}")
_ASIDE = re.compile(r".{0,19}[^.!?。]")
_COMMAND_WITHOUT_ARGUMENT = re.compile(r"\[%\w+\]")


class Style(Enum):
    MAIN_MOVE = auto()
    MOVE = auto()
    COMMENT = auto()
    ASIDE = auto()
    """A comment too short to interrupt the main line for, such as an engine's score."""
    VERDICT = auto()
    LABEL = auto()
    """The number with which an exercise's solution begins."""


MAIN_LINE = (Style.MAIN_MOVE, Style.ASIDE)


class Span(NamedTuple):
    text: str
    style: Style
    node: Node | None = None
    """The move that the text names, which a web page can show on its board with the `shapes`."""
    shapes: Sequence[Shape] = ()


class Paragraph(NamedTuple):
    spans: list[Span]
    """A space goes between each two."""


class Diagram(NamedTuple):
    position: Position
    shapes: list[Shape]
    caption: str
    is_flipped: bool = False


class Bar(NamedTuple):
    """A figure of a report. The bar's length and the mark on it are shares of the whole width."""

    name: str
    figure: str
    length: float
    mark: float | None


class Variation(Enum):
    BEGIN = auto()
    END = auto()


class Exercise(NamedTuple):
    """One numbered diagram of a worksheet. The last three fields are those of its `Problem`."""

    number: int
    diagram: Diagram
    task: str
    source: str
    solution: "list[Block]"
    root: Node
    asked: int
    also: Sequence[str]


class Worksheet(NamedTuple):
    """It is the only block of its handout."""

    title: str
    exercises: Iterable[Exercise | None]
    """A `None` is only a pause in the search for the next one."""
    has_solutions: bool


Block = Heading | Paragraph | Diagram | Bar | Variation | Worksheet


def blocks_of(games: Iterable[Game], settings: Settings, choices: Choices = EVERYTHING) -> Iterator[Block]:
    number, notation = 0, Notation(settings)
    for number, game in enumerate(games, 1):
        yield heading_of(game, number)._replace(is_flipped=choices.bottom.flips(game.root.position))
        user = user_of(game, settings)
        decisive = {moment.node for moment in moments_of(game, user.side if user else None)}
        yield from GameText(notation, choices, decisive if choices.verdicts else ()).blocks(game)
    if not number:
        raise PotezaError("There is no game to make a handout of.")


def without_marks(comment: str) -> str:
    return _COMMAND_WITHOUT_ARGUMENT.sub("", comment).replace(DIAGRAM_MARK, "")


class GameText:
    """The main line's moves and its comments get paragraphs of their own. In a variation they run on."""

    def __init__(self, notation: Notation, choices: Choices, decisive: Collection[Node] = ()) -> None:
        """The `decisive` moves get a diagram even if their notes ask for none."""
        self._decisive = decisive
        self._notation = notation
        self._choices = choices
        self._spans: list[Span] = []
        self._length = 0
        self._depth = 0
        self._opening = ""
        """The parenthesis that waits for the next span."""
        self._follows_move = False

    def blocks(self, game: Game) -> Iterator[Block]:
        root = game.root
        is_set_up = root.position.key() != rules_for(game.rules.family).start().key()
        yield from self._notes(root.position, root.notes, is_set_up)
        yield from self._tree(root)
        if (outcome := game.outcome) and root.children:
            yield from self._add(result_text(outcome.result), Style.MAIN_MOVE)
            if outcome.ending is not Ending.UNSTATED and not game.end.position.outcome():
                yield from self._add(outcome_text(outcome, game.rules), Style.VERDICT)
        yield from self._end_paragraph()

    def blocks_from(self, root: Node) -> Iterator[Block]:
        """Yields a position's comment and the moves from it, without a result."""
        yield from self._notes(root.position, root.notes)
        yield from self._tree(root)
        yield from self._end_paragraph()

    def _tree(self, root: Node) -> Iterator[Block]:
        waiting: list[Node | Variation] = list(root.children[:1])
        while waiting:
            item = waiting.pop()
            if isinstance(item, Variation):
                yield from self._begin_variation() if item is Variation.BEGIN else self._end_variation()
                continue
            yield from self._move(item)
            waiting += item.children[:1]
            for variation in reversed(
                item.siblings[1:] if self._choices.variations and item is item.siblings[0] else ()
            ):
                waiting += [Variation.END, variation, Variation.BEGIN]

    def _begin_variation(self) -> Iterator[Block]:
        self._depth += 1
        self._follows_move = False
        if self._depth > _DEEPEST_INDENT:
            self._opening = "("
        else:
            yield from self._end_paragraph()
            yield Variation.BEGIN

    def _end_variation(self) -> Iterator[Block]:
        self._follows_move = False
        if self._depth > _DEEPEST_INDENT:
            last = self._spans.pop() if self._spans else Span("", Style.MOVE)
            self._spans.append(last._replace(text=f"{last.text})"))
        else:
            yield from self._end_paragraph()
            yield Variation.END
        self._depth -= 1

    def _move(self, node: Node) -> Iterator[Block]:
        before = required(node.position.parent)
        if node.notes.lead:
            yield from self._notes(before, Notes(node.notes.lead))
        if self._length > _LONGEST_PARAGRAPH:
            yield from self._end_paragraph()
        move = self._notation.numbered(node.position, always=not self._follows_move or before.rules.numbers_plies)
        verdict = verdict_text(node, self._notation) if self._choices.verdicts else ""
        marks = verdict_shapes(node) if verdict else []
        style, shapes = Style.MOVE if self._depth else Style.MAIN_MOVE, self._shapes(node.position, node.notes, marks)
        yield from self._add(move + glyph_text(node.notes.glyphs), style, node, shapes)
        self._follows_move = True
        yield from self._notes(node.position, node.notes, node in self._decisive, marks)
        if verdict:
            yield from self._add(verdict, Style.VERDICT)

    def _notes(
        self, position: Position, notes: Notes, needs_diagram: bool = False, marks: Sequence[Shape] = ()
    ) -> Iterator[Block]:
        """A diagram stands at each `[#]` in the comment, and otherwise before the comment. It gets the `marks` too."""
        first, *others = _COMMAND_WITHOUT_ARGUMENT.sub("", notes.text).split(DIAGRAM_MARK, _MOST_DIAGRAMS)
        if not others and (notes.has_diagram or needs_diagram):
            first, others = "", [first]
        yield from self._comment(first)
        for text in others:
            if self._choices.diagrams:
                yield from self._end_paragraph()
                is_flipped = self._choices.bottom.flips(position)
                yield Diagram(position, self._shapes(position, notes, marks), self._caption(position), is_flipped)
            yield from self._comment(without_marks(text))

    def _shapes(self, position: Position, notes: Notes, marks: Sequence[Shape]) -> list[Shape]:
        return list(dict.fromkeys([*shapes_in(notes, position.rules.grid), *marks])) if self._choices.arrows else []

    def _caption(self, position: Position) -> str:
        rules, outcome = position.rules, position.outcome()
        state = outcome_text(outcome, rules) if outcome else tr("{side} to move.", side=side_name(rules, position.side))
        return f"{tr('After {move}.', move=self._notation.numbered(position))} {state}" if position.parent else state

    def _comment(self, text: str) -> Iterator[Block]:
        """Each line of a comment is a paragraph, and none of several lines stays in the main line."""
        stretches = [found[0] for found in _STRETCH.finditer(text)] if self._choices.comments else []
        for index, stretch in enumerate(stretches):
            if index:
                yield from self._end_paragraph()
            if words := one_line(stretch):
                is_aside = len(stretches) == 1 and self._is_in_main_line and _ASIDE.fullmatch(words)
                yield from self._add(words, Style.ASIDE if is_aside else Style.COMMENT)

    @property
    def _is_in_main_line(self) -> bool:
        return bool(self._spans) and self._spans[-1].style in MAIN_LINE

    def _add(self, text: str, style: Style, node: Node | None = None, shapes: Sequence[Shape] = ()) -> Iterator[Block]:
        if self._spans and self._is_in_main_line != (style in MAIN_LINE):
            yield from self._end_paragraph()
        self._spans.append(Span(self._opening + text, style, node, shapes))
        self._length += len(text)
        self._opening, self._follows_move = "", False

    def _end_paragraph(self) -> Iterator[Block]:
        spans, self._spans, self._length, self._follows_move = self._spans, [], 0, False
        if spans:
            yield Paragraph(spans)
