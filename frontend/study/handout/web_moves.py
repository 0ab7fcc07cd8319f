"""The data with which a web page's script shows positions and judges answers. The script itself knows no rules.

| Key | Value |
|---|---|
| `boards` | Each board's size, its pictures' ids, and the name and corner of each place: a square or a hand |
| `moves` | For each position `[parent, changes, origin, target, arrows]`. The last three may be left out |
| `starts` | The board and the side to move of each position that has no parent |
| `asked` | For each position in which a pupil must move, its legal moves as `[origin, target, becomes, leads to]` |

A change is `[place, picture, count in hand]`, or only the place if that has become empty. A wrong move leads to 0.
"""

import json
from collections.abc import Iterator, Sequence

from frontend.config.i18n import tr
from frontend.drawing.scene import Shape
from frontend.game.outcome import Ending, Side
from frontend.game.rules import Position, Square
from frontend.game.tree import Node
from frontend.required import required
from frontend.study.handout.blocks import Exercise
from frontend.study.handout.board import DiagramBoard
from frontend.study.handout.web_figures import Figures

Contents = dict[Square, tuple[str, int]]


def _json(value: object) -> str:
    """Without a `<`, no text in the data can end the element that holds it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _contents(position: Position) -> Contents:
    hands = position.rules.grid.hands
    contents = {square: (piece, 1) for square, piece in position.pieces().items()}
    return contents | {place: (hands[place], count) for place, count in position.hands().items()}


def _is_mate(position: Position) -> bool:
    outcome = position.outcome()
    return outcome is not None and outcome.ending is Ending.MATE


class MoveTable:
    def __init__(self, figures: Figures) -> None:
        self._figures = figures
        self._boards: list[DiagramBoard] = []
        self._rows: list[str] = []
        self._starts: dict[int, tuple[int, int]] = {}
        self._asked: dict[int, list[tuple[int, int, str, int]]] = {}
        self._numbers: dict[Node, int] = {}
        """It holds only the game that is being written, as do the fields below."""
        self._board: DiagramBoard | None = None
        self._places: dict[Square, int] = {}
        self._last: tuple[Position | None, Contents] = None, {}

    @property
    def has_boards(self) -> bool:
        return bool(self._boards)

    def begin(self, root: Node, is_flipped: bool) -> int:
        """Begins a game or an exercise, and returns the number of its first position."""
        position, number = root.position, len(self._rows)
        self._board = board = self._figures.board_for(position.rules, is_flipped)
        if board not in self._boards:
            self._boards.append(board)
            self._describe(board)  # This defines its pictures.
        self._places = {place: index for index, place in enumerate(position.rules.grid.places())}
        self._numbers, self._starts[number] = {root: number}, (self._boards.index(board), position.side.value)
        self._rows.append(_json([-1, self._changes({}, _contents(position))]))
        return number

    def add(self, node: Node, shapes: Sequence[Shape] = ()) -> int:
        """Returns the number of a move whose parent is known. The first move that a position gets is its main one."""
        if node not in self._numbers:
            parent, after = required(node.parent), _contents(node.position)
            before = self._last[1] if self._last[0] is parent.position else _contents(parent.position)
            span = [self._places[place] for place in node.position.last_span() or ()]
            row: list[object] = [self._numbers[parent], self._changes(before, after), *span]
            if shapes:
                row += [*(() if span else (-1, -1)), self._figures.shapes(required(self._board), shapes)]
            self._numbers[node], self._last = len(self._rows), (node.position, after)
            self._rows.append(_json(row))
        return self._numbers[node]

    def ask(self, exercise: Exercise) -> None:
        """Notes the legal moves of each position in which the pupil moves. Any mate is as good as the one given."""
        line = [exercise.root, *exercise.root.continuation()][: exercise.asked + 1]
        for node, answer in zip(line[::2], line[1::2], strict=False):
            position, also = node.position, exercise.also if node is exercise.root else ()
            right, is_mate, moves = {answer.position.move: self.add(answer)}, _is_mate(answer.position), []
            for origin, target, move, _, becomes in position.gestures():
                if move not in right and (move in also or (is_mate and _is_mate(position.after(move)))):
                    right[move] = self.add(node.child(move) or Node(position.after(move), node))
                picture = self._figures.piece(required(self._board), becomes) if becomes else ""
                moves.append((self._places[origin], self._places[target], picture, right.get(move, 0)))
            self._asked[self._numbers[node]] = moves

    def _changes(self, before: Contents, after: Contents) -> list[list[object]]:
        changes: list[list[object]] = [[self._places[place]] for place in before if place not in after]
        for place, (piece, count) in after.items():
            if before.get(place) != (piece, count):
                picture = self._figures.piece(required(self._board), piece)
                changes.append([self._places[place], picture, *([count] if count > 1 else ())])
        return changes

    def _describe(self, board: DiagramBoard) -> dict[str, object]:
        geometry, grid = board.geometry, board.geometry.grid
        return {
            "size": (board.size.width(), board.size.height()),
            "square": geometry.side,
            "empty": self._figures.empty(board),
            "turns": [self._figures.turn(board, side) for side in Side],
            "places": [(grid.name(at), geometry.rect(at).x(), geometry.rect(at).y()) for at in grid.places()],
        }

    def lines(self) -> Iterator[str]:
        """Yields one JSON object, a line at a time."""
        boards = [self._describe(board) for board in self._boards]
        head = {"texts": _texts(), "boards": boards, "starts": self._starts, "asked": self._asked}
        yield f'{_json(head)[:-1]},"moves":['
        for start in range(0, len(self._rows), 500):
            yield "," * bool(start) + ",".join(self._rows[start : start + 500])
        yield "]}"


def _texts() -> dict[str, str]:
    return {
        "open": tr("Play through"),
        "board": tr("Board"),
        "first": tr("To the start"),
        "back": tr("Previous move"),
        "next": tr("Next move"),
        "last": tr("To the end"),
        "close": tr("Close"),
        "begin": tr("Make your move on the board."),
        "right": tr("Right. Go on."),
        "wrong": tr("That is not it. Try again."),
        "solved": tr("Solved!"),
        "again": tr("Start again"),
        "choose": tr("Choose the piece."),
        "score": tr("Solved: {count} of {total}", count="{count}", total="{total}"),
    }
