"""Starting a game, and what a player can do in one."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import tr
from frontend.game.outcome import Side
from frontend.game.rules import Rules
from frontend.message import mark
from frontend.play.driver import Phase
from frontend.play.local_driver import LocalDriver, as_contest
from frontend.play.setup import Setup
from frontend.ui import places
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.feature import Feature, Frame
from frontend.ui.tab_model import Pane, TabModel


def _is_empty_study_board(model: TabModel) -> bool:
    root = model.game.root
    return model.is_for_study and not (root.children or root.notes.comments or model.is_contest)


class PlayCommands(Feature):
    name = "play"

    sparring_wanted = pyqtSignal(dict)
    """Emitted with New game's choices, when the user turns from there to a sparring game."""

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self.rematch_terms: Callable[[Setup, Rules], Setup] = lambda setup, rules: setup.swapped()
        """Returns the terms of a rematch, given those of the finished game."""

        def can_start_here() -> bool:
            return self.driver.permissions.edit and self.model.cursor.position.outcome() is None

        self.window_command("play.new_game", "New game…", self._new_game, "Ctrl+N", place=places.NEW_GAMES)
        self.window_command("play.computer", "Play the computer", self._play_the_computer, place=places.NEW_GAMES)
        self.window_command("play.two_players", "Two players", self._two_players, place=places.NEW_GAMES)
        self.command(
            "play.play_on",
            "Play on from here…",
            self._play_on,
            "Ctrl+Shift+N",
            place=places.NEW_GAMES,
            when=can_start_here,
        )
        self.command("play.rematch", "Rematch", self._rematch, place=places.NEW_GAMES, when=self._can_rematch)
        during = places.DURING_THE_GAME
        self.driver_command("play.take_back", "Take back", "Ctrl+Backspace", place=during)
        self.command("play.hint", "Hint", self._hint, "Ctrl+H", place=during, when=self._can_hint)
        self.driver_command("play.move_now", "Move now", "Ctrl+M", place=during)
        self.command(
            "play.pause",
            "Pause",
            lambda: self.driver.do("play.resume" if self.driver.phase is Phase.PAUSED else "play.pause"),
            "Ctrl+P",
            place=during,
            when=lambda: self.driver.can("play.pause"),
            checked=lambda: self.driver.phase is Phase.PAUSED,
        )
        self.driver_command("play.offer_draw", "Offer draw", place=during)
        self.driver_command("play.resign", "Resign", place=during)
        self.driver_command("play.declare", "Declare a win", place=during, offered=lambda: self.rules.has_declaration)
        self.driver_command("play.claim_draw", "Claim a draw")
        self.driver_command("play.claim_win", "Claim the win", offered=lambda: self.driver.can("play.claim_win"))
        self.driver_command("play.take_over", "Take over from the engine", place=during)
        self.driver_command("play.hand_over", "Hand over to an engine", place=during)
        self.driver_command("play.resume", "Resume", place=None)
        self.command(
            "play.back_to_game",
            "Back to the game",
            lambda: self.document.go_to(self.driver.head or self.model.cursor),
            place=None,
        )
        play = self.window_command("play.show", "Go to my game", self._show_play)
        study = self.window_command("play.study", "Go to the study board", self._show_study)
        self.tabs.rail.add(play, mark("rail|Play"), "play", 10)
        self.tabs.rail.add(study, mark("rail|Study"), "study", 20)
        self.pane(Pane(_is_empty_study_board, self._study_pane))
        self.tabs.for_each(self._connect)
        self.tabs.changed.connect(self._choose_buttons)

    def _last_of(self, section: str) -> GameTab | None:
        return next((page for page in self.tabs.recent if isinstance(page, GameTab) and page.section == section), None)

    def _show_play(self) -> None:
        self.tabs.show_tab(self._last_of("play.show") or self.tabs.new_tab())

    def _show_study(self) -> None:
        if tab := self._last_of("play.study"):
            self.tabs.show_tab(tab)
        else:
            self.tabs.new_game(self.rules.start(), Setup()).model.set_for_study(True)

    def _study_pane(self, model: TabModel) -> QWidget:
        from frontend.ui.play.study_pane import StudyPane

        return StudyPane(self.commands.run)

    def _choose_buttons(self) -> None:
        """Shows the commands that the driver names. One that a feature suggests takes the first place."""
        buttons, main, _ = self.driver.actions()
        if suggested := next((id for id, is_due in self.tabs.suggestions.items() if is_due()), None):
            buttons, main = [suggested, *[id for id in buttons if id != suggested][-2:]], [suggested]
        self.tab.side.buttons.show_actions([*map(self.commands.action, buttons)], [*map(self.commands.action, main)])

    def _connect(self, tab: GameTab) -> None:
        tab.model.player_wanted.connect(partial(self._choose_player, tab.model))

    def _can_hint(self) -> bool:
        return self.driver.can("play.hint") or (self.model.may_help and self.driver.can_move)

    def _hint(self) -> None:
        from frontend.ui.analysis.hint import Hint

        self.driver.do("play.hint") if self.driver.can("play.hint") else self.tab.helper(Hint).ask()

    def _new_game(self) -> None:
        from frontend.ui.play.new_game import NewGameDialog

        dialog = NewGameDialog(self.window, self.context, self.driver.position)
        dialog.sparring_wanted.connect(self.sparring_wanted)
        self.ask(dialog, lambda: self.tabs.new_game(dialog.start(), as_contest(dialog.setup())))

    def _play_the_computer(self) -> None:
        """In a position that has been set up, the user takes the side to move."""
        from frontend.ui.play.choices import against_the_computer

        model, root = self.model, self.model.game.root
        is_set_up = not (
            model.is_blank or root.children or model.is_contest or model.game.outcome or model.driver.outcome
        )
        setup = against_the_computer(
            self.settings, self.context.engines, self.rules, root.position.side if is_set_up else None
        )
        if is_set_up:
            self.begin_here(model, setup)
        else:
            self.tabs.new_game(root.position if model.is_blank else self.rules.start(), setup)

    def _two_players(self) -> None:
        model = self.model
        self.tabs.new_game(model.game.root.position if model.is_blank else self.rules.start(), as_contest(Setup()))

    def _play_on(self) -> None:
        from frontend.ui.play.new_game import NewGameDialog

        model, node = self.model, self.model.cursor
        dialog = NewGameDialog(self.window, self.context, node.position, playing_on=True)

        def begin() -> None:
            if model.driver.can("play.rematch"):  # This tab keeps the link to the opponent.
                self.tabs.new_game(model.rules.read_position(node.position.fen()), as_contest(dialog.setup()))
            else:
                model.document.go_to(node)
                self.begin_here(model, as_contest(dialog.setup()))

        self.ask(dialog, begin)

    def begin_here(self, model: TabModel, setup: Setup) -> None:
        driver = LocalDriver.playing_on(model.document, setup, self.context.engine_service, model.driver)
        model.set_driver(driver)
        driver.resume()

    def _can_rematch(self) -> bool:
        driver = self.driver
        return driver.can("play.rematch") or (driver.phase is Phase.OVER and driver.seats.setup is not None)

    def _rematch(self) -> None:
        """The new game gets a tab of its own, so that the finished one stays open for review."""
        seats = self.driver.seats
        if seats.setup and seats.start:
            start = self.rules.read_position(seats.start.position.fen())
            self.tabs.new_game(start, self.rematch_terms(seats.setup, self.rules))
        else:
            self.driver.do("play.rematch")

    def _choose_player(self, model: TabModel, side: Side) -> None:
        from frontend.ui.play.seat_dialog import SeatDialog

        title, driver = tr("Who plays {side}?", side=tr(model.rules.side_names[side])), model.driver
        dialog = SeatDialog(self.window, self.context, model.rules, title)
        self.ask(dialog, lambda: driver.seats.replace_player(side, dialog.picker.seat()))
