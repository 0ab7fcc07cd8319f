"""The store of puzzles, the player's puzzle rating, and the choice of the next puzzle."""

import csv
import hashlib
import heapq
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from frontend.config.paths import training_folder
from frontend.config.strength import expected_score
from frontend.game.outcome import Ending
from frontend.game.rules import Position
from frontend.message import Message
from frontend.rules import rules_for
from frontend.training.cards import Card, Grade, Kind
from frontend.training.database import Database
from frontend.training.deck import Deck

USUAL_RATING = 1500
STARTER_SET = Path(__file__).with_name("starter_set.csv")
ENGINE_MADE = "engineMade"
"""The theme of every puzzle of the starter set."""
FROM_ADD_ON = "lichessAddOn"
"""The theme of every puzzle that the add-on has brought, by which it is removed again."""

_FIRST_RATING = 1200
_SPREAD = 75
_SCORES = {Grade.AGAIN: 0, Grade.HARD: 0.5, Grade.GOOD: 1}
# The index has the themes too, so that looking for a rare one reads nothing else.
_SCHEMA = """
CREATE TABLE puzzles (
    name TEXT UNIQUE, game TEXT, fen TEXT, lead_in TEXT, moves TEXT, also TEXT, rating INTEGER, themes TEXT
);
CREATE INDEX puzzles_by_rating ON puzzles (rating, themes);
CREATE TABLE themes (name TEXT PRIMARY KEY, puzzles INTEGER)
"""


class Puzzle(NamedTuple):
    """Its lists are words with spaces between them."""

    name: str
    game: str
    fen: str
    lead_in: str
    """The opponent's move that comes before the solution, if there is one."""
    moves: str
    also: str = ""
    """Other first moves that are right."""
    rating: int = USUAL_RATING
    themes: str = ""

    @property
    def start(self) -> Position:
        return rules_for(self.game).read_position(self.fen)

    @property
    def contents(self) -> str:
        """Is equal for two puzzles that ask the same, whatever their names, ratings, themes and move counters."""
        position = [field for field in self.fen.split() if not field.isdecimal()]
        return repr((position, self.lead_in, self.moves, sorted(self.also.split())))

    def card(self) -> Card:
        position = self.start.after(self.lead_in) if self.lead_in else self.start
        answers = dict.fromkeys([self.moves.split()[0], *self.also.split(), *mating_moves(position)])
        return Card.of(Kind.PUZZLE, position, list(answers), self._asdict())


def is_mate(position: Position) -> bool:
    outcome = position.outcome()
    return outcome is not None and outcome.ending is Ending.MATE


def mating_moves(position: Position) -> list[str]:
    return [move for move in dict.fromkeys(one.move for one in position.gestures()) if is_mate(position.after(move))]


def puzzle_rating(deck: Deck) -> int:
    """By Elo's formula, with large steps at first."""
    rating = float(_FIRST_RATING)
    for count, (theirs, grade) in enumerate(deck.each("SELECT rating, grade FROM puzzle_answers ORDER BY id")):
        rating += max(20, 160 - 10 * count) * (_SCORES[grade] - expected_score(rating, theirs))
    return round(rating)


def note_result(deck: Deck, puzzle: Puzzle, grade: Grade) -> None:
    """A puzzle that was not solved without help joins the queue."""
    with deck.changing():
        query = "INSERT OR IGNORE INTO puzzle_answers (puzzle, time, rating, grade) VALUES (?, ?, ?, ?)"
        deck.rows(query, puzzle.name, deck.now(), puzzle.rating, grade.value)
        if grade is not Grade.GOOD:
            deck.put([(card := puzzle.card(), 0)])
            deck.answer(card.key, Grade.AGAIN)


class Puzzles(Database):
    after_a_loss = Message(
        "All puzzles that could still be read have been recovered. Import your files again to bring back the rest."
    )
    mending = """
    DELETE FROM themes;
    INSERT INTO themes SELECT value, count(DISTINCT puzzles.rowid)
    FROM puzzles, json_each('[' || replace(json_quote(' ' || themes), ' ', '","') || ']') GROUP BY value
    """

    def __init__(self) -> None:
        super().__init__(training_folder() / "puzzles.sqlite", _SCHEMA)

    def has(self, name: str) -> bool:
        return bool(self.one("SELECT 1 FROM puzzles WHERE name = ?", name))

    def named(self, name: str) -> Puzzle | None:
        return next(map(Puzzle._make, self.rows("SELECT * FROM puzzles WHERE name = ?", name)), None)

    def add(self, puzzles: Sequence[Puzzle]) -> int:
        """Returns how many were new. If another puzzle has the name already, a new one gets a longer name."""
        with self.changing():
            added: dict[str, Puzzle] = {}
            for one in puzzles:
                other = added.get(one.name) or self.named(one.name)
                if other and other.contents != one.contents:
                    name = f"{one.name} #{hashlib.sha256(one.contents.encode()).hexdigest()[:12]}"
                    added |= {} if self.has(name) else {name: one._replace(name=name)}
                elif not other:
                    added[one.name] = one
            new = list(added.values())
            self.for_all("INSERT INTO puzzles VALUES (?, ?, ?, ?, ?, ?, ?, ?)", new)
            counts = Counter(theme for one in new for theme in {"", *one.themes.split()})
            query = "INSERT INTO themes VALUES (?, ?) ON CONFLICT DO UPDATE SET puzzles = puzzles + excluded.puzzles"
            self.for_all(query, counts.items())
        return len(new)

    def themes(self) -> dict[str, int]:
        """The number of puzzles with each theme. The empty theme has all."""
        return dict(self.rows("SELECT name, puzzles FROM themes"))

    def imported(self) -> Iterator[Puzzle]:
        query = f"SELECT * FROM puzzles WHERE NOT instr(themes, ?) AND {self.sound('puzzles')}"
        return map(Puzzle._make, self.each(query, ENGINE_MADE))

    def choose(self, deck: Deck, theme: str, rng: random.Random) -> Puzzle | None:
        """An untried puzzle near the player's rating. The starter set is used only when no other fits."""
        aim = puzzle_rating(deck) + rng.randint(-_SPREAD, _SPREAD)
        query = (
            "SELECT abs(rating - ?1), rowid FROM puzzles INDEXED BY puzzles_by_rating"
            " WHERE instr(' ' || themes || ' ', ?2) AND (instr(themes, ?3) > 0) = ?4 AND rating "
        )
        for is_starter in (False, True):
            values = aim, f" {theme} " if theme else " ", ENGINE_MADE, is_starter
            sides = (
                self.each(query + side, *values) for side in (">= ?1 ORDER BY rating", "< ?1 ORDER BY rating DESC")
            )
            for _, number in heapq.merge(*sides):
                found = self.rows(f"SELECT * FROM puzzles WHERE rowid = ? AND {self.sound('puzzles')}", number)
                if not found:  # A recovery has just lost it.
                    return self.choose(deck, theme, rng)
                puzzle = Puzzle._make(found[0])
                if not deck.one("SELECT 1 FROM puzzle_answers WHERE puzzle = ?", puzzle.name):
                    return puzzle
        return None


def add_starter_set(store: Puzzles) -> None:
    with STARTER_SET.open(encoding="utf-8") as file:
        rows = list(csv.reader(file))[1:]
    if not store.has(rows[-1][0]):
        store.add(
            [
                Puzzle(name, "chess", fen, moves.split()[0], moves.partition(" ")[2], "", int(rating), themes)
                for name, fen, moves, rating, themes in rows
            ]
        )
