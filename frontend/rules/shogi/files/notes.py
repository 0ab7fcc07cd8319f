"""A move's notes as the comment lines and the whole seconds that KIF and CSA have room for."""

from frontend.game.notes import Notes, duration_value
from frontend.game.tree import Node

_CONTROLS = dict.fromkeys([*range(10), *range(11, 32), *range(127, 160), 0x2028, 0x2029], " ")


def one_line(text: str) -> str:
    return " ".join(text.translate(_CONTROLS).split())


def seconds_of(node: Node) -> int:
    return int(node.notes.duration("emt") or 0)


def comment_lines(node: Node) -> list[str]:
    notes = node.notes
    if notes.duration("emt") == seconds_of(node):
        notes = notes.with_command("emt", None)
    if notes.glyphs:
        notes = notes.with_command("nag", ",".join(map(str, notes.glyphs)))
    return [line for text in (*notes.lead, *notes.comments) for line in text.translate(_CONTROLS).split("\n")]


def notes_from(lines: list[str], seconds: float) -> Notes:
    text = "\n".join(lines).strip()
    notes = Notes((text,) if text else ())
    glyphs = (notes.command("nag") or "").split(",")
    if all(glyph.isdecimal() and len(glyph) <= 3 for glyph in glyphs):
        notes = notes.with_command("nag", None)._replace(glyphs=tuple(map(int, glyphs)))
    if seconds and notes.command("emt") is None:
        notes = Notes((*notes.comments, f"[%emt {duration_value(seconds)}]"), notes.glyphs)
    return notes
