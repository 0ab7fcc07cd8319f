"""Adding one game's whole tree to another's, so that no move and no note of either is lost."""

from collections.abc import Callable
from typing import NamedTuple

from frontend.game.notes import NO_NOTES, Notes, commands_in, prose
from frontend.game.rules import Position
from frontend.game.tree import Game, Node

_SHAPE_COMMANDS = ("cal", "csl")


class Grafted(NamedTuple):
    new_moves: int
    end: Node
    """The node at which the added game's main line ends."""


def place_of(position: Position, game: Game) -> Node | None:
    """Returns the first node of the game that has this position."""
    if position.rules.name != game.rules.name:
        return None
    key = position.key()
    if game.root.position.key() == key:
        return game.root
    return next((node for node in game.root.descendants() if node.position.key() == key), None)


def graft(
    game: Game,
    place: Node,
    added: Game,
    plies: int | None = None,
    open_end: Callable[[Node], Node] = lambda node: node,
    uses_up: bool = False,
) -> Grafted:
    """Adds the moves and notes of `added`, which starts in the position of `place`.

    Moves past the first `plies` of `game` are left out. `open_end` says under which node the moves after a node go.
    With `uses_up`, whole branches may be taken out of `added`, which is far quicker and leaves it unfit for use.
    """
    takes_branches = uses_up and plies is None and not place.ply and place.position.fen() == added.root.position.fen()
    last = added.end if plies is None else added.main_line[: max(0, plies - place.ply) + 1][-1]
    waiting, count, end = [(place, added.root)], 0, place
    for own, theirs in waiting:
        end = own if theirs is last else end
        if (notes := _with_notes(own.notes, theirs.notes)) != own.notes:
            game.annotate(own, notes)
        if theirs.children and (plies is None or own.ply < plies):
            parent = open_end(own)
            for child in theirs.children:
                is_new = parent.child(child.position.move) is None
                count += is_new
                if is_new and takes_branches:
                    end = last if added.is_main(child) else end
                    child.parent = parent
                    game.set_children(parent, (*parent.children, child))
                    count += sum(1 for _ in child.descendants())
                    continue
                waiting.append((game.add(parent, child.position.move), child))
    return Grafted(count, end)


def _with_notes(own: Notes, added: Notes) -> Notes:
    """Where two notes disagree, as on a score or a symbol, both are kept, and the earlier one comes first."""
    if NO_NOTES in (own, added):
        return own if added == NO_NOTES else added
    glyphs = tuple(dict.fromkeys((*own.glyphs, *added.glyphs)))
    notes = Notes(_with_comments(own.comments, added.comments), glyphs, _with_comments(own.lead, added.lead))
    for name in _SHAPE_COMMANDS:  # Only the first list of arrows or circles is drawn, so the lists become one.
        lists = [shapes for one in commands_in(notes.comments) if (shapes := Notes((one,)).command(name))]
        if len(lists) > 1:
            notes = notes.with_command(name, ",".join(dict.fromkeys(" ".join(lists).replace(",", " ").split())))
    return notes


def _with_comments(own: tuple[str, ...], added: tuple[str, ...]) -> tuple[str, ...]:
    if not added:
        return own
    known = {*commands_in(own), *(prose((comment,)) for comment in own), ""}
    parts = ([part for part in (prose((one,)), *commands_in((one,))) if part not in known] for one in added)
    return *own, *(" ".join(new) for new in parts if new)
