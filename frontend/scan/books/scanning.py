"""Finds the diagrams and the moves on a book's pages. The window's process must not import this."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np
from numpy.typing import NDArray

from frontend.game.outcome import Side
from frontend.message import Message, PotezaError
from frontend.scan.books.book_file import BookFile
from frontend.scan.books.captions import figures_of, without_boards
from frontend.scan.books.layout import Piece, lines_of, phrases_of
from frontend.scan.books.lines import LineReader, ReadDiagram
from frontend.scan.books.pdf import Pdf
from frontend.scan.books.records import Box, Figure, Kind, ScannedPage, Token, Word
from frontend.scan.books.tokens import tokens_of
from frontend.scan.diagram import Clue, Corners, Diagram

Picture = NDArray[np.uint8]
Recognise = Callable[[Picture], list[Diagram]]
"""This is `Recogniser.read`, of one recogniser for the whole book."""

_PIXELS_IN_A_POINT = 150 / 72
_FEWEST_PIXELS, _MOST_PIXELS = 1200, 2000
"""The longer side of a page is drawn with this many pixels, whatever size the file claims for it."""


@functools.lru_cache(1)
def recogniser_for(file: BookFile) -> Recognise:
    """A recogniser remembers how a book's pieces look, so a worker keeps it for as long as it reads that book."""
    from frontend.scan.recognising import Recogniser

    return Recogniser().read


def scan_page(pdf: Pdf, number: int, recognise: Recognise) -> ScannedPage:
    size = pdf.size(number)
    scale = min(max(_PIXELS_IN_A_POINT * max(size), _FEWEST_PIXELS), _MOST_PIXELS) / max(size)
    width, height = (round(side * scale) for side in size)
    picture = np.frombuffer(pdf.pixels(number, (width, height)), np.uint8).reshape(height, width, 3).copy()
    found = recognise(picture)
    if pdf.is_ours:
        found = [_with_our_disc(diagram, picture) for diagram in found]
    diagrams = [
        replace(one, corners=cast(Corners, tuple((float(x / scale), float(y / scale)) for x, y in one.corners)))
        for one in found
    ]
    return page_of(number, size, pdf.words(number), diagrams)


def page_of(number: int, size: tuple[float, float], words: Sequence[Word], diagrams: Sequence[Diagram]) -> ScannedPage:
    """Takes the diagrams row by row. They keep that order unless their numbers, or moves around them, give another."""
    figures = figures_of(words, diagrams)
    boards = [Piece(Box.of(diagram), diagram=place) for place, diagram in enumerate(diagrams)]
    tokens = tokens_of(lines_of([*phrases_of(without_boards(words, diagrams)), *boards], size))
    order = list(range(len(figures)))
    if len({figure.label for figure in figures} - {""}) == len(figures):
        order.sort(key=lambda place: int(figures[place].label))
    elif any(token.kind is Kind.MOVE for token in tokens):
        order = [int(token.text) for token in tokens if token.kind is Kind.DIAGRAM]
    tokens = [one._replace(text=str(order.index(int(one.text)))) if one.kind is Kind.DIAGRAM else one for one in tokens]
    return ScannedPage(number, [figures[place] for place in order], tokens)


def _with_our_disc(diagram: Diagram, picture: Picture) -> Diagram:
    """Poteza prints a disc in the colour of the side to move, at that side's end of the board's right edge."""
    box = Box.of(diagram)
    square, inks = box.width / 8, []
    for y in (box.top + 0.2 * square, box.bottom - 0.2 * square):
        area = Box(box.right + 0.35 * square, y, box.right + 0.35 * square, y).grown(0.17 * square)
        left, top, right, bottom = (max(0, round(edge)) for edge in area)
        patch = picture[top:bottom, left:right]
        inks.append(float((patch.min(axis=2) < 160).mean()) if patch.size else 0)
    if min(inks) > 0.02 or max(inks) < 0.04:
        return diagram
    side, is_at_top = Side(max(inks) > 0.55), inks[0] > inks[1]
    return diagram.with_orientation(is_at_top != bool(side), Clue.CAPTION).with_side(side, Clue.MARK)


def diagrams_in(
    path: Path, recognise: Recognise, on_problem: Callable[[Message], object]
) -> Iterator[tuple[int, list[ReadDiagram]]]:
    """Yields each page's number with its diagrams in reading order, and with all that the text says of them.

    A file that cannot be opened raises a `PotezaError`. A damaged page goes to `on_problem`, and counts as empty.
    """
    figures, tokens = dict[int, list[Figure]](), dict[int, list[Token]]()
    reader = LineReader(figures, tokens.pop)
    with contextlib.closing(Pdf(path)) as pdf:
        for number in range(1, pdf.pages + 2):
            if number <= pdf.pages:
                try:
                    _, figures[number], tokens[number] = scan_page(pdf, number, recognise)
                except PotezaError as error:
                    on_problem(error.message)
                    figures[number], tokens[number] = [], []
            if page := number - 1:  # The moves that follow a diagram may stand on the next page.
                list(reader.read(page))
                reader.moves.clear()
                yield page, reader.diagrams_on(page)
