"""A match's file of games, which is also all that is needed to resume it."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from frontend.config.atomic import unused_name, write_file
from frontend.config.locks import FileBusyError, locked
from frontend.game.files import RecordFormat
from frontend.game.outcome import Outcome
from frontend.message import PotezaError, unwritable


class Ledger:
    """Every game begins by naming the match, so even the stump of a game shows whether it is ours to remove."""

    def __init__(self, path: Path, identity: str, kept_as: RecordFormat) -> None:
        self.path = path
        self.event = f"Poteza match {identity}"
        self.outcomes: dict[int, Outcome] = {}
        self.seed: int | None = None
        self.had_torn_game = False
        self._format = kept_as
        self._head = kept_as.head(self.event)
        with contextlib.ExitStack() as stack:
            try:
                stack.enter_context(locked(path, seconds=0, purpose="match", reentrant=False))
            except FileBusyError:
                raise PotezaError("{file} is in use by a match that is still running.", file=path) from None
            with locked(path):
                self.append("")
                self._recover()
            self._match_lock: contextlib.ExitStack | None = stack.pop_all()

    def append(self, text: str) -> None:
        """By its path each time, because saving one game's notes from the window replaces the file."""
        try:
            with locked(self.path), self.path.open("ab") as file:
                file.write(text.encode(errors="replace"))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise unwritable(self.path, error) from error

    def close(self) -> None:
        if self._match_lock:
            with self._match_lock, contextlib.suppress(PotezaError, OSError), locked(self.path):
                if self.path.is_file() and not self.path.stat().st_size:
                    self.path.unlink()
            self._match_lock = None

    def _records(self) -> Iterator[bytes]:
        lines: list[bytes] = []
        with self.path.open("rb") if self.path.is_file() else open(os.devnull, "rb") as file:  # noqa: PTH123
            for line in file:
                may_be_stump = line[:1] in (self._format.marker[:1], b"\0") and lines[-1:] and not lines[-1].strip()
                if lines and (may_be_stump or line.startswith(self._format.marker)):
                    yield b"".join(lines)
                    lines = []
                lines.append(line)
        if lines:
            yield b"".join(lines)

    def _recover(self) -> None:
        end, stump, last = 0, None, b"\n\n"
        for record in self._records():
            text = record.removeprefix(b"\xef\xbb\xbf").strip(b" \r\n\0").replace(b"\r\n", b"\n")
            if (stump is not None and text) or not (text.startswith(self._head) or self._head.startswith(text)):
                raise PotezaError(
                    "{file} holds something other than this match, and was left as it is. Choose another file.",
                    file=self.path,
                )
            tags = self._format.finished_tags(text)
            outcome = Outcome.from_tags(tags)
            if outcome and tags.get("Round", "").isdecimal() and tags.get("Seed", "").isdecimal():
                self.outcomes[int(tags["Round"])], self.seed = outcome, int(tags["Seed"])
                end, last = end + len(record.rstrip(b"\0")), record.rstrip(b"\0")
            elif text or stump or b"\0" in record:
                stump = (stump or b"") + record
            else:
                end += len(record)
        self.had_torn_game = stump is not None
        if stump and stump.endswith(b"\n\n") and not stump.endswith(b"]\n\n"):
            # A cut hardly ever falls just there: this is a game that someone has edited.
            write_file(unused_name(self.path.parent, self.path.name, ".bak"), stump)
        if self.path.is_file() and self.path.stat().st_size > end:
            os.truncate(self.path, end)
        if missing := 2 - min(2, last[len(last.rstrip()) :].count(b"\n")):
            self.append("\n" * missing)
