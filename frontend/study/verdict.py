"""A review's verdict on a move, as it is stored and as it is told.

The move's notes hold a command such as `[%review blunder best=d1d2 glyph]`. The judgement or the merit comes first, and
`glyph`, if the review added the move's symbol, comes last. A word such as `found=0.125,1500` says how many people find
a good move. The reasons are in a command of their own, which `coach/stored.py` describes.
"""

from frontend.coach.arrows import Arrow, arrows_at
from frontend.coach.reasons import Merit, Reason
from frontend.coach.stored import read_reasons, read_short_reason
from frontend.coach.wording import reasons_text, told
from frontend.config.i18n import tr
from frontend.evaluation.accuracy import Judgement, judgement_of
from frontend.game.notes import Notes
from frontend.game.rules import Position
from frontend.game.tree import Node
from frontend.message import mark
from frontend.study.finders import Finders, finders_text, read_finders
from frontend.study.player_ratings import User
from frontend.text.notation import Notation

_BEST = "best="
# The user's rating moves from game to game, and within this distance it is still the one that was reviewed.
_SAME_RATING = 100
SENTENCES: dict[Judgement | Merit, str] = {
    Judgement.INACCURACY: mark("Inaccuracy."),
    Judgement.MISTAKE: mark("Mistake."),
    Judgement.BLUNDER: mark("Blunder."),
    Merit.SACRIFICE: mark("A sound sacrifice."),
    Merit.ONLY_MOVE: mark("The only move."),
    Merit.CHANCE: mark("The chance is taken."),
    Merit.HARD: mark("A good move, and hard to find."),
}


def verdict_value(judgement: Judgement, best: str) -> str:
    """Returns the argument of `%review`, up to `glyph`."""
    return f"{judgement.name.lower()} {_BEST}{best}"


def _words(node: Node) -> list[str]:
    """The first three words of the node's `%review`, with empty ones where it has fewer."""
    return [*(node.notes.command("review") or "").split(maxsplit=3), "", "", ""][:3]


def merit_of(node: Node) -> Merit | None:
    return next((merit for merit in Merit if merit == _words(node)[0]), None)


def with_finders(node: Node, finders: Finders) -> Notes:
    """Adds how many people find a good move to the verdict on a bad move, or makes that the verdict on a good one."""
    words = (node.notes.command("review") or "").split() if judgement_of(node) or merit_of(node) else [Merit.HARD.value]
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


def reasons_of(node: Node) -> list[Reason]:
    """Returns why the review has marked or praised the move."""
    if node.parent is None or not (judgement_of(node) or merit_of(node)):
        return []
    return read_reasons(node.notes, node.position) or read_short_reason(_words(node)[2], node.position, best_move(node))


def judged_text(judgement: Judgement | None, better: Position | None, reasons: list[Reason], notation: Notation) -> str:
    """Returns a text such as "Blunder. Now Qxf7# is mate. g6 was best."."""
    names_the_best = any(one.is_missed for one in told(reasons))
    best = tr("{move} was best.", move=notation.move(better)) if judgement and better and not names_the_best else ""
    return " ".join(filter(None, (judgement and tr(SENTENCES[judgement]), reasons_text(reasons, notation), best)))


def verdict_text(node: Node, notation: Notation, user: User | None = None) -> str:
    """Returns the whole verdict, or nothing for a move that the review has neither marked nor praised."""
    if node.parent and (merit := merit_of(node)):
        sentences = tr(SENTENCES[merit]), reasons_text(reasons_of(node), notation), _finders_text(node, user)
        return " ".join(filter(None, sentences))
    if node.parent is None or (judgement := judgement_of(node)) is None:
        return ""
    better = node.parent.position.after(move) if (move := best_move(node)) else None
    text = judged_text(judgement, better, reasons_of(node), notation)
    return f"{text} {_finders_text(node, user)}".strip() if better else text


def verdict_arrows(node: Node) -> list[Arrow]:
    """Returns what is drawn on the position after the move: the best move, the punishment and its point."""
    span = node.parent.position.span(best_move(node) or "") if node.parent else None
    return list(dict.fromkeys([*([Arrow(*span, "G")] if span else []), *arrows_at(reasons_of(node), node.position)]))
