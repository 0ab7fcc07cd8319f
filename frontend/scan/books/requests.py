"""What the window asks of a worker about a book."""

import zlib
from dataclasses import dataclass

from frontend.scan.books.book_file import BookFile
from frontend.scan.books.records import Facts, ScannedPage
from frontend.scan.requests import Reporter, ScanRequest


@dataclass
class OpenBook(ScanRequest[Facts]):
    file: BookFile

    def run(self, reporter: Reporter) -> Facts:
        from frontend.scan.books.pdf import opened

        return opened(self.file).facts()


@dataclass
class DrawPart(ScanRequest[bytes]):
    """The answer is the rows of RGB pixels, packed with zlib."""

    file: BookFile
    page: int
    size: tuple[int, int]
    """The whole page has this size in pixels."""
    part: tuple[int, int, int, int]
    """These are the left, top, width and height of what is wanted."""

    def run(self, reporter: Reporter) -> bytes:
        from frontend.scan.books.pdf import opened

        return zlib.compress(opened(self.file).pixels(self.page, self.size, self.part), 1)


@dataclass
class ScanPage(ScanRequest[ScannedPage]):
    file: BookFile
    page: int

    def run(self, reporter: Reporter) -> ScannedPage:
        from frontend.scan.books.pdf import opened
        from frontend.scan.books.scanning import recogniser_for, scan_page

        return scan_page(opened(self.file), self.page, recogniser_for(self.file))
