"""Popular moves and traps as rows and sentences."""

from frontend.config.i18n import tr
from frontend.evaluation.accuracy import Judgement
from frontend.game.rules import Position
from frontend.message import mark
from frontend.study.popular_moves import PopularMove
from frontend.study.traps import Assessed, Trap
from frontend.text.notation import Notation
from frontend.text.numbers import score_text
from frontend.text.speech import score_sentence, spoken
from frontend.ui.people.move_rows import Row

_SPOKEN_PLIES = 3
_SHOWN_FALLS = 1
_FAULTS = {
    Judgement.INACCURACY: mark("Inaccuracy."),
    Judgement.MISTAKE: mark("Mistake."),
    Judgement.BLUNDER: mark("Blunder."),
}


def share_text(share: float) -> str:
    return f"{'<1' if share < 0.005 else round(100 * share)}\N{NO-BREAK SPACE}%"


def _score(assessed: Assessed | None) -> str:
    if assessed is None:
        return ""
    if assessed.score:
        return score_text(assessed.score, assessed.position).lstrip("≤≥")
    outcome = assessed.position.outcome()
    return outcome.result if outcome else ""


def _speech(lead: str, line: list[Position], assessed: Assessed | None, *more: str) -> str:
    score = score_sentence(assessed.score, assessed.position) if assessed and assessed.score else ""
    return " ".join(filter(None, [lead, *map(spoken, line[:_SPOKEN_PLIES]), *more, score]))


def _note(move: PopularMove, notation: Notation) -> tuple[str, str, str]:
    """Returns a move's mark, its colour and the sentence that explains it."""
    if move.is_fall:
        line = move.assessed.line if move.assessed else []
        tip = tr("Many players choose this move, but it is wrong.")
        punishment = tr("It is punished by {line}.", line=" ".join(notation.line(line[:3]))) if line else ""
        return tr("Falls into a trap"), "bad", f"{tip} {punishment}".strip()
    if trap := move.trap:
        tip = tr(
            "This move is sound, and {share} of players go wrong after it, most often with {reply}.",
            share=share_text(trap.share),
            reply=notation.numbered(trap.falls[0].after.position),
        )
        return tr("Sets a trap: {share}", share=share_text(trap.share)), "good", tip
    if move.judgement:
        return tr(_FAULTS[move.judgement]).rstrip("."), "muted", ""
    return tr("The engine's move") if move.is_best else "", "muted", ""


def move_row(move: PopularMove, notation: Notation) -> Row:
    (note, tone, tip), share = _note(move, notation), share_text(move.share)
    played = tr("{share} play this.", share=share)
    speech = _speech("", [move.reached], move.assessed, played, note and f"{note}.", tip)
    return Row(share, [move.reached], speech, _score(move.assessed), move.share, note, tone, tip)


def trap_title(trap: Trap, notation: Notation) -> str:
    return tr("{move} catches {share}", move=notation.numbered(trap.path[0]), share=share_text(trap.overall_share))


def trap_details(trap: Trap, notation: Notation) -> str:
    """Accounts for the part of a trap's share that its rows do not show."""
    sentences = []
    if len(trap.path) > 1:
        shares = {"reach": share_text(trap.reach), "share": share_text(trap.share)}
        sentences.append(tr("{reach} follow this line, and {share} of them go wrong.", **shares))
    if others := trap.falls[_SHOWN_FALLS:]:
        moves = ", ".join(f"{notation.move(after.position)} ({share_text(share)})" for share, after in others)
        sentences.append(tr("Also wrong: {moves}.", moves=moves))
    return " ".join(sentences)


def trap_rows(trap: Trap) -> list[Row]:
    def row(caption: str, line: list[Position], assessed: Assessed | None) -> Row:
        return Row(caption, line, _speech(f"{caption}:", line, assessed), _score(assessed))

    rows = [row(tr("Trap"), list(trap.path), None)]
    for share, after in trap.falls[:_SHOWN_FALLS]:
        rows.append(row(tr("{share} play", share=share_text(share)), [after.position], None if after.line else after))
        rows += [row(tr("Punishment"), after.line, after)] if after.line else []
    return [*rows, row(tr("Defence"), trap.defended.line, trap.defended)]
