"""An exercise is a line to play through: some moves are played for the user, and the others are asked."""

import random
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from frontend.game.outcome import Side
from frontend.game.rules import NULL_MOVE, Position
from frontend.game.tree import Node
from frontend.message import Message, excerpt
from frontend.protocols.messages import Limit
from frontend.rules import rules_for
from frontend.text.tags import value_text
from frontend.training.cards import Card, Grade, Kind, card_key
from frontend.training.database import once_more_if_recovered
from frontend.training.deck import Deck
from frontend.training.endgames import ENDGAME_OF, Endgame
from frontend.training.graph import Edge, Graph, Vertex, is_bad
from frontend.training.puzzles import ENGINE_MADE, TSUME, Puzzle, Puzzles, note_result, puzzle_rating

ENDGAME_LIMIT = Limit(depth=24, seconds=0.5)
_LONGEST_LINE = 200
_MOST_LOOKED_AHEAD = 60
MOST_COUNTED = 100
GUESSED = "guessTheMove"
"""The theme of a position that was missed in Guess the move. It is no true puzzle, so any good move is right."""


class Mode(Enum):
    PLAYED = auto()
    ASKED = auto()
    NEW = auto()  # It is shown first, and asked when the line is played again.


class Step(NamedTuple):
    move: str
    """It is empty for an answer that the engine has still to find."""
    mode: Mode = Mode.PLAYED
    right: Sequence[str] = ()
    """Other moves that are right too."""
    wrong: Mapping[str, Sequence[str]] = {}
    """Moves that are known to be wrong, each with its comments."""
    comments: Sequence[str] = ()
    key: str = ""
    """The card, if this step has one."""


class Progress(NamedTuple):
    """Where an exercise stands among those of its sitting."""

    text: Message | None = None
    done: int = 0
    total: int = 1


class Exercise(NamedTuple):
    kind: Kind
    title: Message
    start: Position
    side: Side
    steps: Sequence[Step]
    grade: Callable[[Step, Grade], object] = lambda step, grade: None
    """In a repertoire each step is graded. Any other exercise is graded once."""
    card: Card | None = None
    comments: Sequence[str] = ()
    after: Callable[[], Message | str | None] = lambda: None
    """Returns what there is to add when the exercise is over."""
    progress: Progress = Progress()
    first_ply: int = 0
    """The steps before this one are already on the board when the exercise begins."""
    played: str = ""
    """The mistake that was made in the game, for which a better move is asked."""
    refutation: Sequence[str] = ()
    """The line that refutes `played`, which is shown if no engine can explain that move."""
    limit: Limit = Limit(depth=14, seconds=0.4)
    """How long the engine looks at a move that is not among the answers."""
    takes_any_good_move: bool = False
    """Whether every move is right with which a review would find no fault."""
    open_game: Callable[[], object] | None = None
    """Shows the game in which the mistake was made."""
    endgame: Endgame | None = None
    """An endgame has no steps, for it is played out against the engine."""


def todays_exercises(deck: Deck, open_game: Callable[[Card], object] = lambda card: None) -> Iterator[Exercise]:
    """Makes each exercise of today's queue when it is wanted, so that it follows the answers so far."""
    for done, card in enumerate(iter(deck.next_card, None)):
        if card.kind is Kind.ENDGAME:
            exercise = endgame_exercise(deck, ENDGAME_OF[card.details["name"]])
        elif card.kind is Kind.REPERTOIRE:
            exercise = _LinePlan(deck, card).exercise()
        elif card.kind is Kind.MISTAKE:
            exercise = mistake_exercise(deck, card)._replace(open_game=partial(open_game, card))
        else:
            exercise = _puzzle_card(deck, card)
        yield exercise._replace(progress=todays_progress(done, deck.left(MOST_COUNTED)))


def book_exercises(deck: Deck, book: str) -> Iterator[Exercise]:
    """Asks all of a book's exercises that are new or due today, and then again those that have come back."""

    def is_wanted(card: Card) -> bool:
        return deck.is_due(card) or (card.due is None and not card.is_suspended)

    done = 0
    while cards := list(filter(is_wanted, deck.of_book(book))):
        for place, listed in enumerate(cards):
            if (card := deck.card(listed.key)) and is_wanted(card):
                yield _puzzle_card(deck, card)._replace(progress=todays_progress(done, len(cards) - place))
                done += 1


