"""Debian's Scid as the writer of databases and as the judge of how they read."""

import subprocess

from frontend.game.notes import Notes
from frontend.rules.chess.databases.scid.marks import with_usual_marks
from frontend.rules.files import open_source
from tests.helpers import program


def _run(folder, *lines):
    script = folder / "script.tcl"
    script.write_text("\n".join(["if {[catch {", *lines, "} problem]} {puts stderr $problem; exit 1}", "exit", ""]))
    subprocess.run([program("tkscid"), script], check=True, timeout=600, stdin=subprocess.DEVNULL)


def written_by_scid(games, deleted=()):
    """Makes a database beside a PGN file, and marks the games with these numbers as deleted. Returns its .si4."""
    marks = (f"sc_base gameflag $base {number} set del" for number in deleted)
    base = f"set base [sc_base create SCID4 {{{games.with_suffix('')}}}]"
    _run(games.parent, base, f"sc_base import $base {{{games}}}", *marks, "sc_base close $base")
    return games.with_suffix(".si4")


def exported_by_scid(database, folder):
    export, base = folder / "export.pgn", f"set base [sc_base open SCID4 {{{database.with_suffix('')}}}]"
    _run(folder, base, f"sc_filter export $base dbfilter {{N+}} {{{export}}} PGN", "sc_base close $base")
    return export


def _words(comments):
    """Scid's export wraps lines anew, and keeps the marks in its own form."""
    return " ".join(map(with_usual_marks, comments)).split()


def contents(game):
    """All that a game holds, in a form that can be compared."""
    nodes = (game.root, *game.root.descendants())
    moves = [
        (one.ply, one.position.move, Notes(_words(one.notes.comments), one.notes.glyphs, _words(one.notes.lead)))
        for one in nodes
    ]
    return game.tags, game.rules.name, game.root.position.fen(), moves


def differences(database, export):
    """Yields the number of each game, and whether it differs from its twin or either is damaged."""
    pairs = zip(open_source(database).numbered_readings(), open_source(export).readings(), strict=True)
    for (number, ours), theirs in pairs:
        yield number, bool(ours.damage or theirs.damage) or contents(ours.game) != contents(theirs.game)
