"""What moves have done elsewhere in the tree, which is the best guess at what they will do here."""

from frontend.pogon.compiled.intrinsics import prefetch
from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.moves import is_quiet
from frontend.pogon.compiled.state import NOWHERE, State

_LARGEST = 16_384
_BONUS_PER_PLY = 170
_LARGEST_BONUS = 1700
_BYTES_A_PIECE = 128


@inlined
def _placement(s: State, move: int) -> int:
    return int(s.board[move & 63] * 64 + (move >> 6 & 63)) & 1023


@inlined
def _earlier(s: State, plies: int) -> int:
    """The piece and target of the move that many plies ago."""
    return int(s.changes[s.ply + 1 - plies, 0]) & 1023 if s.ply >= plies else NOWHERE


@inlined
def quiet_record(s: State, move: int) -> int:
    """By its squares, as a reply to the last move, and as a sequel to the mover's own last."""
    placement = _placement(s, move)
    replies = s.reply_history[_earlier(s, 1), placement] + s.reply_history[_earlier(s, 2), placement]
    return int(s.quiet_history[s.side & 1, move & 4095] + replies)


@inlined
def expect_quiet_moves(s: State) -> None:
    """Sends for the mover's parts of the two rows of replies, which are too many to stay in the processor's cache."""
    for plies in range(1, 3):
        row = s.reply_history[_earlier(s, plies)].ctypes.data + (s.side & 1) * _BYTES_A_PIECE
        for kind in range(6):
            prefetch(row + 2 * kind * _BYTES_A_PIECE)
            prefetch(row + 2 * kind * _BYTES_A_PIECE + _BYTES_A_PIECE // 2)


@inlined
def capture_record(s: State, move: int) -> int:
    return int(s.capture_history[_placement(s, move), s.board[move >> 6 & 63] >> 1 & 7])


@inlined
def _pulled(old: int, bonus: int) -> int:
    """The nearer a record is to its limit, the less it moves that way, so it never overflows and stays recent."""
    return old + bonus - old * abs(bonus) // _LARGEST


@kernel
def _credit(s: State, move: int, bonus: int) -> None:
    placement = _placement(s, move)
    if not is_quiet(s, move):
        victim = s.board[move >> 6 & 63] >> 1
        s.capture_history[placement, victim] = _pulled(s.capture_history[placement, victim], bonus)
        return
    s.quiet_history[s.side, move & 4095] = _pulled(s.quiet_history[s.side, move & 4095], bonus)
    for plies in range(1, 3):
        earlier = _earlier(s, plies)
        if earlier != NOWHERE:
            s.reply_history[earlier, placement] = _pulled(s.reply_history[earlier, placement], bonus)


@kernel
def reward(s: State, row: int, best: int, depth: int) -> None:
    """For a move that has refuted the last one, at the cost of those tried before it."""
    bonus, quiet = min(_BONUS_PER_PLY * depth - 80, _LARGEST_BONUS), is_quiet(s, best)
    _credit(s, best, bonus)
    if quiet:
        s.killer[s.ply] = best
    for index in range(s.next[row]):
        move = s.moves[row, index]
        if move != best and s.ranks[row, index] == 1 and (quiet or not is_quiet(s, move)):
            _credit(s, move, -bonus)
