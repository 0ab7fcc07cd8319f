"""Positions to solve, as the block of a handout."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from frontend.config.i18n import tr
from frontend.config.settings import Settings
from frontend.game.tree import Node
from frontend.study.handout.blocks import Diagram, Exercise, GameText, Worksheet, without_marks
from frontend.study.handout.choices import Choices
from frontend.study.handout.invisible import one_line
from frontend.text.notation import Notation
from frontend.text.outcomes import side_name


class Problem(NamedTuple):
    root: Node
    """The position to solve. Its main line is the solution, and it has no moves if none is known."""
    asked: int
    """How many plies of the solution a pupil must find."""
    also: Sequence[str] = ()
    """Other first moves that are right."""
    task: str = ""
    """This stands under the diagram."""
    source: str = ""
    """Where the position is from. It could give the answer away, so it stands with the solution."""


def worksheet_of(
    problems: Iterable[Problem | None], title: str, settings: Settings, choices: Choices
) -> list[Worksheet]:
    """Returns a worksheet's blocks. The problems are taken one at a time, as the pages are made."""
    return [Worksheet(one_line(title), _exercises(problems, Notation(settings), choices), choices.solutions)]


def _exercises(problems: Iterable[Problem | None], notation: Notation, choices: Choices) -> Iterator[Exercise | None]:
    numbers = count(1)
    for problem in problems:
        if problem is None:
            yield None
            continue
        root, asked, also, task, source = problem
        position = root.position
        caption = tr("{side} to move.", side=side_name(position.rules, position.side))
        diagram = Diagram(position, [], caption, choices.bottom.flips(position))
        solution = list(GameText(notation, choices._replace(diagrams=False)).blocks_from(root))
        task = one_line(without_marks(task)) if choices.tasks else ""
        yield Exercise(next(numbers), diagram, task, one_line(source), solution, root, asked, also)
