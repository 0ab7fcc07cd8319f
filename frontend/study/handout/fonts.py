"""The fonts of a handout, chosen from those that are installed."""

import functools
from pathlib import Path

from PyQt6.QtGui import QFont, QFontDatabase, QFontMetrics

SERIF_FAMILIES = ("Charter", "Cambria", "Palatino", "P052", "Noto Serif", "Liberation Serif", "DejaVu Serif")
JAPANESE_FAMILIES = ("Hiragino Mincho ProN", "Yu Mincho", "Noto Serif CJK JP", "IPAexMincho", "IPAMincho", "MS Mincho")


@functools.cache
def _first_installed(families: tuple[str, ...]) -> tuple[str, ...]:
    """One family or none. Qt adds the foundry in brackets to a family that several foundries have installed."""
    installed = {family.partition(" [")[0] for family in QFontDatabase.families()}
    return tuple(family for family in families if family in installed)[:1]


@functools.cache
def fallback_families(notation_font: Path | None) -> tuple[str, ...]:
    """A game's own font has only the characters of its notation, so a whole Japanese font comes before it."""
    if notation_font is None:
        return ()
    own = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(notation_font)))
    return (*_first_installed(JAPANESE_FAMILIES), *own)


def serif_font(size: float, fallbacks: tuple[str, ...] = ()) -> QFont:
    font = QFont([*(_first_installed(SERIF_FAMILIES) or ["serif"]), *fallbacks])
    font.setStyleHint(QFont.StyleHint.Serif)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setFeature(QFont.Tag("liga"), 0)  # A word with a ligature could not be found in the PDF.
    font.setPixelSize(round(size))
    return font


@functools.cache
def is_in_a_font(char: str, fallbacks: tuple[str, ...]) -> bool:
    return QFontMetrics(serif_font(10, fallbacks)).inFontUcs4(ord(char))
