"""Asks the day's ration together with its cards. Each puzzle is chosen only then, so it follows the answers so far."""

from collections.abc import Callable, Iterator
from itertools import count

from frontend.training import exercises
from frontend.training.deck import Deck
from frontend.training.endgames import Endgame
from frontend.training.exercises import Exercise
from frontend.training.puzzles import Puzzles
from frontend.training.ration import ENDGAMES_A_DAY, PUZZLES_A_DAY, Ration, ration_of


class DailyExercises:
    """Gives today's puzzles, with the endgames spread evenly among them."""

    def __init__(self, deck: Deck, open_store: Callable[[], Puzzles], game: str) -> None:
        self._deck, self._open_store, self._game = deck, open_store, game
        self._puzzles: Iterator[Exercise] | None = None
        self._has_puzzles = True
        self._given: list[Endgame] = []

    def among(self, cards: Iterator[Exercise]) -> Iterator[Exercise]:
        """Takes the exercises of the queue's cards. Those that are due only later today come last."""
        deck = self._deck
        for done in count():
            card, left = deck.next_card(), deck.left(exercises.MOST_COUNTED) + self._ration().size
            has_room = card is None or (card.due or 0) > deck.now()
            if (exercise := (self._next() if has_room else None) or next(cards, None)) is None:
                return
            yield exercise._replace(progress=exercises.todays_progress(done, left))

    def _ration(self) -> Ration:
        puzzles, endgames = ration_of(self._deck, self._game)
        return Ration(puzzles * self._has_puzzles, [one for one in endgames if one not in self._given])

    def _next(self) -> Exercise | None:
        puzzles, endgames = self._ration()
        if endgames and puzzles <= PUZZLES_A_DAY * len(endgames) // (ENDGAMES_A_DAY + 1):
            self._given.append(endgames[0])
            return exercises.endgame_exercise(self._deck, endgames[0])
        if not puzzles:
            return None
        self._puzzles = self._puzzles or exercises.puzzle_exercises(self._deck, self._open_store(), "", game=self._game)
        exercise = next(self._puzzles, None)
        self._has_puzzles = exercise is not None
        return exercise or self._next()
