"""The add-ons that are offered where an opponent is chosen."""

from frontend.game.rules import Rules
from frontend.required import required
from frontend.ui.context import AppContext
from frontend.ui.play.seat import SeatPicker
from frontend.ui.widgets.add_on_offer import AddOnOffer


class OpponentOffers(AddOnOffer):
    """Offers Stockfish while that is missing. It also puts the offer of Maia under Pogon's rating in the picker."""

    def __init__(self, context: AppContext, picker: SeatPicker, rules: Rules) -> None:
        super().__init__(context.add_ons, "stockfish", can_decline=True)
        self._engines, self._picker, self._rules = context.engines, picker, rules
        self.maia = AddOnOffer(context.add_ons, "maia", can_decline=True)
        required(picker.layout()).addWidget(self.maia)
        picker.changed.connect(self._follow_choice)
        context.add_ons.contents_changed.connect(self._list_engines)
        self._follow_choice()

    def offer(self, rules: Rules) -> None:
        self._rules = rules
        self._follow_choice()

    def _follow_choice(self) -> None:
        stockfish, opponent = map(self._engines.named, (self.add_on.title, self._picker.player.currentData() or ""))
        self.set_wanted(self._rules.family == self.add_on.family and not (stockfish and stockfish.arguments()))
        self.maia.set_wanted(self._rules.name == self.maia.add_on.family and bool(opponent and opponent.is_pogon))

    def _list_engines(self, name: str) -> None:
        if name == self.add_on.name:
            self._picker.offer(self._rules)
            self._follow_choice()
