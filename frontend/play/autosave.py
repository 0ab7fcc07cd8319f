"""Keeps a game in the user's `games/` folder, one file a game."""

import contextlib
import copy
import os
import re
import time
from pathlib import Path

from frontend.config.atomic import unused_name, write_file
from frontend.config.paths import games_folder
from frontend.game.tree import Game
from frontend.message import unwritable
from frontend.play.setup import PLAY_TAG
from frontend.rules.formats import usual_format, write_game

_TAG_BYTES = 4096
_RECENT_FILES = 50


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


class Autosave:
    def __init__(self, path: Path | None = None, is_working_copy: bool = False) -> None:
        """A working copy keeps the changes to a game from another file safe until they are saved there."""
        self.path = path
        self._is_working_copy = is_working_copy
        self._is_abandoned = False
        self._stamp = _stamp(path) if path else None
        self._written = ""

    def save(self, game: Game, play_tag: str | None) -> None:
        """If another window or program has changed the file, the game moves to a new one, and both survive."""
        if self._is_abandoned:
            return
        if self.path and _stamp(self.path) not in (None, self._stamp):
            self.path, self._written = None, ""
        if not game.root.children and not game.root.notes.comments:
            if self.path and self.path.exists():
                discard(self.path)
            self.path, self._written = None, ""
            return
        saved = copy.copy(game)
        saved.tags = game.tags | ({PLAY_TAG: play_tag} if play_tag else {})
        text = write_game(saved)
        if text != self._written:
            path = self.path or unused_name(games_folder(), _file_stem(game), usual_format(game.rules).suffixes[0])
            write_file(path, text)
            self.path, self._stamp, self._written = path, _stamp(path), text

    def drop_working_copy(self) -> None:
        if self._is_working_copy and self.path and _stamp(self.path) == self._stamp and PLAY_TAG not in self._written:
            with contextlib.suppress(OSError):
                self.path.unlink()
            self.path, self._written = None, ""

    def abandon(self) -> None:
        """The user has deleted the file, and it must not come back."""
        self._is_abandoned = True


def discard(path: Path) -> None:
    """A deleted game moves to `games/deleted/`, in case the click was a mistake."""
    folder = games_folder() / "deleted"
    try:
        folder.mkdir(exist_ok=True)
        path.rename(unused_name(folder, path.stem, path.suffix))
    except OSError as error:
        raise unwritable(folder, error) from error


def _file_stem(game: Game) -> str:
    names = (re.sub(r"\W+", "-", game.tags.get(tag, ""))[:30].strip("-") for tag in game.rules.side_names)
    return "_".join(filter(None, [time.strftime("%Y-%m-%d_%H%M%S"), *names]))


def saved_games() -> list[Path]:
    """Newest first."""
    try:
        entries = [entry for entry in os.scandir(games_folder()) if entry.is_file() and not entry.name.startswith(".")]
        return [Path(entry) for entry in sorted(entries, key=lambda entry: -entry.stat().st_mtime_ns)]
    except OSError:
        return []


def is_unfinished(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return PLAY_TAG.encode() in file.read(_TAG_BYTES)
    except OSError:
        return False


def last_unfinished(skip: Path | None = None) -> Path | None:
    return next((path for path in saved_games()[:_RECENT_FILES] if path != skip and is_unfinished(path)), None)
