"""A move's notes as the comment lines and the whole seconds that KIF and CSA have room for."""

import re
from urllib.parse import unquote

from frontend.game.notes import Notes, duration_value
from frontend.game.tree import Node

_CONTROLS = dict.fromkeys([*range(10), *range(11, 32), *range(127, 160), 0x2028, 0x2029], " ")
# A command cannot hold a bracket, and loses all but one of several spaces.
_UNSAFE_IN_A_COMMAND = re.compile(r"[%\[\]]|(?<= ) ")


def one_line(text: str) -> str:
    return " ".join(text.translate(_CONTROLS).split())


def seconds_of(node: Node) -> int:
    return int(node.notes.duration("emt") or 0)


def ending_seconds(last: Node) -> int:
    """Returns the time that was spent after the last move, such as before resigning."""
    return int(last.notes.duration("endtime") or 0)


def kept_line(kind: str, line: str) -> str:
    """Wraps a line that is no part of the game, such as a KIF's `#` line, in a command that is saved but not shown."""
    return f"[%{kind} {_UNSAFE_IN_A_COMMAND.sub(lambda found: f'%{ord(found[0]):02X}', line)}]"


def kept_lines(node: Node, kind: str) -> list[str]:
    """Returns the lines that `kept_line` has put into a move's comments."""
    found = re.findall(rf"\[%{kind} ([^\[\]]+)\]", " ".join(node.notes.comments)) if node.notes.comments else ()
    return [unquote(line).translate(_CONTROLS).replace("\n", " ") for line in found]


def comment_lines(node: Node, kind: str) -> list[str]:
    """The kept lines of this `kind` are left out, because its format writes them as they were."""
    notes = node.notes
    if kept_lines(node, kind):
        others = (re.sub(rf"\[%{kind} [^\[\]]+\] ?", "", comment).strip() for comment in notes.comments)
        notes = notes._replace(comments=tuple(filter(None, others)))
    if ending_seconds(node) and not node.children and node.is_on_main_line():
        notes = notes.with_command("endtime", None)
    if notes.duration("emt") == seconds_of(node):
        notes = notes.with_command("emt", None)
    if notes.glyphs:
        notes = notes.with_command("nag", ",".join(map(str, notes.glyphs)))
    return [line for text in (*notes.lead, *notes.comments) for line in text.translate(_CONTROLS).split("\n")]


def notes_from(lines: list[str], kept: list[str], seconds: float, seconds_after: float) -> Notes:
    notes = Notes(tuple(filter(None, ("\n".join(lines).strip(), " ".join(kept)))))
    glyphs = (notes.command("nag") or "").split(",")
    if all(glyph.isdecimal() and len(glyph) <= 3 for glyph in glyphs):
        notes = notes.with_command("nag", None)._replace(glyphs=tuple(map(int, glyphs)))
    for command, time in (("emt", seconds), ("endtime", int(seconds_after))):
        if time and notes.command(command) is None:
            notes = Notes((*notes.comments, f"[%{command} {duration_value(time)}]"), notes.glyphs)
    return notes
