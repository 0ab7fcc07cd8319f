"""Finding a side's mistakes in one game, and making cards of those that are fair to ask."""

from collections.abc import Iterator
from typing import NamedTuple

from frontend.coach.explaining import explain
from frontend.evaluation.accuracy import LOSSES, Judgement, summarise, winning_percent
from frontend.evaluation.evaluation import count_moves
from frontend.evaluation.judging import JudgedMove, chances_of, evaluate_nodes, judged_moves, nodes_to_evaluate
from frontend.evaluation.steps import Steps, evaluate, together
from frontend.evaluation.store import Store
from frontend.game.notes import score_value
from frontend.game.outcome import Side
from frontend.game.rules import NULL_MOVE, Position, Tablebase
from frontend.game.tree import Game, Node
from frontend.message import PotezaError
from frontend.protocols.messages import Limit, Request
from frontend.rules.formats import write_game
from frontend.training.cards import Card, Kind, game_key
from frontend.training.deck import Deck
from frontend.training.expecting import expect
from frontend.training.losses import Loss, course_of, lead_in_of, loss_of
from frontend.training.mined_games import MinedGame, is_compared, is_mined, link, put_course, put_game

USUAL_LIMIT = Limit(depth=10, seconds=0.25)
_GOOD_LOSS = LOSSES[Judgement.INACCURACY]
"""A move is good if it loses fewer points of winning percentage than this, as in a review."""

_SUSPECTED_LOSS, _CONFIRMED_LOSS = 9, 11
_LOST, _WON, _STILL_WINNING = 20, 93, 80
_UNSURE_LOSSES = (3.5, 6)
"""A move that loses between these might be good or not, so its position is searched deeper still."""
_MOST_GOOD_MOVES = 3
_MOST_CARDS, _MOST_CHECKED = 2, 3


class Findings(NamedTuple):
    accuracy: float | None
    moves: dict[Node, JudgedMove]
    """All of the side's moves that the engine could judge."""
    losses: list[Loss]
    cards: list[tuple[Card, float]]


class _Suspect(NamedTuple):
    points: float
    node: Node


def deeper(limit: Limit) -> Limit:
    return Limit(limit.depth and limit.depth + 6, limit.seconds and limit.seconds * 8)


def mine(
    game: Game, side: Side, limit: Limit, tablebase: Tablebase | None = None, makes_cards: bool = True
) -> Steps[Findings]:
    """Finds a side's losses and cards. It replaces the game's scores, so the game should be a copy."""
    evaluations = yield from evaluate_nodes(nodes_to_evaluate(game), limit)
    # Without scores the game would be kept for good as one without mistakes. A forced move may come without a score.
    choices = [one for one in evaluations.values() if count_moves(one.position) > 1]
    if choices and not any(one.score for one in choices):
        raise PotezaError("{engine} gives no scores. Choose another engine for analysis.", engine=choices[0].engine)
    for node in game.main_line:
        score = evaluations[node].score if node in evaluations else None
        node.notes = node.notes.with_command("eval", score and score_value(score)).with_command("judged", None)
    moves = judged_moves(game, evaluations)
    own = {
        node: one
        for node, one in moves.items()
        if node.position.side is not side and node.position.move != NULL_MOVE and one.loss is not None
    }
    explanations = yield from together({node: explain(judged, limit, tablebase) for node, judged in own.items()})
    found = (loss_of(game, node, own[node], one) for node, one in explanations.items())
    cards = list[tuple[Card, float]]()
    for _, node in sorted(_suspects(moves, own), key=lambda one: -one.points)[: _MOST_CHECKED * makes_cards]:
        if len(cards) < _MOST_CARDS and (card := (yield from _confirm(game, node, moves[node], deeper(limit)))):
            cards.append(card)
    return Findings(summarise(game)[side].accuracy, own, list(filter(None, found)), cards)


def _suspects(moves: dict[Node, JudgedMove], own: dict[Node, JudgedMove]) -> Iterator[_Suspect]:
    for node, judged in own.items():
        before, after = judged.before, judged.after
        if not judged.judgement or before is None or after is None:
            continue
        # A win that the opponent's last move has just offered does not make the game a decided one.
        earlier = moves[node.parent].best if node.parent in moves else judged.best
        was_won = min(before, chances_of(earlier.position, earlier, node.position.side.other) or 0) > _WON
        if before - after >= _SUSPECTED_LOSS and _is_open(before, after) and not was_won:
            yield _Suspect(before - after, node)


