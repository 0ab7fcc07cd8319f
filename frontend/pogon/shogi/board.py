"""Shogi for the plain search, on rsshogi. A move is rsshogi's number for it."""

from collections.abc import Hashable, Iterator

from rsshogi.core import Board, Move, Move32
from rsshogi.types import PieceType, Square

from frontend.pogon.shogi import evaluation
from frontend.pogon.shogi.evaluation import GOTE, IN_HAND, KING, PAWN, PROMOTED, RINGS, SQUARES, VALUES
from frontend.rules.shogi.declaration import objection_to_declaring
from frontend.rules.shogi.pieces import COLOURS, KINDS

# A move holds its target, its origin << 7, these two flags, and the piece after the move << 16.
_DROP, _PROMOTION = 1 << 14, 1 << 15
_SLIDERS = [PieceType(KINDS.index(kind)) for kind in ("B", "R", "+B", "+R")]
_STEPPERS = [PieceType(number) for number, kind in enumerate(KINDS) if kind and kind[-1] not in "BRK"]
_ALWAYS_PROMOTED = {KINDS.index(kind) for kind in ("+P", "+B", "+R")}  # By promoting, these gain moves and lose none.
_SQUARES = [Square(number) for number in range(SQUARES)]
_DELTA_MARGIN = 200
_DECISIVE_LEAD = 3500
_TEMPO = 20


