"""Scid's arrows and marked squares, which it keeps inside comments, as `%cal` and `%csl`."""

import re

_SQUARE = "[a-h][1-8]"
_COLOUR = r"[\w# ]{1,30}"
# A letter or a sign on a square has no counterpart, so that command stays as it is.
_MARK = re.compile(
    rf"\[%(?:draw (?:(?:full|square|arrow|circle|disk|tux),)?({_SQUARE})(?:,({_SQUARE}))?(?:,({_COLOUR}))?"
    rf"|(?:mark|arrow) +({_SQUARE})(?: +({_SQUARE}))?(?: *({_COLOUR}))?)\]"
)
_SHAPES = re.compile(r"\[%(cal|csl) +([^\[\]]*)\]")
_HUES = {"G": "green|lime|olive", "B": "blue|cyan|navy|purple|violet|turquoise", "Y": "yellow|orange|gold|white"}


def _letter(colour: str) -> str:
    """Returns the nearest of PGN's four colours. Scid draws a mark without a colour in red."""
    if re.fullmatch("#[0-9a-f]{6}", colour):
        red, green, blue = bytes.fromhex(colour[1:])
        is_yellow = min(red, green) > max(blue, max(red, green) // 2)
        return "Y" if is_yellow else "R" if red >= max(green, blue) else "G" if green > blue else "B"
    return next((letter for letter, names in _HUES.items() if re.search(names, colour)), "R")


def with_usual_marks(comment: str) -> str:
    if "[%" not in comment or not (marks := _MARK.findall(comment)):
        return comment
    shapes: dict[str, list[str]] = {"csl": [], "cal": []}
    for name, value in _SHAPES.findall(comment):  # Only the first command of each name would be drawn.
        shapes[name].append(value.strip())
    for mark in marks:
        origin, target, colour = mark[:3] if mark[0] else mark[3:]
        shapes["cal" if target else "csl"].append(_letter(colour.lower()) + origin + target)
    commands = (f"[%{name} {','.join(dict.fromkeys(own))}]" for name, own in shapes.items() if own)
    return " ".join([*commands, _SHAPES.sub("", _MARK.sub("", comment))])
