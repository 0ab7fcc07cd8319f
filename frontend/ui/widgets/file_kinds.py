"""Filters for file dialogs."""

from frontend.config.i18n import tr
from frontend.game.rules import Rules
from frontend.game_specs import DATABASE_SUFFIXES
from frontend.rules.formats import formats_of


def _kind(name: str, suffixes: tuple[str, ...]) -> str:
    return f"{name} ({' '.join(f'*{suffix}' for suffix in suffixes)})"


def readable_games(title: str = "", *more: str) -> str:
    from frontend.rules.files import SUFFIXES

    suffixes = tuple(suffix for own in SUFFIXES.values() for suffix in own) + DATABASE_SUFFIXES
    return f"{_kind(title or tr('Games'), suffixes + more)};;{tr('All files (*)')}"


def openable() -> str:
    """Returns the filter for everything that the window can open."""
    from frontend.scan.picture_kinds import SUFFIXES

    return readable_games(tr("Games, books and pictures"), ".pdf", *SUFFIXES)


def pictures() -> str:
    from frontend.scan.picture_kinds import SUFFIXES

    return f"{_kind(tr('Pictures'), SUFFIXES)};;{tr('All files (*)')}"


def writable_games(rules: Rules) -> str:
    return ";;".join(_kind(one.name.upper(), (suffix,)) for one in formats_of(rules) for suffix in one.suffixes)


def books(rules: Rules) -> str:
    return _kind(tr("{format} books", format=rules.book_format), (rules.book_suffix,))
