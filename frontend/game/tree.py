"""The move tree that play, analysis and review share. Nothing here recurses: a line may be thousands of moves long."""

from collections.abc import Iterator
from contextlib import contextmanager

from frontend.game.journal import Journal
from frontend.game.notes import NO_NOTES, Notes
from frontend.game.outcome import UNFINISHED, Outcome
from frontend.game.rules import Position, Rules


class Node:
    """A position in a game. The first child continues the line; the others are variations."""

    __slots__ = ("children", "notes", "parent", "position")

    def __init__(self, position: Position, parent: "Node | None" = None, notes: Notes = NO_NOTES) -> None:
        self.position = position
        self.parent = parent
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
        """Including this node."""
        return self.parent.children if self.parent else (self,)

    def branch(self) -> "Node | None":
        """The first move of the innermost variation that holds this node; `None` on the main line."""
        return next((node for node in reversed(self.path()) if node.siblings[0] is not node), None)

    def survivor(self) -> "Node":
        """This node or, if it has been cut off, the last one before it that is still in the tree."""
        cut = next((node for node in self.path() if node not in node.siblings), None)
        return cut.parent if cut and cut.parent else self


class Game:
    """Tags and a tree. Every change made through these methods can be undone."""

    def __init__(self, start: Position, tags: dict[str, str] | None = None) -> None:
        self.root = Node(start)
        self.tags = {"Result": UNFINISHED} | (tags or {})
        self.head = self.root
        """Where play stands: not the end of the main line after a take-back."""
        self.journal = Journal()

    @property
    def rules(self) -> Rules:
        return self.root.position.rules

    @property
    def outcome(self) -> Outcome | None:
        return Outcome.from_tags(self.tags)

    @contextmanager
    def edit(self, node: Node) -> Iterator[None]:
        """Makes one undo step of all changes inside it; `node` is what to show when it is undone."""
        with self.journal.step(node):
            yield

    def add(self, parent: Node, move: str, *, main: bool = False, again: bool = False) -> Node:
        """The node for a legal move, made if it is new or wanted `again`. With `main`, it continues the line."""
        node = (None if again else parent.child(move)) or Node(parent.position.after(move), parent)
        others = tuple(child for child in parent.children if child is not node)
        if main:
            self._set_children(parent, (node, *others))
        elif node not in parent.children:
            self._set_children(parent, (*others, node))
        return node

    def remove(self, node: Node) -> None:
        if node.parent is not None:
            with self.edit(node):
                self._set_children(node.parent, tuple(child for child in node.siblings if child is not node))
                self.set_head(self.head.survivor())

    def promote(self, node: Node) -> None:
        """Swaps the variation that holds `node` with the line it branches from."""
        branch = node.branch()
        if branch and branch.parent:
            with self.edit(node):
                self._set_children(branch.parent, (branch, *(one for one in branch.siblings if one is not branch)))

    def make_main_line(self, node: Node) -> None:
        with self.edit(node):
            while node.branch():
                self.promote(node)

    def annotate(self, node: Node, notes: Notes) -> None:
        self.journal.assign(node, "notes", notes, node)

    def set_tags(self, tags: dict[str, str]) -> None:
        self.journal.assign(self, "tags", tags)

    def set_head(self, node: Node) -> None:
        self.journal.assign(self, "head", node)

    def set_outcome(self, outcome: Outcome | None) -> None:
        tags = {name: value for name, value in self.tags.items() if name not in ("Termination", "Ending")}
        self.set_tags(tags | (outcome.tags() if outcome else {"Result": UNFINISHED}))

    def _set_children(self, node: Node, children: tuple[Node, ...]) -> None:
        self.journal.assign(node, "children", children, node)
