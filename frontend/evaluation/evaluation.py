"""What an engine has found out about a position."""

from typing import TYPE_CHECKING, NamedTuple

from frontend.game.rules import Position
from frontend.game.score import Score
from frontend.protocols.messages import MateAnswer

if TYPE_CHECKING:
    from frontend.engines.search import Search

_LONGEST_LINE = 60


def legal_moves(position: Position) -> list[str]:
    return sorted({gesture.move for gesture in position.gestures()})


def count_moves(position: Position) -> int:
    """Returns the number of legal moves, which is the most lines that an engine can give."""
    return len({gesture.move for gesture in position.gestures()})


class Line(NamedTuple):
    """One of an engine's lines. The score is from the mover's view, and the moves are as the engine spelt them."""

    score: Score
    moves: tuple[str, ...]
    depth: int = 0
    odds: tuple[int, ...] = ()
    """The mover's wins, draws and losses in a thousand games, if the engine gives them."""


class Evaluation(NamedTuple):
    position: Position
    engine: str = ""
    """The name that the engine gives itself."""
    lines: tuple[Line, ...] = ()
    """The best line comes first. An engine that reports no score has none."""
    move: str | None = None
    """The engine's move, which is legal. It is `None` if the engine resigned or declared a win."""
    nodes: int = 0
    seconds: float = 0
    mate: MateAnswer | None = None
    """The answer to a request that seeks a mate by checks alone."""

    @staticmethod
    def of(search: "Search", engine: str = "") -> "Evaluation":
        """Returns what a search has found so far. Until it has ended, its move is the first of its best line."""
        position, lines = search.request.position, list[Line]()
        while (info := search.best.get(len(lines) + 1)) and info.score:
            lines.append(Line(info.score, info.line[:_LONGEST_LINE], info.number("depth") or search.depth, info.odds))
        move = search.move
        if move is None and not search.done and lines and lines[0].moves:
            move = position.legal_move(lines[0].moves[0])
        return Evaluation(position, engine, tuple(lines), move, search.nodes, search.seconds, search.mate)

    @property
    def depth(self) -> int:
        """The depth to which all lines have been searched."""
        return min((line.depth for line in self.lines), default=0)

    @property
    def score(self) -> Score | None:
        """The best line's score, from the first side's view."""
        return self.lines[0].score.seen_by(self.position.side) if self.lines else None

    def best_line(self) -> list[Position]:
        """Returns the positions along the best line, or none if the engine then chose another move."""
        line = self.position.line(self.lines[0].moves) if self.lines else []
        return line if line and line[0].move == self.move else []
