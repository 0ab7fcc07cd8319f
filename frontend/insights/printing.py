"""A report as the blocks of a handout."""

from collections.abc import Iterator

from frontend.config.i18n import tr
from frontend.insights import wording
from frontend.insights.figures import Figure
from frontend.insights.positions import explanation_of, shapes_of
from frontend.insights.report import Report
from frontend.message import excerpt
from frontend.rules import rules_for
from frontend.study.handout.blocks import Bar, Block, Diagram, Paragraph, Span, Style
from frontend.study.handout.heading import Heading
from frontend.study.handout.invisible import one_line
from frontend.text.notation import Notation

_DIAGRAMS = 2


def _text(text: str, style: Style = Style.COMMENT) -> Paragraph:
    return Paragraph([Span(one_line(text), style)])


def _bar(name: str, cells: tuple[str, str], values: tuple[float, float | None], scale: float) -> Bar:
    own, by_people = values
    return Bar(
        one_line(name), f"{cells[0]} ({cells[1]})", own / scale, None if by_people is None else by_people / scale
    )


def _over_time(figure: Figure) -> Iterator[Bar]:
    scale = max(max(one.points, one.expected or 0) for one in figure.periods) or 1
    for one in figure.periods:
        cells = wording.number_text(one.points), wording.number_text(one.expected)
        yield _bar(wording.period_text(one), cells, (one.points, one.expected), scale)


def blocks_of(report: Report, notation: Notation) -> Iterator[Block]:
    """Takes a report on at least one game."""
    rules = rules_for(report.family)

    def heading(title: str, details: str = "") -> Heading:
        return Heading(rules, (one_line(title),), one_line(details))

    yield heading(f"{tr('Insights')}: {excerpt(report.player, 60)}", wording.scope_of(report))
    yield from map(_text, (wording.verdict_of(report), *wording.notes_of(report)))
    yield _text(f"{wording.legend()} {tr('They stand in brackets, and are marked on each bar.')}", Style.VERDICT)
    for label, figure, _ in wording.advice_of(report):
        yield heading(wording.title_of(figure.topic, report.family), label)
        yield _text(wording.summary_of(figure))
        for case in figure.cases[:_DIAGRAMS]:
            yield Diagram(case.moment.position, shapes_of(case.moment), one_line(wording.case_text(case, notation)))
            yield _text(explanation_of(case.moment, notation) or "–", Style.VERDICT)
    for title, figures in wording.sections_of(report).items():
        yield heading(title)
        for figure in figures:
            name, scale = wording.title_of(figure.topic, report.family), wording.scale_of(figures)
            yield _bar(name, wording.cells_of(figure), wording.values_of(figure), scale)
    for figure in (report.figures[0], *report.weaknesses):
        if len(figure.periods) > 1:
            yield heading(tr("Over time"), wording.title_of(figure.topic, report.family))
            yield from _over_time(figure)
