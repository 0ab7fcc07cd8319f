"""A row of an engine's card that says how its search departs from the usual, with buttons that undo that."""

from PyQt6.QtWidgets import QToolButton, QWidget

from frontend.ui.announcing import announce
from frontend.ui.controls import ElidedLabel, plain_tip, row


class Strip(QWidget):
    """It takes no room while it has no text."""

    def __init__(self, *links: QToolButton) -> None:
        super().__init__()
        self.label = ElidedLabel("strong")
        for link in links:
            link.setProperty("role", "link")
        self.setLayout(layout := row(self.label, *links, spacing=0))
        layout.setContentsMargins(6, 0, 2, 0)
        layout.setStretch(0, 1)
        self.hide()

    def say(self, text: str) -> None:
        if text != self.label.text():
            self.label.setText(text)
            self.label.setToolTip(plain_tip(text))
            self.setVisible(bool(text))
            if text:
                announce(text)
