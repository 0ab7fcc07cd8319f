"""Reports as the blocks of a handout."""

from collections.abc import Iterator, Sequence

from frontend.config.i18n import tr
from frontend.preparing.report import Line
from frontend.preparing.wording import Entry, Wording, figures_text, legend, name_of
from frontend.study.handout.blocks import Bar, Block, Diagram, Paragraph, Span, Style
from frontend.study.handout.heading import Heading
from frontend.study.handout.invisible import one_line

_DIAGRAMS = 1
"""So many entries of each section get a diagram."""


def _text(text: str, style: Style = Style.COMMENT) -> Iterator[Paragraph]:
    if words := one_line(text):
        yield Paragraph([Span(words, style)])


def _bar(moves: str, line: Line) -> Bar:
    return Bar(moves, figures_text(line.figures), line.figures.score or 0, line.figures.expected)


def _entry(wording: Wording, entry: Entry, has_diagram: bool) -> Iterator[Block]:
    line = entry.line
    yield from _text(name_of(line), Style.ASIDE)
    yield _bar(wording.moves_text(line.moves, glyph=entry.glyph), line)
    yield from _text(entry.explanation, Style.VERDICT)
    if has_diagram and line.moves:
        caption = tr("After {move}.", move=wording.moves_text(line.moves, len(line.moves) - 1, entry.glyph))
        yield Diagram(wording.positions[line.moves], list(entry.shapes), caption)


def blocks_of(wordings: Sequence[Wording], filter_text: str) -> Iterator[Block]:
    """`filter_text` says which of the player's games count, if not all do."""
    for wording in wordings:
        rules = wording.rules
        yield Heading(rules, (one_line(wording.title),), wording.scope)
        for note in (filter_text and tr("Only these games count: {filter}", filter=filter_text), *wording.notes):
            yield from _text(note)
        brackets = tr(
            "An expected score stands in brackets, and is marked on the bar. The year is that of the last game."
        )
        yield from _text(f"{legend()} {brackets}", Style.VERDICT)
        for title, entries, note in wording.sections():
            yield Heading(rules, (title,), "")
            yield from _text(note)
            for place, entry in enumerate(entries):
                yield from _entry(wording, entry, place < _DIAGRAMS)
        for opener, lines in wording.chapters():
            details = " · ".join(filter(None, (one_line(name_of(opener)), figures_text(opener.figures))))
            yield Heading(rules, (wording.moves_text(opener.moves),), details)
            name = name_of(opener)
            for line in lines:
                if name != (name := name_of(line)):
                    yield from _text(name, Style.ASIDE)
                yield _bar(wording.moves_text(line.moves, len(opener.moves)), line)
