"""A review's findings as plain values, which `poteza review --json` prints."""

from frontend.game.outcome import Side
from frontend.game.tree import Game, Node
from frontend.study.finders import Finders
from frontend.study.judging import JudgedMove, judged_moves
from frontend.study.outlook import Outlook
from frontend.study.reasons import ReasonKind, reason_text
from frontend.study.review import Review
from frontend.study.verdict import HARD
from frontend.text.notation import Notation

_MOTIFS = {
    ReasonKind.HANGING: "hangingPiece",
    ReasonKind.FORK: "fork",
    ReasonKind.MATE_ALLOWED: "mate",
    ReasonKind.MATE_MISSED: "mate",
}
_DIGITS = 4


def _reasons(judged: JudgedMove, notation: Notation) -> list[dict[str, object]]:
    if judged.judgement is None or (reason := judged.reason) is None:
        return []
    is_missed = reason.kind is ReasonKind.MATE_MISSED
    proof = judged.best if is_missed else judged.reply
    line = [one.move for one in proof.best_line()] if proof else []
    text = reason_text(reason, judged.tried, notation)
    return [{"motif": _MOTIFS[reason.kind], "missed": is_missed, "line": line, "text": text}]


def _move_report(
    node: Node, judged: JudgedMove | None, outlook: Outlook | None, finders: Finders | None, notation: Notation
) -> dict[str, object]:
    move, fault = node.position.move, judged.judgement if judged else None
    return {
        "move": move,
        "judgement": fault.name.lower() if fault else HARD if finders else None,
        "best": judged and judged.best.move,
        "reasons": _reasons(judged, notation) if judged else [],
        "likeliest": outlook and next(iter(outlook.shares), None),
        "likelihood": outlook and round(outlook.shares.get(move, 0), _DIGITS),
        "blunder_risk": outlook and round(outlook.blunder_risk, _DIGITS),
        "rating": outlook and outlook.rating,
        "found_by": finders and round(finders.share, _DIGITS),
    }


def game_report(game: Game, number: int, review: Review | None, notation: Notation) -> dict[str, object]:
    """Whatever the review has not found is `None`, so that a game has all its moves and keys even without one."""
    judged = judged_moves(game, review.evaluations) if review else {}
    outlooks, finders = (review.outlooks, review.finders) if review else ({}, {})
    estimates = {side.name.lower(): review.estimate(side) if review else None for side in Side}
    return {
        "game": number,
        "model": review and review.model,
        "played_at": {side: found and found._asdict() for side, found in estimates.items()},
        "moves": [
            _move_report(node, judged.get(node), outlooks.get(node), finders.get(node), notation)
            for node in game.main_line[1:]
        ],
    }