def _puzzle_card(deck: Deck, card: Card) -> Exercise:
    details = dict(card.details)
    book, puzzle = details.pop("book", None), Puzzle(**details)
    is_guess = GUESSED in puzzle.themes
    title = Message("A move that you did not guess") if is_guess else Message("A puzzle that you missed")
    if book:
        title = Message("{book}, page {page}", book=excerpt(book["title"]), page=book["page"])
    grade = partial(_grade, deck, card.key)
    return _puzzle(puzzle, title)._replace(card=card, grade=grade, takes_any_good_move=is_guess)


def todays_progress(done: int, left: int) -> Progress:
    text = Message("Cards left today: {count}", count=f"{MOST_COUNTED}+" if left >= MOST_COUNTED else left)
    return Progress(text, done, done + max(1, left))


def endgame_exercise(deck: Deck, endgame: Endgame) -> Exercise:
    """The endgame becomes a card, which is scheduled from its first result on."""
    deck.put([(card := endgame.card(), 0)])
    start, grade = endgame.start, partial(_grade, deck, card.key)
    exercise = Exercise(Kind.ENDGAME, Message(endgame.title), start, start.side, (), grade, card)
    return exercise._replace(endgame=endgame, limit=ENDGAME_LIMIT)


def _grade(deck: Deck, key: str, step: Step, grade: Grade) -> None:
    deck.answer(key or step.key, grade)


def mistake_title(deck: Deck, names: Sequence[str]) -> Message:
    players = " – ".join(excerpt(value_text(name), 24) for name in names)
    if deck.person:
        return Message("A mistake of {name} in {players}", name=excerpt(deck.person, 24), players=players)
    return Message("Your mistake in {players}", players=players)


def mistake_exercise(deck: Deck, card: Card) -> Exercise:
    """Returns a mistake's exercise, which begins with the opponent's last move, as it was in the game."""
    position, lead_in = card.position, card.details["lead_in"]
    start = rules_for(card.game).read_position(lead_in[0]) if lead_in else position
    steps = [*map(Step, lead_in[1:]), Step(card.answers[0], Mode.ASKED, card.answers[1:], key=card.key)]
    title = mistake_title(deck, card.details["players"])
    exercise = Exercise(Kind.MISTAKE, title, start, position.side, steps, partial(_grade, deck, card.key), card)
    played, refutation = card.details["played"], card.details["refutation"]
    return exercise._replace(played=played, refutation=refutation, after=partial(_how_hard, card))


def _how_hard(mistake: Card) -> Message | None:
    if "rating" not in (details := mistake.details):
        return None
    return Message(
        "As a puzzle, this would be rated about {rating}. Of players rated {level}, about {share} % find a good move.",
        rating=details["rating"],
        level=details["player_rating"],
        share=whole_percent(details["found_by"]),
    )


def whole_percent(share: float) -> int:
    """An estimate never says nobody or everybody."""
    return min(99, max(1, round(100 * share)))


def _puzzle(puzzle: Puzzle, title: Message) -> Exercise:
    start, steps = puzzle.start, [Step(move) for move in puzzle.lead_in.split()]
    for ply, move in enumerate(puzzle.moves.split()):
        steps.append(Step(move, Mode.PLAYED if ply % 2 else Mode.ASKED, () if ply else puzzle.also.split()))
    side = start.side.other if puzzle.lead_in else start.side
    return Exercise(Kind.PUZZLE, title, start, side, steps)


def puzzle_exercises(
    deck: Deck, store: Puzzles, theme: str, on_chosen: Callable[[], object] = lambda: None, game: str = "chess"
) -> Iterator[Exercise]:
    rng, grades = random.Random(), list[Grade]()

    def grade(puzzle: Puzzle, step: Step, grade: Grade) -> None:
        grades.append(grade)
        # The puzzle may have got its rating while it was on the board.
        once_more_if_recovered(lambda: note_result(deck, store.named(puzzle.name) or puzzle, grade))

    while puzzle := store.choose(deck, theme, rng, game):
        on_chosen()
        if ENGINE_MADE in puzzle.themes and TSUME in puzzle.themes:
            title = Message("Engine-made tsume in {length}", length=len(puzzle.moves.split()))
        elif ENGINE_MADE in puzzle.themes:
            title = Message("Engine-made puzzle, rated about {rating}", rating=puzzle.rating)
        elif puzzle.rating is None:
            title = Message("Puzzle, not yet rated")
        elif puzzle.is_estimate:
            title = Message("Puzzle rated about {rating}", rating=puzzle.rating)
        else:
            title = Message("Puzzle rated {rating}", rating=puzzle.rating)
        yield _puzzle(puzzle, title)._replace(
            grade=partial(grade, puzzle),
            progress=Progress(Message("Solved so far: {count}", count=grades.count(Grade.GOOD))),
            after=lambda: Message("Your puzzle rating is {rating}.", rating=puzzle_rating(deck)),
        )


