"""Joining two sets of notes on the same move."""

import re

from frontend.game.glyphs import with_glyph
from frontend.game.notes import Notes, prose

_COMMAND_NAME = re.compile(r"\[%(\w+)\s")
_SHAPE_COMMANDS = ("cal", "csl")


def merged(own: Notes, added: Notes) -> Notes:
    """Returns `own` with all of `added` that it lacks. Where the two disagree, as on a score, `own` holds."""
    notes = own
    if not _says(own, added.text):
        notes = notes.with_text(f"{own.text}\n{added.text}")
    notes = notes._replace(lead=(*own.lead, *(one for one in added.lead if not _says(own, prose((one,))))))
    for name in dict.fromkeys(_COMMAND_NAME.findall(" ".join(added.comments))):
        old, new = own.command(name), added.command(name)
        value = _joined_shapes(old, new) if old and new and name in _SHAPE_COMMANDS else old or new
        if value != old:
            notes = notes.with_command(name, value)
    glyphs = (glyph for glyph in added.glyphs if len(with_glyph(own.glyphs, glyph)) > len(own.glyphs))
    return notes._replace(glyphs=(*own.glyphs, *glyphs))


def _says(notes: Notes, text: str) -> bool:
    words, known = text.split(), prose((*notes.lead, *notes.comments)).split()
    return not words or f" {' '.join(words)} " in f" {' '.join(known)} "


def _joined_shapes(old: str, new: str) -> str:
    """Joins two lists of arrows or circles. Each entry is a colour's letter and then the squares."""
    entries = old.replace(",", " ").split()
    places = {entry[1:] for entry in entries}
    more = [entry for entry in new.replace(",", " ").split() if entry[1:] not in places]
    return ",".join(entries + more) if more else old
