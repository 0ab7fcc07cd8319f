"""What a deck keeps of the games that have been gone through."""

import json
from collections import defaultdict
from typing import NamedTuple

from frontend.game.outcome import Side
from frontend.training.deck import Deck
from frontend.training.losses import Course, Expectation, Loss, Moment


class MinedGame(NamedTuple):
    key: str
    date: int
    opening: str
    accuracy: float | None
    course: Course | None
    """A game that an earlier version went through has none."""
    losses: list[Loss]

    @property
    def expected(self) -> Expectation | None:
        return self.course.expected if self.course else None


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _course(text: str | None) -> Course | None:
    if not text:
        return None
    course = Course(**(fields := json.loads(text)))
    return course._replace(side=Side(course.side), expected=fields["expected"] and Expectation(*fields["expected"]))


def is_final(course: Course | None) -> bool:
    """Says whether a game has been compared with people for good."""
    return bool(course and course.expected and not course.expected.is_provisional)


def is_mined(deck: Deck, key: str) -> bool:
    return bool(deck.one("SELECT 1 FROM mined_games WHERE key = ?", key))


def is_compared(deck: Deck, key: str) -> bool:
    query = f"SELECT details FROM mined_games WHERE key = ? AND {deck.sound('mined_games')}"
    return is_final(_course(deck.one(query, key)))


def link(deck: Deck, library_key: str, key: str) -> None:
    """Notes which of the deck's games a game of the library is."""
    if library_key:
        deck.rows("REPLACE INTO mined_library_games VALUES (?, ?)", library_key, key)


def links(deck: Deck) -> dict[str, str]:
    """Returns the key of the deck's game for each key of a library's game."""
    return dict(deck.rows("SELECT key, game FROM mined_library_games WHERE game IS NOT NULL"))


def put_game(deck: Deck, game: MinedGame, text: str) -> None:
    """Stores a game in the place of what was known of it. One that is there keeps its text, which its cards need."""
    with deck.changing():
        if is_mined(deck, game.key):
            deck.rows("DELETE FROM losses WHERE game = ?", game.key)
        deck.rows(
            "INSERT INTO mined_games VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET date = excluded.date,"
            " opening = excluded.opening, accuracy = excluded.accuracy, details = excluded.details",
            *game[:4],
            text,
            game.course and _json(game.course._asdict()),
        )
        rows = ((game.key, *loss[:-1], loss.moment and _json(loss.moment)) for loss in game.losses)
        deck.for_all("INSERT INTO losses VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def put_course(deck: Deck, key: str, course: Course) -> None:
    deck.rows("UPDATE mined_games SET details = ? WHERE key = ?", _json(course._asdict()), key)


def mined_games(deck: Deck) -> dict[str, MinedGame]:
    losses = defaultdict(list)
    query = f"SELECT * FROM losses WHERE {deck.sound('losses')} ORDER BY rowid"
    for key, points, phase, kind, clock, is_missed, details in deck.rows(query):
        moment = Moment(*json.loads(details)) if details else None
        losses[key].append(Loss(points, phase, kind, clock, bool(is_missed), moment))
    query = f"SELECT key, date, opening, accuracy, details FROM mined_games WHERE {deck.sound('mined_games')}"
    return {
        key: MinedGame(key, date, opening, accuracy, _course(details), losses[key])
        for key, date, opening, accuracy, details in deck.rows(query)
    }
