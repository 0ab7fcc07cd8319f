"""A game that is being looked at: its tree, the move on show, edits and undo."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.document.storage import Storage
from frontend.game.journal import Assignment, Step
from frontend.game.notes import Notes
from frontend.game.outcome import ON_THE_BOARD
from frontend.game.score import Score
from frontend.game.tree import Game, Node

_TYPING_PAUSE_SECONDS = 1


class Change(NamedTuple):
    """What an edit, a move, an undo or a redo has changed."""

    children: dict[Node, tuple[Node, ...]]
    """The nodes that have other children now, each with those that it had."""
    notes: set[Node]
    tags: bool
    old_head: Node | None
    """Where the head was, if it has moved."""


class GameDocument(QObject):
    tree_changed = pyqtSignal(Change)
    cursor_moved = pyqtSignal()
    edited = pyqtSignal(Change)
    """Emitted after `tree_changed` for the user's own edit, so that a driver can answer with changes of its own."""
    changed = pyqtSignal()
    """Emitted once after anything has changed: the tree, the cursor or the state of play. See `one_change`."""

    def __init__(self, game: Game, storage: Storage | None = None) -> None:
        super().__init__()
        self.game = game
        self.cursor = game.root
        self.storage = storage or Storage(game)
        self.is_being_played = False
        """While the game is being played, only the players can add a move after its head."""
        self._unpublished: list[Assignment] = []
        self._open_changes = 0
        self._has_changed = False
        self._is_previewing = False
        self._previews: set[Step] = set()
        self._typed: tuple[Node, int, float] | None = None
        game.journal.observers.append(self._unpublished.append)
        self.storage.captured.connect(self._previews.clear)

    def go_to(self, node: Node) -> None:
        if (node := self.game.nearest_in_tree(node)) is not self.cursor:
            self.cursor = node
            self.cursor_moved.emit()
            self.note_change()

    @contextmanager
    def one_change(self) -> Iterator[None]:
        """Holds `changed` back until the end, so that the views are refreshed once and never see half of a move."""
        self._open_changes += 1
        try:
            yield
        finally:
            self._open_changes -= 1
            if self._has_changed:
                self.note_change()

    def note_change(self) -> None:
        """Emits `changed`, either now or at the end of `one_change`."""
        self._has_changed = self._open_changes > 0
        if not self._has_changed:
            self.changed.emit()

    @contextmanager
    def edit(self, *, extend: bool = False) -> Iterator[Game]:
        """Makes one undo step of all changes inside the block."""
        game = self.game
        try:
            with game.edit(self.cursor, extend=extend):
                end = game.end
                yield game
                outcome = game.outcome
                if game.end is not end and outcome and outcome.ending in ON_THE_BOARD:
                    game.set_outcome(game.end.position.outcome())  # The move that decided the game is not its last.
        finally:
            self._publish(self.cursor)

    def annotate(self, notes: Notes) -> None:
        with self.edit() as game:
            game.annotate(self.cursor, notes)

    def type_comment(self, text: str) -> None:
        """Sets the comment, in the form that a save gives it. What is typed without a pause is one undo step."""
        from frontend.document.as_saved import comment_as_saved

        comments = Notes((text,)).with_text(comment_as_saved(self.game.rules, text)).comments
        node, now, journal = self.cursor, time.perf_counter(), self.game.journal
        goes_on = self._typed and self._typed[:2] == (node, journal.revision) and now < self._typed[2]
        with self.edit(extend=bool(goes_on)) as game:
            before = journal.revision
            game.annotate(node, node.notes.with_text("".join(comments)))
            if goes_on or journal.revision != before:
                self._typed = node, journal.revision, now + _TYPING_PAUSE_SECONDS

    def set_tags(self, tags: dict[str, str]) -> None:
        self.storage.keeps_empty_game |= tags != self.game.tags
        with self.edit() as game:
            game.set_tags(tags)

    def add_line(self, moves: list[str], score: Score | None = None, depth: int = 0, engine: str = "") -> None:
        """Adds legal moves from the position on show, and shows the last. It gets the `score`, unless it has one."""
        game, node = self.game, self.cursor
        with game.edit(node):
            for move in moves:
                node = game.add(self.open_end(node), move)
            if score and node.notes.command("eval") is None:
                game.annotate(node, node.notes.with_score(score, depth, engine))
        self._publish(node)

    def open_end(self, node: Node, is_over: bool = False) -> Node:
        """Moves after the last of a game would become part of it, so they follow a copy of that move instead.

        With `is_over`, that holds even for a game without a result.
        """
        game = self.game

        def is_closed(one: Node) -> bool:
            is_last = (one is game.end and (is_over or game.outcome)) or (one is game.head and self.is_being_played)
            return bool(is_last) and not one.children

        if node.parent is None or not is_closed(node):
            return node
        copies = (one for one in node.siblings[1:] if one.position.move == node.position.move and not is_closed(one))
        return next(copies, None) or game.add(node.parent, node.position.move, again=True)

    @contextmanager
    def previewing(self) -> Iterator[None]:
        """Keeps moves that are not the user's own, as in a drill, out of My games until the next real change."""
        self._is_previewing = True
        try:
            yield
        finally:
            self._is_previewing = False

    def undo(self) -> None:
        if self.game.journal.can_undo:
            step = self.game.undo()
            self._publish(step.place if isinstance(step.place, Node) else self.cursor, step)

    def redo(self) -> None:
        if self.game.journal.can_redo:
            step = self.game.redo()
            lists = [(old, new) for _, name, old, new in step.assignments if name == "children"]
            added = [node for old, new in lists for node in new if node not in old]
            place = step.place if isinstance(step.place, Node) else self.cursor
            self._publish(added[-1] if added else place, step)

    def publish_play(self) -> None:
        """Tells the views of what a driver has changed. The cursor stays with the head if it was there."""
        heads = (old for _, name, old, _ in self._unpublished if name == "head")
        self._publish(self.game.head if next(heads, None) is self.cursor else self.cursor, is_played=True)

    def store_play_state(self) -> None:
        """Saves the game because its players, clocks or state of play have changed, even if the tree has not."""
        if not (self._previews or self._is_previewing):
            self.storage.schedule(at_once=True)

    def keep_previews(self) -> None:
        self._previews.clear()

    def _publish(self, cursor: Node, step: Step | None = None, is_played: bool = False) -> None:
        """Stores what has changed, and tells the views. `step` is one that has just been undone or redone."""
        assignments, old_cursor = self._unpublished[::-1], self.cursor
        self._unpublished.clear()
        self.cursor = self.game.nearest_in_tree(cursor)
        if not assignments:
            if self.cursor is not old_cursor:
                self.cursor_moved.emit()
                self.note_change()
            return
        # The assignments are newest first, so that the oldest value of each is the one that remains.
        change = Change(
            {node: old for node, name, old, _ in assignments if name == "children"},
            {node for node, name, _, _ in assignments if name == "notes"},
            any(one.name == "tags" for one in assignments),
            {name: old for _, name, old, _ in assignments}.get("head"),
        )
        is_naming = is_played and _only_names(assignments)
        if self._is_previewing:
            self._previews.update([last] if (last := self.game.journal.last_step) and not is_naming else [])
        elif step not in self._previews and not (self._previews and is_naming):
            self._previews.clear()
            self.storage.schedule(at_once=is_played)
        with self.one_change():
            self.note_change()
            self.tree_changed.emit(change)
            if self.cursor is not old_cursor:
                self.cursor_moved.emit()
            if not is_played:
                self.edited.emit(change)


def _only_names(assignments: list[Assignment]) -> bool:
    """A driver fills in the players' names by itself, which is no reason to store previewed moves."""
    return all(name == "tags" and old["Result"] == new["Result"] for _, name, old, new in assignments)
