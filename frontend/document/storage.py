"""Where a game came from, what of it is on disk, and what has failed.

A game is kept in a file of its own in My games. For a game from another file, that is a working copy: it holds the
changes until the user saves them to the game's origin. The text is made between frames and written by a thread.
"""

import copy
from collections.abc import Callable, Generator, Iterator
from enum import Enum, auto
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.config.paths import opened_folder
from frontend.document import my_games
from frontend.document.my_games import ORIGIN_TAG, OWN_TAGS, SavedFile
from frontend.game.journal import Snapshot
from frontend.game.outcome import PLAY_TAG
from frontend.game.tree import Game
from frontend.jobs.idle_task import IdleTask, in_thread
from frontend.message import Message, PotezaError

if TYPE_CHECKING:
    from frontend.document.origin import Link, Origin
    from frontend.game.files import Format

_EDIT_DELAY_MS = 700
_SLICE_SECONDS = 0.002
_LINES_AT_ONCE = 8


class SaveState(Enum):
    SAVED = auto()
    AWAITING_WRITE = auto()  # A change is in memory, and its timer runs.
    WRITING = auto()
    WRITE_FAILED = auto()  # The next change, or `flush`, tries again.


class _Target(NamedTuple):
    path: Path
    as_new_game: bool


class Storage(QObject):
    changed = pyqtSignal()
    captured = pyqtSignal()
    """Emitted when the game as it now stands is on its way to the disk."""
    saved = pyqtSignal(Message)
    """Emitted with a report when `save_to` has succeeded."""
    refused = pyqtSignal(PotezaError)
    """Emitted with the error when `save_to` has failed."""

    def __init__(
        self, game: Game, file: SavedFile | None = None, link: "Link | None" = None, is_own: bool = True
    ) -> None:
        """A game that is not the user's own leaves My games once it has been saved to another file."""
        super().__init__()
        self.state = SaveState.SAVED
        self.problem: Message | None = None
        """Why the last write to My games failed."""
        self.origin: Origin | None = link.origin if link else None
        self.is_modified = bool(link and link.is_modified)
        """Whether the game differs from its origin."""
        self.play_tag: Callable[[], str | None] = lambda: None
        self.keeps_empty_game = not game.root.children and (file is not None or not is_own)
        """A game without moves is stored only if it was opened that way, or its tags have been edited."""
        self._game = game
        self._file = file
        self._is_own = link.is_own if link else is_own
        self._state_at_origin = None if self.is_modified else self.game_state()
        self._is_stale = False
        self._target: _Target | None = None
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._begin)
        self._task = IdleTask(None, _SLICE_SECONDS)

    @property
    def path(self) -> Path | None:
        """Returns the game's file in My games."""
        return self._file.path if self._file else None

    @property
    def is_at_risk(self) -> bool:
        """Whether writing has failed, and no other file holds the game either."""
        return self.problem is not None and (self.origin is None or self.is_modified)

    def schedule(self, at_once: bool) -> None:
        """Notes that the game has changed, and has it written at once or after a short delay."""
        self._is_stale = True
        self.is_modified = self.origin is not None and self.game_state() != self._state_at_origin
        if at_once or not self._timer.isActive():
            self._timer.start(0 if at_once else _EDIT_DELAY_MS)
        self._enter(SaveState.WRITING if self.state is SaveState.WRITING else SaveState.AWAITING_WRITE)

    def save_to(self, path: Path, as_new_game: bool = False) -> None:
        """Saves the game in its old place if this is the file that it came from, and otherwise at the file's end."""
        if path == self.path:
            self.flush()
        else:
            self._target = _Target(path, as_new_game)
            self._begin()

    def note_saved(self, origin: "Origin", state: object) -> None:
        """Makes a place that has been given the game by other means its origin. `state` is that of the game then."""
        self.origin, self._state_at_origin = origin, state
        self.schedule(at_once=True)

    def flush(self) -> None:
        """Writes all that is waiting, and returns when that is done or has failed."""
        self._task.finish()
        if self.state is not SaveState.SAVED:
            self._is_stale = True
            self._begin()
            self._task.finish()

    def game_state(self) -> object:
        """Returns a value that changes with the game. It has the tags, which a driver sets without an undo step."""
        return self._game.journal.state, self._game.tags

    def _enter(self, state: SaveState) -> None:
        self.state = state
        self.changed.emit()

    def _begin(self) -> None:
        self._timer.stop()
        if self.state is not SaveState.WRITING:
            self._task.start(self._write())
            self._enter(SaveState.WRITING)

    def _write(self) -> Iterator[object]:
        try:
            yield from self._write_to_my_games()
            while target := self._target:
                self._target = None
                yield from self._write_to_file(target)
        finally:
            if self._is_stale and not self._timer.isActive():
                self._timer.start(0)
            idle = SaveState.WRITE_FAILED if self.problem else SaveState.SAVED
            self._enter(SaveState.AWAITING_WRITE if self._is_stale else idle)

    def _write_to_my_games(self) -> Iterator[object]:
        if not self._is_stale:
            return
        self._is_stale = False
        game, old, tags = self._game, self._file, self._own_tags()
        has_moves = bool(game.root.children)
        is_empty = not (has_moves or game.root.notes.comments or self.keeps_empty_game or self.origin)
        is_redundant = self.origin is not None and not (self._is_own or self.is_modified or PLAY_TAG in tags)
        try:
            if is_empty or is_redundant:
                if old:
                    yield from in_thread(lambda: my_games.remove(old, keep_deleted=is_empty))
                self._file = None
            else:
                from frontend.rules.formats import usual_format

                written_as = usual_format(game.rules)
                name = my_games.name_for(game, written_as.suffixes[0])
                text = yield from self._text(written_as, tags)
                self._file = yield from in_thread(lambda: my_games.write(old, name, text, has_moves))
            self.problem = None
        except PotezaError as error:
            self.problem = error.message
        except Exception as error:  # After a mistake of ours, the game must not pass for saved.
            self.problem = Message("{problem}", problem=repr(error))
            raise

    def _write_to_file(self, target: _Target) -> Iterator[object]:
        from frontend.document.origin import format_of, save_into

        game, path = self._game, target.path
        old = self.origin if self.origin and self.origin.is_in(path) and not target.as_new_game else None
        try:
            written_as = yield from in_thread(lambda: format_of(path, game.rules, old.encoding if old else None))
            state, omission = self.game_state(), written_as.omission(game)
            text = yield from self._text(written_as, {})
            self.origin, is_beside = yield from in_thread(lambda: save_into(path, old, game.rules, text, written_as))
        except PotezaError as error:
            self.refused.emit(error)
            return
        self._state_at_origin, self._is_own = state, self._is_own or omission is not None
        self.is_modified, self._is_stale = self.game_state() != state, True
        yield from self._write_to_my_games()
        self.saved.emit(_report(path, self.origin.number, is_beside, omission))

    def _own_tags(self) -> dict[str, str]:
        tags = {PLAY_TAG: tag} if (tag := self.play_tag()) else {}
        if self.origin:
            from frontend.document.origin import Link

            tags[ORIGIN_TAG] = Link(self.origin, self.is_modified, self._is_own).tag()
        return tags

    def _text(self, written_as: "Format", own_tags: dict[str, str]) -> Generator[None, None, str]:
        """Returns the text of the game as it stands now, even if it changes before the text is complete."""
        game, snapshot = copy.copy(self._game), Snapshot(self._game.journal)
        game.tags = own_tags | {name: value for name, value in game.tags.items() if name not in OWN_TAGS}
        self.captured.emit()
        source = written_as.lines(game)
        lines: list[str] = []
        try:
            while True:
                with snapshot.restored():
                    more = list(islice(source, _LINES_AT_ONCE))
                if not more:
                    return "\n".join([*lines, ""])
                lines += more
                yield
        finally:
            snapshot.close()


def _report(path: Path, number: int, is_beside_original: bool, omission: Message | None) -> Message:
    if is_beside_original:
        saved = Message(
            "Saved as game {number} of {file}. The damaged original is still there.", number=number, file=path
        )
    elif path.is_relative_to(opened_folder()):
        saved = Message("Saved in the library.")
    elif number > 1:
        saved = Message("Saved as game {number} of {file}.", number=number, file=path)
    else:
        saved = Message("Saved as {file}.", file=path)
    return Message("{problem} {advice}", problem=saved, advice=omission) if omission else saved