def _is_open(before: float, after: float) -> bool:
    """Whether the game was not lost before the move, and not won after it."""
    return before >= _LOST and after <= _STILL_WINNING


def _good_moves(position: Position, limit: Limit) -> Steps[tuple[float, list[str]] | None]:
    """Returns the mover's chances, and all good moves.

    It returns `None` if there are many, or if the engine cannot tell because it gives only one line.
    """
    for each in (limit, Limit(limit.depth and limit.depth + 2, limit.seconds and limit.seconds * 2)):
        found = yield from evaluate(Request(position, each, lines=_MOST_GOOD_MOVES + 1))
        lines = [(position.legal_move(one.moves[0]), one.score) for one in found.lines if one.moves]
        chances = {move: winning_percent(score, position.rules) for move, score in lines if move}
        if len(chances) < min(_MOST_GOOD_MOVES + 1, count_moves(position)):
            return None
        best = max(chances.values())
        good = sorted((move for move in chances if best - chances[move] < _GOOD_LOSS), key=lambda move: -chances[move])
        if len(good) > _MOST_GOOD_MOVES:
            return None
        if not any(_UNSURE_LOSSES[0] < best - one < _UNSURE_LOSSES[1] for one in chances.values()):
            break
    return best, good


def _confirm(game: Game, node: Node, shallow: JudgedMove, limit: Limit) -> Steps[tuple[Card, float] | None]:
    position, played, side = shallow.best.position, node.position.move, node.position.side.other
    if (found := (yield from _good_moves(position, limit))) is None or played in found[1]:
        return None
    before, answers = found
    reply = None if node.position.outcome() else (yield from evaluate(Request(node.position, limit, lines=1)))
    judged = shallow._replace(reply=reply, before=before)
    after = judged.after
    if after is None or before - after < _CONFIRMED_LOSS or not _is_open(before, after):
        return None
    details = {
        "played": played,
        "refutation": [one.move for one in judged.refutation],
        "game": game_key(game, side),
        "ply": node.ply,
        "players": [game.tags.get(name, "?") for name in game.rules.side_names],
        "lead_in": lead_in_of(position),
    }
    return Card.of(Kind.MISTAKE, position, answers, details), before - after


class PlayerGame(NamedTuple):
    """A game of the library that has not been read yet."""

    id: int
    side: Side
    key: str
    """This key tells the game from others without reading it."""
    person: str
    """The player whose deck gets its mistakes. It is empty for the user."""
    game: str


class GameToMine(NamedTuple):
    """A game to go through."""

    game: Game
    side: Side
    date: int = 0
    opening: str = ""
    library_key: str = ""
    person: str = ""


class Peers(NamedTuple):
    """The people with whom a game is compared."""

    rating: int
    store: Store
    """A review leaves its forecasts here."""


def mine_and_store(
    deck: Deck, given: GameToMine, limit: Limit, tablebase: Tablebase | None = None, peers: Peers | None = None
) -> Steps[int]:
    """Goes through a game, and with `peers` compares it with people. Returns the number of new cards.

    A game is stored whole or not at all, and makes cards only once. The comparison is added when it is complete.
    """
    game, side = given.game, given.side
    key, text = game_key(game, side), write_game(game)
    if is_compared(deck, key) if peers else is_mined(deck, key):
        link(deck, given.library_key, key)
        return 0
    findings = yield from mine(game, side, limit, tablebase, makes_cards=not is_mined(deck, key))
    course = course_of(game, side, findings.moves, len(findings.losses))
    with deck.changing():
        link(deck, given.library_key, key)
        cards = [] if is_mined(deck, key) else findings.cards
        if not is_compared(deck, key):
            mined = MinedGame(key, given.date, given.opening, findings.accuracy, course, findings.losses)
            put_game(deck, mined, text if cards else "")
        deck.put(cards)
        deck.reschedule(card.key for card, _ in cards)  # A card that was lost gets its progress back.
    if peers:
        expected = yield from expect(game, course, findings.moves, limit, tablebase, peers.rating, peers.store)
        put_course(deck, key, course._replace(expected=expected))
    return len(cards)
