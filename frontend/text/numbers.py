"""Scores, counts and times as text."""

import math

from frontend.config.i18n import decimal
from frontend.game.rules import Position
from frontend.game.score import Score


def mate_length(score: Score, position: Position) -> int:
    """Returns the length of a mate as the game's players count it: one side's moves in chess, and plies in shogi."""
    moves, is_winners_turn = abs(score.value), score.seen_by(position.side).value > 0
    return 2 * moves - is_winners_turn if position.rules.numbers_plies and moves else moves


def score_text(score: Score, position: Position) -> str:
    """Writes a score of `position`, from the first side's view: in pawns for chess, and in points for shogi."""
    if score.mate and position.rules.numbers_plies and not position.gestures():
        return "#"
    if score.mate and not score.is_mate_of_unknown_length:
        score = score._replace(value=mate_length(score, position) * (1 if score.value > 0 else -1))
    elif not score.mate and position.rules.scores_in_points:
        return score.bound.sign + (f"{score.value:+}".replace("-", "−") if score.value else "0")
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


def date_text(date: int) -> str:
    """Writes a date that is given as a number such as 19970511, with zeros for what is unknown."""
    return f"{date // 10_000}.{date // 100 % 100:02}.{date % 100:02}".partition(".00")[0] if date else ""
