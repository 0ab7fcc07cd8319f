"""Finds the likeliest slips on a scoresheet: the single changes after which the moves that wait become legal."""

import re
from collections.abc import Generator, Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from frontend.game import mending
from frontend.game.drafts import Draft, bare_draft, rest_of
from frontend.game.rules import Position
from frontend.game.tree import Game, Node

_MOST_PLIES_BACK = 160
_MOST_PLIES_TRIED = 60_000
_MOST_OFFERED = 3
_ALIKE = 1.5
"""Moves that are spelt at least this much alike are tried first. The others are tried only if too few of these help."""
_COST_OF_A_GAP = 1.5
_MARKS = re.compile(r"(?<=.)[-x+#=:]")
_MIRRORED = {frozenset(pair) for pair in ("18", "27", "36", "45", "ah", "bg", "cf", "de")}


class Kind(Enum):
    MISWRITTEN = auto()
    MISSING = auto()
    WRITTEN_TWICE = auto()


class Correction(NamedTuple):
    kind: Kind
    node: Node
    """The last move before the slip."""
    written: str
    position: Position
    """The position after the right move. For a move that was written twice, it is the node's own."""
    cost: float
    """It is the higher, the less likely the slip is."""
    still_waiting: int = 0
    """How many of the line's moves would still have to wait."""


def correct(game: Game, stop: Node, correction: Correction, letters: Mapping[str, str]) -> Node:
    """Makes a correction that was found for the moves that wait after `stop`. Returns the move to show."""
    move = correction.position.move
    if correction.kind is Kind.WRITTEN_TWICE:
        mending.skip_waiting_move(game, stop, letters)
        return stop
    if correction.node is stop:
        return mending.mend_rest(game, stop, move, correction.kind is Kind.MISSING, letters)
    return mending.replace_move(game, stop.path()[correction.node.ply], move, letters)


def find_corrections(
    stop: Node, letters: Mapping[str, str], settled: Node | None = None
) -> Generator[None, None, list[Correction]]:
    """Returns the best corrections, best first, and yields often meanwhile. The move `settled` is known to be right."""
    played, waiting = stop.path()[-_MOST_PLIES_BACK:], rest_of(stop)[0].line()
    line, first_ply = [*map(bare_draft, played), *waiting], stop.ply - len(played)
    candidates = list(_at_the_stop(stop, waiting[0], letters))
    for node in played if waiting[0].is_for(stop.position) else ():
        if node is not settled and node.parent:
            candidates += _others(node.parent, bare_draft(node), letters)
            yield
    found, plies = list[Correction](), 0
    for one in sorted(candidates, key=lambda one: (one.cost, -one.node.ply)):
        is_solved = sum(not other.still_waiting for other in found) >= _MOST_OFFERED
        if plies > _MOST_PLIES_TRIED or (one.cost > _ALIKE and is_solved):
            break
        position, cost, at = one.position, one.cost, one.node.ply - first_ply + (one.kind is not Kind.MISSING)
        while at < len(line) and (after := line[at].played_in(position, letters)):
            position, cost, at, plies = after, cost + _doubt(line[at], after), at + 1, plies + 1
            yield
        # Any move can stand in for the illegal one, so it has to make a later move legal too, or else be much like it.
        if at > len(played) + (one.node is stop and one.cost > _ALIKE):
            found.append(one._replace(cost=cost, still_waiting=len(line) - at))
    found.sort(key=lambda one: (one.still_waiting, one.cost, -one.node.ply))
    return [one for one in found if not one.still_waiting or found[0].still_waiting][:_MOST_OFFERED]


def _at_the_stop(stop: Node, draft: Draft, letters: Mapping[str, str]) -> Iterator[Correction]:
    position = stop.position
    if draft.is_for(position):
        yield from _others(stop, draft, letters)
    if draft.side is not position.side:
        yield from (Correction(Kind.MISSING, stop, "", after, _COST_OF_A_GAP) for after in _positions_after(position))
    again = draft.played_in(position.parent, letters) if position.parent and not any(draft.notes) else None
    if again and again.move == position.move:
        yield Correction(Kind.WRITTEN_TWICE, stop, draft.text, position, 0)


def _positions_after(position: Position) -> Iterator[Position]:
    return map(position.after, dict.fromkeys(gesture.move for gesture in position.gestures()))


def _others(node: Node, draft: Draft, letters: Mapping[str, str]) -> Iterator[Correction]:
    """Yields each legal move that could stand in the place of a written one."""
    notations = () if draft.move else node.position.rules.notations
    for after in _positions_after(node.position):
        if after.move != draft.move or after.notation != draft.text:
            spellings = {after.notation, *(after.spelt(notation, letters) for notation in notations)}
            cost = min(_distance(draft.text, spelling) for spelling in spellings)
            yield Correction(Kind.MISWRITTEN, node, draft.text, after, cost)


def _distance(written: str, meant: str) -> float:
    """Counts the letters that differ. The wrong one of two like pieces counts less, as does a nearby file or rank."""
    written, meant = _MARKS.sub("", written[:20]), _MARKS.sub("", meant)
    if written[:1].isupper() and (written[:1], written[-2:]) == (meant[:1], meant[-2:]):
        return 0.5
    row = [float(count) for count in range(len(meant) + 1)]
    for count, one in enumerate(written, 1):
        above, row = row, [float(count)]
        for at, other in enumerate(meant):
            is_near = abs(ord(one) - ord(other)) == 1 or {one, other} in _MIRRORED
            change = 0 if one == other else 0.8 if is_near else 1
            row.append(min(above[at] + change, above[at + 1] + 1, row[at] + 1))
    return row[-1]


def _doubt(draft: Draft, after: Position) -> float:
    """A capture or a check that was written but does not happen speaks against a line. One left out does so less."""
    pairs = [(mark in draft.text, mark in after.notation) for mark in "x+#"]
    return sum(1 if is_written else 0.3 for is_written, happens in pairs if is_written != happens)
