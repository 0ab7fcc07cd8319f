"""Which games are wanted, and the reading of what people type to say so."""

import re
import unicodedata
from typing import NamedTuple

from frontend.game.outcome import Side
from frontend.library import dates
from frontend.message import PotezaError, excerpt
from frontend.text.words import words_of

PIECE_LETTERS = "PNBRQ"
LAST_DATE = 9999_99_99

_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_LONGEST_RANGE = 200
_YEAR = re.compile(r"\d{4}(?:\d{4})?")
_ARMY = re.compile(rf"K?((?:[1-8]?[{PIECE_LETTERS}]\*?)*)")


class Filter(NamedTuple):
    """Each default value lets every game pass."""

    collection: str = ""
    without_my_games: bool = False
    game: str = ""
    player: str = ""
    side: Side | None = None
    """The side that `player` had."""
    opponent: str = ""
    first: str = ""
    second: str = ""
    result: str = ""
    from_date: int = 0
    to_date: int = LAST_DATE
    min_rating: int = 0
    """Both players must have it."""
    max_rating: int = 0
    event: str = ""
    min_moves: int = 0
    max_moves: int = 0
    speed: str = ""
    is_rated: bool | None = None
    opening: str = ""
    fen: str = ""
    material: str = ""
    pattern: str = ""
    """A placement, all of whose pieces stand there at one moment of the main line."""
    pawns: str = ""
    """A placement with exactly the pawns of one moment, or the name of a structure."""
    manoeuvre: str = ""
    either_colour: bool = False
    """Whether the pattern, the pawns and the manoeuvre may also occur with the colours reversed, all together."""
    text: str = ""
    """Words of a comment."""
    without: tuple["Filter", ...] = ()
    """A game that passes any of these filters is left out."""


def word_forms(text: str) -> list[tuple[str, str]]:
    """Returns each word both without its accents and with its umlauts spelt out, such as "muller" and "mueller"."""
    spelt_out = unicodedata.normalize("NFC", text).casefold().translate(_SPELT_OUT)
    return list(zip(words_of(text), words_of(spelt_out), strict=False))


def read_words(text: str) -> list[str]:
    if not (words := words_of(text)):
        raise PotezaError("“{text}” has no word to search for.", text=excerpt(text))
    return words


def read_date(text: str, is_end: bool = False) -> int:
    """Reads a year, a month or a day as the first or the last date in it."""
    if not (found := sorted(dates.readings(text))):
        raise PotezaError("“{text}” is not a date such as 1997, 1997.05 or 1997.05.11.", text=excerpt(text))
    if len(found) > 1:
        one, other = (f"{date // 10_000}.{date // 100 % 100:02}.{date % 100:02}" for date in found)
        raise PotezaError(
            "“{text}” can be read in two ways. Write {one} or {other}.", text=excerpt(text), one=one, other=other
        )
    year, month, day = found[0] // 10_000, found[0] // 100 % 100, found[0] % 100
    if is_end:
        return year * 10_000 + (month or 99) * 100 + (day or 99)
    # A game of which only the year or the month is known counts from the first day of that.
    return year * 10_000 + (month * 100 + day if day > 1 else month * 100 if month > 1 else 0)


def read_dates(text: str) -> tuple[int, int]:
    """Reads one date, or a range such as `1990-1999` or `2020-`. Each end has a year, or is left out."""
    text = text.strip()[:_LONGEST_RANGE]
    cuts = ((text[: dash.start()], text[dash.end() :]) for dash in re.finditer(r"\s*(?:[-–—]|\.\.)\s*", text))
    ranges = [ends for ends in cuts if all(not end or len(_YEAR.findall(end)) == 1 for end in ends)]
    # In 2020-05-2021-03, the dash just before a year is the one between the dates.
    first, last = next((ends for ends in ranges if _YEAR.match(ends[1])), ranges[0] if ranges else (text, text))
    return read_date(first) if first else 0, read_date(last, is_end=True) if last else LAST_DATE


def read_range(text: str) -> tuple[int, int]:
    """Reads `20-40`, `20-`, `-40` or `20`, which means at least that. An open end is 0."""
    if not (found := re.fullmatch(r"\s*(\d{0,4})\s*(?:\+|[-–]\s*(\d{0,4}))?\s*", text, re.ASCII)):
        raise PotezaError("“{text}” is not a number or a range such as 20-40.", text=excerpt(text))
    return int(found[1] or 0), int(found[2] or 0)


def read_material(text: str) -> list[list[int | None]]:
    """Reads `KRP v KR` as each army's number of each of `PIECE_LETTERS`. `P*` allows any number, which is `None`."""
    sides = re.split(r"VS?\.?|[-–:/]|(?<=.)(?=K)(?<![-–:/VS.])", re.sub(r"[\s+]", "", text[:100].upper()))
    armies = [found[1] for side in sides if (found := _ARMY.fullmatch(side))]
    if len(sides) != 2 or len(armies) != 2:
        raise PotezaError("“{text}” is not material such as KRP v KR, or RP* v RP* for any pawns.", text=excerpt(text))

    def count(army: str, letter: str) -> int | None:
        return None if f"{letter}*" in army else min(15, sum(int(n or 1) for n in re.findall(rf"(\d?){letter}", army)))

    return [[count(army, letter) for letter in PIECE_LETTERS] for army in armies]
