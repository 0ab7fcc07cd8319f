"""A review's verdict on a move, as it is stored and as it is told.

The move's notes hold a command such as `[%review blunder best=d1d2 fork=b5c7,e8,a8 glyph]`. The judgement comes first,
and `glyph`, if the review added the move's symbol, comes last. Older files have only those two words.
"""

from frontend.config.i18n import tr
from frontend.game.tree import Node
from frontend.message import mark
from frontend.study.accuracy import Judgement, judgement_of
from frontend.study.reasons import Reason, read_reason, reason_text
from frontend.text.notation import Notation

_BEST = "best="
_SENTENCES = {
    Judgement.INACCURACY: mark("Inaccuracy."),
    Judgement.MISTAKE: mark("Mistake."),
    Judgement.BLUNDER: mark("Blunder."),
}


def verdict_value(judgement: Judgement, best: str, reason: Reason | None) -> str:
    """Returns the argument of `%review`, up to `glyph`."""
    return " ".join([judgement.name.lower(), _BEST + best, *([reason.word()] if reason else [])])


def _words(node: Node) -> list[str]:
    """The first three words of the node's `%review`, with empty ones where it has fewer."""
    return [*(node.notes.command("review") or "").split(maxsplit=3), "", "", ""][:3]


def best_move(node: Node) -> str | None:
    """The legal move, in the position before `node`, that the review preferred to this marked move."""
    if node.parent is None or judgement_of(node) is None:
        return None
    if (word := _words(node)[1]).startswith(_BEST):
        move = node.parent.position.legal_move(word.removeprefix(_BEST))
    else:  # An older file shows the move only by the line that was added. The latest review's line is the last.
        move = next((one.position.move for one in reversed(node.siblings) if _words(one)[0] == "line"), None)
        move = move and node.parent.position.legal_move(move)
    return move if move != node.position.move else None


def verdict_text(node: Node, notation: Notation) -> str:
    """Returns a text such as "Blunder. Qd2 was best." with the reason, or nothing for a move that is not marked."""
    if node.parent is None or (judgement := judgement_of(node)) is None:
        return ""
    sentences = [tr(_SENTENCES[judgement])]
    if move := best_move(node):
        sentences.append(tr("{move} was best.", move=notation.move(node.parent.position.after(move))))
    if reason := read_reason(_words(node)[2], node.position):
        sentences.append(reason_text(reason, node.position, notation))
    return " ".join(sentences)
