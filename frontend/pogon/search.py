"""The plain search: alpha-beta with a transposition table and quiescence, for any game that offers a `Board`."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, Protocol, TypeVar

from frontend.pogon.scores import INFINITE, MATE, MATE_BOUND
from frontend.pogon.searcher import Line, SearchSettings
from frontend.required import required

Move = TypeVar("Move", bound=Hashable)

_EXACT, _LOWER_BOUND, _UPPER_BOUND = range(3)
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
        """Makes a move. `None` is a null move."""

    def pop(self) -> None: ...
    def in_check(self) -> bool: ...
    def is_lost(self) -> bool:
        """Whether the side to move loses if it has no legal move."""

    def result_by_rule(self) -> int | None:
        """Returns 1, 0 or -1 for the side to move if a rule other than mate has decided the game."""

    def mating_move(self) -> Move | None:
        """Returns a mate in one, in a game where that is cheap to find without a search."""

    def evaluate(self) -> int: ...
    def allows_null_move(self) -> bool:
        """Whether a null move may be tried. It may not after another one, or where zugzwang is likely."""

    def is_mopping_up(self) -> bool: ...
    def moves(self) -> tuple[list[Move], list[Move]]:
        """Returns the legal moves in two lists: captures and promotions, most promising first, and quiet moves."""

    def captures(self, needed: int) -> Iterable[Move]:
        """Returns the captures and promotions that are safe and may gain at least `needed`."""


class TranspositionTable:
    """What earlier searches found out about positions: depth, kind of bound, score and best move."""

    def __init__(self, megabytes: int) -> None:
        self.entries: dict[Hashable, tuple[int, int, int, Any]] = {}
        self.capacity = megabytes * 2**20 // _BYTES_PER_ENTRY


class _Aborted(Exception):
    pass


class PlainSearch(Generic[Move]):
    """With `selective` off nothing is pruned, extended or reduced, and the value is exactly minimax's."""

    def __init__(self, board: Board[Move], table: TranspositionTable, selective: bool = True) -> None:
        self.board = board
        self.nodes = 0
        self.seldepth = 0
        self.aborted = False
        self._table = table
        self._selective = self._quiescence = selective
        self._settings: SearchSettings | None = None
        self._history: dict[Move, int] = {}
        self._killers: list[Move | None] = [None] * (_MAX_PLY + 1)
        self._pv: list[tuple[Move, ...]] = [()] * (_MAX_PLY + 2)
        self._root = {board.name(move): move for moves in board.moves() for move in moves}
        self._node_limit: int | None = None

    def hashfull(self) -> int:
        return min(1000, 1000 * len(self._table.entries) // self._table.capacity)

    def root_moves(self) -> list[str]:
        return list(self._root)

    def is_lost(self) -> bool:
        return self.board.is_lost()

    def is_mopping_up(self) -> bool:
        return self.board.is_mopping_up()

    @contextmanager
    def running(self, settings: SearchSettings) -> Iterator[None]:
        self._settings = settings
        if settings.seeks_mate:
            self._selective = self._quiescence = False
            # The scores of such a search are not comparable with the usual ones, so it gets a table of its own.
            self._table = TranspositionTable(self._table.capacity * _BYTES_PER_ENTRY // 2**20 + 1)
        yield

    def search(self, depth: int, moves: list[str], expected: int | None) -> Line | None:
        return self._search_root(depth, moves, -INFINITE)

    def search_above(self, depth: int, move: str, floor: int) -> Line | None:
        return self._search_root(depth, [move], floor)

    def search_mate(self, depth: int, moves: list[str], nodes: int) -> Line | None:
        prover = PlainSearch(self.board, TranspositionTable(1))
        with prover.running(SearchSettings(required(self._settings).control, nodes, seeks_mate=True)):
            mate = prover._search_root(depth, moves, MATE_BOUND)
        self.nodes += prover.nodes
        return mate

    def _search_root(self, depth: int, moves: list[str], floor: int) -> Line | None:
        best: Line | None = None
        self._node_limit = self._settings.node_limit(depth) if self._settings else None
        for name in moves:
            alpha = best.score if best else max(floor, -INFINITE)
            try:
                score = self._search_move(
                    self._root[name], depth, alpha, INFINITE, 0, first=best is None, late_move_count=0
                )
            except _Aborted:
                self.aborted = True
                break
            if score > alpha:
                best = Line(score, (name, *map(self.board.name, self._pv[1])))
        return best

    def _search_move(
        self, move: Move, depth: int, alpha: int, beta: int, ply: int, first: bool, late_move_count: int
    ) -> int:
        """After the first move, a search with a null window asks only whether a move is better, which is cheap."""
        self.board.push(move)
        try:
            if not first:
                # Quiet moves late in the order seldom turn out best, so they are first tried less deep.
                reduction = (
                    0
                    if not late_move_count or self.board.in_check()
                    else 1 + (late_move_count > 6) + (late_move_count > 20)
                )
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
        self._pv[ply] = ()
        if (result_by_rule := board.result_by_rule()) is not None:
            self._count_node(ply)
            return result_by_rule * (MATE - ply)
        if self._selective and alpha >= MATE - ply - 1:  # No line from here can beat a mate that is already known.
            self._count_node(ply)
            return alpha
        if self._quiescence and (mate := board.mating_move()) is not None:
            self._count_node(ply)
            self._pv[ply] = (mate,)
            return MATE - ply - 1
        in_check = board.in_check()
        if in_check and self._quiescence:
            depth = max(depth, 0) + 1
        if depth <= 0 or ply >= _MAX_PLY:
            return self._quiesce(alpha, beta, ply) if self._quiescence else self._leaf(ply, in_check)
        self._count_node(ply)

        key, tt_move, is_null_window = board.key(), None, beta - alpha == 1
        if entry := self._table.entries.get(key):
            tt_depth, bound, score, tt_move = entry
            score = _adjust_mate_score(score, -ply)
            deep_enough = tt_depth >= depth if self._selective else tt_depth == depth
            if is_null_window and deep_enough and bound in (_EXACT, _LOWER_BOUND if score >= beta else _UPPER_BOUND):
                return score
        prunable = self._selective and is_null_window and not in_check and abs(beta) < MATE_BOUND
        static_eval = board.evaluate() if prunable else 0
        if prunable and self._fails_high_early(static_eval, depth, beta, ply):
            return beta
        is_futile = prunable and depth < _FUTILITY_DEPTH and static_eval + _FUTILITY_PER_PLY * depth <= alpha
        move_count_limit = board.quiet_moves_per_ply * depth if prunable and depth <= _FUTILITY_DEPTH else INFINITE

        tactical, quiet = board.moves()
        if not tactical and not quiet:
            return ply - MATE if board.is_lost() else 0
        best, best_move, old_alpha = -INFINITE, None, alpha
        for count, (move, is_quiet) in enumerate(self._ordered(tactical, quiet, tt_move, ply)):
            if is_quiet and count > (_MOVES_BEFORE_REDUCING if is_futile else move_count_limit) and best > -MATE_BOUND:
                break
            is_late = self._selective and is_quiet and depth >= 3 and count >= _MOVES_BEFORE_REDUCING and not in_check
            score = self._search_move(
                move, depth, alpha, beta, ply, first=not count, late_move_count=count if is_late else 0
            )
            if score > best:
                best = score
            if score > alpha:
                alpha, best_move = score, move
                self._pv[ply] = (move, *self._pv[ply + 1])
            if score >= beta:
                if is_quiet:
                    self._killers[ply] = move
                    self._history[move] = self._history.get(move, 0) + depth * depth
                break

        if len(self._table.entries) >= self._table.capacity:
            self._table.entries.clear()
        bound = _LOWER_BOUND if best >= beta else _EXACT if best > old_alpha else _UPPER_BOUND
        self._table.entries[key] = (
            depth,
            bound,
            _adjust_mate_score(best, ply),
            tt_move if best_move is None else best_move,
        )
        return best

    def _fails_high_early(self, static_eval: int, depth: int, beta: int, ply: int) -> bool:
        """Whether the node can be cut off before any move, by reverse futility pruning or by a null move."""
        if depth <= _FUTILITY_DEPTH and static_eval - _FUTILITY_PER_PLY * depth >= beta:
            return True
        if depth < 3 or static_eval < beta or not self.board.allows_null_move():
            return False
        self.board.push(None)
        try:
            return -self._alpha_beta(depth - 3 - depth // 4, -beta, 1 - beta, ply + 1) >= beta
        finally:
            self.board.pop()

    def _ordered(
        self, tactical: list[Move], quiet: list[Move], tt_move: Move | None, ply: int
    ) -> Iterable[tuple[Move, bool]]:
        """Yields the table's move, tactical moves, the killer, and then the other quiet moves by their history."""
        if tt_move is not None and (tt_move in tactical or tt_move in quiet):
            yield tt_move, tt_move in quiet
        yield from ((move, False) for move in tactical if tt_move is None or move != tt_move)
        killer, history = self._killers[ply], self._history
        quiet.sort(key=lambda move: history.get(move, 0), reverse=True)
        if killer is not None and killer in quiet:
            quiet.insert(0, quiet.pop(quiet.index(killer)))
        yield from ((move, True) for move in quiet if tt_move is None or move != tt_move)

    def _quiesce(self, alpha: int, beta: int, ply: int) -> int:
        """Plays out the captures, so that no position is judged in the middle of an exchange."""
        self._count_node(ply)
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
        self._count_node(ply)
        return ply - MATE if in_check and not any(self.board.moves()) else self.board.evaluate()

    def _count_node(self, ply: int) -> None:
        self.nodes += 1
        if ply > self.seldepth:
            self.seldepth = ply
        if self._node_limit is not None and self.nodes >= self._node_limit:
            raise _Aborted
        if (
            self._settings
            and self.nodes % _NODES_BETWEEN_CLOCK_CHECKS == 0
            and self._settings.control.seconds_left() <= 0
        ):
            raise _Aborted


def _adjust_mate_score(score: int, plies: int) -> int:
    """Converts a mate score, which the table counts from its own position and the search from the root."""
    return score + plies if score > MATE_BOUND else score - plies if score < -MATE_BOUND else score
