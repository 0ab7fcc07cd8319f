"""What the day's queue has besides its cards: a few puzzles at the user's level, and the next endgames."""

from typing import NamedTuple

from frontend.training.cards import Kind
from frontend.training.deck import Deck
from frontend.training.endgames import ENDGAMES, Endgame
from frontend.training.schedule import day_of

PUZZLES_A_DAY, ENDGAMES_A_DAY = 8, 2
_IS_WANTED = "wants daily exercises"


class Ration(NamedTuple):
    """What is left for today."""

    puzzles: int
    endgames: list[Endgame]

    @property
    def size(self) -> int:
        return self.puzzles + len(self.endgames)


def is_wanted(deck: Deck) -> bool:
    """Until the user has chosen, it is wanted by one who has neither a repertoire nor mistakes to train."""
    if (choice := deck.fact(_IS_WANTED)) is not None:
        return bool(choice)
    return not (deck.person or deck.has_any(Kind.REPERTOIRE) or deck.has_any(Kind.MISTAKE))


def set_wanted(deck: Deck, wanted: bool) -> None:
    deck.set_fact(_IS_WANTED, int(wanted))


def ration_of(deck: Deck, game: str) -> Ration:
    """`game` is the one that the user plays. Puzzles and endgames that were done elsewhere today count too."""
    if not is_wanted(deck):
        return Ration(0, [])
    today = day_of(deck.now())
    solved = deck.one("SELECT count(*) FROM puzzle_answers WHERE time >= ? AND time < ?", *today)
    met = {card.details["name"] for card in deck.of_kind(Kind.ENDGAME, "(due IS NOT NULL OR is_suspended)")}
    left = ENDGAMES_A_DAY - len(deck.of_kind(Kind.ENDGAME, "learnt >= ? AND learnt < ?", *today))
    new = [one for one in ENDGAMES if one.name not in met and game != "shogi"]
    return Ration(max(0, PUZZLES_A_DAY - solved), new[: max(0, left)])
