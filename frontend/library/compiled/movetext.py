"""Reading tidy PGN move text. Anything that is unusual or wrong is refused, and goes to the ordinary reader."""

import numpy as np

from frontend.library.compiled.board import play
from frontend.library.compiled.fen import set_up
from frontend.library.compiled.text import after_digits, byte_at, number_in
from frontend.library.compiled.usual_moves import IS_SPACE, KIND_OF, MOST_PLIES, PLY_BITS, read_usual_moves
from frontend.library.compiled.verdicts import HAS_NOTES, NO_RESULT_GIVEN, REFUSED
from frontend.library.records import DRAW, FIRST_WINS, NO_RESULT, SECOND_WINS
from frontend.pogon.compiled.chess.attacks import piece_attacks
from frontend.pogon.compiled.chess.moves import is_legal, is_pseudo_legal, list_legal_moves
from frontend.pogon.compiled.chess.position import find_checks
from frontend.pogon.compiled.chess.state import CASTLING, EMPTY, EN_PASSANT, KING, NORMAL, PAWN, PROMOTION, State
from frontend.pogon.compiled.intrinsics import clear_lsb, lsb
from frontend.pogon.compiled.kernel import MovesOut, Text, inlined, kernel

_MOST_DEPTH = 30
_A_FILE = 0x0101010101010101

_A, _H, _X, _O, _ZERO, _ONE, _TWO, _EIGHT, _NINE = b"ahxO01289"
_DOT, _DASH, _EQUALS, _PLUS, _HASH, _STAR, _SLASH, _DOLLAR = b".-=+#*/$"
_OPEN, _OPEN_BRACE, _CLOSE_BRACE = b"({}"
_IS_BRACKET, _IS_SIGN, _ENDS_WORD = (
    np.array([byte in own for byte in range(256)]) for own in (b"()", b"!?", b" \t\r\n(){$")
)


@inlined
def _is_file(byte: int) -> bool:
    return _A <= byte <= _H


@inlined
def _is_rank(byte: int) -> bool:
    return _ONE <= byte <= _EIGHT


@kernel
def _special_move(s: State, kind: int, origin: int, target: int) -> int:
    """Finds the legal move of a kind that is not `NORMAL`. For castling, `target` is 1 if it is short, or else 0."""
    for index in range(list_legal_moves(s)):
        move = int(s.moves[2 * s.ply, index])
        is_short = move >> 6 & 63 > move & 63
        if move >> 12 == kind and (is_short == target if kind == CASTLING else move & 4095 == origin | target << 6):
            return move
    return 0


@inlined
def _pawn_move(s: State, text: Text, at: int, end: int) -> int:
    kind, step = NORMAL, -8 if s.side else 8
    if end - at > 3 and byte_at(text, end - 2) == _EQUALS and PAWN < KIND_OF[byte_at(text, end - 1)] < KING:
        kind, end = PROMOTION + KIND_OF[byte_at(text, end - 1)], end - 2
    captures = end - at == 4 and byte_at(text, at + 1) == _X and byte_at(text, at) != byte_at(text, at + 2)
    if not (
        (captures or end - at == 2)
        and _is_file(byte_at(text, at))
        and _is_file(byte_at(text, end - 2))
        and _is_rank(byte_at(text, end - 1))
    ):
        return 0
    target = byte_at(text, end - 2) - _A + 8 * (byte_at(text, end - 1) - _ONE)
    origin = (target - step) & 56 | byte_at(text, at) - _A
    if not captures and s.board[origin] == EMPTY:
        origin = (origin - step) & 63
    if captures and s.board[target] == EMPTY and kind == NORMAL:
        kind = EN_PASSANT
    if kind != NORMAL:
        return _special_move(s, kind, origin, target)
    move = origin | target << 6
    return move if s.board[origin] >> 1 == PAWN and is_pseudo_legal(s, move) and is_legal(s, move) else 0


@inlined
def _piece_move(s: State, text: Text, at: int, end: int) -> int:
    if not (end - at > 2 and _is_file(byte_at(text, end - 2)) and _is_rank(byte_at(text, end - 1))):
        return 0
    kind, target = int(KIND_OF[byte_at(text, at)]), byte_at(text, end - 2) - _A + 8 * (byte_at(text, end - 1) - _ONE)
    origins = piece_attacks(kind, target, s.colours[0] | s.colours[1]) & s.kinds[kind] & s.colours[s.side & 1]
    at, end, found = at + 1, end - 2, 0
    if at < end and _is_file(byte_at(text, at)):
        origins, at = origins & _A_FILE << byte_at(text, at) - _A, at + 1
    if at < end and _is_rank(byte_at(text, at)):
        origins, at = origins & 255 << 8 * (byte_at(text, at) - _ONE), at + 1
    if at != end if s.board[target] == EMPTY else at != end - 1 or byte_at(text, at) != _X:
        return 0
    is_plain = not (s.checkers[0] or s.colours[s.side & 1] >> target & 1)  # Then each origin is pseudo-legal.
    while origins:
        move = lsb(origins) | target << 6
        if (is_plain or is_pseudo_legal(s, move)) and is_legal(s, move):
            if found:
                return 0
            found = move
        origins = clear_lsb(origins)
    return found


