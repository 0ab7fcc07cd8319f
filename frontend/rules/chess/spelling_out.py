"""Turns the moves in a text from algebraic notation into words, since a voice cannot pronounce `Nbxd7+`."""

import re
from collections.abc import Callable, Mapping

from frontend.message import Message, mark

_NAMES = dict(zip("KQRBN", (mark("king"), mark("queen"), mark("rook"), mark("bishop"), mark("knight")), strict=True))
_FIGURINES = dict(zip("♔♕♖♗♘♚♛♜♝♞", "KQRBN" * 2, strict=True))
_CASTLING = {"O-O": mark("short castling"), "O-O-O": mark("long castling")}
_CHECKS = {"+": mark("{move} with check"), "#": mark("{move} with mate")}


def spell_out(text: str, letters: Mapping[str, str], say: Callable[[Message], str]) -> str:
    names = _NAMES | {sign: _NAMES[letter] for sign, letter in (_FIGURINES | dict(letters)).items()}
    piece = f"[{re.escape(''.join(names))}]"
    move = rf"(O-O(?:-O)?)|({piece})?([a-h]?[1-8]?)(x)?([a-h][1-8])(?:=?({piece}))?"

    def words(found: re.Match[str]) -> str:
        castling, letter, origin, takes, target, promotion, check = found.groups()
        if castling:
            said = Message(_CASTLING[castling])
        elif letter or takes or promotion or check:
            who = Message(names[letter]) if letter else Message("pawn")
            if origin:
                who = Message("{piece} from {origin}", piece=who, origin=origin)
            template = mark("{piece} takes on {target}") if takes else mark("{piece} to {target}")
            said = Message(template, piece=who, target=target)
        else:
            return found[0]  # A bare square may be no move, and it is easy to say as it is.
        if promotion:
            said = Message("{move}, promoting to {piece}", move=said, piece=Message(names[promotion]))
        return say(Message(_CHECKS[check], move=said) if check else said)

    return re.sub(rf"(?<![\w/\\])(?:{move})([+#])?(?![\w/\\])", words, text)
