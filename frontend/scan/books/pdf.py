"""A PDF file, read through pdfium. The window's process must not import this."""

import ctypes
import functools
import hashlib
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from frontend.message import PotezaError, excerpt, unreadable
from frontend.scan.books.book_file import BookFile
from frontend.scan.books.records import Box, Chapter, Facts, Word

MOST_PAGES = 5000
LONGEST_SIDE = 14_400
"""In points. It is 508 cm, which is also the most that the PDF standard recommends."""
_MOST_LETTERS, _MOST_CHAPTERS = 40_000, 5000
_FINE_GRID = 1_000_000
_PRIVATE_LETTERS = 0xE000
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|bx|-bd")
_NAMELESS = re.compile(rb"(?:.*\+)?(?:(?:F|T|TT|R|Font)[\d_]+)?")
_BOLD_WEIGHT = 600
_PIECE_AND_SQUARE = re.compile(r"(?<![A-Za-z])[a-z](?=[a-h]?[1-8]?[x:]?[a-h][1-8])")


class Pdf:
    def __init__(self, path: Path) -> None:
        """Raises a `PotezaError` that names the cause if the file cannot be read, or is beyond the limits."""
        self.path = BookFile.at(path).path
        self._kept: tuple[int, Any] | None = None
        try:
            self._file = path.open("rb")
        except OSError as error:
            raise unreadable(path, error) from error
        try:
            self._document = pdfium.PdfDocument(self._file)
        except pdfium.PdfiumError as error:
            self._file.close()
            if error.err_code == raw.FPDF_ERR_SECURITY:
                raise PotezaError(
                    "{file} is copy-protected, and opens only in its seller's program.", file=path
                ) from error
            if error.err_code == raw.FPDF_ERR_PASSWORD:
                raise PotezaError(
                    "{file} is protected by a password. Save a copy without one, and open that.", file=path
                ) from error
            raise PotezaError("{file} is damaged, or is not a PDF file.", file=path) from error
        self.pages = len(self._document)
        if self.pages > MOST_PAGES:
            self.close()
            raise PotezaError("{file} has more than {most} pages.", file=path, most=MOST_PAGES)
        self.is_ours = _valid_text(lambda: self._document.get_metadata_value("Creator")) == "Poteza"

    def close(self) -> None:
        self._document.close()
        self._file.close()

    def key(self) -> str:
        try:
            self._file.seek(0)
            return hashlib.file_digest(self._file, "sha256").hexdigest()
        except OSError as error:
            raise unreadable(self.path, error) from error

    def facts(self) -> Facts:
        """A page whose size is unknown or beyond the limit is given that of A4, so that it has a place."""
        sizes = [self._size_if_sound(number) or (595.0, 842.0) for number in range(1, self.pages + 1)]
        chapters = []
        for mark in islice(self._document.get_toc(), _MOST_CHAPTERS):
            action = raw.FPDFBookmark_GetAction(mark)
            target = raw.FPDFBookmark_GetDest(self._document, mark) or raw.FPDFAction_GetDest(self._document, action)
            index = raw.FPDFDest_GetDestPageIndex(self._document, target) if target else -1
            if 0 <= index < self.pages:
                chapters.append(Chapter(excerpt(_valid_text(mark.get_title), 120), index + 1, mark.level))
        return Facts(self.key(), sizes, chapters)

    def _size_if_sound(self, number: int) -> tuple[float, float] | None:
        try:
            width, height = self._document.get_page_size(number - 1)
        except pdfium.PdfiumError:
            return None
        is_sound = 1 <= min(width, height) <= max(width, height) <= min(LONGEST_SIDE, 50 * min(width, height))
        return (width, height) if is_sound else None

    def _page(self, number: int) -> Any:
        """The last page stays open, because it is drawn in tiles and pdfium then decodes its pictures only once."""
        if self._kept and self._kept[0] == number:
            return self._kept[1]
        if self._kept:
            self._kept[1].close()
            self._kept = None
        try:
            page = self._document[number - 1]
        except pdfium.PdfiumError as error:
            raise PotezaError("Page {page} of {file} is damaged.", page=number, file=self.path.name) from error
        if not self._size_if_sound(number):
            raise PotezaError(
                "Page {page} of {file} is too large or too narrow to be read.", page=number, file=self.path.name
            )
        self._kept = number, page
        return page

    def size(self, number: int) -> tuple[float, float]:
        width, height = self._page(number).get_size()
        return width, height

    def pixels(self, number: int, size: tuple[int, int], part: tuple[int, int, int, int] | None = None) -> bytes:
        """Draws a page at a size in pixels, and returns the RGB rows of a part: its left, top, width and height."""
        left, top, width, height = part or (0, 0, *size)
        page, buffer = self._page(number), ctypes.create_string_buffer(3 * width * height)
        bitmap = raw.FPDFBitmap_CreateEx(width, height, raw.FPDFBitmap_BGR, buffer, 3 * width)
        raw.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, 0xFFFFFFFF)
        raw.FPDF_RenderPageBitmap(bitmap, page, -left, -top, *size, 0, raw.FPDF_ANNOT | raw.FPDF_REVERSE_BYTE_ORDER)
        raw.FPDFBitmap_Destroy(bitmap)
        return buffer.raw

    def words(self, number: int) -> list[Word]:
        """Returns the words of a page's text, in the order in which the file has them."""
        page = self._page(number)
        try:
            text = page.get_textpage()
        except pdfium.PdfiumError:
            return []
        try:
            return [_word(text, letters) for letters in _letters_by_word(text, _placing(page))]
        finally:
            text.close()


