"""Dates as tags and people write them. A date is a number such as 19970511, with zeros for what is unknown."""

import contextlib
import functools
import re
import unicodedata
from datetime import datetime
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dateutil.parser import parser

_YEAR = re.compile(r"(?<![\d+])([12]\d{3})(?:\d{4})?(?!\d)", re.ASCII)
_LONGEST_DATE = 80
_STANDARD = re.compile(r"[12]\d{3}\.(?:0[1-9]|1[0-2])\.(?:[0-2]\d|3[01])", re.ASCII).fullmatch
_YEAR_FIRST = re.compile(
    r"(\d{4})(?: ?[-./年] ?(0?\d|1[0-2]|\?\??)(?: ?[-./月] ?([0-2]?\d|3[01]|\?\??))?)?[-./年月日]?(?:[ T]\d\d?:.*)?",
    re.ASCII,
)
_UNKNOWN_OR_ASIDE = re.compile(r"(?:\?\?|(?<![\d:])00)[-./]|\(.*|(?<=:\d\d) ?(?:GMT|UTC)?[-+]\d{4}")
# The months in German, Slovene, French, Spanish and Italian, where they differ from the English ones.
_MONTHS = (
    "januar januarja jänner janvier enero gennaio",
    "februar februarja février febrero febbraio",
    "märz mär mrz marec marca mars marzo",
    "aprila avril abril aprile",
    "mai maj maja mayo maggio",
    "juni junij junija juin junio giugno",
    "juli julij julija juillet julio luglio",
    "avgust avgusta avg août agosto",
    "septembra septembre septiembre settembre",
    "oktober oktobra okt octobre octubre ottobre",
    "novembra novembre noviembre",
    "dezember dez decembra décembre diciembre dicembre",
)


@functools.cache
def _parser() -> "parser":
    from dateutil.parser import parser, parserinfo

    months: list[Any] = [(*own, *more.split()) for own, more in zip(parserinfo.MONTHS, _MONTHS, strict=True)]

    class Words(parserinfo):
        JUMP = [*parserinfo.JUMP, "de", "the"]  # noqa: RUF012
        MONTHS = months

    return parser(Words())


def readings(text: str) -> set[int]:
    """Returns each date that the text can mean. That is none without a year of four digits, and two for 03.04.2024."""
    text = unicodedata.normalize("NFKC", text[:_LONGEST_DATE]).strip()
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day = (int(part) if part.isdigit() else 0 for part in found.groups(""))
        return {year * 10_000 + month * 100 + day * bool(month)} - {0} if year else set()
    text, dates = _UNKNOWN_OR_ASIDE.sub("", text), set[int]()
    if len(years := _YEAR.findall(text)) != 1:
        return set()
    if text == years[0]:
        return {int(text) * 10_000}
    text = re.sub(r"(?<=\d)[.年月日] ?(?=\d|$)", "/", text).rstrip("/")  # dateutil takes 03.2024 for a fraction.
    for is_day_first in (False, True):
        if dates and text.startswith(years[0]):
            break  # After a year comes the month, unless that number can only be a day.
        with contextlib.suppress(ValueError, OverflowError):
            # A part that the text leaves out is taken from the default, so it differs between two defaults.
            one, other = (
                _parser().parse(text, datetime(2000, part, part), ignoretz=True, dayfirst=is_day_first)
                for part in (1, 3)
            )
            if one.year == int(years[0]) and one.month == other.month:
                dates.add(one.year * 10_000 + one.month * 100 + one.day * (one.day == other.day))
    return dates


def certain_part(text: str) -> int:
    """Returns the date that a tag gives. Where that is in doubt, it returns just the year."""
    if _STANDARD(text):
        return int(text.replace(".", ""))
    if len(dates := readings(text)) == 1:
        return dates.pop()
    # A span such as 2024.03.09-10 counts from its first day.
    if (found := _YEAR_FIRST.match(text)) and found[3] and not text[found.end(3) :][:1].isdigit():
        return max(readings(text[: found.end(3)]), default=0)
    return int(found[1]) * 10_000 if (found := _YEAR.search(text)) else 0
