"""Makes Tab go through the window in the order in which it is laid out.

Qt's own order is that in which widgets got their parents. A container that passes its focus on to a child also makes Qt
skip all that comes before that child, which can shut the keyboard into a small loop.
"""

from collections.abc import Iterator

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QLayout, QWidget


def _laid_out(layout: QLayout | None) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))) if layout else ():
        yield from [widget] if (widget := item.widget()) else _laid_out(item.layout())


def _in_reading_order(widget: QWidget) -> Iterator[QWidget]:
    yield widget
    children = [child for child in widget.children() if isinstance(child, QWidget)]
    children.sort(key=lambda child: (child.y(), child.x()))
    for child in dict.fromkeys([*_laid_out(widget.layout()), *children]):
        if child.isVisible() and not child.isWindow():
            yield from _in_reading_order(child)


def focus_next(window: QWidget, is_forward: bool) -> bool:
    """Gives the keyboard to the next or the previous control, and returns whether there is one."""
    widgets, focus = list(_in_reading_order(window))[:: 1 if is_forward else -1], window.focusWidget()
    start = widgets.index(focus) + 1 if focus and focus in widgets else 0
    for widget in widgets[start:] + widgets[:start]:
        if widget.isEnabled() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
            window.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)  # Styles draw the focus only with this.
            widget.setFocus(Qt.FocusReason.TabFocusReason if is_forward else Qt.FocusReason.BacktabFocusReason)
            return True
    return False
