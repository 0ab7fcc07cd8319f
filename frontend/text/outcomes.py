"""Sides and results in words."""

from frontend.config.i18n import tr
from frontend.game.outcome import Ending, Outcome, Side
from frontend.game.rules import Rules
from frontend.message import mark

_ENDINGS = {
    Ending.MATE: mark("Checkmate. {winner} wins."),
    Ending.STALEMATE: mark("Stalemate. The game is drawn."),
    Ending.REPETITION: mark("Draw by repetition."),
    Ending.FIFTY_MOVES: mark("Draw by the fifty-move rule."),
    Ending.INSUFFICIENT_MATERIAL: mark("Draw by insufficient material."),
    Ending.PERPETUAL_CHECK: mark("{loser} gave perpetual check. {winner} wins."),
    Ending.DECLARATION: mark("{winner} wins by declaration."),
    Ending.IMPASSE: mark("Draw by impasse."),
    Ending.FOUL: mark("{loser} broke a rule. {winner} wins."),
    Ending.TIME: mark("{winner} wins on time."),
    Ending.TIME_WITHOUT_MATERIAL: mark("Draw: time ran out, but the opponent has too little material to mate."),
    Ending.RESIGNATION: mark("{loser} resigned. {winner} wins."),
    Ending.RESIGNATION_WITHOUT_MATERIAL: mark(
        "Draw: a player resigned, but the opponent has too little material to mate."
    ),
    Ending.AGREEMENT: mark("Draw by agreement."),
    Ending.ABANDONMENT: mark("{loser} left the game. {winner} wins."),
    Ending.CRASH: mark("{winner} wins: the other engine crashed."),
    Ending.STALL: mark("{winner} wins: the other engine stalled."),
    Ending.ILLEGAL_MOVE: mark("{winner} wins: the other engine played an illegal move."),
}


def side_name(rules: Rules, side: Side) -> str:
    return tr(rules.side_names[side])


def outcome_text(outcome: Outcome, rules: Rules) -> str:
    winner = outcome.winner
    template = _ENDINGS.get(outcome.ending)
    if winner is None:
        return tr(template) if template and "{" not in template else tr("The game is drawn.")
    names = {"winner": side_name(rules, winner), "loser": side_name(rules, winner.other)}
    return tr(template if template and "{" in template else mark("{winner} wins."), **names)


def result_text(result: str) -> str:
    return result.replace("1/2", "½").replace("-", "–")
