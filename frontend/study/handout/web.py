"""A handout as one web page, which has no script and fetches nothing."""

import base64
import functools
from collections.abc import Callable, Iterable, Iterator
from html import escape

from PyQt6.QtCore import QBuffer, QPointF, QRectF, QSizeF
from PyQt6.QtGui import QPainter
from PyQt6.QtSvg import QSvgGenerator

from frontend.config.i18n import current_language
from frontend.config.settings import Settings
from frontend.drawing.scene import Scene
from frontend.game.tree import Game
from frontend.study.handout.blocks import Bar, Block, Diagram, Paragraph, Style, Variation, blocks_of
from frontend.study.handout.board import BAR, INK, MUTED, RULE, DiagramBoard
from frontend.study.handout.fonts import JAPANESE_FAMILIES, SERIF_FAMILIES
from frontend.study.handout.heading import Heading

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
}
_SQUARE_EMS = 2.3


def web_page(games: Iterable[Game], title: str, settings: Settings) -> Iterator[str]:
    return web_page_of(blocks_of(games, settings), title, settings)


def web_page_of(blocks: Iterable[Block], title: str, settings: Settings) -> Iterator[str]:
    """The page's lines, one at a time."""
    yield f'<!DOCTYPE html>\n<html lang="{escape(current_language())}">\n<head>\n<meta charset="utf-8">'
    yield f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>"
    figures, fonts = _Figures(settings), set()
    for block in blocks:
        match block:
            case Heading(rules, names, details):
                fonts.add(rules.font)
                players = " – ".join(f"<bdi>{escape(name)}</bdi>" for name in names)
                yield f"<header><h2>{players}</h2><p>{escape(details)}</p></header>"
            case Paragraph(spans):
                yield f"<p>{' '.join(_ELEMENTS[style].format(escape(text)) for text, style in spans)}</p>"
            case Diagram():
                yield from figures.lines(block)
            case Bar():
                yield _bar(block)
            case Variation():
                yield '<div class="variation">' if block is Variation.BEGIN else "</div>"
    for font in filter(None, fonts):
        source = _data_url("font/otf", font.read_bytes())
        yield f'<style>@font-face {{ font-family: "Poteza notation"; src: url({source}); }}'
        # ▲ and △ are of one size only if they come from one font.
        yield f'@font-face {{ font-family: "Poteza sides"; src: url({source}); unicode-range: U+25B2-25B3; }}</style>'
    yield "</body>\n</html>\n"


def _bar(bar: Bar) -> str:
    drawing = f'<rect y="20%" width="{bar.length:.1%}" height="60%" fill="{BAR}"/>'
    drawing += "" if bar.mark is None else f'<rect x="{bar.mark:.1%}" width="2" height="100%" fill="{INK}"/>'
    texts = f"<bdi>{escape(bar.name)}</bdi><span>{escape(bar.figure)}</span>"
    return f'<div class="bar">{texts}<svg aria-hidden="true">{drawing}</svg></div>'


class _Figures:
    """The empty board and each piece are defined in the first diagram that shows them. Later ones refer to that."""

    def __init__(self, settings: Settings) -> None:
        self._board_for = functools.cache(functools.partial(DiagramBoard, settings))
        self._names: dict[tuple[str, str], str] = {}

    def lines(self, diagram: Diagram) -> Iterator[str]:
        rules, caption = diagram.position.rules, escape(diagram.caption)
        board = self._board_for(rules)
        width, height, side = board.size.width(), board.size.height(), board.geometry.side
        yield (
            f'<figure><svg viewBox="0 0 {width:g} {height:g}" width="{width / side * _SQUARE_EMS:.1f}em"'
            f' role="img" aria-label="{caption} {escape(diagram.position.fen())}">'
        )
        yield self._use((rules.family, ""), QPointF(), lambda: _empty_board(board))
        for place, piece in Scene.of(diagram.position).pieces.items():
            corner = board.geometry.rect(place).topLeft()
            yield self._use((rules.family, piece), corner, functools.partial(_piece, board, piece))
        yield _image(board.size, lambda painter: board.paint_marks(painter, diagram))
        yield f"</svg><figcaption>{caption}</figcaption></figure>"

    def _use(self, key: tuple[str, str], corner: QPointF, draw: Callable[[], str]) -> str:
        definition = ""
        if key not in self._names:
            self._names[key] = f"p{len(self._names)}"
            definition = f'<defs><g id="{self._names[key]}">{draw()}</g></defs>'
        return f'{definition}<use href="#{self._names[key]}" x="{corner.x():g}" y="{corner.y():g}"/>'


def _empty_board(board: DiagramBoard) -> str:
    labels = (
        f'<text x="{at.center().x():g}" y="{at.center().y():g}">{escape(name)}</text>' for at, name in board.labels
    )
    return _image(board.size, board.paint_empty) + f'<g font-size="{board.label_size}">{"".join(labels)}</g>'


def _piece(board: DiagramBoard, piece: str) -> str:
    square = QRectF(0, 0, board.geometry.side, board.geometry.side)
    return _image(square.size(), lambda painter: board.look.draw_piece(painter, piece, square))


def _image(size: QSizeF, paint: Callable[[QPainter], None]) -> str:
    """Qt draws a theme's pictures anew, so that no script or link in one of them can reach the page."""
    buffer, drawing = QBuffer(), QSvgGenerator()
    drawing.setOutputDevice(buffer)
    drawing.setViewBox(QRectF(QPointF(), size))
    painter = QPainter(drawing)
    paint(painter)
    painter.end()
    source = _data_url("image/svg+xml", buffer.data().data())
    return f'<image width="{size.width():g}" height="{size.height():g}" href="{source}"/>'


def _data_url(kind: str, contents: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(contents).decode()}"