def _squares_in(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


class ShogiBoard:
    """The evaluation's sums are updated incrementally with each move."""

    quiet_moves_per_ply = 14

    def __init__(self, sfen: str, moves: list[str], material_only: bool = False) -> None:
        self._board = board = Board(sfen)
        self._material_only = material_only
        self._places = evaluation.placements(material_only)
        self._side = int(board.turn)
        self._cells = [0] * SQUARES
        self._kings: list[int | None] = [None, None]
        for square, piece in board.iter_pieces():
            self._cells[int(square)] = int(piece)
            if int(piece) % GOTE == KING:
                self._kings[int(piece) // GOTE] = int(square)
        hands = [board.hand_counts(colour) for colour in COLOURS]
        self._droppable = [sum(count for kind, count in hand.items() if kind != "P") for hand in hands]
        first, second = (sum(IN_HAND[KINDS.index(kind)] * count for kind, count in hand.items()) for hand in hands)
        self._sum = first - second + sum(self._places[SQUARES * piece + at] for at, piece in enumerate(self._cells))
        self._safety = self._king_safety()
        self._undo: list[tuple[int, int, int, int, Board]] = []
        self._keys, self._checks = [board.zobrist_hash()], [board.is_in_check()]
        self._seen = {self._keys[0]: 1}
        for move in moves:
            self.push(int(board.move32_from_move(Move.from_usi(move))))
        self._root_ply = len(moves)

    def _king_safety(self) -> int:
        """Computes both kings' safety from scratch, which is needed whenever a king has moved."""
        first, second = self._king_tables = self._current_king_tables()
        placed = [SQUARES * piece + square for square, piece in enumerate(self._cells) if piece]
        return sum(map(first.__getitem__, placed)) + sum(map(second.__getitem__, placed))

    def _current_king_tables(self) -> tuple[list[int], list[int]]:
        first, second = (None, None) if self._material_only else self._kings
        return evaluation.around_king(0, first), evaluation.around_king(1, second)

    def key(self) -> Hashable:
        return self._keys[-1]

    def name(self, move: int) -> str:
        return Move32(move).to_usi()

    def push(self, move: int | None) -> None:
        board = self._board
        self._undo.append((move or 0, self._cells[move & 127] if move else 0, self._sum, self._safety, board))
        if move:
            board.apply_move32(Move32(move))
            self._update_sums(move)
        else:  # There is no null move in rsshogi, so we make a new board with the other side to move.
            pieces, _, rest = board.to_sfen().split(" ", 2)
            self._board = board = Board(f"{pieces} {'wb'[self._side]} {rest}")
        self._side ^= 1
        self._keys.append(key := board.zobrist_hash())
        self._checks.append(board.is_in_check())
        self._seen[key] = self._seen.get(key, 0) + 1

    def _update_sums(self, move: int) -> None:
        cells, places, (first, second), side = self._cells, self._places, self._king_tables, self._side
        target, piece, sign = move & 127, move >> 16, -1 if side else 1
        placed, victim = SQUARES * piece + target, cells[target]
        cells[target] = piece
        self._sum += places[placed]
        self._safety += first[placed] + second[placed]
        if move & _DROP:
            self._sum -= sign * IN_HAND[piece % GOTE]
            self._droppable[side] -= piece % GOTE != PAWN
            return
        origin = move >> 7 & 127
        lifted, cells[origin] = SQUARES * cells[origin] + origin, 0
        self._sum -= places[lifted]
        self._safety -= first[lifted] + second[lifted]
        if victim:
            taken = SQUARES * victim + target
            self._sum += sign * IN_HAND[victim % GOTE] - places[taken]
            self._safety -= first[taken] + second[taken]
            self._droppable[side] += victim % PROMOTED != PAWN
        if piece % GOTE == KING:
            self._kings[side] = target
            self._safety = self._king_safety()

    def pop(self) -> None:
        move, victim, self._sum, self._safety, self._board = self._undo.pop()
        self._side = side = self._side ^ 1
        self._checks.pop()
        if (count := self._seen.pop(key := self._keys.pop())) > 1:
            self._seen[key] = count - 1
        if not move:
            return
        self._board.undo_move32(Move32(move))
        piece, origin, self._cells[move & 127] = move >> 16, move >> 7 & 127, victim
        if move & _DROP:
            self._droppable[side] += piece % GOTE != PAWN
            return
        self._cells[origin] = piece - PROMOTED if move & _PROMOTION else piece
        if victim:
            self._droppable[side] -= victim % PROMOTED != PAWN
        if piece % GOTE == KING:
            self._kings[side] = origin
            self._king_tables = self._current_king_tables()

    def in_check(self) -> bool:
        return self._checks[-1]

    def is_lost(self) -> bool:
        return True

    def result_by_rule(self) -> int | None:
        keys, king = self._keys, self._kings[self._side]
        if (times := self._seen[keys[-1]]) > 1:
            last = len(keys) - 2 - keys[-2::-1].index(keys[-1])
            # One repetition within the search counts, since it could be forced again. A position from before the root
            # must occur four times.
            if last >= self._root_ply or times >= 4:
                return 1 if all(self._checks[last::2]) else -1 if all(self._checks[last + 1 :: 2]) else 0
        has_entered = king is not None and (king % 9 > 5 if self._side else king % 9 < 3)
        return 1 if has_entered and objection_to_declaring(self._board) is None else None

    def mating_move(self) -> int | None:
        if self._checks[-1] or self._kings[self._side ^ 1] is None:
            return None
        move = self._board.solve_mate_in_one()
        return int(move) if move else None

    def evaluate(self) -> int:
        if self._material_only:
            return -self._sum if self._side else self._sum
        score = self._sum + self._safety + self._activity(0) - self._activity(1)
        return _TEMPO + (-score if self._side else score)

    def _activity(self, side: int) -> int:
        attacks_by, colour, king = self._board.attacks_by, COLOURS[side], self._kings[side ^ 1]
        attacked = score = 0
        for kind in _SLIDERS:
            attacked |= (reach := attacks_by(colour, kind).packed)
            score += evaluation.MOBILITY * reach.bit_count()
        if king is None:
            return score
        for kind in _STEPPERS:
            attacked |= attacks_by(colour, kind).packed
        return score + (attacked & RINGS[king]).bit_count() * evaluation.DANGER[min(self._droppable[side], 5)]

    def allows_null_move(self) -> bool:
        return bool(self._undo and self._undo[-1][0])

    def is_mopping_up(self) -> bool:
        return self.evaluate() >= _DECISIVE_LEAD

    def moves(self) -> tuple[list[int], list[int]]:
        cells, moves = self._cells, list(map(int, self._board.legal_moves_move32()))
        tactical = [move for move in moves if move & _PROMOTION or cells[move & 127]]
        if not tactical:
            return tactical, moves
        declined_promotions = {
            move - _PROMOTION - (PROMOTED << 16)
            for move in tactical
            if move & _PROMOTION and (move >> 16) % GOTE in _ALWAYS_PROMOTED
        }
        skipped = declined_promotions.union(tactical)
        tactical = sorted(
            (move for move in tactical if move not in declined_promotions), key=self._mvv_lva, reverse=True
        )
        return tactical, [move for move in moves if move not in skipped]

    def captures(self, needed: int) -> Iterator[int]:
        """The captures are generated from the attacked pieces, since the list of all moves is mostly drops."""
        board, cells, side = self._board, self._cells, self._side
        ours, theirs, moves = COLOURS[side], COLOURS[side ^ 1], []
        attacked = board.attacks_by(ours, PieceType.KING).packed
        for attacker in _SLIDERS + _STEPPERS:
            attacked |= board.attacks_by(ours, attacker).packed
        for target in _squares_in(attacked & board.pieces_by_color(theirs).packed):
            for origin in _squares_in(board.attackers_to_color_current(ours, _SQUARES[target]).packed):
                move, kind = target | origin << 7 | cells[origin] << 16, cells[origin] % GOTE
                ranks = origin % 9, target % 9
                promotes = KINDS[kind] in "PLNSBR" and (max(ranks) > 5 if side else min(ranks) < 3)
                moves.append(move + _PROMOTION + (PROMOTED << 16) if promotes else move)
        for move in sorted(moves, key=self._mvv_lva, reverse=True):
            gain, kind = self._gain(move), (move >> 16) % GOTE
            if gain + _DELTA_MARGIN < needed or not board.is_legal_move32(Move32(move)):
                continue
            if gain + 100 >= VALUES[kind] + IN_HAND[kind] or not board.is_attacked_by(_SQUARES[move & 127], theirs):
                yield move

    def _gain(self, move: int) -> int:
        victim, kind = self._cells[move & 127] % GOTE, (move >> 16) % GOTE
        return VALUES[victim] + IN_HAND[victim] + (VALUES[kind] - VALUES[kind - PROMOTED] if move & _PROMOTION else 0)

    def _mvv_lva(self, move: int) -> int:
        """Scores a move so that the most valuable victim comes first, taken by the least valuable piece."""
        return self._gain(move) - IN_HAND[(move >> 16) % GOTE] // 16
