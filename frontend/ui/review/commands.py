"""Reviewing the game on show, and going from mistake to mistake."""

from PyQt6.QtCore import pyqtSignal

from frontend.message import Message
from frontend.ui import places
from frontend.ui.notices import ABOUT_THE_POSITION
from frontend.ui.open_games.feature import Feature, Frame
from frontend.ui.tab_model import TabModel


def go_to_mistake(model: TabModel, forward: bool) -> None:
    """A move that the user has marked as a mistake counts too."""
    from frontend.evaluation.accuracy import Judgement, judgement_of

    game, cursor = model.game, model.cursor
    detour, glyphs = game.path_from_main_line(cursor), {judgement.value for judgement in Judgement}
    ply = detour[0].ply if detour else cursor.ply
    nodes = game.main_line[ply + 1 :] if forward else reversed(game.main_line[: ply + bool(detour)])
    if mistake := next((node for node in nodes if judgement_of(node) or glyphs & set(node.notes.glyphs)), None):
        model.document.go_to(mistake)
    else:
        model.notices.inform(
            Message("No later move is marked as a mistake.")
            if forward
            else Message("No earlier move is marked as a mistake."),
            ABOUT_THE_POSITION,
        )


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
