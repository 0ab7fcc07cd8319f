"""What is known of a book. Pages count from 1, and places on a page are in points from its top left corner."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from frontend.scan.diagram import Diagram, Point


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def of(diagram: Diagram) -> "Box":
        return Box.around(Box(x, y, x, y) for x, y in diagram.corners)

    @staticmethod
    def around(boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def has(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def is_level_with(self, other: "Box") -> bool:
        """Says whether two pieces of text stand on one line."""
        shared = min(self.bottom, other.bottom) - max(self.top, other.top)
        return shared > min(self.height, other.height) / 2


class Word(NamedTuple):
    text: str
    box: Box
    letters: tuple[Box, ...]
    """Each character of the text has a box."""
    is_bold: bool = False


class Kind(IntEnum):
    """The store holds these numbers."""

    MOVE = 0
    NUMBER = 1
    """Its text is a move number, with three dots for Black."""
    OPEN = 2
    CLOSE = 3
    PROSE = 4
    """It stands for any number of words. Its text is the stop with which they end a sentence, if they do."""
    RESULT = 5
    LABEL = 6
    """Its text is the number of a diagram to which the text turns, as a solution does."""
    DIAGRAM = 7
    """Its text is the diagram's place in the page's list."""


class Token(NamedTuple):
    kind: Kind
    text: str = ""
    box: Box | None = None
    is_bold: bool = False
    starts_line: bool = False


@dataclass(frozen=True)
class Corrected(Diagram):
    """A diagram as the user has put it right."""

    refused_rights: str = ""
    """The castling rights that the user has taken away, in a FEN's letters."""

    @property
    def fen(self) -> str:
        placement, side, rights, *rest = super().fen.split()
        kept = "".join(one for one in rights if one not in self.refused_rights)
        return " ".join([placement, side, kept or "-", *rest])


class Figure(NamedTuple):
    diagram: Diagram
    label: str = ""
    """The number that the book gives the diagram."""


class ScannedPage(NamedTuple):
    number: int
    figures: list[Figure]
    tokens: list[Token]
    """The page's moves and diagrams, in reading order."""


class Spot(NamedTuple):
    """Which of a book's diagrams is meant."""

    page: int
    place: int


class Chapter(NamedTuple):
    title: str
    page: int
    level: int


class Facts(NamedTuple):
    key: str
    """A hash of the file's contents."""
    sizes: list[tuple[float, float]]
    outline: list[Chapter]
