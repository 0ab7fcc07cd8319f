"""What the model of people expects the opponent to play, in a repertoire's positions of which the library knows little.

A build of the repertoires notes these positions. The model is asked about them in the background, and the next build
uses its answers. Both are kept among the deck's facts.
"""

import json
from collections.abc import Container, Iterable, Iterator

from frontend.evaluation.model_in_use import model_for
from frontend.evaluation.steps import Steps, forecast
from frontend.game.rules import Position
from frontend.rules import rules_for
from frontend.training.deck import Deck

Replies = dict[str, dict[str, float]]
"""For each position's key, the share of each reply."""

RAREST_REPLY = 0.002
ENOUGH_GAMES = 10
"""Where the library has fewer games than this, the model of people makes up the rest."""
_SILENT, _VERSION, _PREFIX = "silent positions", "replies", "replies in "
_STORED = (
    f"SELECT substr(name, {len(_PREFIX) + 1}), value FROM facts WHERE name GLOB '{_PREFIX}*' AND json_valid(value)"
)
_PLIES_KEPT = 8
_RATING_DRIFT = 200
"""The model is asked again when the user's rating has moved this far."""


def replies_version(deck: Deck) -> int:
    """Returns a number that grows with each answer of the model."""
    return int(deck.fact(_VERSION) or 0)


def stored_replies(deck: Deck) -> Replies:
    return {key: json.loads(value)["shares"] for key, value in deck.rows(_STORED)}


def note_silent(deck: Deck, positions: Iterable[Position], kept: Container[str]) -> None:
    """Notes the positions to ask about, the likeliest first, and forgets the replies whose keys are not in `kept`."""
    histories = ((one.key(), *one.history(_PLIES_KEPT)) for one in positions)
    deck.set_fact(_SILENT, json.dumps([(key, start.rules.name, start.fen(), moves) for key, start, moves in histories]))
    gone = [(_PREFIX + key,) for key, _ in deck.rows(_STORED) if key not in kept]
    deck.for_all("DELETE FROM facts WHERE name = ?", gone)


def silent_positions(deck: Deck, ratings: dict[str, int]) -> Iterator[Position]:
    """Yields the positions that still need the model. `ratings` has the user's rating in each family of games."""
    stored = {key: json.loads(value) for key, value in deck.rows(_STORED)}
    for key, game, fen, moves in json.loads(deck.fact(_SILENT) or "[]"):
        rules, old = rules_for(game), stored.get(key)
        if not old or old["model"] != model_for(game) or abs(old["rating"] - ratings[rules.family]) >= _RATING_DRIFT:
            start = rules.read_position(fen)
            yield [start, *start.line(moves)][-1]


def foresee_replies(deck: Deck, position: Position, rating: int) -> Steps[None]:
    model, choices = model_for(position.rules.name), (yield from forecast(position, rating)).choices
    shares = {one.move: round(one.share, 4) for one in choices if one.share >= RAREST_REPLY}
    with deck.changing():
        deck.set_fact(_PREFIX + position.key(), json.dumps({"model": model, "rating": rating, "shares": shares}))
        deck.set_fact(_VERSION, replies_version(deck) + 1)
