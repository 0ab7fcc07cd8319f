"""The sizes that the first frame shares with the window's real frame, so that the board does not jump."""

from PyQt6.QtWidgets import QWidget

MARGIN = 6
BELOW_TAB_BAR = 4
_TAB_BAR_PADDING = 12
_RAIL_LINES = 4.5
"""The rail is this many lines of text wide. Measuring a text instead would delay the first frame."""


def tab_bar_height(widget: QWidget) -> int:
    return widget.fontMetrics().height() + _TAB_BAR_PADDING


def rail_width(widget: QWidget) -> int:
    return round(widget.fontMetrics().height() * _RAIL_LINES)
