"""The ways to fill an empty study board. They stand in the place of the notation until there is a move."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QWidget

from frontend.message import mark
from frontend.ui.controls import column, flat_button, label, row

_WAYS = (
    ("editing.set_up", mark("Set up a position…")),
    ("pictures.open", mark("Position from a picture…")),
    ("editing.tags", mark("Tags…")),
)


class StudyPane(QWidget):
    def __init__(self, run: Callable[[str], object]) -> None:
        """`run` runs the command with an id."""
        super().__init__()
        title = label("Study board", role="headline")
        advice = label("Move the pieces to try out ideas or to enter a game.", role="muted", wrap=True)
        links = [flat_button(text, partial(run, command_id)) for command_id, text in _WAYS]
        for text in (title, advice):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for link in links:
            link.setProperty("role", "link")
        self.setLayout(
            column(None, title, advice, *(row(None, link, None) for link in links), None, margin=4, spacing=6)
        )
        self.setMinimumHeight(1)
