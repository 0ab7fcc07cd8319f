"""Reviewing the game on show, and going from mistake to mistake."""

from PyQt6.QtCore import pyqtSignal

from frontend.ui import places
from frontend.ui.open_games.feature import Feature, Frame
from frontend.ui.review.jumping import go_to_mistake


class ReviewCommands(Feature):
    name = "review"

    started = pyqtSignal(object)
    """Emitted with the tab in which the user has asked for a review."""

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)

        def has_moves() -> object:
            return self.model.may_help and self.model.game.root.children

        self.command("review.run", "Review", self._start, "Ctrl+R", place=places.REVIEW, when=has_moves)
        self.command(
            "review.next_mistake",
            "Next mistake",
            lambda: go_to_mistake(self.model, forward=True),
            "Ctrl+Right",
            place=places.GO_TO,
            when=has_moves,
        )
        self.command(
            "review.previous_mistake",
            "Previous mistake",
            lambda: go_to_mistake(self.model, forward=False),
            "Ctrl+Left",
            place=places.GO_TO,
            when=has_moves,
        )

    def _start(self) -> None:
        from frontend.ui.review.panel import ReviewPanel

        panel = self.tab.side.panels.panel("review")
        assert isinstance(panel, ReviewPanel)
        panel.runner.start()
        self.started.emit(self.tab)
