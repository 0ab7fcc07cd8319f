"""Merging games of a list into one tree."""

from collections.abc import Iterable, Iterator

from frontend.game.tree import Game
from frontend.jobs.progress import Progress
from frontend.library.listener import Listener
from frontend.library.storing.games import DAMAGED
from frontend.library.storing.stored_game import StoredGame
from frontend.message import Message
from frontend.rules.formats import write_game
from frontend.study.merged_games import merged_games


def tree_of(stored: Iterable[StoredGame], count: int, plies: int | None, listener: Listener) -> tuple[str, str]:
    """Returns the tree's family of games, and its text."""

    def games() -> Iterator[tuple[int, Game]]:
        for number, one in enumerate(stored, 1):
            listener.progress(Progress(Message("Games merged: {count}", count=number - 1), number / count))
            if not one.flags & DAMAGED:
                # Where the moves are stored apart from the text, those that will be cut off need not be replayed.
                yield number, one._replace(line=one.line[: 2 * plies] if plies else one.line).game()
                continue
            listener.problem(Message("Game {game} is damaged. What can be read of it is merged.", game=number))
            if game := one.readable_part():
                yield number, game

    tree = merged_games(games(), plies, listener.problem)
    return tree.rules.family, write_game(tree)
