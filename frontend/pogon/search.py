"""The plain search: alpha-beta with a transposition table and quiescence, for any game that offers a `Board`."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, Protocol, TypeVar

from frontend.pogon.deepening import Line, Orders
from frontend.pogon.scores import INFINITE, MATE, MATE_BOUND

Move = TypeVar("Move", bound=Hashable)

_EXACT, _AT_LEAST, _AT_MOST = range(3)
_BYTES_PER_ENTRY = 500
_MAX_PLY = 120
_NODES_BETWEEN_CLOCK_CHECKS = 32
_FUTILITY_PER_PLY = 130
_FUTILITY_DEPTH = 3
_MOVES_BEFORE_REDUCING = 3


class Board(Protocol[Move]):
    """A position that moves are made on and taken back."""

    quiet_moves_per_ply: int
    """How many moves are worth trying near the leaves, for each ply that is left."""

    def key(self) -> Hashable: ...
    def name(self, move: Move) -> str: ...
    def push(self, move: Move | None) -> None:
        """`None` passes."""

    def pop(self) -> None: ...
    def in_check(self) -> bool: ...
    def is_lost(self) -> bool:
        """Whether having no move here loses."""

    def verdict(self) -> int | None:
        """1, 0 or -1 for the mover if a rule other than mate has decided the game."""

    def mating_move(self) -> Move | None:
        """One that can be seen without a search, in a game where that is cheap."""

    def evaluate(self) -> int: ...
    def can_pass(self) -> bool:
        """False where having to move may be the only disadvantage, so that a pass proves nothing."""

    def is_mopping_up(self) -> bool: ...
    def moves(self) -> tuple[list[Move], list[Move]]:
        """The legal moves: those that win material, most promising first, and the quiet ones."""

    def captures(self, needed: int) -> Iterable[Move]:
        """Those of the first kind that are safe and may gain `needed`."""


class Table:
    """What earlier searches found out about positions: depth, kind of bound, score and best move."""

    def __init__(self, megabytes: int) -> None:
        self.entries: dict[Hashable, tuple[int, int, int, Any]] = {}
        self.capacity = megabytes * 2**20 // _BYTES_PER_ENTRY


class _Aborted(Exception):
    pass


class PlainSearch(Generic[Move]):
    """With `selective` off nothing is pruned, extended or reduced, and the value is exactly minimax's."""

    def __init__(self, board: Board[Move], table: Table, selective: bool = True) -> None:
        self.board = board
        self.nodes = 0
        self.seldepth = 0
        self.aborted = False
        self._table = table
        self._selective = self._quiescence = selective
        self._orders: Orders | None = None
        self._history: dict[Move, int] = {}
        self._killers: list[Move | None] = [None] * (_MAX_PLY + 1)
        self._lines: list[tuple[Move, ...]] = [()] * (_MAX_PLY + 2)
        self._root = {board.name(move): move for moves in board.moves() for move in moves}
        self._may_abort = False

    def hashfull(self) -> int:
        return min(1000, 1000 * len(self._table.entries) // self._table.capacity)

    def root_moves(self) -> list[str]:
        return list(self._root)

    def is_lost(self) -> bool:
        return self.board.is_lost()

    def is_mopping_up(self) -> bool:
        return self.board.is_mopping_up()

    @contextmanager
    def running(self, orders: Orders) -> Iterator[None]:
        self._orders = orders
        if orders.wants_mate:
            self._selective = self._quiescence = False
        if orders.level:
            self._quiescence = orders.level.sees_recaptures
        if orders.wants_mate or orders.level:
            self._table = Table(self._table.capacity * _BYTES_PER_ENTRY // 2**20 + 1)  # its values are of another kind
        yield

    def search(self, depth: int, moves: list[str], expected: int | None) -> Line | None:
        best: Line | None = None
        self._may_abort = depth > 1
        for name in moves:
            alpha = best.score if best else -INFINITE
            try:
                score = self._try(self._root[name], depth, alpha, INFINITE, 0, first=best is None, lateness=0)
            except _Aborted:
                self.aborted = True
                break
            if score > alpha:
                best = Line(score, (name, *map(self.board.name, self._lines[1])))
        return best

    def _try(self, move: Move, depth: int, alpha: int, beta: int, ply: int, first: bool, lateness: int) -> int:
        """After the first move, a search with a null window asks only whether a move is better, which is cheap."""
        self.board.push(move)
        try:
            if not first:
                # Quiet moves late in the order seldom turn out best, so they are first tried less deep.
                reduction = 0 if not lateness or self.board.in_check() else 1 + (lateness > 6) + (lateness > 20)
                score = -self._alpha_beta(depth - 1 - reduction, -alpha - 1, -alpha, ply + 1)
                if score > alpha and reduction:
                    score = -self._alpha_beta(depth - 1, -alpha - 1, -alpha, ply + 1)
                if score <= alpha or score >= beta:
                    return score
            return -self._alpha_beta(depth - 1, -beta, -alpha, ply + 1)
        finally:
            self.board.pop()

    def _alpha_beta(self, depth: int, alpha: int, beta: int, ply: int) -> int:
        board = self.board
        self._lines[ply] = ()
        if (verdict := board.verdict()) is not None:
            self._visit(ply)
            return verdict * (MATE - ply)
        if self._selective and alpha >= MATE - ply - 1:  # no line from here can beat a mate that is already known
            self._visit(ply)
            return alpha
        if self._quiescence and (mate := board.mating_move()) is not None:
            self._visit(ply)
            self._lines[ply] = (mate,)
            return MATE - ply - 1
        in_check = board.in_check()
        if in_check and self._quiescence:
            depth = max(depth, 0) + 1
        if depth <= 0 or ply >= _MAX_PLY:
            return self._quiesce(alpha, beta, ply) if self._quiescence else self._leaf(ply, in_check)
        self._visit(ply)

        key, hint, is_scout = board.key(), None, beta - alpha == 1
        if entry := self._table.entries.get(key):
            known_depth, bound, score, hint = entry
            score = _shifted(score, -ply)
            deep_enough = known_depth >= depth if self._selective else known_depth == depth
            if is_scout and deep_enough and bound in (_EXACT, _AT_LEAST if score >= beta else _AT_MOST):
                return score
        prunable = self._selective and is_scout and not in_check and abs(beta) < MATE_BOUND
        standing = board.evaluate() if prunable else 0
        if prunable and self._is_surely_enough(standing, depth, beta, ply):
            return beta
        hopeless = prunable and depth < _FUTILITY_DEPTH and standing + _FUTILITY_PER_PLY * depth <= alpha
        breadth = board.quiet_moves_per_ply * depth if prunable and depth <= _FUTILITY_DEPTH else INFINITE

        loud, quiet = board.moves()
        if not loud and not quiet:
            return ply - MATE if board.is_lost() else 0
        best, best_move, floor = -INFINITE, None, alpha
        for count, (move, is_quiet) in enumerate(self._ordered(loud, quiet, hint, ply)):
            if is_quiet and count > (_MOVES_BEFORE_REDUCING if hopeless else breadth) and best > -MATE_BOUND:
                break
            is_late = self._selective and is_quiet and depth >= 3 and count >= _MOVES_BEFORE_REDUCING and not in_check
            score = self._try(move, depth, alpha, beta, ply, first=not count, lateness=count if is_late else 0)
            if score > best:
                best = score
            if score > alpha:
                alpha, best_move = score, move
                self._lines[ply] = (move, *self._lines[ply + 1])
            if score >= beta:
                if is_quiet:
                    self._killers[ply] = move
                    self._history[move] = self._history.get(move, 0) + depth * depth
                break

        if len(self._table.entries) >= self._table.capacity:
            self._table.entries.clear()
        bound = _AT_LEAST if best >= beta else _EXACT if best > floor else _AT_MOST
        self._table.entries[key] = (depth, bound, _shifted(best, ply), hint if best_move is None else best_move)
        return best

    def _is_surely_enough(self, standing: int, depth: int, beta: int, ply: int) -> bool:
        """Far enough ahead near the leaves, or ahead even after giving the opponent a free move."""
        if depth <= _FUTILITY_DEPTH and standing - _FUTILITY_PER_PLY * depth >= beta:
            return True
        if depth < 3 or standing < beta or not self.board.can_pass():
            return False
        self.board.push(None)
        try:
            return -self._alpha_beta(depth - 3 - depth // 4, -beta, 1 - beta, ply + 1) >= beta
        finally:
            self.board.pop()

    def _ordered(self, loud: list[Move], quiet: list[Move], hint: Move | None, ply: int) -> Iterable[tuple[Move, bool]]:
        """The table's move, captures, the move that refuted a sibling, then those with the best record."""
        if hint is not None and (hint in loud or hint in quiet):
            yield hint, hint in quiet
        yield from ((move, False) for move in loud if hint is None or move != hint)
        killer, history = self._killers[ply], self._history
        quiet.sort(key=lambda move: history.get(move, 0), reverse=True)
        if killer is not None and killer in quiet:
            quiet.insert(0, quiet.pop(quiet.index(killer)))
        yield from ((move, True) for move in quiet if hint is None or move != hint)

    def _quiesce(self, alpha: int, beta: int, ply: int) -> int:
        """Plays out the captures, so that no position is judged in the middle of an exchange."""
        self._visit(ply)
        best = self.board.evaluate()
        if best >= beta or ply >= _MAX_PLY:
            return best
        for move in self.board.captures(alpha - best):
            self.board.push(move)
            try:
                best = max(best, -self._quiesce(-beta, -max(alpha, best), ply + 1))
            finally:
                self.board.pop()
            if best >= beta:
                break
        return best

    def _leaf(self, ply: int, in_check: bool) -> int:
        self._visit(ply)
        return ply - MATE if in_check and not any(self.board.moves()) else self.board.evaluate()

    def _visit(self, ply: int) -> None:
        self.nodes += 1
        if ply > self.seldepth:
            self.seldepth = ply
        if self._orders and self.nodes % _NODES_BETWEEN_CLOCK_CHECKS == 0:
            spent = self._may_abort and self._orders.nodes is not None and self.nodes >= self._orders.nodes
            if spent or self._orders.control.seconds_left() <= 0:
                raise _Aborted


def _shifted(score: int, plies: int) -> int:
    """The table counts a mate from its own position, the search from the root."""
    return score + plies if score > MATE_BOUND else score - plies if score < -MATE_BOUND else score
