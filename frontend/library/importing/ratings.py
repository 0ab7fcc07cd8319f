"""Ratings as tags and spreadsheets write them."""

import re
import unicodedata

_HIGHEST = 9999
_THOUSANDS = re.compile(r"(?<![\d.,])([1-9])[.,'’ ](\d{3})(?![\deE])")
_NUMBER = r"\d+(?:[.,]\d*)?(?:[eE]\+?\d\d?)?"
_AMONG_WORDS = re.compile(r"(?<![\d.,])(?<!^-)\d{3,4}(?:[.,]\d{1,2})?(?![.,]?\d)", re.ASCII)


def read_rating(text: str) -> int | None:
    """Reads `1820`, `1.820`, `1820.4` or `1820 (FIDE)`. It returns `None` unless the text holds exactly one rating."""
    text = _THOUSANDS.sub(r"\1\2", unicodedata.normalize("NFKC", text[:100]).strip())
    if re.fullmatch(_NUMBER, text, re.ASCII):
        found = [text]
    else:
        found = _AMONG_WORDS.findall(re.sub(r"\(.*?\)", " ", text)) or _AMONG_WORDS.findall(text)
    rating = float(found[0].replace(",", ".")) if len(found) == 1 else None
    # A spreadsheet that takes 1.100 for a fraction saves it as 1.1, so that is no rating.
    if rating is None or rating > _HIGHEST or (rating < 10 and not rating.is_integer()):
        return None
    return round(rating)
