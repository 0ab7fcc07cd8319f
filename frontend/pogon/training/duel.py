"""Plays Pogon against itself with other constants or another network, in one process and by nodes.

    python -m frontend.pogon.training.duel [NAME=VALUE...] [--network FILE] [--game GAME] [--games N] [--nodes N]

It can run beside other work, but it does not count what a change costs in speed.
"""

import argparse
import random
from importlib import import_module
from pathlib import Path

from frontend.game.match_statistics import rate
from frontend.pogon.compiled import cache
from frontend.pogon.compiled.memory import SearchMemory
from frontend.pogon.compiled.state import MAX_PLY
from frontend.pogon.scores import MATE
from frontend.pogon.training.own_games import best_move

_HASH_MEGABYTES = 2
_OPENING_PLIES, _OPENING_NODES = 8, 400
_LONGEST_GAME, _EARLIEST_DRAW = 240, 50
_DECIDING_PLIES, _DRAWING_PLIES = 4, 10
# These are in units of the network's output, so that they serve for both games.
_EVEN_OPENING, _DECISIVE, _DEAD_LEVEL = 0.7, 1.8, 0.04


class Duel:
    def __init__(self, game: str, nodes: int, network: Path | None = None) -> None:
        """The first player has the given network, and the second has the one that Pogon plays with."""
        cache.SEARCHES[game].prepare()
        self.players = cache.load_search(game, network), cache.load_search(game)
        for player in self.players:
            player.configure(1, _HASH_MEGABYTES)
        self._root = import_module(f"{__package__}.{game}_games").root
        self._unit: int = import_module(f"frontend.pogon.compiled.{game}.state").SHAPE.score_scale
        self._nodes = nodes

    def play_pair(self, rng: random.Random) -> int:
        """Plays a random opening with both colours, and returns the first player's wins less its losses."""
        judge = self.players[1]
        while True:
            root = self._root(rng)
            judge.load(root)
            while len(root.moves) < _OPENING_PLIES and (moves := judge.legal_moves()):
                root.moves.append(rng.choice(moves))
                judge.advance(judge.threads[0], root.moves[-1], True)
            if abs(_think(judge, _OPENING_NODES)[1]) < _EVEN_OPENING * self._unit:
                break
        lead = 0
        for sign in (1, -1):
            for player in self.players:
                player.clear()
                player.load(root)
            lead += sign * self._play(self.players[::sign])
        return lead

    def _play(self, players: tuple[SearchMemory, ...]) -> int:
        """Returns 1 if the player who begins wins, -1 if the other does, and 0 for a draw."""
        scores: list[float] = []
        for ply in range(_LONGEST_GAME):
            move, score = _think(players[ply % 2], self._nodes)
            scores.append((-score if ply % 2 else score) / self._unit)
            last = scores[-_DECIDING_PLIES:]
            if not move or min(last) > _DECISIVE or max(last) < -_DECISIVE:
                return (scores[-1] > 0) - (scores[-1] < 0)
            if ply > _EARLIEST_DRAW and max(map(abs, scores[-_DRAWING_PLIES:])) < _DEAD_LEVEL:
                break
            for player in players:
                player.advance(player.threads[0], move, True)
        return 0


def _think(player: SearchMemory, nodes: int) -> tuple[int, int]:
    """Returns the best move, or 0 if there is none, and the mover's score."""
    if moves := player.legal_moves():
        return best_move(player, moves, range(1, MAX_PLY // 4), nodes)
    return 0, -MATE if player.threads[0]["checkers"][0] else 0


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", choices=cache.SEARCHES, default="chess")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--nodes", type=int, default=10_000, help="for each move")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure a change of the search's constants or of the network.")
    parser.add_argument("changes", nargs="*", metavar="NAME=VALUE")
    parser.add_argument("--network", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    add_options(parser)
    arguments = parser.parse_args()
    duel, rng = Duel(arguments.game, arguments.nodes, arguments.network), random.Random(arguments.seed)
    changes = {name: int(value) for name, value in (one.split("=") for one in arguments.changes)}
    duel.players[0].set_margins(duel.players[0].margins._replace(**changes))
    leads = [duel.play_pair(rng) for _ in range(arguments.games // 2)]
    pairs = [leads.count(lead) for lead in range(-2, 3)]
    elo, margin, _ = rate(pairs)
    print(f"Pairs with 0 to 2 points: {pairs}")
    if elo is not None and margin is not None:
        print(f"{elo:+.0f} ± {margin:.0f} Elo in {arguments.games} games")


if __name__ == "__main__":
    main()