@functools.lru_cache(1)
def opened(file: BookFile) -> Pdf:
    """A worker keeps the book open between requests."""
    return Pdf(file.path)


def _valid_text(read: Callable[[], str]) -> str:
    """Returns a text from the file, or nothing if it is not valid Unicode."""
    try:
        return read()
    except UnicodeError:
        return ""


_Letter = tuple[int, str, Box]


def _placing(page: Any) -> Callable[[Any], Box]:
    """Returns a function that finds a rectangle of the file on the page as it is shown, which may be cut or turned."""
    width, height = page.get_size()

    def shown(x: float, y: float) -> tuple[float, float]:
        across, down = ctypes.c_int(), ctypes.c_int()
        raw.FPDF_PageToDevice(page, 0, 0, _FINE_GRID, _FINE_GRID, 0, x, y, across, down)
        return across.value * width / _FINE_GRID, down.value * height / _FINE_GRID

    (e, f), (a, b), (c, d) = shown(0, 0), shown(100, 0), shown(0, 100)
    a, b, c, d = (a - e) / 100, (b - f) / 100, (c - e) / 100, (d - f) / 100

    def place(rect: Any) -> Box:
        left, right = sorted((a * rect.left + c * rect.top + e, a * rect.right + c * rect.bottom + e))
        top, bottom = sorted((b * rect.left + d * rect.top + f, b * rect.right + d * rect.bottom + f))
        return Box(left, top, right, bottom)

    return place


def _letters_by_word(text: Any, place: Callable[[Any], Box]) -> Iterator[list[_Letter]]:
    word, rect, handle = list[_Letter](), raw.FS_RECTF(), text.raw
    for index in range(min(text.count_chars(), _MOST_LETTERS)):
        code = raw.FPDFText_GetUnicode(handle, index)
        letter = chr(code) if code <= 0x10FFFF else " "
        if letter in "\u2060\u200b\ufe0e\ufe0f\u00ad":
            continue
        if code == 2 and raw.FPDFText_IsHyphen(handle, index):  # This is how pdfium gives a hyphen that ends a line.
            letter = "-"
        is_space = letter.isspace() or not raw.FPDFText_GetLooseCharBox(handle, index, rect)
        box = None if is_space else place(rect)
        if word and (box is None or not _continues(word[-1][2], box)):
            yield word
            word = []
        if box:
            # A figurine font without a table of its characters yields control codes.
            word.append((index, letter if letter.isprintable() else _private(letter), box))
    if word:
        yield word


def _continues(last: Box, box: Box) -> bool:
    return last.is_level_with(box) and last.left - 1 <= box.left <= last.right + box.height / 3


def _private(letter: str) -> str:
    return chr(_PRIVATE_LETTERS + ord(letter) % 0x1000)


def _font(text: Any, index: int) -> bytes:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(text.raw, index, name, len(name), None)
    return name.value


def _word(text: Any, letters: list[_Letter]) -> Word:
    indexes, characters, boxes = zip(*letters, strict=True)
    written = "".join(characters)
    # A small letter in a font of its own is a figurine, even if it is a `b`, and so must not pass for a file.
    if (found := _PIECE_AND_SQUARE.search(written)) and _font(text, indexes[found.start()]) != _font(
        text, indexes[found.end()]
    ):
        written = written[: found.start()] + _private(found[0]) + written[found.end() :]
    digit = next((index for index, letter, _ in reversed(letters) if letter in "0123456789O"), None)
    return Word(written, Box.around(boxes), boxes, digit is not None and _is_bold(text, digit))


def _is_bold(text: Any, index: int) -> bool:
    """pdfium guesses a font's weight from its stems, which misleads for figurine fonts. So a real name counts first."""
    if _NAMELESS.fullmatch(name := _font(text, index)):
        return bool(raw.FPDFText_GetFontWeight(text.raw, index) >= _BOLD_WEIGHT)
    return bool(_BOLD.search(name))
