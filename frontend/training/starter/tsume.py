"""Mines tsume from the ends of Pogon's shogi games against itself.

The king's surroundings are cut out of a position, and pieces are taken away for as long as the mate keeps its length.
As in books, the attacker has no king, the defender holds all other pieces, and nothing is left in the attacker's hand.
"""

import contextlib
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from rsshogi.core import Board

from frontend.pogon.options import USI_OPTIONS, Options
from frontend.pogon.shogi.game import ShogiGame
from frontend.training.starter.finds import Find, name_of
from frontend.training.starter.mate_search import MateSearch, TooLarge
from frontend.training.starter.self_play import begin_game, pogons_move

SHARES = {1: 0.5, 3: 1, 5: 0.75, 7: 0.25}
"""For each length in plies, how many tsume are wanted, as a share of the quota."""
_RATINGS = range(800, 1301, 100)
_FIRST_PLY, _LAST_PLY = 40, 200
_SET = {"R": 2, "B": 2, "G": 4, "S": 4, "N": 4, "L": 4, "P": 18}
_REACH, _DEEPEST_KING, _MOST_IN_HAND = 3, 3, 3
_FEW_POSITIONS, _MANY_POSITIONS = 400, 6000
_MOST_OF_A_GAME = 2


class Diagram(NamedTuple):
    pieces: dict[tuple[int, int], str]
    """They are spelt as in an SFEN, by row and column from the top left. The attacker's are in capitals."""
    hand: str
    """The attacker's pieces in hand, with a letter for each."""

    @property
    def sfen(self) -> str:
        def row(number: int) -> str:
            runs = groupby((self.pieces.get((number, column), "") for column in range(9)), bool)
            return "".join("".join(run) if is_filled else str(len(list(run))) for is_filled, run in runs)

        used = Counter(piece[-1].upper() for piece in (*self.pieces.values(), *self.hand))
        held = [(kind, self.hand.count(kind)) for kind in _SET]
        held += [(kind.lower(), count - used[kind]) for kind, count in _SET.items()]
        hands = "".join(f"{count if count > 1 else ''}{kind}" for kind, count in held if count)
        return f"{'/'.join(map(row, range(9)))} b {hands or '-'} 1"

    def smaller(self) -> Iterator[tuple[object, "Diagram"]]:
        """Yields the diagram without each piece but the king, together with what names that piece."""
        for kind in dict.fromkeys(self.hand):
            yield (kind, self.hand.count(kind)), self._replace(hand=self.hand.replace(kind, "", 1))
        for square in (at for at, piece in self.pieces.items() if piece != "k"):
            yield square, self._replace(pieces={at: one for at, one in self.pieces.items() if at != square})

    @property
    def is_legal(self) -> bool:
        return not Board(self.sfen.replace(" b ", " w ")).is_in_check()


def _words(text: str) -> Iterator[tuple[str, str]]:
    """Yields each piece of an SFEN's field, with the digits that stand before it."""
    digits = sign = ""
    for letter in text:
        if letter.isdecimal():
            digits += letter
        elif letter == "+":
            sign = letter
        else:
            yield digits, sign + letter
            digits = sign = ""


def cut_out(board: Board) -> Diagram | None:
    """Returns the surroundings of the king that the mover attacks, and a few pieces of the mover's hand."""
    rows, _, hands, _ = (board.to_sfen_flipped() if int(board.turn) else board.to_sfen()).split()
    pieces = {}
    for row, text in enumerate(rows.split("/")):
        column = -1
        for gap, piece in _words(text):
            pieces[row, (column := column + int(gap or 0) + 1)] = piece
    king = next(at for at, piece in pieces.items() if piece == "k")
    hand = [
        kind for count, kind in _words(hands) if kind.isupper() for _ in range(1 if kind == "P" else int(count or 1))
    ]
    near = {
        at: piece
        for at, piece in pieces.items()
        if piece != "K" and max(abs(at[0] - king[0]), abs(at[1] - king[1])) <= _REACH + piece.isupper()
    }
    diagram = Diagram(near, "".join(random.sample(hand, min(len(hand), _MOST_IN_HAND))))
    return diagram if king[0] <= _DEEPEST_KING and diagram.is_legal else None


def _length(diagram: Diagram, most: int) -> int:
    with contextlib.suppress(TooLarge):
        return MateSearch(diagram.sfen, _FEW_POSITIONS).length(most) if diagram.is_legal else 0
    return 0


def _pared(diagram: Diagram, plies: int) -> tuple[Diagram, int]:
    """Takes pieces away while a mate remains that is no shorter. It often grows longer, and then has one way only."""
    tried = set[object]()
    while step := next((one for one in diagram.smaller() if one[0] not in tried), None):
        tried.add(step[0])
        if (length := _length(step[1], min(plies + 2, max(SHARES)))) >= plies:
            diagram, plies = step[1], length
    return diagram, plies


def is_tidy(sfen: str, line: list[str]) -> bool:
    """Whether the attacker's hand ends up empty, and the defender drops nothing only to have it taken."""
    board = Board(sfen)
    for move in line:
        board.apply_usi(move)
    is_futile = any("*" in drop and drop[2:4] == move[2:4] for drop, move in zip(line[1::2], line[2::2], strict=True))
    return not is_futile and not any(map(str.isupper, board.to_sfen().split()[2]))


def solution(sfen: str, plies: int) -> list[str] | None:
    with contextlib.suppress(TooLarge):
        search = MateSearch(sfen, _MANY_POSITIONS)
        lines = (line for line in search.lines(plies) if is_tidy(sfen, line))
        return line if (line := next(lines, None)) and search.is_only_solution(line) else None
    return None


class TsumeMiner:
    def __init__(self, quota: int, finds: Iterable[Find]) -> None:
        self._game = ShogiGame(Options(USI_OPTIONS), lambda remark: None)
        self._wanted = Counter({plies: round(quota * share) for plies, share in SHARES.items()})
        self._wanted.subtract(len(one.moves.split()) for one in finds)

    @property
    def is_done(self) -> bool:
        return not +self._wanted

    def finds(self, seed: int, number: int) -> Iterator[Find]:
        begin_game(self._game, seed, number, _RATINGS)
        board, moves, seen = Board(), list[str](), list[set[str]]()
        while len(moves) < _LAST_PLY and len(seen) < _MOST_OF_A_GAME and not board.is_mated():
            if len(moves) >= _FIRST_PLY and (found := self._tsume_in(board)):
                sfen, line = found
                if not any(earlier.intersection(line) for earlier in seen):
                    seen.append(set(line))
                    self._wanted[len(line)] -= 1
                    yield Find(name_of("shogi", seed, number, len(moves)), "shogi", sfen, "", " ".join(line))
            self._game.set_position(["startpos", "moves", *moves])
            if (move := pogons_move(self._game)) is None:
                return
            moves.append(move)
            board.apply_usi(move)

    def _tsume_in(self, board: Board) -> tuple[str, list[str]] | None:
        diagram = cut_out(board)
        if diagram is None or not (plies := _length(diagram, max(SHARES) - 2)):
            return None
        if not any(self._wanted[length] > 0 for length in (plies, plies + 2)):
            return None
        diagram, plies = _pared(diagram, plies)
        line = solution(diagram.sfen, plies) if self._wanted[plies] > 0 else None
        return (diagram.sfen, line) if line else None
