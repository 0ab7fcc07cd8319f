"""Characters that take no room on a page: selectors, joiners, and marks of direction."""

import re

# These are Unicode's Default_Ignorable_Code_Point.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f"
    "\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_DIRECTION_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")

JOINERS = frozenset("\u200c\u200d\u2060")
"""The invisible characters that decide how their neighbours are shaped, or where a line may end. They need no font."""


def one_line(text: str) -> str:
    """Returns text with single spaces, and without the marks that could turn the moves after it round."""
    return " ".join(_CONTROLS.sub(" ", _DIRECTION_OVERRIDES.sub("", text)).split())


def without_invisible(text: str) -> str:
    """Removes all invisible characters but the joiners."""
    return _INVISIBLE.sub(lambda found: found[0] if found[0] in JOINERS else "", text)
