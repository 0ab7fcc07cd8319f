"""The move tree that play, analysis and review share. Nothing here recurses: a line may be thousands of moves long."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from frontend.game.journal import Assignment, Journal, Step
from frontend.game.notes import NO_NOTES, Notes
from frontend.game.outcome import UNFINISHED, Outcome
from frontend.game.rules import Position, Rules


class Node:
    """A position in a game. The first child continues the line; the others are variations."""

    __slots__ = ("children", "notes", "parent", "ply", "position")

    def __init__(self, position: Position, parent: "Node | None" = None, notes: Notes = NO_NOTES) -> None:
        self.position = position
        self.parent = parent
        self.ply: int = parent.ply + 1 if parent else 0
        """How many moves lead here from the start of the game."""
        self.children: tuple[Node, ...] = ()
        self.notes = notes

    def path(self) -> list["Node"]:
        """The nodes from the first move to this one."""
        node, path = self, []
        while node.parent is not None:
            path.append(node)
            node = node.parent
        return path[::-1]

    def continuation(self) -> Iterator["Node"]:
        node = self
        while node.children:
            node = node.children[0]
            yield node

    def end(self) -> "Node":
        return [self, *self.continuation()][-1]

    def descendants(self) -> Iterator["Node"]:
        waiting = list(reversed(self.children))
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.children))

    def child(self, move: str) -> "Node | None":
        return next((child for child in self.children if child.position.move == move), None)

    @property
    def siblings(self) -> tuple["Node", ...]:
        """All children of this node's parent, including this node."""
        return self.parent.children if self.parent else (self,)

    def is_on_main_line(self) -> bool:
        """Use this for a tree that is still being read. Otherwise `Game.is_main` is quicker."""
        return all(node.siblings[0] is node for node in self.path())


class Address(NamedTuple):
    """A node's place in its tree, in a form that can be stored."""

    ply: int = 0
    turns: tuple[tuple[int, int], ...] = ()
    """For each variation on the way: the ply that it follows, and which child it is there."""


class Game:
    """Tags and a tree. Every change made through these methods can be undone."""

    def __init__(self, start: Position, tags: dict[str, str] | None = None) -> None:
        self.root = Node(start)
        self.tags = {"Result": UNFINISHED} | (tags or {})
        self.head = self.root
        """The current position of play. After a take-back it is not the end of the main line."""
        self.journal = Journal()
        self.journal.observers.append(self._on_assignment)
        self._main_line = [self.root]

    @property
    def rules(self) -> Rules:
        return self.root.position.rules

    @property
    def outcome(self) -> Outcome | None:
        return Outcome.from_tags(self.tags)

    @property
    def main_line(self) -> Sequence[Node]:
        """The main line, starting with the root. It is cached, so the cost does not grow with the game's length."""
        self._main_line += self._main_line[-1].continuation()
        return self._main_line

    @property
    def end(self) -> Node:
        return self.main_line[-1]

    def is_main(self, node: Node) -> bool:
        line = self.main_line
        return node.ply < len(line) and line[node.ply] is node

    def path_from_main_line(self, node: Node) -> list[Node]:
        """The moves that lead from the main line to `node`; none if it is on the main line."""
        nodes = []
        while node.parent is not None and not self.is_main(node):
            nodes.append(node)
            node = node.parent
        return nodes[::-1]

    def ancestor(self, node: Node, ply: int) -> Node | None:
        """The node at `ply` on the way to `node`, which may be `node` itself."""
        if ply > node.ply:
            return None
        detour = self.path_from_main_line(node)
        return detour[ply - detour[0].ply] if detour and ply >= detour[0].ply else self.main_line[ply]

    def branch(self, node: Node) -> Node | None:
        """The first move of the innermost variation that holds `node`; `None` on the main line."""
        return next((one for one in reversed(self.path_from_main_line(node)) if one.siblings[:1] != (one,)), None)

    def nearest_in_tree(self, node: Node) -> Node:
        """`node` or, if it has been cut off, the last node before it that is still in the tree."""
        cut = next((one for one in self.path_from_main_line(node) if one not in one.siblings), None)
        return cut.parent if cut and cut.parent else node

    def address(self, node: Node) -> Address:
        turns = ((one.ply - 1, one.siblings.index(one)) for one in self.path_from_main_line(node))
        return Address(node.ply, tuple(turn for turn in turns if turn[1]))

    def node_at(self, address: Address) -> Node:
        """Returns the node at `address` or, if the tree has no such node, the last one on the way to it."""
        node, turns = self.root, dict(address.turns)
        while node.ply < address.ply and 0 <= (child := turns.get(node.ply, 0)) < len(node.children):
            node = node.children[child]
        return node

    def edit(self, node: Node, *, extend: bool = False) -> AbstractContextManager[None]:
        """Makes one undo step of all changes inside it; `node` is what to show when it is undone."""
        return self.journal.step(node, extend=extend)

    def undo(self) -> Step:
        return self._keep_head_in_tree(self.journal.undo())

    def redo(self) -> Step:
        return self._keep_head_in_tree(self.journal.redo())

    def _keep_head_in_tree(self, step: Step) -> Step:
        """Moves the head back if its move was removed, which can happen because starting play is not an undo step."""
        self.set_head_without_undo(self.nearest_in_tree(self.head))
        return step

    def add(self, parent: Node, move: str, *, main: bool = False, again: bool = False) -> Node:
        """Returns the child for a legal move, creating it if it is missing or if `again` is set.

        With `main`, the child becomes the first one, which continues the line.
        """
        node = (None if again else parent.child(move)) or Node(parent.position.after(move), parent)
        others = tuple(child for child in parent.children if child is not node)
        if main:
            self.set_children(parent, (node, *others))
        elif node not in parent.children:
            self.set_children(parent, (*others, node))
        return node

    def remove(self, node: Node) -> None:
        if node.parent is not None:
            with self.edit(node):
                self.set_children(node.parent, tuple(child for child in node.siblings if child is not node))
                self.set_head(self.nearest_in_tree(self.head))

    def promote(self, node: Node) -> None:
        """Swaps the variation that holds `node` with the line it branches from."""
        branch = self.branch(node)
        if branch and branch.parent:
            with self.edit(node):
                self.set_children(branch.parent, (branch, *(one for one in branch.siblings if one is not branch)))

    def make_main_line(self, node: Node) -> None:
        with self.edit(node):
            while self.branch(node):
                self.promote(node)

    def annotate(self, node: Node, notes: Notes) -> None:
        self.journal.assign(node, "notes", notes, node)

    def set_tags(self, tags: dict[str, str]) -> None:
        self.journal.assign(self, "tags", tags)

    def set_head(self, node: Node) -> None:
        self.journal.assign(self, "head", node)

    def set_head_without_undo(self, node: Node) -> None:
        """Like `set_head`, but it cannot be undone."""
        if node is not self.head:
            self.journal.assign_without_undo(self, "head", node)

    def set_outcome(self, outcome: Outcome | None) -> None:
        tags = {name: value for name, value in self.tags.items() if name not in ("Termination", "Ending")}
        self.set_tags(tags | (outcome.tags() if outcome else {"Result": UNFINISHED}))

    def set_children(self, node: Node, children: tuple[Node, ...]) -> None:
        self.journal.assign(node, "children", children, node)

    def _on_assignment(self, assignment: Assignment) -> None:
        node, name, old, new = assignment
        if name == "children" and old[:1] != new[:1] and self._main_line[node.ply : node.ply + 1] == [node]:
            del self._main_line[node.ply + 1 :]
