"""Reasons as they are stored in a move's notes, in no language.

`[%why 1 9f3a01c2 after=b5c7,e8d7,c7a8 fork=0,5,e8,a8]` has the format's version and a checksum. Then comes each line,
followed by its reasons with their ply, number and squares. The checksum covers the position and the move too, so
reasons that no longer fit their move are not told.
"""

import re
import zlib
from collections.abc import Sequence
from itertools import groupby

from frontend.coach.plies import last_ply
from frontend.coach.reasons import Motif, Reason, Start
from frontend.coach.scene import Scene
from frontend.game.notes import Notes
from frontend.game.rules import Position
from frontend.required import required

COMMAND, _VERSION = "why", "1"
_PLIES = re.compile(r"[1-9][0-9]{0,2}")
_LONGEST = 4000
_NEEDS = {
    **dict.fromkeys((Motif.DRAW, Motif.DEEP, Motif.ONLY_MOVE), (0, 0, 0)),
    **dict.fromkeys((Motif.MATE, Motif.MATERIAL, Motif.PERPETUAL_CHECK, Motif.IGNORED_THREAT), (1, 0, 0)),
    **dict.fromkeys((Motif.BAD_TRADE, Motif.WON_ENDING, Motif.DRAWN_ENDING), (1, 0, 0)),
    **dict.fromkeys((Motif.HANGING_PIECE, Motif.TRAPPED_PIECE, Motif.INTERMEZZO), (1, 1, 1)),
    **dict.fromkeys((Motif.FORK, Motif.SKEWER, Motif.DISCOVERED_ATTACK, Motif.DOUBLE_CHECK), (1, 2, 2)),
    **dict.fromkeys((Motif.CAPTURING_DEFENDER, Motif.DEFLECTION, Motif.INTERFERENCE), (1, 2, 1)),
    **dict.fromkeys((Motif.THREAT, Motif.DEFENCE), (0, 3, 1)),
    Motif.PIN: (1, 3, 0),
    Motif.ATTRACTION: (3, 1, 1),
    Motif.MATE_THREAT: (1, 2, 0),
    Motif.DEFENDER_MOVED: (0, 2, 1),
    Motif.KING_ACTIVITY: (0, 2, 2),
}
"""What each motif's sentence needs: moves from its ply on, squares, and how many of those must hold a piece."""


def _checksum(tried: Position, words: Sequence[str]) -> str:
    text = " ".join([required(tried.parent).key(), tried.move, *words])
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def with_reasons(notes: Notes, reasons: Sequence[Reason]) -> Notes:
    if not reasons:
        return notes.with_command(COMMAND, None) if notes.command(COMMAND) else notes
    tried, words = reasons[0].tried, []
    places = tried.rules.grid.name
    for (start, moves), own in groupby(reasons, lambda one: (one.start, [each.move for each in one.line])):
        words.append(f"{start.value}={','.join(moves)}")
        words += [f"{one.motif}={','.join([str(one.ply), str(one.number), *map(places, one.squares)])}" for one in own]
    return notes.with_command(COMMAND, " ".join([_VERSION, _checksum(tried, words), *words]))


def _parsed(words: Sequence[str], tried: Position) -> list[Reason]:
    reasons, start, line = [], Start.AFTER, list[Position]()
    for name, *values in (re.split("[=,]", word) for word in words):
        if name in {one.value for one in Start}:
            start = Start(name)
            line = (tried if start is Start.AFTER else required(tried.parent)).line(values)
        elif name in {one.value for one in Motif}:  # A later release may know more motifs.
            squares = tuple(filter(None, map(tried.rules.grid.square, values[2:])))
            reasons.append(Reason(Motif(name), start, tried, line, int(values[0]), squares, int(values[1])))
    return reasons


def _is_whole(reason: Reason) -> bool:
    moves, squares, pieces = _NEEDS.get(reason.motif, (0, 1, 1))
    if not 0 <= reason.ply <= len(reason.line) - moves or len(reason.squares) < squares:
        return False
    return set(reason.squares[:pieces]) <= Scene(reason.position).pieces.keys()


def read_reasons(notes: Notes, tried: Position) -> list[Reason]:
    """Returns the reasons in the notes of the move that led to `tried`."""
    words = (notes.command(COMMAND) or "")[:_LONGEST].split()
    if tried.parent is None or words[:2] != [_VERSION, _checksum(tried, words[2:])]:
        return []
    try:
        return list(filter(_is_whole, _parsed(words[2:], tried)))
    except (ValueError, IndexError):  # Another program has written a checksum over nonsense.
        return []


def read_short_reason(word: str, tried: Position, best: str | None) -> list[Reason]:
    """Reads the one reason that a `%review` of an earlier release holds, such as `fork=b5c7,e8,a8`, if it fits."""
    kind, *values = re.split("[=,]", word)
    if kind == "missed" and best and len(values) == 1 and _PLIES.fullmatch(values[0]):
        return [Reason(Motif.MATE, Start.INSTEAD, tried, [required(tried.parent).after(best)], number=int(values[0]))]
    if not (line := tried.line(values[:1])):
        return []
    reply, details = line[0], values[1:]
    if kind == "mate" and len(details) == 1 and _PLIES.fullmatch(details[0]):
        is_possible = details != ["1"] or not reply.gestures()
        return [Reason(Motif.MATE, Start.AFTER, tried, line, number=int(details[0]))] if is_possible else []
    by_name = {tried.rules.grid.name(square): square for square in tried.kinds(reply.side)}
    squares = tuple(by_name[name] for name in details if name in by_name)
    if kind == "hanging" and len(squares) == len(details) == 1 and squares[0] not in reply.kinds(reply.side):
        return [Reason(Motif.HANGING_PIECE, Start.AFTER, tried, line, squares=squares)]
    attacked = reply.attacks(required(last_ply(reply)).target)
    if kind == "fork" and len(set(squares).intersection(attacked)) == len(details) == 2:
        return [Reason(Motif.FORK, Start.AFTER, tried, line, squares=squares)]
    return []
