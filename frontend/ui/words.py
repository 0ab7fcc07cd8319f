"""Values put into words and figures for the screen."""

import math

from frontend.config import settings as keys
from frontend.config.i18n import decimal, tr, typed_letters
from frontend.config.settings import Settings
from frontend.game.outcome import Ending, Outcome, Side
from frontend.game.rules import Position, Rules
from frontend.game.score import Score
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
    Ending.AGREEMENT: mark("Draw by agreement."),
    Ending.CRASH: mark("{winner} wins: the other engine crashed."),
    Ending.STALL: mark("{winner} wins: the other engine stalled."),
    Ending.ILLEGAL_MOVE: mark("{winner} wins: the other engine played an illegal move."),
}


class Notation:
    """Moves as the user wants to see them."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def move(self, position: Position) -> str:
        """The move that led to `position`."""
        rules = position.rules
        return position.spelt(self._settings[keys.OF_FAMILY[rules.family].notation], typed_letters(rules.piece_letters))

    def numbered(self, position: Position, always: bool = True) -> str:
        before = position.parent
        if before is None:
            return ""
        if position.rules.numbers_plies:
            return f"{before.number}. {self.move(position)}" if always else self.move(position)
        if before.side is Side.FIRST:
            return f"{before.number}. {self.move(position)}"
        return f"{before.number}… {self.move(position)}" if always else self.move(position)

    def line(self, positions: list[Position]) -> list[str]:
        return [self.numbered(position, always=not index) for index, position in enumerate(positions)]


def spoken(position: Position) -> str:
    """The last move for a screen reader."""
    before, rules = position.parent, position.rules
    span = before.span(position.move) if before else None
    if before is None or span is None:
        return position.notation
    origin, target = map(rules.grid.name, span)
    if dropped := rules.grid.hands.get(span[0]):
        piece = tr(rules.piece_names[dropped])
        return tr("{move}: {piece} dropped on {target}", move=position.notation, piece=piece, target=target)
    piece = tr(rules.piece_names[before.pieces()[span[0]]])
    return tr(
        "{move}: {piece} from {origin} to {target}", move=position.notation, piece=piece, origin=origin, target=target
    )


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


def score_text(score: Score) -> str:
    return decimal(str(score)).replace("-", "−")


def count_text(count: int) -> str:
    if abs(count) < 1000:
        return str(count)
    power = min(int(math.log10(abs(count) * 1.0005)) // 3, 6)
    value = count / 1000**power
    return decimal(f"{value:.{1 if abs(value) < 99.95 else 0}f} {' kMGTPE'[power]}")


def seconds_text(seconds: float) -> str:
    return decimal(f"{seconds:.{2 if seconds < 1 else 1}f} s") if seconds < 60 else clock_text(seconds)


def clock_text(seconds: float) -> str:
    if seconds < 10:
        return decimal(f"0:{math.floor(max(seconds, 0) * 10) / 10:04.1f}")
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
