"""The two built-in piece sets. Their characters are outlines, so that they need no font; see `LICENSE.txt` here."""

import functools
import json
import math
from pathlib import Path

from frontend.rules.shogi.pieces import KANJI, SLIDES, STEPS, kind_of, owner

NOTATION_FONT = Path(__file__).with_name("notation.otf")

_OUTLINE = "M50 4 82 14 92 94H8L18 14Z"
_SIZES = {"P": 0.86, "L": 0.89, "N": 0.91, "S": 0.95, "G": 0.95, "B": 0.98, "R": 0.98, "K": 1}
# Face, edge, ink, and the ink of a promoted piece.
_WOOD = "#fbe9bd", "#8a6a34", "#1c1712", "#b3160f"
_BY_SIDE = ("#3b342c", "#15120e", "#f7f1e4", "#ffa48f"), ("#fdf8ec", "#6f6555", "#221e19", "#b3160f")
_CENTRE = 50, 55
_SPACING = 25, 27


@functools.cache
def _glyphs() -> dict[str, str]:
    """Paths that are centred on the origin, in a font of size 100."""
    glyphs: dict[str, str] = json.loads(Path(__file__).with_name("glyphs.json").read_text(encoding="utf-8"))
    return glyphs


def drawing(piece: str, piece_set: str, flipped: bool) -> str:
    kind, turn = kind_of(piece), 180 * (owner(piece) ^ flipped)
    face, edge, ink, promoted_ink = _WOOD if piece_set == "kanji" else _BY_SIDE[owner(piece)]
    if piece_set == "kanji":
        size, marks = _SIZES[kind[-1]], _glyph("王" if piece == "gk" else KANJI[kind], 0.62, 0)
    else:  # the letter stays upright
        size, marks = 1, _glyph(kind[-1], 0.4, turn) + _moves(kind)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">'
        f'<g transform="translate(50 50) rotate({turn}) scale({size}) translate(-50 -50)">'
        f'<path d="{_OUTLINE}" transform="translate(0 {-2.5 if turn else 2.5})" fill-opacity=".3"/>'
        f'<path d="{_OUTLINE}" fill="{face}" stroke="{edge}" stroke-width="2" stroke-linejoin="round"/>'
        f'<g fill="{promoted_ink if kind[1:] else ink}" transform="translate({_CENTRE[0]} {_CENTRE[1]})">{marks}</g>'
        "</g></svg>"
    )


def _glyph(character: str, size: float, turn: int) -> str:
    return f'<path transform="rotate({turn}) scale({size})" d="{_glyphs()[character]}"/>'


def _moves(kind: str) -> str:
    """Draws how a piece moves: a dot for a step, an arrowhead for a slide, and hooked lines to a knight's dots."""
    if kind == "N":
        leap = '<path d="M0-18V-25L17-30V-33L0-28.500Z" stroke="none"/><circle cx="20" cy="-32" r="4.6"/>'
        return f'{leap}<g transform="scale(-1 1)">{leap}</g>'

    def place(right: int, ahead: int) -> str:
        spread = _SPACING[0] - 2.5 * ahead  # the piece narrows towards its point
        return f"translate({right * spread} {-ahead * _SPACING[1]})"

    dots = (f'<circle transform="{place(*step)}" r="4.6"/>' for step in STEPS.get(kind, ()))
    heads = (
        f'<path transform="{place(*way)} rotate({math.degrees(math.atan2(*way)):.0f})" d="M0-9 8 5 0 2-8 5Z"/>'
        for way in SLIDES.get(kind, ())
    )
    return "".join((*dots, *heads))
