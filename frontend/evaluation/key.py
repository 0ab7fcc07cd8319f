"""The keys under which a position's evaluations are stored.

Most evaluations hold however the position was reached, and go under its shared key. One that a repetition or the
fifty-move count may have shaped goes under its exact key, which also holds the count and the positions that can recur.
"""

import hashlib

from frontend.evaluation.evaluation import Evaluation
from frontend.game.rules import NULL_MOVE, Position
from frontend.game.score import Score

_PLIES_TO_A_DRAW = 100
# From this many plies without a capture or a pawn move, engines noticeably shrink their scores.
_TELLING_COUNT = 10
# Shogi engines can be set to call a long game drawn, commonly at 256 plies or later.
_TELLING_LENGTH = 200
# Engines blur the score of a draw by a few centipawns.
_DRAWN = 2


def _fifty_move_count(position: Position) -> int | None:
    """Reads the count from the FEN's fifth field. An SFEN has none, as shogi has no such rule."""
    fields = position.fen().split()
    return int(fields[4]) if len(fields) > 4 else None


def digest(*parts: object) -> bytes:
    return hashlib.blake2b(repr(parts).encode(errors="replace"), digest_size=16).digest()


class Key:
    def __init__(self, position: Position, engine: tuple[str, ...], seeks_mate: bool = False) -> None:
        """`engine` is the fingerprint of the engine and its options."""
        count = _fifty_move_count(position)
        earlier, self._earlier = position, list[str]()
        while earlier.parent and earlier.move != NULL_MOVE and (count is None or len(self._earlier) < count):
            earlier = earlier.parent
            self._earlier.append(earlier.key())
        self._count = count or 0
        length = position.number if count is None and position.number >= _TELLING_LENGTH else 0
        common = position.rules.name, position.key(), length, engine, seeks_mate
        has_repeated = len({position.key(), *self._earlier}) <= len(self._earlier)
        self._exact = digest(common, self._count, self._earlier)
        self._shared = None if has_repeated or self._count >= _TELLING_COUNT else digest(common)

    @property
    def readable(self) -> list[bytes]:
        """The keys whose evaluations hold for this position with its history."""
        return [self._exact, *([self._shared] if self._shared else [])]

    def for_storing(self, evaluation: Evaluation, used_tablebases: bool) -> bytes:
        """Tablebases know wins that need every one of the fifty moves, so their verdicts hold for one count only."""
        if self._shared is None or used_tablebases or evaluation.depth + _TELLING_COUNT >= _PLIES_TO_A_DRAW:
            return self._exact
        if any(self._may_depend_on_history(line.score) for line in evaluation.lines):
            return self._exact
        # Many engines take the first return to an earlier position for a draw.
        earlier = set(self._earlier)
        lines = (evaluation.position.line(line.moves) for line in evaluation.lines if earlier)
        return self._exact if any(one.key() in earlier for line in lines for one in line) else self._shared

    def _may_depend_on_history(self, score: Score) -> bool:
        if score.mate:
            return 2 * abs(score.value) + _TELLING_COUNT >= _PLIES_TO_A_DRAW
        return abs(score.value) <= _DRAWN and bool(self._earlier or self._count)
