"""Scores, counts and times as text."""

import math

from frontend.config.i18n import decimal
from frontend.game.score import Score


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


def date_text(date: int) -> str:
    """From a number such as 19970511, which has zeros for what is unknown."""
    return f"{date // 10_000}.{date // 100 % 100:02}.{date % 100:02}".partition(".00")[0] if date else ""
