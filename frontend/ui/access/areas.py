"""Moves the keyboard between the main areas of a game's tab, which takes many presses of Tab."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QApplication, QPushButton, QToolButton, QWidget

from frontend.ui.engine_lines.engine_area import EngineArea
from frontend.ui.game_page.game_tab import GameTab


def _first_stop(area: QWidget) -> QWidget | None:
    """Finds where the keyboard lands in an area. Buttons with only an icon, such as a notice's cross, come last."""
    for widget in sorted((area, *area.findChildren(QWidget)), key=lambda one: isinstance(one, QToolButton)):
        if widget.isVisible() and widget.isEnabled() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            return widget
    return None


def focus_next_area(tab: GameTab, step: int) -> None:
    """Goes round a question's buttons, the notation, the engines' lines, the panel and the board."""
    side, focus = tab.side, QApplication.focusWidget()
    has_question = any(button.isVisible() for button in side.notices.findChildren(QPushButton))
    shown = (
        *[side.notices] * has_question,
        side.pane or side.notation,
        *side.findChildren(EngineArea),
        side.panels,
        tab.board,
    )
    stops = [(area, stop) for area in shown if (stop := _first_stop(area))]
    here = next((index for index, (area, _) in enumerate(stops) if area is focus or area.isAncestorOf(focus)), -1)
    stops[(here + step) % len(stops)][1].setFocus(Qt.FocusReason.TabFocusReason)
