"""Controls that pages share. They follow a change of language, because a page outlives one."""

from collections.abc import Callable, Sequence

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QComboBox, QToolButton, QWidget

from frontend.ui.controls import column, combo_box, flat_button, plain_label, row
from frontend.ui.language import follow, keep


def kept_combo_box(name: str, items: Callable[[], Sequence[tuple[str, object]]], current: object = None) -> QComboBox:
    """`items` returns the texts in the user's language, with their values. `name` is for screen readers."""
    box = combo_box(items(), current)

    def translate() -> None:
        for place, (text, _) in enumerate(items()):
            box.setItemText(place, text)

    follow(box, translate)
    keep(box, box.setAccessibleName, name)
    return box


def link_button(text: str, on_click: Callable[[], object], checkable: bool = False) -> QToolButton:
    widget = flat_button(text, on_click, checkable)
    widget.setProperty("role", "link")
    return widget


def main_button(text: str, on_click: Callable[[], object]) -> QToolButton:
    """Returns the coloured button for what the user is most likely to do next."""
    widget = flat_button(text, on_click)
    widget.setProperty("role", "primary")
    widget.setMinimumWidth(96)
    return widget


class EmptyNote(QWidget):
    """Stands in the middle of a pane that has nothing to show, says why, and offers what to do."""

    def __init__(self, *offers: QWidget) -> None:
        super().__init__()
        self.headline, self.advice = plain_label(role="title", wrap=True), plain_label(role="muted", wrap=True)
        for one in (self.headline, self.advice):
            one.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(None, self.headline, self.advice, row(None, *offers, None), None, margin=12, spacing=8))

    def say(self, headline: str, advice: str = "") -> None:
        self.headline.setText(headline)
        self.advice.setText(advice)
        self.advice.setVisible(bool(advice))
