"""Reads the diagrams in a picture."""

from typing import NamedTuple

import cv2
import numpy as np

from frontend.scan.diagram import EMPTY, Clue, Diagram
from frontend.scan.vision import hints, margins
from frontend.scan.vision.arrays import Array
from frontend.scan.vision.finding import find_grids
from frontend.scan.vision.frames import find_frames
from frontend.scan.vision.grid import Grid, stretched
from frontend.scan.vision.settling import Memory, settle
from frontend.scan.vision.squares import KINDS, OTHER, SQUARE_PIXELS, Squares, read_squares

_MOST_PIXELS = 16_000_000
_MOST_STRANGERS = 0.45
"""A board is no chess diagram if more than this share of what stands on it is no chess piece."""
_SUSPICIOUS = 0.15
_MOST_FRAMES = 24
_QUARTER_TURN = np.array([[0, -1, 8], [1, 0, 0], [0, 0, 1]])
# Books nearly always have White at the bottom, so it takes more to turn a printed board than one on a screen.
_LEAD_TO_TURN_PRINT, _LEAD_TO_TURN_SCREEN = 22, 2
_CLEAR_LEAD = 8


class _Board(NamedTuple):
    grid: Grid
    view: Array
    squares: Squares

    @property
    def strangers(self) -> float:
        """Returns the share of the occupied squares that hold no upright chess piece."""
        shares = np.exp(self.squares.shares)
        occupied = shares[shares[:, KINDS.index(EMPTY)] < 0.5]
        return float(occupied[:, KINDS.index(OTHER)].mean()) if (occupied[:, 1:-1] > 0.5).any() else 1

    @property
    def has_kings(self) -> bool:
        return {"K", "k"} <= {KINDS[kind] for kind in self.squares.shares.argmax(1)}


class Recogniser:
    """It remembers how the pieces have looked, so each book, and each picture on its own, needs a new one."""

    def __init__(self) -> None:
        self._memory = Memory()

    def read(self, picture: Array) -> list[Diagram]:
        """Returns the diagrams of an RGB picture in reading order, with their corners in its pixels."""
        shrinking = int(np.ceil((picture.size / 3 / _MOST_PIXELS) ** 0.5))
        if min(picture.shape[:2]) < 8 * shrinking:
            return []
        small = (
            cv2.resize(picture, None, None, 1 / shrinking, 1 / shrinking, cv2.INTER_AREA) if shrinking > 1 else picture
        )
        grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
        boards = _boards_in(grey)
        for board in boards:
            self._memory.add(board.squares)
        diagrams = [self._diagram(board, boards, small, grey, shrinking) for board in boards]
        return _in_reading_order([one for one in diagrams if one.shown.strip(EMPTY)])

    def _diagram(self, board: _Board, boards: list[_Board], picture: Array, grey: Array, scale: int) -> Diagram:
        shown, doubts = settle(self._memory.pooled(board.squares))
        a, b, c, d = ((float(x), float(y)) for x, y in board.grid.corners * scale)
        colours = hints.backgrounds(board.grid.view(picture, 16))
        hidden = *_cut_off(board.grid, grey), *hints.covered(colours)
        diagram = Diagram((a, b, c, d), shown, tuple(sorted({*doubts, *hidden})))
        lead = hints.lead_of_white_below(shown)
        is_flipped = -lead > (_LEAD_TO_TURN_PRINT if hints.is_grey(colours) else _LEAD_TO_TURN_SCREEN)
        diagram = diagram.with_orientation(is_flipped, Clue.POSITION if is_flipped or lead > _CLEAR_LEAD else Clue.NONE)
        view = stretched(board.grid.view(grey, margins.SQUARE_PIXELS, margins.MARGIN), board.view)
        read = margins.read_margins(view, board.grid, (other.grid for other in boards if other is not board))
        if read.is_flipped is not None:
            diagram = diagram.with_orientation(read.is_flipped, Clue.COORDINATES)
        for side, clue in ((hints.side_after_highlight(colours, shown), Clue.LAST_MOVE), (read.side, Clue.MARK)):
            diagram = diagram if side is None else diagram.with_side(side, clue)
        return diagram


def _boards_in(picture: Array) -> list[_Board]:
    grids = find_grids(picture)
    boards = [board for grid in grids if (board := _upright(grid, picture))]
    frames = [frame for frame in find_frames(picture) if not any(map(frame.overlaps, grids))]
    for frame in frames[-_MOST_FRAMES:]:
        if any(frame.overlaps(one.grid) for one in boards):
            continue
        board = _read(frame, picture)
        # Any box has a frame, so this is a board only if it plainly holds a position.
        if board.has_kings and board.strangers <= _SUSPICIOUS:
            boards.append(board)
    return boards


def _upright(grid: Grid, picture: Array) -> _Board | None:
    """Reads a board the way up in which its pieces stand, since a photograph may lie on its side."""
    boards = [_read(grid, picture)]
    if boards[0].strangers > _SUSPICIOUS:
        for _ in range(3):
            grid = Grid(grid.homography @ _QUARTER_TURN)
            boards.append(_read(grid, picture))
    best = min(boards, key=lambda board: board.strangers)
    return best if best.strangers <= _MOST_STRANGERS else None


def _read(grid: Grid, picture: Array) -> _Board:
    view = grid.view(picture, SQUARE_PIXELS)
    return _Board(grid, view, read_squares(stretched(view, view)))


def _cut_off(grid: Grid, picture: Array) -> list[int]:
    """Returns the places of the squares of which the picture lacks a good part."""
    squares = np.dstack(np.meshgrid(range(8), range(8))).reshape(64, 1, 2)
    points = grid.points(squares + np.array([(0.25, 0.25), (0.25, 0.75), (0.75, 0.25), (0.75, 0.75)]))
    return [int(place) for place in ((points < 0) | (points > picture.shape[::-1])).any((1, 2)).nonzero()[0]]


def _in_reading_order(diagrams: list[Diagram]) -> list[Diagram]:
    """Diagrams that stand side by side in rows are read by rows, and any others down each column."""
    if len(diagrams) < 2:
        return diagrams
    corners = np.array([one.corners for one in diagrams])
    middles, size = corners.mean(1), float(np.linalg.norm(corners[:, 1] - corners[:, 0], axis=1).min())
    right = (corners[:, 1] - corners[:, 0]).sum(0)
    right /= max(np.linalg.norm(right), 1e-6)
    across, down = middles @ right, middles @ (-right[1], right[0])
    columns, rows = _groups(across, size / 2), _groups(down, size / 4)
    is_table = all(np.bincount(rows)[:-1] > 1)
    order = np.lexsort((across, rows) if is_table else (down, columns))
    return [diagrams[index] for index in order]


def _groups(values: Array, gap: float) -> Array:
    """Numbers the runs of values that lie close together, from the lowest."""
    order = np.argsort(values)
    numbers = np.empty(len(values), int)
    numbers[order] = np.concatenate([[0], np.cumsum(np.diff(values[order]) > gap)])
    return numbers
