"""A match's file of games, which is also all that is needed to resume it."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from frontend.config.atomic import unused_name, write_file
from frontend.config.locks import FileBusyError, locked
from frontend.game.files import RecordFormat
from frontend.game.outcome import Outcome
from frontend.game_specs import refuse_database
from frontend.message import PotezaError, unwritable

_STANDARD_OUTPUT = 1


def _is_standard_output(path: Path) -> bool:
    with contextlib.suppress(OSError):
        return path.is_file() and os.path.samestat(path.stat(), os.fstat(_STANDARD_OUTPUT))
    return False


class ResultsFile:
    """Appends a match's games to its file, and reads those of an earlier run.

    There are two locks. The match lock is held until `close`, and keeps a second match out. The write lock, which all
    writers share, is held for one change at a time, so the user can annotate a finished game while the match runs.
    A device or a pipe is only written to, and needs neither.
    """

    def __init__(self, path: Path, identity: str, file_format: RecordFormat) -> None:
        refuse_database(path)
        self.path = path
        self.event = f"Poteza match {identity}"
        self.outcomes: dict[int, Outcome] = {}
        """The results of earlier runs, by the game's number."""
        self.seed: int | None = None
        self.had_partial_game = False
        self._has_games = False
        self._format = file_format
        self._separator = file_format.separator.strip().encode()
        self._stream: BinaryIO | None = None
        with contextlib.ExitStack() as cleanup:
            try:
                if _is_standard_output(path):  # Opened a second time, its games would be overwritten by the standings.
                    self._stream = cleanup.enter_context(os.fdopen(os.dup(_STANDARD_OUTPUT), "wb"))
                elif path.exists() and not path.is_file():
                    self._stream = cleanup.enter_context(path.open("ab"))
                else:
                    self._claim(cleanup)
            except OSError as error:
                raise unwritable(path, error) from error
            self._cleanup = cleanup.pop_all()

    def append(self, text: str) -> None:
        self._write((self._format.separator if self._has_games else "") + text)
        self._has_games = True

    def _write(self, text: str) -> None:
        data = text.encode(errors="replace")
        try:
            if self._stream:
                self._stream.write(data)
                self._stream.flush()
                return
            # The file is opened anew each time, because another writer may have replaced it.
            with locked(self.path), self.path.open("ab") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise unwritable(self.path, error) from error

    def close(self) -> None:
        """Releases the match lock. Every game has been flushed already, so an error here loses nothing."""
        with contextlib.suppress(PotezaError, OSError):
            self._cleanup.close()

    def _claim(self, cleanup: contextlib.ExitStack) -> None:
        try:
            cleanup.enter_context(locked(self.path, seconds=0, purpose="match", reentrant=False))
        except FileBusyError:
            raise PotezaError("{file} is in use by a match that is still running.", file=self.path) from None
        with locked(self.path):
            self.path.open("ab").close()  # A file that cannot be written must fail before any game is played.
            self._recover()
        cleanup.callback(self._remove_if_empty)

    def _remove_if_empty(self) -> None:
        """A link, such as /dev/stdout, is not ours to remove."""
        with locked(self.path):
            if not self.path.is_symlink() and not self.path.stat().st_size:
                self.path.unlink()

    def _records(self) -> Iterator[bytes]:
        """Yields the bytes of each game, and of a last one that was cut off."""
        marker = self._format.marker
        lines: list[bytes] = []
        with self.path.open("rb") as file:
            for line in file:
                # A cut can fall inside the marker, and a power failure can leave zeros in its place.
                may_begin_a_game = line[:1] in (marker[:1], b"\0") and lines and lines[-1].strip() == self._separator
                if lines and (may_begin_a_game or line.startswith(marker)):
                    yield b"".join(lines)
                    lines = []
                lines.append(line)
        if lines:
            yield b"".join(lines)

    def _recover(self) -> None:
        """Reads the finished games, and removes a last one that a kill has cut off.

        Every game begins with the name of its match. That tells whether we wrote it, and so whether we may remove it.
        """
        head = self._format.head(self.event)
        kept_size, partial, last_game = 0, b"", b"\n\n"
        for record in self._records():
            text = record.removeprefix(b"\xef\xbb\xbf").strip(b" \r\n\0").replace(b"\r\n", b"\n")
            if (partial and text) or not (text.startswith(head) or head.startswith(text)):
                raise PotezaError(
                    "{file} holds something other than this match, and was left as it is. Choose another file.",
                    file=self.path,
                )
            tags = self._format.finished_tags(text)
            outcome = Outcome.from_tags(tags)
            if outcome and tags.get("Round", "").isdecimal() and tags.get("Seed", "").isdecimal():
                self.outcomes[int(tags["Round"])], self.seed = outcome, int(tags["Seed"])
                last_game = record.rstrip(b"\0")
                kept_size += len(last_game)
            elif text or partial or b"\0" in record:
                partial += record
            else:
                kept_size += len(record)
        self.had_partial_game, self._has_games = bool(partial), bool(self.outcomes)
        if self._separator and last_game.rstrip().endswith(b"\n" + self._separator):  # The next game brings its own.
            without = last_game.rstrip().removesuffix(self._separator)
            kept_size, last_game = kept_size - len(last_game) + len(without), without
        if self._format.looks_complete(partial.replace(b"\r\n", b"\n")):
            # A kill hardly ever cuts a game just there. More likely someone has edited it, so we keep a copy.
            write_file(unused_name(self.path.parent, self.path.name, ".bak"), partial)
        if self.path.stat().st_size > kept_size:
            os.truncate(self.path, kept_size)
        line_ends = last_game[len(last_game.rstrip()) :].count(b"\n")
        if (lacking := self._format.line_ends_after_game - line_ends) > 0:
            self._write("\n" * lacking)
