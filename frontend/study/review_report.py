"""A review's findings as plain values, which `poteza review --json` prints."""

from frontend.coach.explaining import Explanation
from frontend.coach.reasons import CAUSES, Merit, Reason
from frontend.coach.wording import reason_text
from frontend.evaluation.judging import judged_moves
from frontend.game.outcome import Side
from frontend.game.tree import Game, Node
from frontend.study.review import Review
from frontend.text.notation import Notation

_DIGITS = 4


def _reason_report(reason: Reason, notation: Notation) -> dict[str, object]:
    return {
        "motif": reason.motif,
        "missed": reason.is_missed,
        "line": [one.move for one in reason.line],
        "text": reason_text(reason, notation),
    }


def _move_report(
    node: Node, explanation: Explanation | None, review: Review | None, notation: Notation
) -> dict[str, object]:
    move, (fault, best, reasons) = node.position.move, explanation or Explanation(None, None, [])
    outlook, finders = (review.outlooks.get(node), review.finders.get(node)) if review else (None, None)
    merit, merits = (review.praised.get(node) if review else None) or (Merit.HARD if finders else None, [])
    return {
        "move": move,
        "judgement": fault.name.lower() if fault else merit,
        "best": best,
        "reasons": [_reason_report(one, notation) for one in sorted(reasons, key=lambda one: one.motif in CAUSES)],
        "merits": [_reason_report(one, notation) for one in merits],
        "likeliest": outlook and next(iter(outlook.shares), None),
        "likelihood": outlook and round(outlook.shares.get(move, 0), _DIGITS),
        "blunder_risk": outlook and round(outlook.blunder_risk, _DIGITS),
        "rating": outlook and outlook.rating,
        "found_by": finders and round(finders.share, _DIGITS),
    }


def game_report(game: Game, number: int, review: Review | None, notation: Notation) -> dict[str, object]:
    """Whatever the review has not found is `None`, so that a game has all its moves and keys even without one."""
    judged = judged_moves(game, review.evaluations) if review else {}
    explanations = {node: Explanation(one.judgement, one.best.move, []) for node, one in judged.items()}
    explanations |= review.explanations if review else {}
    estimates = {side.name.lower(): review.estimate(side) if review else None for side in Side}
    return {
        "game": number,
        "model": review and review.model,
        "played_at": {side: found and found._asdict() for side, found in estimates.items()},
        "moves": [_move_report(node, explanations.get(node), review, notation) for node in game.main_line[1:]],
    }
