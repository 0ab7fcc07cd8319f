"""The add-on of strong games, which lives in a collection of the library."""

import contextlib
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from frontend.add_ons.archives import lines_of
from frontend.add_ons.catalogue import AddOn
from frontend.config.settings import Settings
from frontend.library.importing.importer import Importer
from frontend.library.importing.ratings import read_rating
from frontend.library.keeping import deleting, upkeep
from frontend.library.listener import Listener
from frontend.library.places import holds_library, is_away, library_folder
from frontend.library.storing.store import Library, reporting_errors
from frontend.message import Message

COLLECTION = "Lichess broadcasts"
_HIGHEST_HUMAN_RATING = 2999
"""Engines are not always titled BOT, but their ratings give them away."""
_TAG = re.compile(rb'(?:\xef\xbb\xbf)?\[(\w+) +"(.*)"\]\s*\Z')
_FIRST_MOVE = re.compile(rb"\d\.")


def _games_in(archive: Path) -> Iterator[tuple[dict[str, str], list[bytes], bool]]:
    """Yields each game's tags, its lines and whether it has moves."""
    tags: dict[str, str] = {}
    lines: list[bytes] = []
    is_past_tags = has_moves = False
    for line, _ in lines_of(archive):
        if tag := _TAG.match(line):
            if is_past_tags:
                yield tags, lines, has_moves
                tags, lines, is_past_tags, has_moves = {}, [], False, False
            tags[tag[1].decode()] = tag[2].decode(errors="replace")
        elif line.strip():
            is_past_tags, has_moves = True, has_moves or bool(_FIRST_MOVE.search(line))
        lines.append(line)
    yield tags, lines, has_moves


def _is_strong(tags: dict[str, str], lowest_rating: int) -> bool:
    return all(
        lowest_rating <= (read_rating(tags.get(f"{side}Elo", "")) or 0) <= _HIGHEST_HUMAN_RATING
        and tags.get(f"{side}Title", "").upper() != "BOT"
        for side in ("White", "Black")
    )


class StrongGames:
    download_weight = 0.5
    """The download is about this share of the work on a file."""

    def __init__(self, add_on: AddOn, listener: Listener) -> None:
        self._add_on = add_on
        self._listener = listener
        self.folder = library_folder(Settings())
        """It is on the disk that needs the room."""

    @contextlib.contextmanager
    def _library(self) -> Iterator[Library]:
        with reporting_errors(self.folder), contextlib.closing(Library(self.folder, self._listener)) as library:
            yield library

    def count(self) -> int:
        if not (holds_library(self.folder) or is_away(self.folder)):
            return 0
        with self._library() as library:
            collections = library.attempt(lambda: upkeep.overview(library)).collections
        return sum(games for name, games, _ in collections if name.casefold() == COLLECTION.casefold())

    def bytes_taken(self) -> int:
        """No month shares its games with another, so nothing that is stored lessens the room for a new one."""
        return 0

    def add(self, archive: Path, scratch: Path, report: Callable[[float], object]) -> None:
        """Imports one month's strong games. Those that the collection has already are not added again."""
        chosen = scratch / "games.pgn"
        with chosen.open("wb") as file:
            for tags, lines, has_moves in _games_in(archive):
                if has_moves and _is_strong(tags, self._add_on.lowest_rating):
                    file.writelines((*lines, b"\n"))
        if chosen.stat().st_size:
            # The user cannot mend a relayed game, so the importer's words about single games are not passed on.
            quiet = Listener(lambda progress: report(progress.share or 0), committed=self._listener.committed)
            with self._library() as library:
                library.attempt(lambda: Importer(library, COLLECTION, quiet).run([chosen], "utf-8"))
        chosen.unlink()

    def remove(self) -> None:
        with self._library() as library:
            library.attempt(lambda: deleting.remove_collection(library, COLLECTION))

    def summary(self) -> Message:
        return Message("Games in the collection “{name}”: {count}.", name=COLLECTION, count=self.count())
