"""A book's file as it was when it was opened."""

import stat
from pathlib import Path
from typing import NamedTuple

from frontend.message import PotezaError, unreadable
from frontend.scan.picture_kinds import PDF, kind_of_file

MOST_BYTES = 2**30


def is_pdf(path: Path) -> bool:
    """Whether a file's first bytes say that it is a PDF or, if they say nothing, its name does."""
    kind = kind_of_file(path)
    return kind == PDF if kind else path.suffix.lower() == ".pdf"


class BookFile(NamedTuple):
    path: Path
    size: int
    changed: int
    """The time of the last change, in nanoseconds."""

    @staticmethod
    def at(path: Path) -> "BookFile":
        try:
            facts = path.stat()
        except OSError as error:
            raise unreadable(path, error) from error
        if not stat.S_ISREG(facts.st_mode):
            raise PotezaError("{file} is damaged, or is not a PDF file.", file=path)
        if facts.st_size > MOST_BYTES:
            raise PotezaError("{file} is larger than {most} MB.", file=path, most=MOST_BYTES // 2**20)
        return BookFile(path, facts.st_size, facts.st_mtime_ns)

    def require_unchanged(self) -> None:
        if BookFile.at(self.path) != self:
            raise PotezaError("{file} has been changed by another program.", file=self.path)
