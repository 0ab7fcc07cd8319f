"""Undo and redo, as a record of assignments. The values assigned are never mutated, so old ones can be put back."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass(slots=True)
class Step:
    place: object
    changes: list[tuple[object, str, object, object]] = field(default_factory=list)


class Journal:
    def __init__(self) -> None:
        self._done: list[Step] = []
        self._undone: list[Step] = []
        self._open: Step | None = None
        self.revision = 0
        """Grows with every change, undo and redo."""

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @contextmanager
    def step(self, place: object) -> Iterator[None]:
        if self._open is not None:
            yield
            return
        self._open = step = Step(place)
        try:
            yield
        finally:
            self._open = None
            if step.changes:
                self._done.append(step)
                self._undone.clear()

    def assign(self, owner: object, name: str, value: object, place: object = None) -> None:
        old = getattr(owner, name)
        if old == value:
            return
        if self._open is None:
            with self.step(place):
                self.assign(owner, name, value)
            return
        self._open.changes.append((owner, name, old, value))
        setattr(owner, name, value)
        self.revision += 1

    def undo(self) -> Step:
        step = self._done.pop()
        for owner, name, old, _ in reversed(step.changes):
            setattr(owner, name, old)
        self._undone.append(step)
        self.revision += 1
        return step

    def redo(self) -> Step:
        step = self._undone.pop()
        for owner, name, _, new in step.changes:
            setattr(owner, name, new)
        self._done.append(step)
        self.revision += 1
        return step
