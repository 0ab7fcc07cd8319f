"""How many people find a good move: the word that stores it, and the sentence that tells it."""

import math
import re
from typing import NamedTuple

from frontend.config.i18n import tr
from frontend.message import mark

_WORD = re.compile(r"found=(0\.[0-9]{1,4}|1\.0{1,4}),([0-9]{3,4})(,others)?")
_ONE_IN = {
    2: mark("fraction|two"),
    3: mark("fraction|three"),
    4: mark("fraction|four"),
    5: mark("fraction|five"),
    6: mark("fraction|six"),
    7: mark("fraction|seven"),
    8: mark("fraction|eight"),
    10: mark("fraction|ten"),
    15: mark("fraction|fifteen"),
    20: mark("fraction|twenty"),
    30: mark("fraction|thirty"),
    50: mark("fraction|fifty"),
    100: mark("fraction|a hundred"),
}
_IN_TEN = {6: mark("tenths|Six"), 7: mark("tenths|Seven"), 8: mark("tenths|Eight"), 9: mark("tenths|Nine")}
_RAREST = 0.008


class Finders(NamedTuple):
    share: float
    rating: int
    counts_others: bool
    """Whether other moves that are as good add noticeably to the share."""

    def word(self) -> str:
        """Returns a word such as `found=0.125,1500` or `found=0.400,1500,others`."""
        return f"found={self.share:.3f},{self.rating}{',others' * self.counts_others}"


def read_finders(word: str) -> Finders | None:
    found = _WORD.fullmatch(word)
    return Finders(float(found[1]), int(found[2]), bool(found[3])) if found else None


def finders_text(finders: Finders, is_own_rating: bool) -> str:
    """Returns a sentence such as "One in eight players of your rating finds this."."""
    share, tenths = finders.share, round(finders.share * 10)
    parts = {
        "players": tr("genitive|players of your rating")
        if is_own_rating
        else tr("genitive|players rated {rating}", rating=finders.rating),
        "move": tr("finds|this or a move as good") if finders.counts_others else tr("finds|this"),
    }
    if tenths == 10:
        return tr("Nearly all {players} find {move}.", **parts)
    if tenths in _IN_TEN:
        return tr("{number} in ten {players} find {move}.", number=tr(_IN_TEN[tenths]), **parts)
    if share < _RAREST:
        return tr("Fewer than one in a hundred {players} finds {move}.", **parts)
    nearest = min(_ONE_IN, key=lambda number: abs(math.log(number * share)))
    return tr("One in {number} {players} finds {move}.", number=tr(_ONE_IN[nearest]), **parts)
