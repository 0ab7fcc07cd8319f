"""Which games are wanted, and the reading of what people type to say so."""

import re
import unicodedata
from typing import NamedTuple

from frontend.game.outcome import Side
from frontend.message import PotezaError, excerpt

PIECE_LETTERS = "PNBRQ"
LAST_DATE = 9999_99_99

# Unicode does not split these into a letter and an accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_WORD = re.compile(r"[^\W_]+")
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


def words_of(text: str) -> list[str]:
    """The words without case and accents, so that "belic" finds "Belič"."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN_LETTERS))
        text = "".join(char for char in letters if not unicodedata.combining(char))
    return _WORD.findall(text.lower())


def folded(text: str) -> str:
    return " ".join(words_of(text))


def read_date(text: str, is_end: bool = False) -> int:
    """Reads a year, a month or a day as the first or the last date in it."""
    found = re.fullmatch(r"(\d{4})(?:[-./](\d\d?|\?\?)(?:[-./](\d\d?|\?\?))?)?[-./]?", text.strip(), re.ASCII)
    year, month, day = (int(part) if part and part.isdigit() else 0 for part in found.groups()) if found else (0, 0, 0)
    if not year or month > 12 or day > 31:
        raise PotezaError("“{text}” is not a date such as 1997, 1997.05 or 1997.05.11.", text=excerpt(text))
    if is_end:
        return year * 10_000 + (month or 99) * 100 + (day or 99)
    # A game of which only the year or the month is known counts from the first day of that.
    return year * 10_000 + (month * 100 + day if day > 1 else month * 100 if month > 1 else 0)


def read_dates(text: str) -> tuple[int, int]:
    """Reads one date, or a range such as `1990-1999` or `2020-`."""
    ends = re.split(r"\s*(?:–|\.\.|-(?=\s*(?:\d{4}|$)))\s*", text.strip(), maxsplit=1)
    return read_date(ends[0]) if ends[0] else 0, read_date(ends[-1], is_end=True) if ends[-1] else LAST_DATE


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
