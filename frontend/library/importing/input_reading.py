"""Reads the inputs of an import, and says what is wrong with them. Other processes take many small files whole."""

import functools
import os
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from frontend.game.files import Entry, Reading
from frontend.game_specs import database_of
from frontend.library import compiling, processes
from frontend.library.compiled import loader
from frontend.library.importing.chunk import Chunk, Record
from frontend.library.importing.columns import doubtful_date
from frontend.library.importing.databases import scan_database
from frontend.library.importing.inputs import Input, OpenZip
from frontend.library.importing.portions import MOST_GAMES_IN_CHUNK, groups_of
from frontend.library.importing.reading import Reader
from frontend.library.importing.scanning import scan
from frontend.library.listener import Listener
from frontend.library.requests import Remarked, Task
from frontend.message import Message, PotezaError

_MOST_SMALL_GAMES = 100
_MOST_SMALL_GAMES_IF_COMPILED = 2
_SMALL_FILES_IN_TASK = 20


class Start(NamedTuple):
    given: Input
    skipped: int
    """The number of the last game that an earlier import has stored."""


def _read_input(
    start: Start, encoding: str | None, listener: Listener, on_damage: Callable[[], None]
) -> Iterator[Chunk]:
    """A file that fails half-way does not stop the import of the others."""
    given, skipped = start
    try:
        source = given.open(encoding)
    except PotezaError as error:
        listener.problem(error.message)
        return
    for problem in source.problems():
        listener.problem(problem)
    if has_games := bool(skipped):
        listener.remark(Message("{file}: going on after game {game}.", file=given.name, game=skipped))

    def report(entry: Entry, reading: Reading) -> None:
        nonlocal has_games
        if reading.damage:
            has_games = True
            on_damage()
        for _, problem in reading.damage:
            listener.problem(problem)
        for remark in source.remarks_on(reading, entry.number):
            listener.remark(remark)

    reader, kernels, doubt = Reader(source, report), compiling.new_kernels() or loader.kernels(0), None
    try:
        if source.is_database:
            chunks = scan_database(reader, kernels, skipped)
        else:
            chunks = scan(reader, kernels, skipped, lambda: given.failure, given.has_changed)
        for chunk in chunks:
            if not doubt and (doubt := doubtful_date(chunk, given.name)):
                listener.remark(doubt)
            has_games = True
            yield chunk
    except PotezaError as error:
        given.failure = error.message
    if given.failure or not has_games:
        listener.problem(given.failure or source.no_game().message)
    if given.has_changed() and os.path.exists(given.path):  # noqa: PTH110 (Path's version can raise)
        text = Message("{file} changed while it was read. Import it again to get all of its games.", file=given.name)
        listener.problem(text)
    for omission in source.omissions():
        listener.remark(omission)
    if source.guessed_encoding:
        listener.remark(source.guess_message)


class _WholeInput(NamedTuple):
    records: list[Record]
    remarks: list[Remarked]
    damaged: int


_open_zip = functools.cache(OpenZip)


@dataclass
class ReadInputs(Task[list[_WholeInput]]):
    needs_library = False

    inputs: list[tuple[Path, int | None]]
    """Each has a path and, in a ZIP file, the place of the member's header."""
    encoding: str | None

    def run(self, library: None, listener: Listener) -> list[_WholeInput]:
        return [self._read(Input(path, _member(path, place), _open_zip())) for path, place in self.inputs]

    def _read(self, given: Input) -> _WholeInput:
        remarks, damaged = list[Remarked](), list[None]()
        listener = Listener(
            problem=lambda text: remarks.append(Remarked(text, True)),
            remark=lambda text: remarks.append(Remarked(text, False)),
        )
        chunks = _read_input(Start(given, 0), self.encoding, listener, lambda: damaged.append(None))
        return _WholeInput([record for chunk in chunks for record in chunk.records()], remarks, len(damaged))


def _member(path: Path, place: int | None) -> zipfile.ZipInfo | None:
    return None if place is None else _members(_open_zip().archive(path))[place]


@functools.lru_cache(1)
def _members(archive: zipfile.ZipFile) -> dict[int, zipfile.ZipInfo]:
    return {member.header_offset: member for member in archive.infolist()}


def _is_small(start: Start) -> bool:
    given = start.given
    most = _MOST_SMALL_GAMES_IF_COMPILED if given.may_be_chess and loader.is_loaded() else _MOST_SMALL_GAMES
    is_text_file = bool(given.identity) and not database_of(given.name)
    return is_text_file and not start.skipped and given.likely_games <= most and not given.may_be_much_longer


def _groups(starts: Iterable[Start]) -> Iterator[list[Start]]:
    """Small files come several at a time, and each other file comes alone."""
    group: list[Start] = []
    for start in starts:
        if group and (len(group) == _SMALL_FILES_IN_TASK or not (_is_small(start) and _is_small(group[-1]))):
            yield group
            group = []
        group.append(start)
    if group:
        yield group


def read_inputs(
    starts: Iterable[Start], encoding: str | None, listener: Listener, on_damage: Callable[[], None]
) -> Iterator[tuple[Input, Iterable[Chunk]]]:
    """Yields each input with its games, which must be taken before the next input is."""

    def task_for(group: list[Start]) -> ReadInputs | None:
        places = [(given.path, given.member.header_offset if given.member else None) for given, _ in group]
        return ReadInputs(places, encoding) if all(map(_is_small, group)) else None

    for group, read in processes.in_order(_groups(starts), task_for, lambda group: []):
        for start in () if read else group:
            yield start.given, _read_input(start, encoding, listener, on_damage)
        for start, (records, remarks, damaged) in zip(group, read, strict=False):
            for text, is_problem in remarks:
                (listener.problem if is_problem else listener.remark)(text)
            for _ in range(damaged):
                on_damage()
            yield start.given, map(Chunk.of, groups_of(records, MOST_GAMES_IN_CHUNK))
