"""A solver of mating problems, in which every move of the attacker must check: depth-first proof-number search.

A position's proof number is how many more positions must turn out mated to prove it mated; its disproof number is how
many must turn out safe to prove it safe. The search always works where one of them is smallest.

Each search has a horizon, and numbers are kept by position and plies left. So nothing depends on the path, a repetition
needs no special care, and a proof is a real mate.
"""

from collections.abc import Callable
from typing import NamedTuple

from rsshogi.core import Board, Move32

_INFINITE = 10**9
_HORIZONS = (1, 3, 5, 9, 15, 25, 41, 71, 127, 255)
_MOST_ENTRIES = 1_500_000
# Looking for a shorter mate may cost this many nodes, and as many again as the first one did.
_NODES_FOR_SHORTENING = 30_000
# The search leaves a child once its number exceeds the second best by this factor. Without a margin, it would switch
# between two children too often to make progress.
_MARGIN = 1.25


class _OutOfBudget(Exception):
    pass


class _Child(NamedTuple):
    move: Move32
    key: int
    first_guess: int
    """Its proof number until it is searched. After a check, that is the number of answers."""


class Solver:
    def __init__(self, board: Board, has_time: Callable[[], bool]) -> None:
        self.nodes = 0
        self._board = board
        self._has_time = has_time
        self._most_nodes = _INFINITE
        self._mated_within: dict[int, int] = {}
        self._safe_for: dict[int, int] = {}
        self._numbers: dict[tuple[int, int], tuple[int, int]] = {}

    def solve(self) -> list[str] | None:
        """Returns the mating line, an empty list if there is certainly none, or `None` if time runs out."""
        root, start = self._board.zobrist_hash(), self._board.copy()
        try:
            for horizon in _HORIZONS:
                if self._is_mate_within(horizon):
                    break
                if self._escapes_for_ever():
                    return []
            self._most_nodes = 2 * self.nodes + _NODES_FOR_SHORTENING
            while self._mated_within.get(root, 1) > 1 and self._is_mate_within(self._mated_within[root] - 2):
                pass
        except _OutOfBudget:
            self._board = start
        return self._line() if root in self._mated_within else None

    def _is_mate_within(self, plies: int) -> bool:
        self._numbers.clear()
        self._search(self._board.zobrist_hash(), plies, _INFINITE, _INFINITE)
        return self._mated_within.get(self._board.zobrist_hash(), _INFINITE) <= plies

    def _children(self, attacks: bool) -> list[_Child]:
        board, children = self._board, []
        for move in board.legal_moves_move32():
            board.apply_move32(move)
            if not attacks:
                children.append(_Child(move, board.zobrist_hash(), 1))
            elif board.is_in_check():
                children.append(_Child(move, board.zobrist_hash(), len(board.legal_moves_move32())))
                if not children[-1].first_guess:
                    self._mated_within[children[-1].key] = 0
            board.undo_move32(move)
        return children

    def _numbers_of(self, child: _Child, plies: int) -> tuple[int, int]:
        if self._mated_within.get(child.key, _INFINITE) <= plies:
            return 0, _INFINITE
        if self._safe_for.get(child.key, 0) >= plies:
            return _INFINITE, 0
        return self._numbers.get((child.key, plies)) or (child.first_guess, 1)

    def _count_node(self) -> None:
        self.nodes += 1
        if self.nodes > self._most_nodes or not self._has_time():
            raise _OutOfBudget

    def _search(self, key: int, plies: int, own_limit: int, other_limit: int) -> None:
        """Searches a position until it is solved or one of its two numbers reaches its limit.

        The attacker moves when an odd number of plies is left. Its own number is the proof number, and the defender's
        is the disproof number.
        """
        self._count_node()
        attacks = bool(plies % 2)
        children, own = self._children(attacks), 0 if attacks else 1
        while True:
            numbers = [self._numbers_of(child, plies - 1) for child in children]
            ranked = sorted((pair[own], index) for index, pair in enumerate(numbers))
            least = ranked[0][0] if ranked else _INFINITE
            others = [pair[1 - own] for pair in numbers if pair[1 - own]]
            # A sum would count a position once for each order of moves that leads to it.
            total = min(_INFINITE - 1, max(others) + len(others) - 1) if others else 0
            if not least or not total:
                self._store_result(key, children, plies, is_mated=(not least) == attacks)
                return
            if least >= own_limit or total >= other_limit:
                if len(self._numbers) + len(self._safe_for) > _MOST_ENTRIES:
                    self._numbers.clear()
                    self._safe_for.clear()
                self._numbers[key, plies] = (least, total) if attacks else (total, least)
                return
            best, second_least = ranked[0][1], ranked[1][0] if len(ranked) > 1 else _INFINITE
            limits = other_limit - total + numbers[best][1 - own], min(own_limit, int(second_least * _MARGIN) + 1)
            self._board.apply_move32(children[best].move)
            self._search(children[best].key, plies - 1, *limits)
            self._board.undo_move32(children[best].move)

    def _store_result(self, key: int, children: list[_Child], plies: int, is_mated: bool) -> None:
        attacks = plies % 2
        if is_mated:
            lengths = [self._mated_within.get(child.key, _INFINITE) for child in children]
            self._mated_within[key] = (min if attacks else max)(lengths, default=-1) + 1
        else:
            spans = [self._safe_for.get(child.key, 0) for child in children]
            self._safe_for[key] = (min if attacks else max)(spans, default=_INFINITE) + 1

    def _escapes_for_ever(self) -> bool:
        """Whether the safest known answer to every check leads only to positions of which the same is true."""
        root, seen = self._board, set()
        waiting = [root.to_sfen()]
        try:
            while waiting:
                self._count_node()
                self._board = board = Board(waiting.pop())
                for check in self._children(attacks=True):
                    board.apply_move32(check.move)
                    answers = [one for one in self._children(attacks=False) if one.key not in self._mated_within]
                    if not any(one.key in seen for one in answers):
                        best = max(answers, key=lambda one: self._safe_for.get(one.key, 0), default=None)
                        if best is None or best.key not in self._safe_for:
                            return False
                        if self._safe_for[best.key] < _INFINITE:
                            seen.add(best.key)
                            board.apply_move32(best.move)
                            waiting.append(board.to_sfen())
                            board.undo_move32(best.move)
                    board.undo_move32(check.move)
        finally:
            self._board = root
        return True

    def _line(self) -> list[str]:
        """The attacker takes the shortest known way, and the defender the longest."""
        line: list[str] = []
        while children := self._children(attacks=not len(line) % 2):
            child = (max if len(line) % 2 else min)(
                children, key=lambda one: self._mated_within.get(one.key, _INFINITE)
            )
            line.append(child.move.to_usi())
            self._board.apply_move32(child.move)
        return line
