"""Games that the compiled search plays against itself, with no process or protocol between its moves."""

import random
from collections.abc import Callable
from importlib import import_module

from frontend.pogon.compiled import cache
from frontend.pogon.compiled.memory import Root, SearchMemory
from frontend.pogon.compiled.searcher import aspiration_search
from frontend.pogon.compiled.state import AGES

_HASH_MEGABYTES = 2
_MOST_NODES = 50_000  # A few wild positions would otherwise take most of the time.


def best_move(memory: SearchMemory, moves: list[int], depths: range, nodes: int) -> tuple[int, int]:
    """Searches the loaded position to each depth in turn, and returns the best move and the mover's score."""
    s, score = memory.threads[0], None
    s["nodes"], s["aborted"], s["node_limit"], s["age"] = 0, 0, nodes, (s["age"] + 1) % AGES
    for depth in depths:
        if found := aspiration_search(memory, s, depth, moves, score):
            score, best = found[0], found[1][0]
            moves.insert(0, moves.pop(moves.index(best)))
        if s["aborted"]:
            break
    return moves[0], score or 0


class OwnBoard:
    def __init__(self, game: str, start: Callable[[random.Random], Root], depth: int) -> None:
        cache.SEARCHES[game].prepare()
        self._memory = cache.load_search(game)
        self._memory.configure(1, _HASH_MEGABYTES)
        self._records = import_module(f"{__package__}.{game}_records")
        self._state, self._start, self._depth = self._memory.threads[0], start, depth
        self._moves: list[int] = []
        self._seen: set[int] = set()

    @property
    def side(self) -> int:
        return int(self._state["side"])

    def _key(self) -> int:
        return int(self._state["keys"][self._state["game_plies"]])

    def restart(self, rng: random.Random) -> None:
        self._memory.load(self._start(rng))
        self._moves, self._seen = self._memory.legal_moves(), set()

    def is_over(self) -> bool:
        return not self._moves or self._key() in self._seen

    def legal_moves(self) -> list[int]:
        return self._moves

    def search(self) -> tuple[int, int]:
        return best_move(self._memory, self._moves, range(2 - self._depth % 2, self._depth + 1, 2), _MOST_NODES)

    def is_quiet(self, best: int) -> bool:
        return not (self._state["checkers"][0] or self._records.changes_material(self._state, best))

    def packed(self) -> bytes:
        return bytes(self._records.pack(self._state))

    def push(self, move: int) -> None:
        self._seen.add(self._key())
        self._memory.advance(self._state, move, True)
        self._moves = self._memory.legal_moves()
