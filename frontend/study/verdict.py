"""A review's verdict on a move, as it is stored and as it is told.

The move's notes hold a command such as `[%review blunder best=d1d2 fork=b5c7,e8,a8 glyph]`. The judgement comes first,
and `glyph`, if the review added the move's symbol, comes last. Older files have only those two words.
A word such as `found=0.125,1500` says how many people find a good move. `[%review hard found=0.125,1500]` praises one.
"""

from frontend.config.i18n import tr
from frontend.game.notes import Notes
from frontend.game.tree import Node
from frontend.message import mark
from frontend.study.accuracy import Judgement, judgement_of
from frontend.study.finders import Finders, finders_text, read_finders
from frontend.study.player_ratings import User
from frontend.study.reasons import Reason, read_reason, reason_text
from frontend.text.notation import Notation

HARD = "hard"
"""The judgement of a good move that few people find."""
_BEST = "best="
# The user's rating moves from game to game, and within this distance it is still the one that was reviewed.
_SAME_RATING = 100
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


def is_hard(node: Node) -> bool:
    return _words(node)[0] == HARD


def with_finders(node: Node, finders: Finders) -> Notes:
    """Adds how many people find a good move to the verdict on a bad move, or makes that the verdict on a good one."""
    words = (node.notes.command("review") or "").split() if judgement_of(node) else [HARD]
    words.insert(len(words) - (words[-1] == "glyph"), finders.word())
    return node.notes.with_command("review", " ".join(words))


def _finders_text(node: Node, user: User | None) -> str:
    finders = next(filter(None, map(read_finders, (node.notes.command("review") or "").split())), None)
    if finders is None:
        return ""
    is_own = user and user.side is not node.position.side and abs(user.rating - finders.rating) <= _SAME_RATING
    return finders_text(finders, bool(is_own))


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


def verdict_text(node: Node, notation: Notation, user: User | None = None) -> str:
    """Returns a text such as "Blunder. Qd2 was best." with the reason, or nothing for a move that is not marked."""
    if node.parent and is_hard(node):
        return f"{tr('A good move, and hard to find.')} {_finders_text(node, user)}".strip()
    if node.parent is None or (judgement := judgement_of(node)) is None:
        return ""
    sentences = [tr(_SENTENCES[judgement])]
    if move := best_move(node):
        sentences.append(tr("{move} was best.", move=notation.move(node.parent.position.after(move))))
        sentences.append(_finders_text(node, user))
    if reason := read_reason(_words(node)[2], node.position):
        sentences.append(reason_text(reason, node.position, notation))
    return " ".join(filter(None, sentences))
