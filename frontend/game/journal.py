"""Undo and redo, as a record of assignments. The values assigned are never mutated, so old ones can be put back."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple


class Assignment(NamedTuple):
    owner: Any
    name: str
    old: Any
    new: Any


class Step:
    """All that one undo takes back."""

    __slots__ = ("assignments", "place", "revision")

    def __init__(self, place: object) -> None:
        self.place = place
        self.assignments: list[Assignment] = []
        self.revision = 0
        """The journal's revision after the step's last assignment."""


class Journal:
    def __init__(self) -> None:
        self._done: list[Step] = []
        self._undone: list[Step] = []
        self._open: Step | None = None
        self._first_state = 0
        self.revision = 0
        """Grows with every change, undo and redo."""
        self.observers: list[Callable[[Assignment], None]] = []
        """Each is told of every assignment, those of undo and redo included."""

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def last_step(self) -> Step | None:
        return self._done[-1] if self._done else None

    @property
    def state(self) -> int:
        """Identifies the game's current contents. Unlike `revision`, it returns to its old value on undo."""
        return self._done[-1].revision if self._done else self._first_state

    def forget(self) -> None:
        """What has been done so far can no longer be undone."""
        self._first_state, self._done, self._undone = self.state, [], []

    @contextmanager
    def step(self, place: object, *, extend: bool = False) -> Iterator[None]:
        """Groups the changes inside it into one undo step. With `extend` they join the last step, as in typing."""
        if self._open is not None:
            yield
            return
        self._open = step = self._done.pop() if extend and self._done else Step(place)
        before = self.revision
        try:
            yield
        finally:
            self._open = None
            if step.assignments:
                self._done.append(step)
            if self.revision != before:
                step.revision = self.revision
                self._undone.clear()

    def assign(self, owner: object, name: str, value: object, place: object = None) -> None:
        if getattr(owner, name) == value:
            return
        if self._open is None:
            with self.step(place):
                self.assign(owner, name, value)
        else:
            self._open.assignments.append(self.assign_without_undo(owner, name, value))

    def assign_without_undo(self, owner: object, name: str, value: object) -> Assignment:
        """Makes an assignment without recording it for undo."""
        assignment = Assignment(owner, name, getattr(owner, name), value)
        setattr(owner, name, value)
        self.revision += 1
        for observer in self.observers:
            observer(assignment)
        return assignment

    def undo(self) -> Step:
        step = self._done.pop()
        for owner, name, old, _ in reversed(step.assignments):
            self.assign_without_undo(owner, name, old)
        self._undone.append(step)
        return step

    def redo(self) -> Step:
        step = self._undone.pop()
        for owner, name, _, new in step.assignments:
            self.assign_without_undo(owner, name, new)
        self._done.append(step)
        return step


class Snapshot:
    """A game as it was at one moment. It stores only the values that change later, so the game's size costs nothing."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._values: dict[tuple[Hashable, str], object] = {}
        journal.observers.append(self._keep)

    def close(self) -> None:
        self._journal.observers.remove(self._keep)

    @contextmanager
    def restored(self) -> Iterator[None]:
        """Inside this block the old values are back in place, to be read and not changed."""
        self._swap()
        try:
            yield
        finally:
            self._swap()

    def _keep(self, assignment: Assignment) -> None:
        self._values.setdefault((assignment.owner, assignment.name), assignment.old)

    def _swap(self) -> None:
        for (owner, name), value in self._values.items():
            self._values[owner, name] = getattr(owner, name)
            setattr(owner, name, value)
