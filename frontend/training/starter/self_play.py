"""Pogon's moves at a rating, with no process or protocol between them."""

import random

from frontend.evaluation.forecast import OWN
from frontend.pogon.deepening import think
from frontend.pogon.game import Game
from frontend.pogon.go import Go
from frontend.pogon.timing import SearchControl


def begin_game(game: Game, seed: int, number: int, ratings: range) -> None:
    """The seed and the number decide the whole game, for Pogon's levels draw from the shared generator."""
    random.seed(f"{seed} {number}")
    options = {"Hash": 1, "UCI_LimitStrength": "true", "UCI_Elo": random.choice(ratings), "Model": OWN}
    for name, value in options.items():
        game.options.set(f"setoption name {name} value {value}")
    game.wait_for_compiled_search()
    game.new_game()


def pogons_move(game: Game) -> str | None:
    go = Go(depth=99)
    line = think(game.searcher(), go, SearchControl(go, False), game.options, lambda report: None, game)
    return line.moves[0] if line else None
