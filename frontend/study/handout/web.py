"""A handout as one web page, which fetches nothing. Its script adds a board to what can be read without it."""

import base64
import functools
import hashlib
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from frontend.config.i18n import current_language, tr
from frontend.config.settings import Settings
from frontend.study.handout.blocks import Bar, Block, Diagram, Exercise, Paragraph, Span, Style, Variation, Worksheet
from frontend.study.handout.board import BAR, INK, MUTED, RULE
from frontend.study.handout.fonts import JAPANESE_FAMILIES, SERIF_FAMILIES
from frontend.study.handout.heading import Heading
from frontend.study.handout.web_figures import Figures, data_url
from frontend.study.handout.web_moves import MoveTable

_POLICY = "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'"
_FONTS = ", ".join(f'"{family}"' for family in SERIF_FAMILIES + JAPANESE_FAMILIES)
_STYLE = f"""
html {{ color: {INK}; background: #fff; font: 106.25%/1.45 "Poteza sides", {_FONTS}, serif, "Poteza notation"; }}
body {{ max-width: 36rem; margin: 0 auto; padding: 0 1rem 3rem; overflow-wrap: anywhere; }}
header {{ margin: 2.4rem 0 .9rem; text-align: center; break-inside: avoid; break-after: avoid; }}
header:not(:first-child) {{ padding-top: 1.2rem; border-top: 1px solid {RULE}; }}
h2 {{ margin: 0; font-size: 1.2rem; line-height: 1.3; }}
bdi {{ display: inline-block; }}
header p, figcaption, small {{ color: {MUTED}; font-size: .88rem; }}
p {{ margin: .3em 0; }}
p > * {{ unicode-bidi: isolate; }}
b, .move {{ white-space: nowrap; }}
.variation {{ margin: .35em 0 .35em .2em; padding-left: .75em; border-left: 2px solid {RULE}; font-size: .93rem; }}
.variation .comment, figcaption {{ font-style: italic; }}
* {{ font-synthesis-style: none; }}
figure {{ margin: .9rem 0; text-align: center; break-inside: avoid; }}
svg {{ display: block; max-width: 100%; height: auto; margin: 0 auto .2rem; }}
.variation svg {{ font-size: .85rem; }}
text {{ fill: {MUTED}; text-anchor: middle; dominant-baseline: central; }}
.bar {{ display: grid; grid-template-columns: 1fr auto; gap: .1em 1em; margin: .45em 0; break-inside: avoid; }}
.bar svg {{ grid-column: 1 / 3; width: 100%; height: .6em; margin: 0; overflow: visible; }}
.exercise {{ margin: 1.4rem 0; break-inside: avoid; }}
.exercise h3 {{ margin: 0; font-size: 1.1rem; text-align: center; }}
.exercise h3 span {{ font-weight: normal; }}
.exercise figure {{ margin: .3rem 0; }}
.exercise figcaption {{ color: {INK}; }}
summary {{ padding: .5em 0; color: {MUTED}; text-align: center; cursor: pointer; }}
@page {{ margin: 17mm; @bottom-center {{ content: counter(page); font: 9pt {_FONTS}, serif; }} }}
@media print {{
  html {{ font-size: 10pt; line-height: 1.32; }}
  body {{ max-width: none; padding: 0; columns: 70mm; column-gap: 7mm; }}
  header:first-child {{ margin-top: 0; }}
}}
"""
_ELEMENTS = {
    Style.MAIN_MOVE: "<b>{}</b>",
    Style.MOVE: '<span class="move">{}</span>',
    Style.COMMENT: '<span class="comment">{}</span>',
    Style.ASIDE: "<small>{}</small>",
    Style.VERDICT: "<i>{}</i>",
    Style.LABEL: "<b>{}</b>",
}


@functools.cache
def _script() -> str:
    return Path(__file__).with_name("player.js").read_text("utf-8")


