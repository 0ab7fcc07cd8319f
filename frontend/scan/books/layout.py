"""Puts a page's text and diagrams in reading order, whatever order the file has them in."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from frontend.scan.books.records import Box, Word

_WIDEST_SPACE = 1.1
"""A gap of more than this many heights of a line parts two phrases."""
_NARROWEST_COLUMN = 0.2
"""A column has something that is this wide, as a share of the page. Those of a table of moves have nothing such."""
_GUTTER_TRIES = 60
_MARGIN = 0.1


class Piece(NamedTuple):
    """Words that stand together on a line, or a diagram."""

    box: Box
    words: Sequence[Word] = ()
    diagram: int | None = None

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def phrases_of(words: Sequence[Word]) -> list[Piece]:
    groups = list[list[Word]]()
    for word in words:
        last, box = groups[-1][-1].box if groups else None, word.box
        if last and last.is_level_with(box) and last.left <= box.left <= last.right + _WIDEST_SPACE * box.height:
            groups[-1].append(word)
        else:
            groups.append([word])
    return [Piece(Box.around(word.box for word in group), group) for group in groups]


def lines_of(pieces: Sequence[Piece], size: tuple[float, float]) -> list[Piece]:
    """Returns the lines of text and the diagrams, column by column, without the running head and the page number."""
    return list(_ordered(_without_margins(pieces, size[1]), _NARROWEST_COLUMN * size[0]))


def _without_margins(pieces: Sequence[Piece], height: float) -> Sequence[Piece]:
    """The first or last row is left out if it lies in the margin, stands apart, and has no word like a square."""
    rows = _rows(pieces)
    for edge, inner in ((0, 1), (-1, -2)):
        if len(rows) > 1:
            box, other = (Box.around(piece.box for piece in rows[at]) for at in (edge, inner))
            gap = max(other.top - box.bottom, box.top - other.bottom)
            texts = [piece.text for piece in rows[edge]]
            has_square = any(f"{file}{rank}" in text for text in texts for file in "abcdefgh" for rank in range(1, 9))
            is_outside = not _MARGIN < box.centre[1] / height < 1 - _MARGIN
            if is_outside and gap > box.height / 2 and all(texts) and not has_square:
                del rows[edge]
    return [piece for row in rows for piece in row]


def _rows(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """A diagram is a row by itself, and comes before any text that stands beside it."""
    rows = list[list[Piece]]()
    for piece in sorted(pieces, key=lambda one: one.box.centre[1] if one.words else one.box.top):
        if rows and piece.words and rows[-1][0].words and rows[-1][0].box.is_level_with(piece.box):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return rows


def _ordered(pieces: Sequence[Piece], narrowest: float) -> Iterator[Piece]:
    """What crosses the gutter, such as a title, parts the page into bands. Each band is read column by column."""
    if not pieces:
        return
    gutter, band = _gutter(pieces), list[Piece]()
    for row in _rows(pieces):
        if any(piece.box.left < gutter < piece.box.right for piece in row):
            yield from _band(band, gutter, narrowest)
            yield _joined(row)
            band = []
        else:
            band += row
    yield from _band(band, gutter, narrowest)


def _band(pieces: list[Piece], gutter: float, narrowest: float) -> Iterator[Piece]:
    columns = [[one for one in pieces if (one.box.right <= gutter) == is_left] for is_left in (True, False)]
    widths = [max((one.box.width for one in column), default=0) for column in columns]
    # The last column may have only a few words left, but then the first is not a table's either.
    if min(widths) >= narrowest or (all(columns) and widths[0] >= 1.5 * narrowest):
        for column in columns:
            yield from _ordered(column, narrowest)
    else:
        yield from map(_joined, _rows(pieces))


def _gutter(pieces: Sequence[Piece]) -> float:
    """Returns the upright line through the middle half that the fewest pieces cross, and the most central of those."""
    whole = Box.around(piece.box for piece in pieces)
    places = (whole.left + whole.width * (0.25 + step / _GUTTER_TRIES / 2) for step in range(_GUTTER_TRIES + 1))
    return min(
        places, key=lambda x: (sum(one.box.left < x < one.box.right for one in pieces), abs(x - whole.centre[0]))
    )


def _joined(row: list[Piece]) -> Piece:
    words = [word for piece in sorted(row, key=lambda one: one.box.left) for word in piece.words]
    return Piece(Box.around(piece.box for piece in row), words, row[0].diagram)
