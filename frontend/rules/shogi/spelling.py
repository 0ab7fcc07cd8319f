"""Writing one legal move, given in USI's spelling, in the other notations."""

from rsshogi.core import Board, Move, Move32

from frontend.rules.shogi.pieces import KANJI_IN_MOVES, NUMERALS, digits, is_occupied, kind_moved

_SAME_SQUARE = "同\u3000"


def _full(board: Board, usi: str) -> Move32:
    return board.move32_from_move(Move.from_usi(usi))


def western(board: Board, usi: str) -> str:
    """`P-7f`, `Bx2b+`, `S*5b`, `G6i-5h`; `=` declines a promotion."""
    if usi[1] == "*":
        return usi
    kind, target = kind_moved(_full(board, usi)), usi[2:4]
    alike = [
        other
        for move in board.legal_moves_move32()
        if not move.is_drop() and (other := move.to_usi())[2:4] == target and kind_moved(move) == kind
    ]
    origin = usi[:2] if any(other[:2] != usi[:2] for other in alike) else ""
    promotion = "+" if usi[4:] else "=" if f"{usi}+" in alike else ""
    return f"{kind}{origin}{'x' if is_occupied(board, target) else '-'}{target}{promotion}"


def _japanese_square(name: str) -> str:
    file, rank = map(int, digits(name))
    return "１２３４５６７８９"[file - 1] + NUMERALS[rank - 1]


def japanese(board: Board, usi: str, last_target: str | None) -> str:
    """Writes the move as Japanese books print it: `▲７六歩`, `△同銀`."""
    text = _full(board, usi).to_ki2(board) or usi
    return text.replace(_japanese_square(usi[2:4]), "同") if usi[2:4] == last_target else text


def kif(board: Board, usi: str, last_target: str | None) -> str:
    target = _SAME_SQUARE if usi[2:4] == last_target else _japanese_square(usi[2:4])
    rest = "打" if usi[1] == "*" else f"{'成' if usi[4:] else ''}({digits(usi[:2])})"
    return target + KANJI_IN_MOVES[kind_moved(_full(board, usi))] + rest


def csa(board: Board, usi: str) -> str:
    return _full(board, usi).to_csa() or usi
