"""The add-on of Lichess's puzzles, which lives in the store of puzzles. A theme of its own marks each of them."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path

from frontend.add_ons.archives import lines_of
from frontend.add_ons.downloading import bytes_in
from frontend.config.atomic import write_file
from frontend.config.paths import training_folder
from frontend.jobs.progress import Progress
from frontend.library.listener import Listener
from frontend.message import Message, PotezaError
from frontend.training.database import is_stored
from frontend.training.puzzle_files import PACKED_AT_ONCE, import_puzzles
from frontend.training.puzzles import FROM_ADD_ON, Puzzle, Puzzles

ROWS_AT_ONCE = PACKED_AT_ONCE
_PACKS_AT_ONCE = 400


class _Store(Puzzles):
    def add(self, puzzles: Sequence[Puzzle]) -> int:
        return super().add([one._replace(themes=f"{one.themes} {FROM_ADD_ON}".strip()) for one in puzzles])

    def _as_stored(self, texts: Iterable[str]) -> Iterable[str]:
        return (text + FROM_ADD_ON if text.endswith("\t") else f"{text} {FROM_ADD_ON}" for text in texts)

    def remove_some_packs(self) -> bool:
        """Returns whether there were any. A pack's puzzles all come from one file."""
        with self.changing():
            self._count(self._packs.remove(packs := self._packs.of_theme(FROM_ADD_ON, _PACKS_AT_ONCE)), -1)
        return bool(packs)

    def remove_some(self, after: int) -> int | None:
        """Removes the add-on's next puzzles after this row. Returns the last row, or `None` if there was none."""
        with self.changing():
            is_marked = "instr(' ' || themes || ' ', ?)"
            query = f"SELECT rowid, themes FROM puzzles WHERE rowid > ? AND {is_marked} ORDER BY rowid LIMIT ?"
            rows = self.rows(query, after, f" {FROM_ADD_ON} ", ROWS_AT_ONCE)
            self.for_all("DELETE FROM puzzles WHERE rowid = ?", (row[:1] for row in rows))
            self._count(Counter(theme for _, themes in rows for theme in {"", *themes.split()}), -1)
        return rows[-1][0] if rows else None


class LichessPuzzles:
    download_weight = 0.1
    """The download is about this share of the work on a file."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self.folder = training_folder()
        """It is on the disk that needs the room."""

    def count(self) -> int:
        if not is_stored(self.folder / "puzzles.sqlite"):
            return 0
        with contextlib.closing(_Store()) as store:
            return store.themes().get(FROM_ADD_ON, 0)

    def bytes_taken(self) -> int:
        """An update, or an import that goes on, adds only the puzzles that are not in this room already."""
        return bytes_in(self.folder / "puzzles.sqlite")

    def add(self, archive: Path, scratch: Path, report: Callable[[float], object]) -> None:
        """Imports the file in parts, and notes after each how far it is, so that another run can go on from there."""
        part, note, lines = scratch / "puzzles.csv", scratch / "rows-done.txt", lines_of(archive)
        titles, done, read = next(lines, (b"", 0))[0], 0, 0
        with contextlib.suppress(OSError, ValueError):
            done = read = int(note.read_bytes())
        with contextlib.closing(_Store()) as store:
            rest = islice(lines, done, None)
            while rows := list(islice(rest, ROWS_AT_ONCE)):
                part.write_bytes(b"".join([titles, *(line for line, _ in rows)]))
                done, share = done + len(rows), rows[-1][1]
                rows.clear()
                # The user cannot mend Lichess's rows, so one that cannot be read is left out without a word.
                read += sum(import_puzzles(store, part, Listener(), "utf-8"))
                if not read:
                    break
                write_file(note, str(done), lock=False)
                report(share)
                self._listener.committed()
        if not read:
            raise PotezaError("{file} holds no puzzle.", file=archive.name)

    def remove(self) -> None:
        """The user's answers and cards stay, and so do puzzles that they have imported themselves."""
        total = self.count()
        with contextlib.closing(_Store()) as store:
            row: int | None = 0
            while row is not None:
                left = store.themes().get(FROM_ADD_ON, 0)
                self._listener.progress(Progress(Message("Deleting…"), 1 - left / total))
                row = row if store.remove_some_packs() else store.remove_some(row)
            store.shrink()

    def summary(self) -> Message:
        return Message("Puzzles added: {count}", count=self.count())
