"""Replacing, inserting and adding moves. What has become illegal waits in the notes, so nothing is lost."""

from collections.abc import Sequence

from frontend.game.drafts import Draft, Letters, draft_of, rest_of, with_rest
from frontend.game.merging import merged
from frontend.game.notes import NO_NOTES
from frontend.game.outcome import ON_THE_BOARD
from frontend.game.rules import Position
from frontend.game.tree import Game, Node


def replace_move(game: Game, node: Node, move: str, letters: Letters = None) -> Node:
    """Puts a legal move in the place of another, whose notes and later moves it takes over. Returns the new move."""
    assert node.parent is not None
    old = draft_of(node)
    new = _grown(node.parent, node.parent.position.after(move), old, letters)
    _put(game, new, node)
    return new


def insert_move(game: Game, node: Node, move: str, letters: Letters = None) -> Node:
    """Puts a legal move before another, and returns it. The later moves wait until it is their side's turn again."""
    assert node.parent is not None
    new = _grown(node.parent, node.parent.position.after(move), Draft("", children=[draft_of(node)]), letters)
    _put(game, new, node)
    return new


def mend_rest(game: Game, node: Node, move: str, is_inserted: bool, letters: Letters = None) -> Node:
    """Plays a legal move where others wait, either before the first of them or in its place. Returns the new move."""
    first, *others = rest_of(node)
    draft = Draft("", children=[first, *others]) if is_inserted else first
    new = _grown(node, node.position.after(move), draft, letters)
    with game.edit(node):
        game.annotate(node, with_rest(node.notes, []))
        _put(game, new)
        if not is_inserted:
            add_drafts(game, node, others, letters)
    return new


def skip_waiting_move(game: Game, node: Node, letters: Letters = None) -> Node:
    """Leaves out the first move that waits, and goes on with the others. Returns the last that could be played."""
    first, *others = rest_of(node)
    with game.edit(node):
        game.annotate(node, with_rest(node.notes, []))
        last = add_drafts(game, node, [*first.children, *others], letters)
        if game.head is node:
            game.set_head(last)
    return last


def add_drafts(game: Game, start: Node, drafts: Sequence[Draft], letters: Letters = None) -> Node:
    """Adds moves as far as they are legal, following those that are there already. Returns the first line's last."""
    last, waiting = start, [(start, drafts, True)]
    with game.edit(start):
        while waiting:
            node, following, is_first_line = waiting.pop()
            played, rest = _sorted_out(node, following, letters)
            if rest:
                game.annotate(node, with_rest(node.notes, [*rest_of(node), *rest]))
            for position, draft in played:
                child = game.add(node, position.move)
                game.annotate(child, merged(child.notes, draft.notes) if any(child.notes) else draft.notes)
                goes_on = is_first_line and draft is following[0]
                last = child if goes_on else last
                waiting.append((child, draft.children, goes_on))
    return last


def settle_result(game: Game) -> None:
    """Keeps the result while the deciding move waits for repair, and sets it when the main line ends in mate."""
    stated, end = game.outcome, game.end
    if stated and stated.ending in ON_THE_BOARD and rest_of(end):
        game.set_tags({name: value for name, value in game.tags.items() if name not in ("Termination", "Ending")})
    elif (seen := end.position.outcome()) and not end.position.gestures() and not stated:
        game.set_outcome(seen)


def _sorted_out(
    node: Node, drafts: Sequence[Draft], letters: Letters
) -> tuple[list[tuple[Position, Draft]], list[Draft]]:
    """Returns the moves that can follow a node, and those that must wait.

    Variations wait with the move that would continue the line, because one of them would otherwise take its place.
    """
    tried = [(draft.played_in(node.position, letters), draft) for draft in drafts]
    if tried and tried[0][0] is None and not node.children:
        return [], list(drafts)
    return [(after, draft) for after, draft in tried if after], [draft for after, draft in tried if not after]


def _grown(parent: Node, position: Position, draft: Draft, letters: Letters) -> Node:
    """Builds a branch that is not yet in the game, so that putting it there is a single change."""
    top = Node(position, parent, draft.notes)
    waiting = [(top, draft)]
    while waiting:
        node, draft = waiting.pop()
        played, rest = _sorted_out(node, draft.children, letters)
        node.notes = with_rest(node.notes, rest) if rest else node.notes
        node.children = tuple(Node(after, node, one.notes) for after, one in played)
        waiting += zip(node.children, (one for _, one in played), strict=True)
    return top


def _put(game: Game, new: Node, old: Node | None = None) -> None:
    """Puts a branch in the place of `old`, or after the others. A variation that is only the same move gives way."""
    parent, head = new.parent, game.head
    assert parent is not None
    is_head_at_end = head is (old.end() if old else parent) and not head.children

    def is_bare_twin(one: Node) -> bool:
        return one.position.move == new.position.move and one.notes == NO_NOTES and not one.children

    children = [new if one is old else one for one in parent.children] if old else [*parent.children, new]
    with game.edit(old or parent):
        game.set_children(parent, tuple(one for one in children if one is new or not is_bare_twin(one)))
        if is_head_at_end or game.nearest_in_tree(head) is not head:
            line = [new, *new.continuation()]
            game.set_head(line[-1 if is_head_at_end else min(head.ply - new.ply, len(line) - 1)])
