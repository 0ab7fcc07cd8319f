"""Reviewing the game on show, and going from mistake to mistake."""

from functools import partial

from frontend.message import Message
from frontend.ui import places
from frontend.ui.notices import ABOUT_THE_POSITION
from frontend.ui.open_games.feature import Feature, Frame


class ReviewCommands(Feature):
    name = "review"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)

        def has_moves() -> object:
            return self.model.may_help and self.model.game.root.children

        self.command("review.run", "Review", self._start, "Ctrl+R", place=places.REVIEW, when=has_moves)
        self.command(
            "review.next_mistake",
            "Next mistake",
            partial(self._jump, forward=True),
            "Ctrl+Right",
            place=places.GO_TO,
            when=has_moves,
        )
        self.command(
            "review.previous_mistake",
            "Previous mistake",
            partial(self._jump, forward=False),
            "Ctrl+Left",
            place=places.GO_TO,
            when=has_moves,
        )

    def _start(self) -> None:
        from frontend.ui.review.panel import ReviewPanel

        panels = self.tab.side.panels
        panels.open("review")
        panel = panels.panel("review")
        assert isinstance(panel, ReviewPanel)
        panel.runner.start()

    def _jump(self, forward: bool) -> None:
        """A move that the user has marked as a mistake counts too."""
        from frontend.evaluation.accuracy import Judgement, judgement_of

        game, cursor = self.model.game, self.model.cursor
        detour, glyphs = game.path_from_main_line(cursor), {judgement.value for judgement in Judgement}
        ply = detour[0].ply if detour else cursor.ply
        nodes = game.main_line[ply + 1 :] if forward else reversed(game.main_line[: ply + bool(detour)])
        if mistake := next((node for node in nodes if judgement_of(node) or glyphs & set(node.notes.glyphs)), None):
            self.document.go_to(mistake)
        else:
            self.model.notices.inform(
                Message("No later move is marked as a mistake.")
                if forward
                else Message("No earlier move is marked as a mistake."),
                ABOUT_THE_POSITION,
            )
