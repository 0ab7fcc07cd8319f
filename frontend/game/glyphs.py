"""Annotation symbols, by their numbers in the PGN standard."""

import re

from frontend.game.outcome import Side

MOVE_GLYPHS = {1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!"}
POSITION_GLYPHS = {10: "=", 13: "∞", 14: "+=", 15: "=+", 16: "±", 17: "∓", 18: "+−", 19: "−+"}
SIDED_GLYPHS = {22: "⨀", 26: "○", 32: "⟳", 36: "↑", 40: "→", 44: "=∞", 132: "⇆", 138: "⊕"}
"""These numbers are for the first side. The next number is the same symbol for the second."""
GLYPHS = MOVE_GLYPHS | POSITION_GLYPHS | SIDED_GLYPHS | {7: "□", 140: "∆", 142: "⌓", 146: "N"}
DIAGRAM = 201
"""It asks for a diagram after its move, as `[#]` in a comment does."""

SPELLINGS = {sign.replace("−", "-"): number for number, sign in GLYPHS.items()} | {
    "⩲": 14, "⩱": 15, "+/=": 14, "=/+": 15, "+/-": 16, "-/+": 17, "+--": 20, "--+": 21, "~": 13, "=/∞": 44,
    "‼": 3, "⁇": 4, "⁉": 5, "⁈": 6, "Δ": 140, "TN": 146, "!!!": 3, "???": 4,
    "inf": 13, "unclear": 13, "~=": 44, "∇": 141, "≤": 143, "RR": 145,
}  # fmt: skip
"""How people write the symbols."""

_ZUGZWANG, _TIME_TROUBLE = 22, 138
_SIGNS = GLYPHS | {number + 1: sign for number, sign in SIDED_GLYPHS.items()} | {11: "=", 20: "+−−", 21: "−−+"}
_SIGNS |= {8: "□", 141: "∇", 143: "≤", 144: "=", 145: "RR"}


def sign_of(glyph: int) -> str:
    return _SIGNS.get(glyph, f"${glyph}")


def glyph_text(glyphs: tuple[int, ...]) -> str:
    """What follows a move: the verdict on it, and then the other symbols with a space before each."""
    # Merged games may disagree about a move, and their ! and ? must not read as !?.
    verdict = "/".join(MOVE_GLYPHS[glyph] for glyph in glyphs if glyph in MOVE_GLYPHS)
    return verdict + "".join(f" {sign_of(glyph)}" for glyph in glyphs if glyph != DIAGRAM and glyph not in MOVE_GLYPHS)


def for_mover(glyph: int, mover: Side) -> int:
    """Returns a symbol's number after a move by `mover`. Zugzwang and time trouble refer to the other side."""
    if glyph not in SIDED_GLYPHS:
        return glyph
    return glyph + (mover.other if glyph in (_ZUGZWANG, _TIME_TROUBLE) else mover)


def with_glyph(glyphs: tuple[int, ...], glyph: int) -> tuple[int, ...]:
    """A move has one verdict on itself and one on the position, so a new verdict replaces the old."""
    replaced = next((group for group in (MOVE_GLYPHS, POSITION_GLYPHS) if glyph in group), (glyph,))
    return tuple(sorted((*(one for one in glyphs if one not in replaced), glyph)))


def split_glyphs(text: str) -> tuple[str, list[int]]:
    """Splits typed text, such as `d6!` or `Nf3 +=`, into the move and its symbols. The move may be empty."""
    words, glyphs = text.replace("−", "-").split(), []
    while words and (words[-1] in SPELLINGS or re.fullmatch(r"\$\d{1,3}", words[-1], re.ASCII)):
        word = words.pop()
        glyphs.append(SPELLINGS.get(word) or int(word[1:]))
    move = " ".join(words)
    if (verdict := re.search(r"([!?]+)([-+=/±∓∞]*)$", move)) and all(
        one in SPELLINGS for one in verdict.groups() if one
    ):
        move, glyphs = move[: verdict.start()], [*glyphs, *(SPELLINGS[one] for one in verdict.groups() if one)]
    return move, glyphs[::-1]
