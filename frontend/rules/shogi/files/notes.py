"""A move's notes as the comment lines and the whole seconds that KIF and CSA have room for."""

from frontend.game.notes import Notes, duration_value
from frontend.game.tree import Node

_CONTROLS = dict.fromkeys([*range(10), *range(11, 32), *range(127, 160), 0x2028, 0x2029], " ")


def one_line(text: str) -> str:
    return " ".join(text.translate(_CONTROLS).split())


def seconds_of(node: Node) -> int:
    return int(node.notes.duration("emt") or 0)


def ending_seconds(last: Node) -> int:
    """Returns the time that was spent after the last move, such as before resigning."""
    return int(last.notes.duration("endtime") or 0)


def comment_lines(node: Node) -> list[str]:
    notes = node.notes
    if ending_seconds(node) and not node.children and node.is_on_main_line():
        notes = notes.with_command("endtime", None)
    if notes.duration("emt") == seconds_of(node):
        notes = notes.with_command("emt", None)
    if notes.glyphs:
        notes = notes.with_command("nag", ",".join(map(str, notes.glyphs)))
    return [line for text in (*notes.lead, *notes.comments) for line in text.translate(_CONTROLS).split("\n")]


def notes_from(lines: list[str], seconds: float, seconds_after: float) -> Notes:
    text = "\n".join(lines).strip()
    notes = Notes((text,) if text else ())
    glyphs = (notes.command("nag") or "").split(",")
    if all(glyph.isdecimal() and len(glyph) <= 3 for glyph in glyphs):
        notes = notes.with_command("nag", None)._replace(glyphs=tuple(map(int, glyphs)))
    for command, time in (("emt", seconds), ("endtime", int(seconds_after))):
        if time and notes.command(command) is None:
            notes = Notes((*notes.comments, f"[%{command} {duration_value(time)}]"), notes.glyphs)
    return notes
