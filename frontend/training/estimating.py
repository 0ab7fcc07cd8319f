"""What the model of people says of cards and puzzles. Each piece of this work stores its own result."""

import contextlib
import json
import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.evaluation.model_in_use import model_for
from frontend.evaluation.steps import Steps, forecast
from frontend.library.importing.ratings import read_rating
from frontend.message import PotezaError
from frontend.rules import rules_for
from frontend.training.cards import Card, Kind
from frontend.training.deck import Deck
from frontend.training.difficulty import Solution, estimate_rating
from frontend.training.miner import game_from_text
from frontend.training.puzzles import ENGINE_MADE, USUAL_RATING, Puzzle, Puzzles
from frontend.training.replies import foresee_replies, silent_positions

PUZZLES_AT_ONCE = 200
"""No more puzzles than this are rated unasked at one time, however large the file."""
_MOST_PEOPLE = 0.5
_LARGEST_LOSS = 100
_LOOKED_AT_STOCK_AFTER = 20


class Piece(NamedTuple):
    name: str
    """It tells this piece from all others, so that one which has failed is not tried over and over."""
    steps: Callable[[], Steps[None]]
    asks_the_model: bool = True


def own_ratings(settings: Settings) -> dict[str, int]:
    return {family: settings[chosen.rating] for family, chosen in keys.OF_FAMILY.items()}


def priority_of(loss: float, found_by: float) -> float:
    """Mistakes that most people avoid come first, those that are not yet estimated next, and the others last.

    Within each group, a mistake counts for the points that a player could expect to save.
    """
    return loss * found_by + _LARGEST_LOSS if found_by >= _MOST_PEOPLE else loss * found_by / _LARGEST_LOSS


def mistakes_to_rate(deck: Deck, settings: Settings) -> Iterator[Piece]:
    condition = "json_extract(details, '$.model') IS NOT iif(game = 'chess', ?, ?)"
    for card in deck.of_kind(Kind.MISTAKE, condition, model_for("chess"), model_for("")):
        yield Piece(f"{deck.person} {card.key}", partial(_rate_mistake, deck, card, own_ratings(settings)))


def _rate_mistake(deck: Deck, card: Card, ratings: dict[str, int]) -> Steps[None]:
    position, model = card.position, model_for(card.game)
    if lead_in := card.details["lead_in"]:
        position = rules_for(card.game).read_position(lead_in[0]).after(lead_in[1])
    level = _rating_in_game(deck, card) or (USUAL_RATING if deck.person else ratings[position.rules.family])
    rating = yield from estimate_rating(Solution(position, card.answers[:1], card.answers[1:]))
    found_by = round((yield from forecast(position, level)).share_of(card.answers), 3)
    with deck.changing():
        if (now := deck.card(card.key)) and now.details == card.details:
            # Until a card has been estimated, its priority is the points that the mistake lost.
            loss = card.details.get("loss") or deck.one("SELECT priority FROM cards WHERE key = ?", card.key)
            found = {"loss": loss, "rating": rating, "player_rating": level, "found_by": found_by, "model": model}
            query = "UPDATE cards SET details = ?, priority = ? WHERE key = ?"
            deck.rows(query, json.dumps(card.details | found), priority_of(loss, found_by), card.key)


def _rating_in_game(deck: Deck, card: Card) -> int | None:
    if text := deck.game_of(card):
        with contextlib.suppress(PotezaError):
            game = game_from_text(text)
            return read_rating(game.tags.get(f"{game.rules.side_names[card.position.side]}Elo", ""))
    return None


def replies_to_foresee(deck: Deck, settings: Settings) -> Iterator[Piece]:
    ratings = own_ratings(settings)
    for position in silent_positions(deck, ratings):
        yield Piece(
            f"replies {position.key()}", partial(foresee_replies, deck, position, ratings[position.rules.family])
        )


def missed_puzzles_to_rate(deck: Deck, open_store: Callable[[], Puzzles]) -> Iterator[Piece]:
    """A missed puzzle's card has a copy of the puzzle, which may be from before it was rated."""
    condition = "(json_extract(details, '$.rating') IS NULL OR json_extract(details, '$.is_estimate') IS NULL)"
    for card in deck.of_kind(Kind.PUZZLE, f"{condition} AND json_extract(details, '$.book') IS NULL"):
        yield Piece(card.key, partial(_rate_missed, deck, open_store(), card))


def _rate_missed(deck: Deck, store: Puzzles, card: Card) -> Steps[None]:
    puzzle = Puzzle(**card.details)
    if ENGINE_MADE in puzzle.themes:
        puzzle = puzzle._replace(is_estimate=True)
    if (stored := store.named(puzzle.name)) and stored.contents == puzzle.contents:
        puzzle = stored
    if puzzle.rating is None:
        puzzle = yield from _with_estimate(store, puzzle)
    deck.rows("UPDATE cards SET details = ? WHERE key = ?", json.dumps(puzzle._asdict()), card.key)


def puzzles_to_rate(store: Puzzles, theme: str = "") -> Iterator[Piece]:
    def rate(puzzle: Puzzle) -> Steps[None]:
        if puzzle.rating is None:
            yield from _with_estimate(store, puzzle)
        else:  # This gives the rating its mark, so that it is not looked into again.
            store.store_rating(puzzle)

    return (
        Piece(f"puzzle {one.name}", partial(rate, one), one.rating is None)
        for one in store.unrated(theme, random.Random())
    )


def puzzles_to_stock(store: Puzzles, deck: Deck, theme: str) -> Iterator[Piece]:
    """Rates only as many puzzles as it takes to have a choice near the player's rating."""
    for count, piece in enumerate(islice(puzzles_to_rate(store, theme), PUZZLES_AT_ONCE)):
        if count % _LOOKED_AT_STOCK_AFTER == 0 and store.has_estimates_near(deck, theme):
            return
        yield piece


def _with_estimate(store: Puzzles, puzzle: Puzzle) -> Steps[Puzzle]:
    rated = puzzle._replace(rating=(yield from estimate_rating(puzzle.solution)), is_estimate=True)
    with store.changing():
        if store.named(puzzle.name) == puzzle:  # An import may have brought its real rating meanwhile.
            store.store_rating(rated)
    return rated
