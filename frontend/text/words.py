"""Words as people type them when they search."""

import re
import unicodedata

# Unicode does not split these into a letter and an accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_WORD = re.compile(r"[^\W_]+")


def words_of(text: str) -> list[str]:
    """The words without case and accents, so that "belic" finds "Belič"."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN_LETTERS))
        text = "".join(char for char in letters if not unicodedata.combining(char))
    return _WORD.findall(text.lower())


def folded(text: str) -> str:
    return " ".join(words_of(text))
