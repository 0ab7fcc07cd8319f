"""Turns the moves in a text from Western or Japanese notation into words, since a voice can pronounce neither."""

import re
from collections.abc import Callable

from frontend.message import Message, mark
from frontend.rules.shogi.material import PIECE_KINDS
from frontend.rules.shogi.pieces import FROM_KANJI, NUMERALS

_DIRECTIONS = {
    "右": mark("{piece} from the right"),
    "左": mark("{piece} from the left"),
    "直": mark("{piece} straight ahead"),
    "上": mark("{piece} forward"),
    "引": mark("{piece} backward"),
    "寄": mark("{piece} sideways"),
}
_PLAIN, _DROP = mark("{piece} to {target}"), mark("{piece} dropped on {target}")
_WAYS = {"x": mark("{piece} takes on {target}"), "*": _DROP, "打": _DROP}
_PROMOTES, _DECLINES = mark("{move}, promoting"), mark("{move}, not promoting")
_PROMOTIONS = {"+": _PROMOTES, "成": _PROMOTES, "=": _DECLINES, "不成": _DECLINES}
_WESTERN = re.compile(r"(?<![\w/\\])(\+[PLNSBR]|[PLNSBRGK])([1-9][a-i])?([-x*])([1-9][a-i])([+=])?(?![\w/\\])")
_JAPANESE = re.compile(
    rf"[▲△☗☖](?:同\u3000?|([１-９])([{NUMERALS}]))({'|'.join(FROM_KANJI)})([{''.join(_DIRECTIONS)}]*)(不成|成|打)?"
)


def _with_promotion(move: Message, sign: str | None) -> Message:
    return Message(_PROMOTIONS[sign], move=move) if sign in _PROMOTIONS else move


def _western(found: re.Match[str]) -> Message:
    kind, origin, way, target, sign = found.groups()
    piece = Message(PIECE_KINDS[kind].name)
    if origin:
        piece = Message("{piece} from {origin}", piece=piece, origin=origin)
    return _with_promotion(Message(_WAYS.get(way, _PLAIN), piece=piece, target=target), sign)


def _japanese(found: re.Match[str]) -> Message:
    file, rank, kanji, directions, sign = found.groups()
    piece = Message(PIECE_KINDS[FROM_KANJI[kanji]].name)
    for direction in directions:
        piece = Message(_DIRECTIONS[direction], piece=piece)
    if not file:
        return _with_promotion(Message("{piece} takes the piece that has just moved", piece=piece), sign)
    target = f"{int(file)}{'abcdefghi'[NUMERALS.index(rank)]}"
    return _with_promotion(Message(_WAYS.get(sign, _PLAIN), piece=piece, target=target), sign)


def spell_out(text: str, say: Callable[[Message], str]) -> str:
    text = _WESTERN.sub(lambda found: say(_western(found)), text)
    return _JAPANESE.sub(lambda found: say(_japanese(found)), text)
