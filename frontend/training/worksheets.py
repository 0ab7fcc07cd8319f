"""Where a worksheet's positions come from: games, a player's mistakes, or puzzles."""

import json
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

from frontend.coach.wording import reasons_text
from frontend.config.i18n import tr
from frontend.evaluation.accuracy import Judgement, judgement_of
from frontend.game.notes import NO_NOTES, Notes
from frontend.game.rules import NULL_MOVE, Position
from frontend.game.tree import Game, Node
from frontend.message import Message, PotezaError, excerpt
from frontend.study.handout.heading import heading_of
from frontend.study.handout.pages import Warn
from frontend.study.handout.worksheet import Problem
from frontend.study.verdict import best_move, merit_of
from frontend.text.notation import Notation
from frontend.text.tags import value_text
from frontend.training.cards import Card, Kind
from frontend.training.deck import Deck
from frontend.training.losses import Moment
from frontend.training.puzzle_games import exercise_of, is_bad, is_good
from frontend.training.puzzles import ENGINE_MADE, Puzzle, is_mate

_LONGEST_LINE = 7
"""In plies. A solution that is taken from the middle of a game is cut off here."""
_GOOD, _MISTAKE = 1, 2
"""The glyphs ! and ?."""


def problems_in(games: Iterable[Game], notation: Notation, warn: Warn) -> Iterator[Problem | None]:
    """Yields `None` for a game without an exercise, so that the window can draw while many are passed over."""
    count = passed = 0
    for count, game in enumerate(games, 1):
        problems, heading = _problems_of(game, notation), heading_of(game, count)
        parts = heading.title if heading.is_named else "", heading.details, heading.annotator
        yield from (one._replace(source=" · ".join(filter(None, parts))) for one in problems)
        if not problems:
            passed += 1
            yield None
    if passed == count:
        raise PotezaError(
            "There is no exercise here. Set up a position, mark one with Diagram in handouts, or review the game."
        )
    if passed:
        warn(Message("Games without an exercise, which were left out: {count}", count=passed))


def _problems_of(game: Game, notation: Notation) -> list[Problem]:
    """A set-up position is one exercise. A game has one at each diagram or, without any, at each marked move."""
    marked = [node for node in (game.root, *game.root.descendants()) if _has_diagram(node) and _answer(node)]
    is_long = bool(marked) and game.root not in marked and game.end.ply > 4 * _LONGEST_LINE
    if not (_begins_a_game(game.root.position) or is_long):
        return [_set_up(game)]
    nodes = marked or [node for node in game.main_line if _is_instructive(node)]
    return [_from_the_middle(node, notation) for node in nodes]


def _begins_a_game(position: Position) -> bool:
    rules = position.rules
    if rules.is_shuffled:
        return position.number == 1 and position.pieces().keys() == rules.start().pieces().keys()
    return position.is_usual_start() or any(fen.startswith(position.key()) for fen in rules.handicaps.values())


def _has_diagram(node: Node) -> bool:
    return node.notes.has_diagram or any(Notes(child.notes.lead).has_diagram for child in node.children)


def _is_instructive(node: Node) -> bool:
    if not (answer := _answer(node)):
        return False
    played = node.children[0]
    if answer is played:
        return is_good(played) or merit_of(played) is not None
    return judgement_of(played) is not Judgement.INACCURACY


def _answer(node: Node) -> Node | None:
    """Returns the move that solves a position of a game, which is the next one unless that is marked as bad."""
    if not node.children or (played := node.children[0]).position.move == NULL_MOVE:
        return None
    if not (is_bad(played) or judgement_of(played)):
        return played
    if best := best_move(played):
        return node.child(best) or Node(node.position.after(best), node)
    return next(filter(is_good, node.children[1:]), None)


def _copied(node: Node, parent: Node, plies: float) -> None:
    """Adds a move to `parent`, with its notes, and with what follows it up to so many plies in all."""
    waiting = [(node, parent, plies)]
    while waiting:
        node, parent, plies = waiting.pop()
        parent.children += (copy := Node(node.position, parent, node.notes),)
        waiting += [(child, copy, plies - 1) for child in reversed(node.children) if plies > 1]


