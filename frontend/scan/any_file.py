"""The diagrams of a file that may be a picture or a PDF book. The window's process must not import this."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from frontend.message import Message
from frontend.scan import picture_reading
from frontend.scan.books import scanning
from frontend.scan.books.book_file import is_pdf
from frontend.scan.books.lines import ReadDiagram, alone
from frontend.scan.books.pdf import Pdf
from frontend.scan.books.records import Spot
from frontend.scan.pictures import bytes_of, decode
from frontend.scan.recognising import Recogniser


def diagrams_of_file(
    path: Path, on_problem: Callable[[Message], object], on_page: Callable[[int, int], object]
) -> Iterator[ReadDiagram]:
    """A file that cannot be read raises a `PotezaError`, and a damaged page goes to `on_problem`.

    After each page of a book, `on_page` is called with its number and the number of pages.
    """
    if is_pdf(path):
        with contextlib.closing(Pdf(path)) as pdf:
            pages = pdf.pages
        for page, diagrams in scanning.diagrams_in(path, Recogniser().read, on_problem):
            on_page(page, pages)
            yield from diagrams
    else:
        for place, diagram in enumerate(picture_reading.diagrams_in(decode(bytes_of(path), path))):
            yield alone(Spot(1, place), diagram)
