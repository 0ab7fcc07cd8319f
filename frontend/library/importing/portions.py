"""Reads the games that the compiled reader has left, in other processes if they are many, and in the file's order."""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from frontend.game.files import Entry, Reading
from frontend.game_specs import FAMILIES, database_of
from frontend.library import processes
from frontend.library.importing.chunk import Chunk, Record
from frontend.library.importing.reading import Reader, Span
from frontend.library.listener import Listener
from frontend.library.requests import Task
from frontend.message import Message, PotezaError
from frontend.required import required
from frontend.rules.files import open_database
from frontend.rules.source import Source
from frontend.rules.text_file import TextFile

T = TypeVar("T")

MOST_GAMES_IN_CHUNK = 4096
_SPANS_IN_PORTION = 50
_BYTES_IN_PORTION = 2**20
_HEAD_BYTES = 8192


class Portion(NamedTuple):
    """Neighbouring games of a file."""

    tidy: Chunk | None
    """Those that the compiled reader has read."""
    spans: list[Span]


def groups_of(items: Iterable[T], size: int) -> Iterator[list[T]]:
    items = iter(items)
    return iter(lambda: list(islice(items, size)), [])


def span_groups(spans: Iterable[Span]) -> Iterator[list[Span]]:
    group, size = list[Span](), 0
    for span in spans:
        group.append(span)
        size += len(span[1])
        if len(group) == _SPANS_IN_PORTION or size > _BYTES_IN_PORTION:
            yield group
            group, size = [], 0
    if group:
        yield group


def portions_of(tidy: Chunk | None, spans: Iterable[Span]) -> Iterator[Portion]:
    """Divides the games of one block."""
    groups, first = list(span_groups(spans)) or [[]], 0
    for group in groups:
        end = len(tidy.lines) if tidy else 0
        if tidy and group is not groups[-1]:
            end = int(np.searchsorted(tidy.entries[:, 0], group[-1][0].number))
        part = None if not tidy or first == end else tidy.taken(np.arange(first, end)) if len(groups) > 1 else tidy
        yield Portion(part, group)
        first = end


class Origin(NamedTuple):
    """What another process needs to read a source's games. It opens a database, but is sent the games of a text."""

    path: Path
    encoding: str | None
    stamp: tuple[int, int, int] | None = None
    family: str = ""
    code_page: str | None = None
    head: bytes = b""
    """The first lines of a text, which tell its format."""


@functools.lru_cache(1)
def source_at(origin: Origin) -> Source:
    if origin.stamp:
        if (database := open_database(origin.path, origin.encoding)).file.stamp != origin.stamp:
            raise OSError("The database has changed.")
        return database
    file, family = TextFile(origin.path, origin.encoding, origin.head), FAMILIES[origin.family]
    file.code_page = origin.code_page
    source: Source = family.load(family.reader)(file)
    return source


def database_origin(source: Source) -> Origin | None:
    """A database in an archive has none, because each process would have to unpack it."""
    is_unpacked = source.file.stamp and required(database_of(source.path)).companions
    return Origin(source.path, source.file.chosen_encoding, source.file.stamp) if is_unpacked else None


def _origins(source: Source) -> Callable[[list[Span]], Origin | None]:
    if source.is_database:
        return lambda spans: database_origin(source)
    file = source.file

    @functools.cache
    def origin_with(code_page: str | None) -> Origin | None:
        with file.opened() as stream:
            head = stream.read(_HEAD_BYTES) + stream.readline(_HEAD_BYTES)
        origin = Origin(
            file.path, None if file.wide else file.chosen_encoding, None, source.rules.family, code_page, head
        )
        twin = source_at(origin)
        return origin if twin.format is source.format and not twin.file.wide else None

    def origin_for(spans: list[Span]) -> Origin | None:
        try:
            for _, data in () if file.code_page else spans:
                file.decode(data)  # The code page is told from the whole file, which only this process has.
            return origin_with(file.code_page)
        except PotezaError:
            return None

    return origin_for


class _Report(NamedTuple):
    entry: Entry
    damage: tuple[tuple[int, Message], ...]
    skipped: tuple[str, ...]


class _Games(NamedTuple):
    records: list[Record]
    reports: tuple[_Report, ...] = ()
    left_out: tuple[str, ...] = ()
    code_page: str | None = None


@dataclass
class ReadGames(Task[_Games]):
    needs_library = False

    origin: Origin
    spans: list[Span]

    def run(self, library: None, listener: Listener) -> _Games:
        source, reports = source_at(self.origin), []
        source.left_out.clear()
        reader = Reader(source, lambda entry, reading: reports.append(_Report(entry, reading.damage, reading.skipped)))
        with source.kept_open():
            records = list(reader.records(self.spans))
        return _Games(records, tuple(reports), tuple(source.left_out.elements()), source.file.code_page)


def read_portions(reader: Reader, portions: Iterable[Portion]) -> Iterator[Chunk]:
    source, origin_for = reader.source, _origins(reader.source)

    def task_for(portion: Portion) -> ReadGames | None:
        is_sent = portion.spans and sum(len(data) for _, data in portion.spans) < 2 * _BYTES_IN_PORTION
        origin = origin_for(portion.spans) if is_sent else None
        return origin and ReadGames(origin, portion.spans)

    for portion, games in processes.in_order(portions, task_for, lambda one: _Games(list(reader.records(one.spans)))):
        source.left_out.update(games.left_out)
        source.file.code_page = source.file.code_page or games.code_page
        for entry, damage, skipped in games.reports:
            reader.report(entry, Reading(None, damage, skipped))
        chunks = list(filter(None, (portion.tidy, Chunk.of(games.records) if games.records else None)))
        if len(chunks) == 1 and len(chunks[0].lines) <= MOST_GAMES_IN_CHUNK:
            yield chunks[0]
        elif chunks:
            whole = Chunk.joined(chunks)
            rows = np.argsort(whole.entries[:, 0])
            yield from map(whole.taken, np.split(rows, range(MOST_GAMES_IN_CHUNK, len(rows), MOST_GAMES_IN_CHUNK)))