def _set_up(game: Game) -> Problem:
    """The comment before the first move is the task."""
    lead_in, moves, also = exercise_of(game)
    start = game.root.children[0] if lead_in else game.root
    root, task = Node(start.position), " ".join(dict.fromkeys((game.root.notes.text, start.notes.text)))
    for child in sorted(start.children, key=lambda one: [one.position.move] != moves[:1]):
        _copied(child, root, float("inf"))
    return Problem(root, len(moves), also, task)


def _from_the_middle(node: Node, notation: Notation) -> Problem:
    """What follows in a game is seldom forced, so it is asked only up to a mate or to the last move with a !."""
    root, answer, played = Node(node.position), _answer(node) or node.children[0], node.children[0]
    for child in (answer, *(one for one in node.children if one is not answer)):
        _copied(child, root, 1 if child is played and answer is not played else _LONGEST_LINE)
    own = list(takewhile(lambda one: one.position.move != NULL_MOVE, root.continuation()))[::2]
    asked = max((one.ply for one in own if is_good(one) or is_mate(one.position)), default=1)
    also = [one.position.move for one in node.children if one is not answer and is_good(one)]
    return Problem(root, asked, also, "" if answer is played else _better_than(played.position, notation))


def _better_than(played: Position, notation: Notation) -> str:
    return tr("Find a better move than {move}.", move=notation.move(played))


def _add_line(node: Node, moves: Iterable[str], notes: Notes = NO_NOTES) -> None:
    """The first move gets the notes."""
    for position in node.position.line(moves):
        node.children += (child := Node(position, node, notes),)
        node, notes = child, NO_NOTES


def mistakes_of(deck: Deck) -> list[Card]:
    """Returns a player's mistakes in the order in which the training asks new ones: the most avoidable first."""
    return [card for card in deck.by_priority(Kind.MISTAKE) if not card.is_suspended]


def mistake_problem(deck: Deck, card: Card, notation: Notation) -> Problem:
    root, details = Node(card.position), card.details
    rows = deck.rows("SELECT details FROM losses WHERE game = ? AND json_valid(details)", details["game"])
    moments = (Moment(*json.loads(text)) for (text,) in rows)
    why = next((reasons_text(one.reasons, notation) for one in moments if one.ply == details["ply"]), "")
    for number, answer in enumerate(card.answers):
        _add_line(root, [answer], Notes((tr("This is good too."),)) if number else Notes(glyphs=(_GOOD,)))
    line = [details["played"], *([] if why else islice(details["refutation"], _LONGEST_LINE - 2))]
    _add_line(root, line, Notes((f"{tr('This was played.')} {why}".strip(),), (_MISTAKE,)))
    source = " – ".join(excerpt(value_text(name), 40) for name in details["players"])
    return Problem(root, 1, card.answers[1:], _better_than(root.position.after(details["played"]), notation), source)


def puzzle_problem(puzzle: Puzzle) -> Problem:
    position, moves, also = puzzle.solution
    root = Node(position)
    for line in (moves, *([move] for move in also)):
        _add_line(root, line)
    if puzzle.rating is None:
        source = ""
    elif ENGINE_MADE in puzzle.themes:
        source = tr("Engine-made puzzle, rated about {rating}", rating=puzzle.rating)
    elif puzzle.is_estimate:
        source = tr("Puzzle rated about {rating}", rating=puzzle.rating)
    else:
        source = tr("Puzzle rated {rating}", rating=puzzle.rating)
    return Problem(root, len(moves), also, source=source)


def draw_puzzles(puzzles: Sequence[Puzzle], count: int, rng: random.Random) -> list[Puzzle]:
    """Returns puzzles from the easiest to the hardest, one from each of `count` equal parts of those given."""
    ranked, count = sorted(puzzles, key=lambda one: (one.rating or 0, one.name)), min(count, len(puzzles))
    return [ranked[rng.randrange(len(ranked) * n // count, len(ranked) * (n + 1) // count)] for n in range(count)]
