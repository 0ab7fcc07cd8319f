"""Writes the tree of a deep analysis into a game, and reads it back so that the analysis can be taken up again.

Each move of the tree has a command such as `[%deep 1 added,at=5c1e,searched 0.31,22 Stockfish 17]`. It gives the
format's version, flags or a dash, the backed-up score with its depth, and the engine. The flags are:

- `start`: an analysis was begun here.
- `searched`: the position's candidates have been found. They are the moves after it that have the command too.
- `added`: the analysis has added the move, and may change its order among other such moves.
- `eval`: the analysis has written the `%eval` too. The engine is then named in `%engine` instead.
- `at=`: a checksum of the position. Replacing a move carries later notes to positions for which they are wrong.
"""

import zlib
from collections.abc import Callable
from typing import NamedTuple

from frontend.game.notes import NO_NOTES, Notes, name_value, score_value
from frontend.game.tree import Game, Node
from frontend.study.deep_tree import MOST_PLIES, Branch, Value
from frontend.study.review_notes import has_reviews_score

_VERSION, _PLACE = "1", "at="
# An earlier analysis is looked for this many plies beyond the last move that has a mark, not in all of a large file.
_MOST_UNMARKED = 6


class _Mark(NamedTuple):
    flags: frozenset[str] = frozenset()
    value: Value | None = None
    owns_eval: bool = False


def _place_flag(node: Node) -> str:
    return f"{_PLACE}{zlib.crc32(node.position.key().encode()) & 0xFFFF:04x}"


def _mark_of(node: Node, notes: Notes | None = None) -> _Mark:
    """A command that cannot be read counts as none. Other `notes` can be tried in the place of the node's own."""
    notes = notes or node.notes
    match (notes.command("deep") or "").split(" ", 3):
        case [version, words, text, *name] if version == _VERSION:
            scored, flags = NO_NOTES.with_command("eval", text), frozenset(words.split(",")) - {"-"}
            owns_eval = "eval" in flags and notes.command("eval") == text
            if any(flag.startswith(_PLACE) for flag in flags) and _place_flag(node) not in flags:
                return _Mark(owns_eval=owns_eval)
            if score := scored.score:
                engine = notes.score_engine if owns_eval else "".join(name)
                return _Mark(flags, Value(score, scored.score_depth, engine), owns_eval)
    return _Mark()


def is_start(node: Node) -> bool:
    return "start" in _mark_of(node).flags


def is_added(node: Node) -> bool:
    return "added" in _mark_of(node).flags


def _twins(node: Node) -> list[Node]:
    """Returns a move and its copies. A variation after a game's last move begins with a copy of that move."""
    return [node, *(one for one in node.siblings if one is not node and one.position.move == node.position.move)]


def read_tree(start: Node) -> Branch:
    """Returns all that earlier analyses have found from a move on, which may be nothing."""
    root = Branch(start.position)
    root.played = start.children[0].position.move if start.children else None
    found = [(root, _twins(start) if start.parent else [start], 0)]
    for branch, nodes, unmarked in found:
        marks = [mark for node in nodes if (mark := _mark_of(node)).value]
        branch.value = branch.value or next((mark.value for mark in marks), None)
        is_searched = any("searched" in mark.flags for mark in marks)
        following: dict[str, list[Node]] = {}
        for child in (child for node in nodes for child in node.children):
            following.setdefault(child.position.move, []).append(child)
        for move, children in following.items() if branch.ply < MOST_PLIES and not branch.outcome else ():
            branch.waiting[move] = one = Branch(children[0].position, branch)
            is_marked = any(_mark_of(child).value for child in children)
            if is_searched and is_marked:
                branch.adopt(one)
            if is_marked or unmarked < _MOST_UNMARKED:
                found.append((one, children, 0 if is_marked else unmarked + 1))
        branch.is_searched = bool(branch.children)
    for branch, *_ in reversed(found):
        branch.settle()
    return root


def write_tree(game: Game, start: Node, root: Branch, open_end: Callable[[Node, bool], Node]) -> int:
    """Adds the tree as variations, and returns how many moves were new. The caller makes an undo step of it.

    `open_end` is that of the game's document.
    """
    places, added = [(root, start, False)], 0
    for branch, node, is_new in places:
        is_ours = is_new or "added" in _mark_of(node).flags
        holder, siblings = node, node.siblings
        if branch.children:
            marked = (one for one in _twins(node) if one.children and "searched" in _mark_of(one).flags)
            holder = next(marked, None) or (node if is_new else open_end(node, not is_ours))
        if holder is not node:
            is_new = holder not in siblings
            _write_mark(game, node, branch, set())
            if branch.parent and branch.parent.children[0] is branch and not holder.children:
                _put_after(game, holder, node)
        flags = {"added": is_new, "searched": bool(branch.children), "start": branch is root}
        _write_mark(game, holder, branch, {flag for flag, holds in flags.items() if holds})
        ranked = []
        for child in branch.children:
            is_missing = holder.child(child.position.move) is None
            ranked.append(one := game.add(holder, child.position.move))
            places.append((child, one, is_missing))
            added += is_missing
            if is_missing:
                _write_mark(game, one, child, {"added"})
        _put_in_order(game, holder, ranked)
    return added


def _put_after(game: Game, copy: Node, original: Node) -> None:
    """Makes the new copy of a game's last move the first variation, if only the analysis's own moves give way."""
    others = [one for one in original.siblings if one not in (copy, original)]
    if original.parent and all("added" in _mark_of(one).flags for one in others):
        game.journal.assign(original.parent, "children", (original, copy, *others), original.parent)


def _put_in_order(game: Game, parent: Node, ranked: list[Node]) -> None:
    """Sorts the analysis's own moves among their places. Any other move keeps its place, as does the game's head."""
    head = game.ancestor(game.head, parent.ply + 1)
    own = [node for node in ranked if node is not head and "added" in _mark_of(node).flags]
    following = iter(own)
    children = tuple(next(following) if child in own else child for child in parent.children)
    if children != parent.children:
        game.journal.assign(parent, "children", children, parent)


def _write_mark(game: Game, node: Node, branch: Branch, flags: set[str]) -> None:
    """The backed-up score becomes the `%eval` too, unless that comes from anywhere but an analysis or a review."""
    if branch.value is None:
        return
    notes, old, (score, depth, engine) = node.notes, _mark_of(node), branch.value
    flags = flags | (old.flags - {"eval"}) | {_place_flag(node)}
    if not branch.outcome and (notes.command("eval") is None or old.owns_eval or has_reviews_score(notes)):
        notes, flags, engine = notes.with_score(score, depth, engine), flags | {"eval"}, ""
    value = f"{_VERSION} {','.join(sorted(flags)) or '-'} {score_value(score, depth)} {name_value(engine)}".strip()
    if _mark_of(node, marked := notes.with_command("deep", value)) != old:
        game.annotate(node, marked)
