"""Makes cards of a book's diagrams. Only one that is surely read, and has one clear solution, is ever asked."""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import NamedTuple

from frontend.evaluation.accuracy import winning_percent
from frontend.evaluation.evaluation import count_moves
from frontend.evaluation.steps import Steps, evaluate, together
from frontend.game.rules import Position
from frontend.game.score import BLUNDER_LOSS
from frontend.message import PotezaError, mark
from frontend.protocols.messages import Request
from frontend.scan.books.lines import Line, ReadDiagram, position_of
from frontend.scan.books.records import Spot
from frontend.scan.diagram import Clue
from frontend.training.cards import Kind, card_key
from frontend.training.deck import Deck
from frontend.training.mining import USUAL_LIMIT, deeper
from frontend.training.puzzles import Puzzle, mating_moves
from frontend.training.starter.themes import proof_in, solver_moves

_LIMIT = deeper(USUAL_LIMIT)
_HOLDS, _WINS = 35, 67
"""In winning percent, a solution must keep the first. It must reach the second to show which side is to move."""
_MOST_MOVES, _AT_ONCE = 5, 4
_BETWEEN_CARDS = 1e-4
"""A card's priority is the time when its book was added, less this for each diagram before it."""


class Omission(Enum):
    DOUBTFUL = mark("Some squares are doubtful")
    IMPOSSIBLE = mark("The position is impossible")
    NO_SIDE = mark("It is not clear who moves")
    NO_SOLUTION = mark("The engine finds no single clear solution")


class Harvest(NamedTuple):
    added: int
    known: int
    """This many diagrams already had a card."""
    left_out: dict[Spot, Omission]


class _Shot(NamedTuple):
    line: list[Position]
    chances: float


def _only_move(position: Position) -> Steps[_Shot | None]:
    """Returns the best line if a review would call any other move a blunder, or if it alone mates so quickly."""
    if mates := mating_moves(position):
        return _Shot([position.after(mates[0])], 100)
    if count_moves(position) < 2:
        return None
    can_promote = any(gesture.becomes for gesture in position.gestures())
    found = yield from evaluate(Request(position, _LIMIT, lines=min(count_moves(position), 5 if can_promote else 2)))
    if len([line for line in found.lines if line.moves]) < 2:
        raise PotezaError(
            "{engine} gives only one line, so it cannot check solutions. Choose another engine for analysis.",
            engine=found.engine,
        )
    # Where a new queen wins, a new rook often does too, and that is no second solution.
    first, *others = (line for line in found.lines if line.moves)
    rival = next((one for one in others if one.moves[0][:4] != first.moves[0][:4]), None)
    if rival is None:
        return None
    best, second = first.score, rival.score
    chances, next_best = (winning_percent(score, position.rules) for score in (best, second))
    is_quickest = best.mate and 0 < best.value <= _MOST_MOVES and not (second.mate and 0 < second.value <= best.value)
    is_clear = is_quickest or (chances >= _HOLDS and chances - next_best >= BLUNDER_LOSS)
    line = position.line(first.moves)
    return _Shot(line, chances) if is_clear and line else None


def _solution(start: Position, shot: _Shot | None) -> Steps[list[str]]:
    """Follows a line until it has mated or taken what it wins, and only while each move is the only good one."""
    moves = list[str]()
    while shot:
        line = [*moves, *(position.move for position in shot.line)]
        proof, asked = proof_in(start, line), len(moves) // 2 + 1
        if len(shot.line) < 3 or proof is None or asked >= min(_MOST_MOVES, solver_moves(proof)):
            return line[: len(moves) + 1]
        moves, shot = line[: len(moves) + 2], (yield from _only_move(shot.line[1]))
    return moves[:-1]


def _starts(found: ReadDiagram) -> list[Position]:
    """Returns the diagram's position or, if nothing says who moves, the positions with either side to move."""
    diagram, line = found.diagram, found.line
    starts = [line.node.position.rules.read_position(line.node.position.fen())] if isinstance(line, Line) else []
    if starts and diagram.side_clue is Clue.NONE:
        try:
            starts.append(position_of(diagram.with_side(diagram.side.other, Clue.USER)))
        except PotezaError:
            return starts
    return starts


def _puzzle(starts: list[Position]) -> Steps[Puzzle | Omission]:
    shots = []
    for start in starts:
        if (shot := (yield from _only_move(start))) and (len(starts) == 1 or shot.chances >= _WINS):
            shots.append((start, shot))
    if len(shots) != 1:
        return Omission.NO_SIDE if shots else Omission.NO_SOLUTION
    ((start, shot),) = shots
    return Puzzle(start.key(), start.rules.name, start.fen(), "", " ".join((yield from _solution(start, shot))))


def add_exercises(
    deck: Deck, title: str, book: str, diagrams: Sequence[ReadDiagram], report: Callable[[int], object]
) -> Steps[Harvest]:
    """Adds a new card for each fit diagram, and stores them as it goes. `report` is told how many have been looked at.

    `book` is the book's key. A card of that book which no diagram has any more, since it was corrected, is withdrawn.
    """
    added, known, left_out, sure, now = 0, 0, dict[Spot, Omission](), set[str](), deck.now()
    for first in range(0, len(diagrams), _AT_ONCE):
        works = {}
        for number, found in enumerate(diagrams[first : first + _AT_ONCE], first):
            starts = _starts(found)
            keys = {card_key(Kind.PUZZLE, start.key()) for start in starts}
            if not starts or found.diagram.doubts:
                left_out[found.spot] = Omission.DOUBTFUL if starts else Omission.IMPOSSIBLE
                continue
            sure |= keys
            if any(map(deck.card, keys)):
                known += 1
            else:
                works[number] = _puzzle(starts)
        yield []
        results = yield from together(works)
        with deck.changing():
            for number, result in results.items():
                spot = diagrams[number].spot
                if isinstance(result, Omission):
                    left_out[spot] = result
                elif deck.card((card := result.card()).key):
                    known += 1
                else:
                    source = {"book": {"key": book, "title": title, "page": spot.page}}
                    deck.put([(card._replace(details=card.details | source), now - number * _BETWEEN_CARDS)])
                    added += 1
        report(min(first + _AT_ONCE, len(diagrams)))
    pages = {found.spot.page for found in diagrams}  # A page that could not be scanned this time keeps its cards.
    with deck.changing():
        for card in deck.of_book(book):
            if card.key not in sure and card.details["book"]["page"] in pages:
                deck.withdraw(card.key)
    return Harvest(added, known, dict(sorted(left_out.items())))
