"""Starting a sparring game, and giving each sparring engine its guide."""

from typing import TYPE_CHECKING, Any

from frontend.config.settings import Setting
from frontend.game.outcome import Side
from frontend.game.rules import Rules
from frontend.play.setup import Setup, Sparring
from frontend.ui import places
from frontend.ui.library.commands import LibraryCommands
from frontend.ui.open_games.feature import Feature, Frame
from frontend.ui.play.commands import PlayCommands
from frontend.ui.training.commands import TrainingCommands

if TYPE_CHECKING:
    from frontend.library.filters import Filter
    from frontend.play.guide import Guide


class SparringCommands(Feature):
    name = "sparring"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self.window_command("sparring.player", "Spar against a player…", self._ask, place=places.TRAINING)
        self.window_command(
            "sparring.repertoire",
            "Spar with my repertoire…",
            lambda: self._ask(follows_repertoire=True),
            place=places.TRAINING,
        )
        play = self.feature(PlayCommands)
        play.sparring_wanted.connect(lambda choices: self.commands.attempt(lambda: self._ask(offered=choices)))
        play.rematch_terms = self._rematch_terms
        self.feature(LibraryCommands).sparring_wanted.connect(
            lambda games: self.commands.attempt(lambda: self._ask(games=games))
        )
        self.context.engine_service.make_guide = self._guide

    def _ask(
        self,
        follows_repertoire: bool = False,
        games: "Filter | None" = None,
        offered: dict[Setting[Any], Any] | None = None,
    ) -> None:
        from frontend.ui.sparring.dialog import SparringDialog

        dialog = SparringDialog(self.window, self.context, self.rules, self._prepared(), games, offered)
        dialog.kind.setCurrentIndex(follows_repertoire)
        self.ask(dialog, lambda: self.tabs.new_game(dialog.rules.start(), dialog.setup()))

    def _prepared(self) -> list[tuple[str, Side]]:
        """Returns the family and the side of each of the user's repertoires."""
        from frontend.training.deck import has_deck
        from frontend.training.repertoires import repertoires

        listed = repertoires(self.feature(TrainingCommands).trainer.service.deck) if has_deck() else []
        return [(one.game, one.side) for one in listed]

    def _rematch_terms(self, setup: Setup, rules: Rules) -> Setup:
        """The colours are swapped, unless the user would then have no repertoire to spar with."""
        for side, seat in zip(Side, setup.seats, strict=True):
            if seat.sparring and not seat.sparring.games and (rules.family, side) not in self._prepared():
                return setup
        return setup.swapped()

    def _guide(self, sparring: Sparring, side: Side, rating: int) -> "Guide":
        from frontend.ui.sparring.player_guide import PlayerGuide
        from frontend.ui.sparring.repertoire_guide import RepertoireGuide

        if sparring.games:
            return PlayerGuide(self.context.library, sparring.games, side)
        return RepertoireGuide(self.context, self.feature(TrainingCommands).trainer.service.deck, side.other, rating)
