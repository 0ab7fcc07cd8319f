"""What a handout is made of, and how."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from frontend.config.i18n import tr
from frontend.config.settings import Settings
from frontend.document.opening import first_entry, open_game
from frontend.game.tree import Game
from frontend.rules.files import open_source
from frontend.rules.formats import write_game
from frontend.rules.source import Source
from frontend.study.handout.blocks import Block, blocks_of
from frontend.study.handout.choices import EVERYTHING, Choices
from frontend.study.handout.pages import Warn
from frontend.study.handout.worksheet import Problem, worksheet_of
from frontend.text.notation import Notation
from frontend.ui.tab_model import TabModel


class Material(NamedTuple):
    """It is games, ready problems or a ready text. The games are read anew for each preview, and for the handout."""

    name: Path
    """The file that is proposed."""
    title: str
    games: Callable[[Warn], Iterator[Game]] | None = None
    problems: Sequence[Problem] = ()
    is_in: Callable[[Path], bool] = lambda path: False
    """Says whether a file holds the games, and so must not be overwritten."""
    text: Sequence[Block] = ()
    """A handout that is laid out already, such as a report, leaves only the paper to choose."""
    remark: str = ""
    """It stands beside the preview."""


class Order(NamedTuple):
    material: Material
    choices: Choices = EVERYTHING
    is_worksheet: bool = False
    is_landscape: bool = False

    def blocks(self, settings: Settings, warn: Warn) -> Iterable[Block]:
        games, title = self.material.games, self.material.title
        if self.material.text:
            return self.material.text
        if games is None:
            return worksheet_of(self.material.problems, title, settings, self.choices)
        if not self.is_worksheet:
            return blocks_of(games(warn), settings, self.choices)
        from frontend.training.worksheets import problems_in

        return worksheet_of(problems_in(games(warn), Notation(settings), warn), title, settings, self.choices)


def of_tab(model: TabModel, whole_file: bool) -> Material:
    """The game is copied, so the user can go on editing. A file's games have the changes that My games holds."""
    origin, pasted, text = model.document.storage.origin, model.pasted, write_game(model.game)

    def games(warn: Warn) -> Iterator[Game]:
        own = open_source(Path(tr("game")), contents=text.encode(errors="replace"))
        source: Source | None = pasted.source if pasted else None
        shown = pasted.entry if pasted else None
        if whole_file and origin:
            source = open_source(origin.path, origin.encoding)
            shown = origin.locate(source)
        for entry in source.entries() if source and whole_file else [None]:
            if source and entry and not (shown and entry.number == shown.number):
                reading = open_game(source, entry).reading
            else:
                reading = own.read(first_entry(own))
            for _, problem in reading.damage:
                warn(problem)
            yield from filter(None, [reading.game])

    if origin is None:
        return Material(Path(tr("game") + ".pdf"), tr("Worksheet"), games)
    return Material(origin.path.with_suffix(".pdf"), tr("Worksheet"), games, is_in=origin.is_in)


def of_selection(path: Path) -> Material:
    """Takes the scratch file that holds a list's selected games."""

    def games(warn: Warn) -> Iterator[Game]:
        source = open_source(path)
        for reading in map(source.read, source.entries()):
            for _, problem in reading.damage:
                warn(problem)
            yield from filter(None, [reading.game])

    return Material(Path(path.stem + ".pdf"), tr("Worksheet"), games)
