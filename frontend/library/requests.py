"""What the window asks of the library's worker. Each request's type argument is the type of its answer."""

import importlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from frontend.jobs import wire
from frontend.jobs.progress import Progress
from frontend.jobs.requests import Answered, Failed, Request
from frontend.library.filters import Filter
from frontend.library.listener import Listener
from frontend.library.records import Double, Exploration, ImportReport, Line, Order, Overview, Place, PlayerPage, Row
from frontend.message import Message

T = TypeVar("T")

SMALL_FILE_BYTES = 30_000
"""A file of up to this size is listed in a moment."""
ROWS_IN_PAGE = 100
_ANY_GAME = Filter()


class Where(NamedTuple):
    """The library, or else the list of a plain file."""

    folder: Path
    file: Path | None = None
    encoding: str | None = None


class Task(Request[T]):
    """A request from a package above the library, which brings its own code."""

    needs_library = True
    """A task that does not need it is given `None`, so it runs even while the library is away or damaged."""

    def run(self, library: Any, listener: Listener) -> T:
        raise NotImplementedError


class Asked(NamedTuple):
    where: Where
    module: str
    name: str
    """The module and the name say which class the request has."""
    fields: Any
    language: str

    @staticmethod
    def of(where: Where, request: Request[Any], language: str) -> "Asked":
        return Asked(where, type(request).__module__, type(request).__name__, request, language)

    def request(self) -> Request[Any]:
        request: Request[Any] = wire.convert(self.fields, getattr(importlib.import_module(self.module), self.name))
        return request


@dataclass
class Interrupt:
    """Says that the answer to the last request is no longer wanted."""


class Remarked(NamedTuple):
    message: Message
    is_problem: bool


@dataclass
class Committed:
    """Says that more games have been stored and can be shown."""


Reply = Progress | Remarked | Committed | Answered | Failed


class Listed(NamedTuple):
    count_shown: int
    overview: Overview
    row: int
    """The row of the wanted game, or else 0."""
    pages: dict[int, list[Row]]
    """Those around that row."""
    share: float = 1.0
    """The share of the games that has been searched. Below 1, another `MakeListing` can continue the search."""


@dataclass
class MakeListing(Request[Listed]):
    listing: int
    """A new number, by which later requests name the result."""
    kept: frozenset[int]
    """All other listings are forgotten."""
    wanted: Filter
    order: Order
    descends: bool
    game_id: int
    continues: int = 0
    """The listing whose search is to go on. It must have had the same filter and order."""


@dataclass
class GetPage(Request[list[Row]]):
    listing: int
    page: int


@dataclass
class GetNeighbour(Request[int | None]):
    listing: int
    game_id: int
    step: int


class Selection(NamedTuple):
    file: Path
    """It holds the games' ids, for one job to use."""
    my_files: list[Path]


@dataclass
class Select(Request[Selection]):
    listing: int
    ranges: list[range]
    file: Path
    is_for_deleting: bool


@dataclass
class GetOverview(Request[Overview]):
    pass


@dataclass
class GetLine(Request[Line | None]):
    game_id: int
    wanted: Filter = _ANY_GAME


@dataclass
class GetPlace(Request[Place]):
    game_id: int
    wanted: Filter = _ANY_GAME


@dataclass
class GetPlaces(Request[list[Place]]):
    listing: int
    ranges: list[range]


@dataclass
class Explore(Request[Exploration]):
    wanted: Filter
    game: str
    fen: str


@dataclass
class FindRecentGames(Request[list[Row]]):
    wanted: Filter
    game: str
    fen: str


@dataclass
class ChooseLikeness(Request[Filter]):
    """Answers with a filter for the games that are like a position."""

    game: str
    fen: str


@dataclass
class FindNovelty(Request[int | None]):
    line: Line
    players: tuple[str, str]


@dataclass
class Complete(Request[list[tuple[str, int]]]):
    text: str


@dataclass
class GetPlayerPage(Request[PlayerPage]):
    wanted: Filter


@dataclass
class JoinNames(Request[None]):
    person: str
    names: list[str]
    keeps_others: bool = False


@dataclass
class TakeInChanges(Request[bool]):
    """Reads some changed files of My games, and answers whether there were any."""


@dataclass
class Close(Request[None]):
    """The worker lets go of the files, and removes those of a plain file's list."""


@dataclass
class GetReady(Request[None]):
    """Many games may soon be read, so the worker has the kernels compiled in the background if they are not yet."""


# The requests below can take long. Each gets a process of its own, which is killed to cancel it.


@dataclass
class ListFile(Request[None]):
    pass


@dataclass
class Import(Request[ImportReport]):
    paths: list[Path]
    collection: str
    encoding: str | None = None


@dataclass
class SyncAccount(Request[ImportReport]):
    site: str
    name: str
    starts_again: bool = False


@dataclass
class Export(Request[int]):
    selection: Path
    target: Path


@dataclass
class MergeIntoTree(Request[tuple[str, str]]):
    """Answers with the tree's family of games, and its text."""

    selection: Path
    plies: int | None


@dataclass
class BuildBook(Request[int]):
    wanted: Filter
    game: str
    target: Path


@dataclass
class Delete(Request[int]):
    selection: Path


@dataclass
class RemoveCollection(Request[int]):
    name: str


@dataclass
class Undo(Request[int]):
    pass


@dataclass
class Compact(Request[None]):
    pass


@dataclass
class Check(Request[list[Message]]):
    pass


@dataclass
class Rebuild(Request[None]):
    pass


@dataclass
class Move(Request[None]):
    target: Path


@dataclass
class StartAnew(Request[Path]):
    """Starts an empty library in the place of one that is away, and answers with its folder."""


@dataclass
class FindDoubles(Request[list[Double]]):
    collection: str


@dataclass
class Merge(Request[None]):
    one_id: int
    other_id: int


@dataclass
class AddGame(Request[Place | None]):
    """The answer is `None` if the collection already has the game."""

    file_name: str
    text: str
    collection: str


class Tagged(NamedTuple):
    count_changed: int
    left: list[tuple[Path, dict[str, str]]]
    """The open files of My games that the window has to change itself, with their tags."""


@dataclass
class TagGames(Request[Tagged]):
    selection: Path
    tags: dict[str, str]
    """A tag with an empty value is removed."""
    backup: Path
    open_files: list[Path]


@dataclass
class RestoreTags(Request[Tagged]):
    backup: Path
    open_files: list[Path]


class FileChanged(NamedTuple):
    count_changed: int
    stamp: str


class FileChange(NamedTuple):
    """What is done to the selected games of a plain file."""

    kind: Literal["delete", "move", "sort", "tags"]
    first: int = 1
    """The number that the first of the moved games gets."""
    tags: dict[str, str] | None = None


@dataclass
class ChangeFile(Request[FileChanged]):
    change: FileChange
    selection: Path
    stamp: str
    """The file's stamp when it was listed. If it has another now, nothing is done."""
    backup: Path


@dataclass
class RestoreFile(Request[FileChanged]):
    stamp: str
    backup: Path
