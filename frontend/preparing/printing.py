"""Reports as the blocks of a handout."""

from collections.abc import Iterator, Sequence

from frontend.config.i18n import tr
from frontend.library.records import opening_family
from frontend.preparing.report import Line
from frontend.preparing.wording import Entry, Wording, figures_text, legend, name_of
from frontend.study.handout.blocks import Bar, Block, Diagram, Paragraph, Span, Style
from frontend.study.handout.heading import Heading
from frontend.study.handout.invisible import one_line

_PLIES_FOR_A_DIAGRAM = 7
"""In each section, the first line of this length gets a diagram. So does every error."""


def _text(text: str, style: Style = Style.COMMENT) -> Iterator[Paragraph]:
    if words := one_line(text):
        yield Paragraph([Span(words, style)])


def _bar(moves: str, line: Line) -> Bar:
    # A word joiner keeps castling on one line.
    return Bar(
        moves.replace("-", "-\u2060"), figures_text(line.figures), line.figures.score or 0, line.figures.expected
    )


def _entry(wording: Wording, entry: Entry, has_diagram: bool) -> Iterator[Block]:
    line = entry.line
    yield from _text(name_of(line), Style.ASIDE)
    yield _bar(wording.moves_text(line.moves, glyph=entry.glyph), line)
    yield from _text(entry.explanation, Style.VERDICT)
    if has_diagram or entry.glyph:
        caption = tr("After {move}.", move=wording.moves_text(line.moves, len(line.moves) - 1, entry.glyph))
        yield Diagram(wording.positions[line.moves], list(entry.shapes), caption, is_flipped=not wording.report.side)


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
            pictured = next((one for one in entries if len(one.line.moves) >= _PLIES_FOR_A_DIAGRAM), None)
            for entry in entries:
                yield from _entry(wording, entry, entry is pictured)
        for opener, lines in wording.chapters():
            names = (
                wording.moves_text(opener.moves),
                one_line(name_of(opener._replace(opening=opening_family(opener.opening)))),
            )
            yield Heading(rules, tuple(filter(None, names)), figures_text(opener.figures))
            name = ""
            for line in lines:
                if name != (name := name_of(line)):
                    yield from _text(name, Style.ASIDE)
                yield _bar(wording.moves_text(line.moves, len(opener.moves)), line)
