"""Indexing games. The keys are those of `chess_coding.py`."""

from frontend.library.compiled.board import home_pawns, material, piece_count, play
from frontend.library.compiled.fen import set_up
from frontend.library.compiled.verdicts import REFUSED
from frontend.library.storing.chess_coding import LAST_NAMED_PLY, MULTIPLIER, PAWNS_FOR_EXACT_KEY
from frontend.pogon.compiled.chess.state import PAWN, State
from frontend.pogon.compiled.intrinsics import popcount, shift_right, wrapping_mul
from frontend.pogon.compiled.kernel import Moves, Numbers, NumbersOut, Offsets, Text, entry, inlined


@inlined
def _mix(total: int, value: int) -> int:
    total = wrapping_mul(total ^ value, MULTIPLIER)
    return total ^ shift_right(total, 32)


@inlined
def _exact_hash(s: State) -> int:
    total = _mix(0, 1 + s.side)
    for kind in range(6):
        total = _mix(total, s.kinds[kind])
    return _mix(total, s.colours[0])


@inlined
def _opening(slots: Numbers, key: int) -> int:
    last = len(slots) // 2 - 1
    place = key & last
    while slots[2 * place + 1] and slots[2 * place] != key:
        place = (place + 1) & last
    return int(slots[2 * place + 1])


@entry
def index_games(
    s: State,
    moves: Moves,
    offsets: Offsets,
    rows: Numbers,
    text: Text,
    fens: Numbers,
    slots: Numbers,
    entries: NumbersOut,
    facts: NumbersOut,
) -> int:
    """Writes `key << 16 | row` for each key of each game, and returns their number.

    `fens` says for each game where its FEN begins in `text`, as `set_up` needs it. `facts` gets two numbers for each
    game: its opening, and how many pieces are left at its end. The opening is `REFUSED` if the FEN is.
    """
    count = 0
    for place in range(len(rows)):
        row, opening = rows[place], 0
        start, end = int(offsets[row]), int(offsets[row + 1])
        before = set_up(s, text, fens[place])
        if before == REFUSED:
            facts[2 * place] = REFUSED
            continue
        last_named = start + LAST_NAMED_PLY - before
        for at in range(start, end + 1):
            pawns, white = s.kinds[PAWN], s.colours[0]
            is_exact = popcount(home_pawns(pawns, white)) >= PAWNS_FOR_EXACT_KEY
            key = _exact_hash(s) if is_exact or at <= last_named else 0
            if start < at <= last_named:
                opening = _opening(slots, key) or opening
            if is_exact or s.rule50[s.ply] == 0:  # Only a capture or a pawn's move changes the other kind of key.
                if not is_exact:
                    key = _mix(_mix(_mix(0, material(s)), pawns), pawns & white)
                entries[count] = (key & 0xFFFF_FFFF) << 16 | row
                count += 1
            if at < end:
                play(s, moves[at])
        facts[2 * place], facts[2 * place + 1] = opening, piece_count(s)
    return count
