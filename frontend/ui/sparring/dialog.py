"""The dialog Sparring: whose openings Pogon plays, how strongly, and on what terms."""

import random
from typing import Any

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QWidget

from frontend.config import settings as keys
from frontend.config.engine_list import BUILT_IN, HUMAN
from frontend.config.i18n import say, tr, tr_n
from frontend.config.settings import Setting
from frontend.game.outcome import Side
from frontend.game.rules import Rules
from frontend.library.filter_text import filter_text
from frontend.library.filters import Filter
from frontend.library.records import Overview, PlayerPage
from frontend.library.requests import GetOverview, GetPlayerPage
from frontend.message import Message, excerpt
from frontend.play.setup import Setup, Sparring
from frontend.required import required
from frontend.rules import rules_for
from frontend.text.outcomes import side_name
from frontend.ui.context import AppContext
from frontend.ui.controls import add_row, column, combo_box, plain_label, select
from frontend.ui.dialog import Dialog, form
from frontend.ui.library.filter_record import filter_record, recorded_filter
from frontend.ui.library.game_model import shown_name
from frontend.ui.library.name_field import PlayerField, text_field
from frontend.ui.play.choices import setup_from
from frontend.ui.play.clock_picker import ClockPicker
from frontend.ui.play.game_choice import GameChoice
from frontend.ui.play.pogon_picker import PogonPicker
from frontend.ui.play.side_picker import SidePicker
from frontend.ui.sparring.player_guide import games_text
from frontend.ui.widgets.add_on_offer import AddOnOffer
from frontend.ui.widgets.tiles import Tiles

_NOTE_LINES = 3


class SparringDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        context: AppContext,
        shown: Rules,
        prepared: list[tuple[str, Side]],
        games: Filter | None = None,
        offered: dict[Setting[Any], Any] | None = None,
    ) -> None:
        """`prepared` has each repertoire's family and side. `games` are a player's, and `offered` is from New game."""
        super().__init__(parent, tr("Sparring"), tr("Play"))
        self._context, self._prepared = context, prepared
        chosen = offered or {one: context.settings[one] for one in keys.NEW_GAME_CHOICES}
        self._scope = games or recorded_filter({"player": context.settings[keys.SPARRED_PLAYER]})
        self._page: PlayerPage | None = None
        """What the library has of the player, once it has answered."""
        self._problem: Message | None = None
        self._has_only_own_games = False
        self._is_strength_chosen = False
        self.rules = rules_for(rules_for(self._scope.game or (offered or {}).get(keys.NEW_GAME, shown.name)).family)
        self._choice = GameChoice(self.rules.name, only_families=True)
        self.game = self._choice.combo
        self.kind = combo_box([(tr("A player's openings"), False), (tr("My repertoire"), True)])
        self.name = text_field("Player in the library", PlayerField(context.library))
        self.name.setText(self._scope.player)
        self.note = plain_label(role="muted", wrap=True)
        self.note.setFixedHeight(_NOTE_LINES * self.fontMetrics().lineSpacing())
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.offer = AddOnOffer(context.add_ons, "games")
        self.offer.set_wanted(False)
        self.pogon = PogonPicker(context.settings, chosen[keys.NEW_OPPONENT.human_pace])
        self.side = SidePicker(context, chosen[keys.NEW_SIDE])
        rows = form()
        kinds = Tiles(self.kind, columns=2, height=44)
        add_row(rows, "Opponent", column(kinds, self.name, self.note, self.offer, spacing=4))
        add_row(rows, "Strength", self.pogon)
        add_row(rows, "Colour", self.side)
        self.clocks = ClockPicker(chosen, rows, has_odds=False)
        add_row(rows, "Game", self.game)
        self.fill(rows, self._choice.problem, fits_contents=True)
        self.kind.currentIndexChanged.connect(self._on_kind)
        self.name.textChanged.connect(self._look_up)
        self.side.combo.currentIndexChanged.connect(self._refresh)
        self.game.currentIndexChanged.connect(self._on_game)
        self.pogon.strength.activated.connect(self._keep_strength)
        self.accepted.connect(self._remember)
        context.library.changed.connect(self._survey)
        self._on_game()
        self._survey()
        self.name.setFocus()

    def setup(self) -> Setup:
        own, engines = keys.NEW_OPPONENT, self._context.engines
        pogon = next((spec for spec in engines.all() if spec.is_pogon and spec.plays(self.rules.family)), BUILT_IN)
        choices = {one: one.default for one in keys.NEW_GAME_CHOICES} | self.clocks.choices()
        choices |= self.pogon.choices(own) | {own.player: pogon.name, keys.NEW_PLAYER.player: HUMAN}
        choices[keys.NEW_PLAYER.name] = self._context.settings[keys.NEW_PLAYER.name]
        side = random.choice(self._possible_sides())
        setup = setup_from(choices.__getitem__, engines, self.rules, side)
        return setup.with_seat(side.other, setup.seats[side.other]._replace(sparring=self._sparring()))

    @property
    def _follows_repertoire(self) -> bool:
        return bool(self.kind.currentData())

    @property
    def _games(self) -> Filter:
        return self._scope._replace(player=self.name.text().strip(), game=self.rules.name)

    def _sparring(self) -> Sparring:
        if self._follows_repertoire:
            return Sparring(tr("Sparring: my repertoire"))
        names = required(self._page).names
        name = shown_name(names[0][0]) if len(names) == 1 else self._games.player
        return Sparring(tr("Sparring: {name}", name=excerpt(name)), games_text(self._games))

    def _has_openings(self, side: Side) -> bool:
        """Whether there is anything to follow when the user has this side."""
        if self._follows_repertoire:
            return (self.rules.family, side) in self._prepared
        return bool(self._page and self._page.tallies[side.other].games)

    def _possible_sides(self) -> list[Side]:
        return [side for side in self.side.sides if self._has_openings(side)]

    def _offer_a_possible_side(self) -> None:
        if not self._possible_sides() and (side := next(filter(self._has_openings, Side), None)) is not None:
            select(self.side.combo, side.name)
        self._refresh()

    def _on_kind(self) -> None:
        self.name.setVisible(not self._follows_repertoire)
        families = [family for family, _ in self._prepared]
        if self._follows_repertoire and families and self.rules.family not in families:
            select(self.game, families[0])
        self._offer_a_rating()
        self._offer_a_possible_side()

    def _on_game(self) -> None:
        self.rules = self._choice.rules() or self.rules
        self._is_strength_chosen = False
        self.side.offer(self.rules)
        self.clocks.offer(self.rules)
        self._look_up()

    def _survey(self) -> None:
        self._context.library.ask(self, GetOverview(), self._on_overview, self._on_failure)

    def _on_overview(self, overview: Overview) -> None:
        """The first collection is always My games. A player who was missing may have arrived with new games."""
        self._has_only_own_games = not any(one.games for one in overview.collections[1:])
        if self._page and not self._page.names:
            self._look_up()
        else:
            self._refresh()

    def _keep_strength(self) -> None:
        self._is_strength_chosen = True

    def _look_up(self) -> None:
        self._page = self._problem = None
        if self._games.player:
            self._context.library.ask(self, GetPlayerPage(self._games), self._on_found, self._on_failure)
        self._offer_a_rating()
        self._offer_a_possible_side()

    def _on_found(self, page: PlayerPage) -> None:
        if self._games.player:
            self._page = page
        if not self._follows_repertoire:
            self._offer_a_rating()
            self._offer_a_possible_side()

    def _on_failure(self, problem: Message) -> None:
        self._problem = problem
        self._refresh()

    def _offer_a_rating(self) -> None:
        """Chooses the player's latest rating, or else the user's own. A strength that the user has chosen stays."""
        if self._is_strength_chosen:
            return
        ratings = self._page.ratings if self._page and not self._follows_repertoire else []
        self.pogon.offer(self.rules.family, str(ratings[-1][1]) if ratings else "match")

    def _refresh(self) -> None:
        self.note.setText(self._about_repertoire() if self._follows_repertoire else self._about_player())
        is_missed = self._has_only_own_games or (self.offer.has_news and not self.offer.isHidden())
        is_of_use = not self._follows_repertoire and self.rules.family == self.offer.add_on.family
        self.offer.set_wanted(is_missed and is_of_use)
        self.confirm.setEnabled(bool(self._possible_sides()) and self.rules.name == self.game.currentData())

    def _about_repertoire(self) -> str:
        if self._possible_sides():
            return tr("Pogon plays into your lines, and sometimes leaves them with a move that people play.")
        if any(map(self._has_openings, Side)):
            return tr("You have no repertoire with this colour.")
        return tr("You have no repertoire yet. Add one in the training, under Repertoire.")

    def _about_player(self) -> str:
        page, games = self._page, self._games
        if not games.player and self._has_only_own_games:
            return tr("Pogon plays the openings of a player in the library, which has only your own games so far.")
        if not games.player:
            return tr("Pogon plays this player's openings as often as they do, and then plays on at their rating.")
        if page is None:
            return say(self._problem) if self._problem else tr("Looking…")
        if not page.names:
            return tr("No games were found for “{name}”.", name=excerpt(games.player))
        names = " · ".join(shown_name(name) for name, _ in page.names[:5])
        lines = [] if names == games.player else [excerpt(names)]
        counts = [
            f"{side_name(self.rules, side)}: {tr_n('{count} game', '{count} games', page.tallies[side].games)}"
            for side in Side
        ]
        lines.append(" · ".join([*counts, f"Elo {page.ratings[-1][1]}" if page.ratings else tr("No rating")]))
        if not self._possible_sides():
            lines.append(tr("They have no games against this colour."))
        elif (rest := games._replace(player="", game="")) != Filter():
            lines.append(excerpt(tr("Only these games count: {filter}", filter=filter_text(rest, self.rules))))
        return "\n".join(lines)

    def _remember(self) -> None:
        changes: dict[Setting[Any], Any] = {keys.NEW_OPPONENT.human_pace: self.pogon.pace.box.isChecked()}
        if not self._follows_repertoire:
            changes[keys.SPARRED_PLAYER] = filter_record(self._games)["player"]
        self._context.settings.update(changes)
