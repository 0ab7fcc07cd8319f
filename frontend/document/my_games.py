"""The user's `games/` folder, which holds one game in each file."""

import contextlib
import functools
import os
import re
import time
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl

from frontend.config.atomic import unused_name, write_file
from frontend.config.locks import locked
from frontend.config.paths import games_folder
from frontend.game.outcome import PLAY_TAG
from frontend.game.tree import Game
from frontend.message import unwritable

ORIGIN_TAG = "PotezaOrigin"
OWN_TAGS = (PLAY_TAG, ORIGIN_TAG)
"""These tags name programs to run and files to write, so they are believed only in this folder."""
DECIDED = "&decided=1"
"""This ends the play tag of a study board that has been given its result, and so is no unfinished game."""

_HEAD_BYTES = 32_768
_RECENT_FILES = 50

Stamp = tuple[int, int, int]


def stamp_of(path: Path) -> Stamp | None:
    """Returns a value that changes whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class SavedFile(NamedTuple):
    """A file in the folder, as we last read or wrote it."""

    path: Path
    stamp: Stamp | None
    has_moves: bool


def name_for(game: Game, suffix: str) -> str:
    names = (re.sub(r"\W+", "-", game.tags.get(tag, ""))[:30].strip("-") for tag in game.rules.side_names)
    return "_".join(filter(None, [time.strftime("%Y-%m-%d_%H%M%S"), *names])) + suffix


def write(old: SavedFile | None, name: str, text: str, has_moves: bool) -> SavedFile:
    """If another window or program has changed the old file, the game gets a new one, and both survive."""
    if old and old.has_moves and not has_moves:
        remove(old, keep_deleted=True)
    if old:
        with locked(old.path):
            if stamp_of(old.path) in (None, old.stamp):
                write_file(old.path, text)
                return SavedFile(old.path, stamp_of(old.path), has_moves)
    while True:
        path = unused_name(games_folder(), Path(name).stem, Path(name).suffix)
        with locked(path):
            if not os.path.lexists(path):  # Another writer may have taken the name before we had the lock.
                write_file(path, text)
                return SavedFile(path, stamp_of(path), has_moves)


def remove(old: SavedFile, keep_deleted: bool) -> None:
    """Removes a game's file, unless someone else has changed it."""
    with locked(old.path):
        if stamp_of(old.path) == old.stamp:
            if keep_deleted:
                discard(old.path)
            else:
                with contextlib.suppress(OSError):
                    old.path.unlink()


def discard(path: Path) -> Path:
    """A deleted game moves to `games/deleted/`, in case the click was a mistake. Returns its place there."""
    folder = games_folder() / "deleted"
    try:
        with locked(path):
            folder.mkdir(exist_ok=True)
            return path.rename(unused_name(folder, path.stem, path.suffix))
    except OSError as error:
        raise unwritable(folder, error) from error


def saved_games() -> list[Path]:
    """Returns the folder's files, newest first."""
    try:
        paths = [Path(one) for one in os.scandir(games_folder()) if one.is_file() and not one.name.startswith(".")]
    except OSError:
        return []
    stamps = {path: stamp for path in paths if (stamp := stamp_of(path))}
    return sorted(stamps, key=stamps.__getitem__, reverse=True)


def own_tag(path: Path, name: str) -> str:
    """Returns the value of one of `OWN_TAGS` in a saved game, found without reading the game."""
    return _own_tags(path, stamp_of(path)).get(name, "")


@functools.lru_cache(20_000)
def _own_tags(path: Path, stamp: Stamp | None) -> dict[str, str]:
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES).decode(errors="replace")
    except OSError:
        return {}
    return dict(re.findall(rf'(?m)^\[?({"|".join(OWN_TAGS)})(?: "|：)([^"\s]+)', head))


def unfinished_games() -> list[Path]:
    """Returns the unfinished ones among the latest games, newest first."""
    return [path for path in saved_games()[:_RECENT_FILES] if is_unfinished(path)]


def unfinished_game(fields: dict[str, str]) -> Path | None:
    """Returns the newest unfinished game whose play tag has these fields."""
    matches = (one for one in unfinished_games() if fields.items() <= set(parse_qsl(own_tag(one, PLAY_TAG))))
    return next(matches, None)


def is_unfinished(path: Path) -> bool:
    tag = own_tag(path, PLAY_TAG)
    return bool(tag) and not tag.endswith(DECIDED)
