"""The wrapping of a save is never taken for a line break that the author typed."""

import random

from frontend.game.notes import Notes
from frontend.rules.formats import write_game
from tests.study.test_verdict import games_in

WORDS = [
    "So.",
    "Plan:",
    "a)",
    "then",
    "Nf3",
    "50",
    "%",
    "[#]",
    "[%clk 0:05:00]",
    f"[%why {'e2e4 ' * 25}x]",
    "長" * 110 + "。",
]


def test_comments_come_back_from_a_save_with_just_their_own_breaks():
    rng, (game,) = random.Random(1), games_in("1. e4 e5 2. Nf3 *")
    for _ in range(200):
        for node in game.main_line[1:]:
            lines = (" ".join(["Now", *rng.choices(WORDS, k=rng.randint(0, 12))]) for _ in range(rng.randint(1, 3)))
            node.notes = Notes(("\n".join(lines),))
        (again,) = games_in(write_game(game))
        assert [one.notes for one in again.main_line] == [one.notes for one in game.main_line]
