"""`Position` on rsshogi. It keeps only its SFEN, from which a board is made in a microsecond."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping

from rsshogi.core import Board, Move

from frontend.game.outcome import Ending, Outcome, Side
from frontend.game.rules import Gesture, PieceKind, Position, Rules, Square
from frontend.message import Message, PotezaError
from frontend.rules.shogi import spelling
from frontend.rules.shogi.declaration import objection_to_declaring
from frontend.rules.shogi.material import PIECE_KINDS
from frontend.rules.shogi.moves import read_move
from frontend.rules.shogi.pieces import (
    COLOURS,
    GRID,
    code,
    hand_place,
    is_stuck,
    kind_of,
    owner,
    pieces_on,
    square_of,
)
from frontend.rules.shogi.refusals import may_promote, reach, why_no_drop, why_no_move

_USI = re.compile(r"(?:[1-9][a-i]|[PLNSGBR]\*)[1-9][a-i]\+?")
REPETITIONS = 4


def shogi_position(position: Position | None) -> "ShogiPosition":
    assert isinstance(position, ShogiPosition)
    return position


@functools.lru_cache(16)
def _recent_pieces(key: str) -> Mapping[Square, str]:
    """A position is asked about each of its pieces in turn, and reading them from a board is slow."""
    return pieces_on(Board(f"{key} 1"))


class ShogiPosition(Position):
    __slots__ = ("_key", "_notation", "in_check")

    def __init__(self, rules: Rules, sfen: str, parent: "ShogiPosition | None" = None, move: str = "") -> None:
        self.rules, self.parent, self.move = rules, parent, move
        self._key, _, number = sfen.rpartition(" ")
        self.number = parent.number + 1 if parent else int(number)
        self._notation = ""
        board = self.board()
        self.side, self.in_check = Side(int(board.turn)), board.is_in_check()

    @property
    def notation(self) -> str:  # type: ignore[override]
        """It is spelt when it is first needed, because that takes longer than all else that a move costs."""
        if self.parent and not self._notation:
            self._notation = spelling.western(shogi_position(self.parent).board(), self.move)
        return self._notation

    @property
    def last_target(self) -> str | None:
        return self.move[2:4] or None

    def board(self) -> Board:
        """Returns a new board each time. It has no move history."""
        return Board(f"{self._key} 1")

    def fen(self) -> str:
        return f"{self._key} {self.number}"

    def key(self) -> str:
        return self._key

    def after(self, move: str) -> "ShogiPosition":
        board = self.board()
        board.apply_usi(move)
        return ShogiPosition(self.rules, board.to_sfen(), self, move)

    def keys_along(self, moves: Iterable[str]) -> Iterator[str]:
        """Yields this position's key and that after each move, far quicker than making the positions would."""
        board = self.board()
        yield self._key
        for move in moves:
            board.apply_usi(move)
            yield board.to_sfen().rpartition(" ")[0]

    def after_null_move(self) -> "ShogiPosition | None":
        placement, _, hands = self._key.split()
        sfen = f"{placement} {'bw'[self.side.other]} {hands} {self.number + 1}"
        return None if self.in_check else ShogiPosition(self.rules, sfen)

    def read_move(self, text: str, letters: Mapping[str, str] | None = None) -> str:
        return read_move(self.board(), text, self.last_target)

    def legal_move(self, text: str) -> str | None:
        try:
            return text if _USI.fullmatch(text) and Move.from_usi(text) in self.board().legal_moves() else None
        except ValueError:
            return None

    def spelt(self, notation: str, letters: Mapping[str, str]) -> str:
        if notation != "japanese" or self.parent is None:
            return self.notation
        before = shogi_position(self.parent)
        return spelling.japanese(before.board(), self.move, before.last_target)

    def outcome(self) -> Outcome | None:
        if not self.board().legal_moves():  # there is no stalemate
            return Outcome(self.side.other, Ending.MATE)
        times, since, earlier = 1, [self], self.parent
        while isinstance(earlier, ShogiPosition) and times < REPETITIONS:
            times += earlier._key == self._key
            since.append(earlier)
            earlier = earlier.parent
        if times < REPETITIONS:
            return None
        always_checked = [side for side in Side if all(one.in_check for one in since if one.side is side)]
        return (
            Outcome(always_checked[0], Ending.PERPETUAL_CHECK)
            if len(always_checked) == 1
            else Outcome(None, Ending.REPETITION)
        )

    def declare(self) -> Outcome:
        if objection := objection_to_declaring(self.board()):
            raise PotezaError("{problem}", problem=objection)
        return Outcome(self.side, Ending.DECLARATION)

    def refusal(self, origin: Square, target: Square | None) -> Message | None:
        board, pieces = self.board(), self.pieces()
        piece = GRID.hands[origin] if origin in self.hands() else pieces.get(origin)
        if piece is None or owner(piece) is not self.side or target in GRID.hands:
            return None
        tries = GRID.squares() if origin in GRID.hands else reach(piece, origin, pieces)
        free = [at for at in tries if at not in pieces or (origin in pieces and owner(pieces[at]) is not self.side)]
        target = target or next((at for at in free if not is_stuck(self.side, kind_of(piece), at)), None)
        if target is None:
            return None
        reason = why_no_move(board, origin, target) if origin in pieces else why_no_drop(board, kind_of(piece), target)
        return Message("That is not legal: {reason}.", reason=reason)

    def rights(self) -> list[str]:
        return []

    def can_win(self, side: Side) -> bool:
        return True

    def pieces(self) -> dict[Square, str]:
        return pieces_on(self.board())

    def kinds(self, side: Side) -> dict[Square, PieceKind]:
        return {
            at: PIECE_KINDS[kind_of(piece)] for at, piece in _recent_pieces(self._key).items() if owner(piece) is side
        }

    def attacks(self, origin: Square) -> list[Square]:
        pieces = _recent_pieces(self._key)
        return list(reach(pieces[origin], origin, pieces))

    def hands(self) -> dict[Square, int]:
        board = self.board()
        held = ((side, kind, count) for side in Side for kind, count in board.hand_counts(COLOURS[side]).items())
        return {hand_place(side, kind): count for side, kind, count in held if count}

    def gestures(self) -> list[Gesture]:
        pieces = self.pieces()
        moves = sorted((move.to_usi() for move in self.board().legal_moves()), key=len, reverse=True)
        return [self._gesture(self.side, move, pieces) for move in moves]

    def premoves(self) -> list[Gesture]:
        side, pieces, moves = self.side.other, self.pieces(), []
        for origin, piece in pieces.items():
            for target in reach(piece, origin, {}) if owner(piece) is side else ():
                move = GRID.name(origin) + GRID.name(target)
                moves += [f"{move}+"] * may_promote(piece, origin, target)
                moves += [move] * (not is_stuck(side, kind_of(piece), target))
        for piece in map(GRID.hands.__getitem__, self.hands()):
            targets = (at for at in GRID.squares() if owner(piece) is side and not is_stuck(side, kind_of(piece), at))
            moves += [f"{kind_of(piece)}*{GRID.name(target)}" for target in targets]
        return [self._gesture(side, move, pieces)._replace(captures=False) for move in moves]

    @staticmethod
    def _gesture(side: Side, move: str, pieces: dict[Square, str]) -> Gesture:
        origin, target = _span(side, move)
        becomes = code(side, move[4:] + kind_of(pieces[origin])) if origin in pieces else None
        return Gesture(origin, target, move, target in pieces, becomes)

    def span(self, move: str) -> tuple[Square, Square] | None:
        return _span(self.side, move) if move else None

    def checked(self) -> Square | None:
        return square_of(self.board().king_square(COLOURS[self.side]).to_usi()) if self.in_check else None

    def captured_by(self, side: Side) -> list[str]:
        """Returns nothing, because captured pieces are shown in the hand."""
        return []

    def material_lead(self, side: Side) -> int:
        return 0


def _span(side: Side, move: str) -> tuple[Square, Square]:
    return hand_place(side, move[0]) if move[1] == "*" else square_of(move[:2]), square_of(move[2:4])
