"""An exhaustive search of a tsume. Unlike Pogon's solver, it also proves that there is no second solution."""

from collections.abc import Iterator
from contextlib import contextmanager

from rsshogi.core import Board, Move32

_SLACK = 2
"""A second way counts as a solution even if it is this many plies longer."""


class TooLarge(Exception):
    """The search has used up its positions."""


class MateSearch:
    def __init__(self, sfen: str, most_positions: int) -> None:
        self._board, self._left = Board(sfen), most_positions
        self._known: dict[tuple[int, int], bool] = {}
        self._escapes: dict[int, str] = {}
        """For each number of plies, the answer that last escaped. It often does so again."""

    @contextmanager
    def _after(self, move: Move32) -> Iterator[None]:
        self._board.apply_move32(move)
        yield
        self._board.undo_move32(move)

    def _mating_checks(self, plies: int) -> Iterator[Move32]:
        """Yields the checks that mate within so many plies, each with the board as it was."""
        board, checks = self._board, []
        if (left := self._left - 1) < 0:
            raise TooLarge
        self._left = left
        for move in board.legal_moves_move32():
            board.apply_move32(move)
            if board.is_in_check() and (plies > 1 or board.is_mated()):
                checks.append((move, board.legal_moves_move32()))
            board.undo_move32(move)
        for move, answers in sorted(checks, key=lambda check: len(check[1])):
            with self._after(move):
                is_mate = self._all_lose(answers, plies - 1)
            if is_mate:
                yield move

    def _all_lose(self, answers: list[Move32], plies: int) -> bool:
        for answer in sorted(answers, key=lambda one: one.to_usi() != self._escapes.get(plies)):
            with self._after(answer):
                is_mate = self.mates_within(plies - 1)
            if not is_mate:
                self._escapes[plies] = answer.to_usi()
                return False
        return True

    def mates_within(self, plies: int) -> bool:
        if (key := (self._board.zobrist_hash(), plies)) not in self._known:
            self._known[key] = any(True for _ in self._mating_checks(plies))
        return self._known[key]

    def length(self, most: int) -> int:
        """Returns the plies of the shortest mate, or 0 if there is none within `most`."""
        return next((plies for plies in range(1, most + 1, 2) if self.mates_within(plies)), 0)

    def lines(self, plies: int) -> Iterator[list[str]]:
        """Yields the longest defences in which each check but the last is the only one that mates as soon."""
        checks = list(self._mating_checks(plies))
        if plies == 1:
            yield from ([check.to_usi()] for check in checks)
        elif len(checks) == 1:
            found = []
            with self._after(checks[0]):
                for answer in self._board.legal_moves_move32():
                    with self._after(answer):
                        if self.length(plies - 2) == plies - 2:
                            found += [[checks[0].to_usi(), answer.to_usi(), *rest] for rest in self.lines(plies - 2)]
            yield from found

    def is_only_solution(self, line: list[str]) -> bool:
        """Whether no other check mates nearly as soon. As in books, any mate will do as the last of several moves."""
        start, is_alone = self._board.copy(), True
        for ply in range(0, max(1, len(line) - 1), 2):
            is_alone = is_alone and all(
                check.to_usi() == line[ply] for check in self._mating_checks(len(line) - ply + _SLACK)
            )
            for move in line[ply : ply + 2]:
                self._board.apply_usi(move)
        self._board = start
        return is_alone