@inlined
def _move(s: State, text: Text, at: int, end: int) -> int:
    """Returns the one legal move that a word in SAN names, or 0."""
    end -= byte_at(text, end - 1) == _PLUS or byte_at(text, end - 1) == _HASH
    if byte_at(text, at) != _O:
        return _piece_move(s, text, at, end) if KIND_OF[byte_at(text, at)] else _pawn_move(s, text, at, end)
    for place in range(at, end):
        if byte_at(text, place) != (_DASH if (place - at) & 1 else _O):
            return 0
    return _special_move(s, CASTLING, 0, 1 if end - at == 3 else 0) if end - at == 3 or end - at == 5 else 0


@inlined
def _result(text: Text, at: int, end: int) -> int:
    first, last = byte_at(text, at), byte_at(text, end - 1)
    if end - at == 3 and byte_at(text, at + 1) == _DASH and first | last == _ONE and first & last == _ZERO:
        return FIRST_WINS if first == _ONE else SECOND_WINS
    if end - at == 7 and byte_at(text, at + 3) == _DASH:
        for half in range(at, end, 4):
            if byte_at(text, half) != _ONE or byte_at(text, half + 1) != _SLASH or byte_at(text, half + 2) != _TWO:
                return NO_RESULT_GIVEN
        return DRAW
    return NO_RESULT if end - at == 1 and first == _STAR else NO_RESULT_GIVEN


@inlined
def _word_end(text: Text, at: int) -> int:
    while not _ENDS_WORD[byte_at(text, at)]:
        at += 1
    return at


@inlined
def _signs(text: Text, at: int, end: int) -> int:
    """The number of signs, such as "!?", at the end of a word."""
    if end - at < 3 or not _IS_SIGN[byte_at(text, end - 1)]:
        return 0
    return 2 if end - at > 3 and _IS_SIGN[byte_at(text, end - 2)] else 1


@inlined
def _after_number(text: Text, at: int, plies: int) -> int:
    """Returns 0 unless the text has the number of the next move, with one dot for White or three for Black."""
    digits = after_digits(text, at)
    if digits - at > 4:
        return 0
    number, end = number_in(text, at, digits), digits
    while byte_at(text, end) == _DOT:
        end += 1
    return end if number == plies // 2 + 1 and end - digits == 1 + 2 * (plies & 1) else 0


@kernel
def _replay(s: State, text: Text, fen: int, line: MovesOut, first: int, plies: int) -> None:
    set_up(s, text, fen)
    for at in range(first, first + plies):
        play(s, line[at])


@kernel
def read_moves(s: State, text: Text, fen: int, before: int, at: int, end: int, line: MovesOut, first: int) -> int:
    """Writes the main line from `line[first]` on. Returns `REFUSED`, or `plies << 8` with the verdict's bits.

    `set_up` must just have been called for the FEN at `fen`, and `before` is what it returned.
    A variation takes the place of the move before it in `line`. That move and its ply wait in `s.pv`, by depth.
    The text must end with a line end.
    """
    plies = depth = notes = 0
    has_move, has_number, result = False, False, NO_RESULT_GIVEN
    while at < end:
        if _ONE <= byte_at(text, at) <= _H and result == NO_RESULT_GIVEN and (plies or not fen):
            run = read_usual_moves(s, text, before, at, end, line, first, plies)
            has_move = has_move or run >> PLY_BITS > at
            at, plies = run >> PLY_BITS, run & (1 << PLY_BITS) - 1
            if at >= end:
                break
        byte = byte_at(text, at)
        if IS_SPACE[byte]:
            at += 1
        elif result != NO_RESULT_GIVEN:
            return REFUSED
        elif byte == _OPEN_BRACE:
            at, notes = at + 1, HAS_NOTES
            while byte_at(text, at) != _CLOSE_BRACE:
                if at >= end or byte_at(text, at) == _OPEN_BRACE:
                    return REFUSED
                at += 1
            at += 1
        elif byte == _DOLLAR:
            start, at, notes = at, after_digits(text, at + 1), HAS_NOTES
            if not (1 < at - start <= 4 and _ENDS_WORD[byte_at(text, at)]):
                return REFUSED
        elif _IS_BRACKET[byte]:
            if not has_move or depth == (_MOST_DEPTH if byte == _OPEN else 0):
                return REFUSED
            if byte == _OPEN:
                s.pv[depth, 0], s.pv[depth, 1] = plies, line[first + plies - 1]
                depth, plies, has_move = depth + 1, plies - 1, False
            else:
                depth, plies = depth - 1, int(s.pv[depth - 1, 0])
                line[first + plies - 1] = s.pv[depth, 1]
            at, notes = at + 1, HAS_NOTES
            _replay(s, text, fen, line, first, plies)
        elif byte_at(text, after_digits(text, at)) == _DOT:
            if fen and not (plies or depth or has_number):  # Many programs count from 1 whatever the FEN's number is.
                before = 2 * max(0, number_in(text, at, min(after_digits(text, at), at + 4)) - 1) + (before & 1)
            at, has_number = _after_number(text, at, before + plies), True
            if not at:
                return REFUSED
        else:
            word, at = at, _word_end(text, at)
            if byte <= _NINE:
                result = _result(text, word, at)
                if result == NO_RESULT_GIVEN or depth:
                    return REFUSED
                continue
            find_checks(s)
            signs = _signs(text, word, at)
            move = _move(s, text, word, at - signs)
            notes |= HAS_NOTES if signs else 0
            if not move or plies == MOST_PLIES:
                return REFUSED
            line[first + plies] = move
            plies, has_move = plies + 1, True
            play(s, move)
    return REFUSED if depth or (result == NO_RESULT_GIVEN and not plies) else plies << 8 | notes | result
