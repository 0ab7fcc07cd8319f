"""A playing strength in the user's language."""

from frontend.config.i18n import tr

_FIRST_DAN = {"shogi": 1800}
"""The rating at which 1 dan begins, in each family of games whose players think in kyu and dan."""
_POINTS_A_KYU, _POINTS_A_DAN = 100, 200


def rank_text(rating: int, family: str) -> str:
    """Returns the approximate kyu or dan for a rating, or nothing for a game that has no such ranks."""
    if family not in _FIRST_DAN:
        return ""
    above = rating - _FIRST_DAN[family]
    if above >= 0:
        return tr("about {rank} dan", rank=above // _POINTS_A_DAN + 1)
    return tr("about {rank} kyu", rank=-(above // _POINTS_A_KYU))


def rating_text(rating: int, family: str) -> str:
    """Returns the rating, followed by its kyu or dan in a game that has them."""
    return ", ".join(filter(None, (str(rating), rank_text(rating, family))))