def practice(node: Node, side: Side) -> Exercise:
    """Returns an exercise that asks the line through `node` to its end, and grades nothing."""
    nodes = [*node.path(), *node.continuation()][:_LONGEST_LINE]
    steps = []
    for one in nodes:
        others = [other for other in one.siblings if other is not one and not other.notes.is_left_out]
        right = [other.position.move for other in others if not is_bad(other.notes)]
        wrong = {other.position.move: other.notes.comments for other in others if is_bad(other.notes)}
        is_fit = not (is_bad(one.notes) or one.notes.is_left_out or one.position.move == NULL_MOVE)
        mode = Mode.ASKED if one.position.side is not side and is_fit else Mode.PLAYED
        steps.append(Step(one.position.move, mode, right, wrong, one.notes.comments))
    start = (nodes[0].parent or node).position if nodes else node.position
    title = Message("Practice, which leaves the schedule as it is")
    return Exercise(Kind.REPERTOIRE, title, start, side, steps)


class _LinePlan:
    """A whole line through one card, which takes in as many other cards of today's queue as it can."""

    def __init__(self, deck: Deck, card: Card) -> None:
        self._deck = deck
        self._card = card
        self._position = card.position
        self._graph = Graph(deck, self._position.side)
        self._new_left = deck.new_left() - (card.due is None)

    def exercise(self) -> Exercise:
        way = self._graph.way_to(self._position.key())
        steps, seen = [], {vertex.key for vertex in way}
        for vertex, reached in pairwise(way):
            edge = next(edge for edge in vertex.edges if edge.move == reached.move)
            steps.append(self._step(vertex, edge) or Step(edge.move, comments=edge.comments))
        last: Vertex | None = way[-1]
        while last and last.trained and len(steps) < len(way) + _LONGEST_LINE:
            edge = self._best_edge(last)
            if (step := self._step(last, edge)) is None:
                break
            steps.append(step)
            last = None if edge.target in seen else self._graph.get(edge.target)
            seen.add(edge.target)
        start, side = way[0].position, self._graph.side
        if (start.side is side) == (len(steps) % 2 == 0):  # The line ends with the user's move.
            steps.pop()
        title, grade = Message("Repertoire"), partial(_grade, self._deck, "")
        return Exercise(Kind.REPERTOIRE, title, start, side, steps, grade, comments=way[0].comments)

    def _mode(self, vertex: Vertex) -> Mode | None:
        """Returns how a position is drilled, or `None` for a new card that has to wait for another day."""
        card = self._deck.card(card_key(Kind.REPERTOIRE, vertex.key)) if vertex.is_own else None
        if card is None or card.is_suspended:
            return Mode.PLAYED
        if card.due is None:
            return Mode.NEW if card.key == self._card.key or self._new_left > 0 else None
        return Mode.ASKED if card.key == self._card.key or self._deck.is_due(card) else Mode.PLAYED

    def _step(self, vertex: Vertex, edge: Edge) -> Step | None:
        if (mode := self._mode(vertex)) is None:
            return None
        key = card_key(Kind.REPERTOIRE, vertex.key)
        self._new_left -= mode is Mode.NEW and key != self._card.key
        right = [other.move for other in vertex.trained if other != edge]
        wrong = {other.move: other.comments for other in vertex.edges if other.is_bad}
        return Step(edge.move, mode, right, wrong, edge.comments, key)

    def _best_edge(self, vertex: Vertex) -> Edge:
        """Returns the move that leads soonest to a card of today's queue, or else the likeliest."""
        waiting = deque((edge, edge.target) for edge in vertex.trained)
        for _ in range(_MOST_LOOKED_AHEAD if len(waiting) > 1 else 0):
            if not waiting:
                break
            first, key = waiting.popleft()
            if later := self._graph.get(key):
                if self._mode(later) in (Mode.ASKED, Mode.NEW):
                    return first
                waiting += ((first, edge.target) for edge in later.trained)
        return vertex.trained[0]
