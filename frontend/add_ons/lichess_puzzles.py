"""The add-on of Lichess's puzzles, which lives in the store of puzzles. A theme of its own marks each of them."""

import contextlib
from collections import Counter
from collections.abc import Callable, Sequence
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
from frontend.training.puzzle_files import import_puzzles
from frontend.training.puzzles import FROM_ADD_ON, Puzzle, Puzzles

ROWS_AT_ONCE = 10_000


class _Store(Puzzles):
    def add(self, puzzles: Sequence[Puzzle]) -> int:
        return super().add([one._replace(themes=f"{one.themes} {FROM_ADD_ON}".strip()) for one in puzzles])

    def remove_some(self, after: int) -> int | None:
        """Removes the add-on's next puzzles after this row. Returns the last row, or `None` if there was none."""
        with self.changing():
            is_marked = "instr(' ' || themes || ' ', ?)"
            query = f"SELECT rowid, themes FROM puzzles WHERE rowid > ? AND {is_marked} ORDER BY rowid LIMIT ?"
            rows = self.rows(query, after, f" {FROM_ADD_ON} ", ROWS_AT_ONCE)
            self.for_all("DELETE FROM puzzles WHERE rowid = ?", (row[:1] for row in rows))
            counts = Counter(theme for _, themes in rows for theme in {"", *themes.split()})
            self.for_all("UPDATE themes SET puzzles = puzzles - ?2 WHERE name = ?1", counts.items())
            self.rows("DELETE FROM themes WHERE puzzles <= 0")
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
                part.write_bytes(titles + b"".join(line for line, _ in rows))
                # The user cannot mend Lichess's rows, so one that cannot be read is left out without a word.
                read += sum(import_puzzles(store, part, Listener(), "utf-8"))
                if not read:
                    break
                done += len(rows)
                write_file(note, str(done), lock=False)
                report(rows[-1][1])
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
                row = store.remove_some(row)
            store.shrink()

    def summary(self) -> Message:
        return Message("Puzzles added: {count}", count=self.count())