def web_page_of(blocks: Iterable[Block], title: str, settings: Settings) -> Iterator[str]:
    """The page's lines, one at a time. The browser is told to run no script but ours."""
    digest = base64.b64encode(hashlib.sha256(_script().encode()).digest()).decode()
    yield f'<!DOCTYPE html>\n<html lang="{escape(current_language())}">\n<head>\n<meta charset="utf-8">'
    yield f"""<meta http-equiv="Content-Security-Policy" content="{_POLICY}; script-src 'sha256-{digest}'">"""
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>"
    figures = Figures(settings)
    moves = MoveTable(figures)
    yield from _body(blocks, figures, moves)
    if moves.has_boards:
        yield f'<svg class="parts" aria-hidden="true">{figures.new_definitions()}</svg>'
        yield f"<style>{Path(__file__).with_name('player.css').read_text('utf-8')}</style>"
        yield '<script type="application/json" id="moves">'
        yield from moves.lines()
        yield f"</script>\n<script>{_script()}</script>"
    for font in filter(None, figures.fonts):
        source = data_url("font/otf", font.read_bytes())
        yield f'<style>@font-face {{ font-family: "Poteza notation"; src: url({source}); }}'
        # ▲ and △ are of one size only if they come from one font.
        yield f'@font-face {{ font-family: "Poteza sides"; src: url({source}); unicode-range: U+25B2-25B3; }}</style>'
    yield "</body>\n</html>\n"


def _body(blocks: Iterable[Block], figures: Figures, moves: MoveTable) -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading(rules, names, details, annotator, start, is_flipped):
                figures.fonts.add(rules.font)
                players = " – ".join(f"<bdi>{escape(name)}</bdi>" for name in names)
                below = "".join(f"<p>{escape(text)}</p>" for text in (details, annotator) if text)
                game = f' data-game="{moves.begin(start, is_flipped)}"' if start and start.children else ""
                yield f"<header{game}><h2>{players}</h2>{below}</header>"
            case Paragraph(spans):
                yield f"<p>{' '.join(_span(span, moves) for span in spans)}</p>"
            case Diagram():
                yield f"<figure>{figures.drawing(block)}<figcaption>{escape(block.caption)}</figcaption></figure>"
            case Bar():
                yield _bar(block)
            case Variation():
                yield '<div class="variation">' if block is Variation.BEGIN else "</div>"
            case Worksheet():
                yield f"<header><h2><bdi>{escape(block.title)}</bdi></h2></header>"
                for exercise in block.exercises:
                    yield from _exercise(exercise, block.has_solutions, figures, moves) if exercise else [""]


def _span(span: Span, moves: MoveTable) -> str:
    element = _ELEMENTS[span.style].format(escape(span.text))
    return f'<a data-move="{moves.add(span.node, span.shapes)}">{element}</a>' if span.node else element


def _exercise(exercise: Exercise, has_solution: bool, figures: Figures, moves: MoveTable) -> Iterator[str]:
    """A page without solutions holds none in its data either, so its exercises are plain diagrams."""
    diagram = exercise.diagram
    is_solvable = has_solution and exercise.root.children
    start = f' data-exercise="{moves.begin(exercise.root, diagram.is_flipped)}"' if is_solvable else ""
    yield f'<section class="exercise"{start}><h3>{exercise.number}. <span>{escape(diagram.caption)}</span></h3>'
    yield f"<figure>{figures.drawing(diagram)}<figcaption>{escape(exercise.task)}</figcaption></figure>"
    if has_solution and exercise.solution:
        yield f"<details><summary>{escape(tr('Solution'))}</summary>"
        yield from _body(exercise.solution, figures, moves)
        yield f"<p><small>{escape(exercise.source)}</small></p></details>"
        moves.ask(exercise)
    yield "</section>"


def _bar(bar: Bar) -> str:
    drawing = f'<rect y="20%" width="{bar.length:.1%}" height="60%" fill="{BAR}"/>'
    drawing += "" if bar.mark is None else f'<rect x="{bar.mark:.1%}" width="2" height="100%" fill="{INK}"/>'
    texts = f"<bdi>{escape(bar.name)}</bdi><span>{escape(bar.figure)}</span>"
    return f'<div class="bar">{texts}<svg aria-hidden="true">{drawing}</svg></div>'
