"""Starting a game, and what a player can do in one."""

from functools import partial

from frontend.config.i18n import tr
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.message import PotezaError, mark
from frontend.play.driver import Phase, Remote
from frontend.play.local_driver import LocalDriver
from frontend.play.setup import Setup
from frontend.ui import places
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.feature import Feature, Frame
from frontend.ui.tab_model import TabModel


class PlayCommands(Feature):
    name = "play"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)

        def user_plays() -> bool:
            driver = self.driver
            return driver.is_live and bool(driver.user_sides) and (driver.remote is None or driver.remote.has_begun)

        def can_start_here() -> bool:
            return self.driver.permissions.edit and self.model.cursor.position.outcome() is None

        self.window_command("play.new_game", "New game…", self._new_game, "Ctrl+N", place=places.NEW_GAMES)
        self._play = self.window_command(
            "play.computer", "Play the computer", self._play_the_computer, place=places.NEW_GAMES
        )
        self.command(
            "play.play_on",
            "Play on from here…",
            self._play_on,
            "Ctrl+Shift+N",
            place=places.NEW_GAMES,
            when=can_start_here,
        )
        self.command(
            "play.rematch", "Rematch", self._rematch, place=places.NEW_GAMES, when=lambda: self.driver.can_rematch
        )
        self.command(
            "play.take_back",
            "Take back",
            lambda: self.driver.take_back(),
            "Ctrl+Backspace",
            place=places.DURING_THE_GAME,
            when=lambda: self.driver.permissions.take_back,
        )
        self.command("play.hint", "Hint", self._hint, "Ctrl+H", place=places.DURING_THE_GAME, when=self._can_hint)
        self.command(
            "play.move_now",
            "Move now",
            lambda: self.driver.move_now(),
            "Ctrl+M",
            place=places.DURING_THE_GAME,
            when=lambda: self.driver.can_hurry,
        )
        self.command(
            "play.pause",
            "Pause",
            lambda: self.driver.resume() if self.driver.phase is Phase.PAUSED else self.driver.pause(),
            "Ctrl+P",
            place=places.DURING_THE_GAME,
            when=lambda: self.driver.permissions.pause,
            checked=lambda: self.driver.phase is Phase.PAUSED,
        )
        self.command(
            "play.offer_draw",
            "Offer draw",
            lambda: self.driver.offer_draw(),
            place=places.DURING_THE_GAME,
            when=user_plays,
        )
        self.command(
            "play.resign", "Resign", lambda: self.driver.resign(), place=places.DURING_THE_GAME, when=user_plays
        )
        self.command(
            "play.declare",
            "Declare a win",
            lambda: self.driver.declare_win(),
            place=places.DURING_THE_GAME,
            when=self._is_users_turn,
            offered=lambda: self.rules.has_declaration,
        )
        self.command(
            "play.take_over",
            "Take over from the engine",
            lambda: self.driver.take_over(),
            place=places.DURING_THE_GAME,
            when=lambda: self.driver.permissions.change_players and self.driver.engines,
        )
        self.command(
            "play.hand_over",
            "Hand over to an engine",
            lambda: self.driver.hand_over(),
            place=places.DURING_THE_GAME,
            when=lambda: self.driver.permissions.change_players and user_plays(),
        )
        self.command("play.resume", "Resume", lambda: self.driver.resume(), place=None)
        self.command(
            "play.back_to_game",
            "Back to the game",
            lambda: self.document.go_to(self.driver.head or self.model.cursor),
            place=None,
        )
        self.command("play.stop_exercise", "Stop the exercise", lambda: self.model.end_exercise(), place=None)
        play = self.window_command("play.show", "Go to my game", self._show_play)
        study = self.window_command("play.study", "Go to the study board", self._show_study)
        self.tabs.rail.add(play, mark("rail|Play"), "play", 10)
        self.tabs.rail.add(study, mark("rail|Study"), "study", 20)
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
            self.tabs.new_game(self.rules.start(), Setup()).side.panels.open("comment")

    def _choose_buttons(self) -> None:
        """The few commands that the current tab shows below its notation."""
        driver, primary = self.driver, []
        if driver is not self.model.game_driver:
            shown = ["play.stop_exercise"]
        elif driver.is_drill:
            shown = (
                ["analysis.toggle"]
                if driver.permissions.engine_help
                else ["play.hint", "training.answer_button", "training.suspend_button"]
            )
        elif driver.phase is Phase.OVER:
            shown = ["play.rematch", "review.run", "analysis.toggle"]
            primary = shown[:2] if driver.is_at_head else []
        elif driver.remote and driver.is_at_head:
            shown, primary = self._remote_buttons(driver.remote), ["play.resume"]
        elif not self.model.game.root.children and not self.model.is_contest:
            shown = ["play.new_game", "files.open", "analysis.toggle"]
        elif not self.model.is_contest and (not driver.is_live or driver.is_at_head):
            shown = ["play.take_back" if driver.is_live else "play.play_on", "analysis.toggle", "review.run"]
        elif not driver.is_at_head:
            shown = ["play.back_to_game", "analysis.toggle"]
        elif driver.phase is Phase.PAUSED:
            shown, primary = ["play.resume", "play.take_back", "analysis.toggle"], ["play.resume"]
        elif not driver.user_sides:
            shown = ["play.move_now", "play.pause"]
        else:
            shown = [
                "play.take_back",
                "play.hint",
                "play.declare" if self._may_declare() else "play.offer_draw",
                "play.resign",
            ]
        self.tab.side.buttons.show_actions([*map(self.commands.action, shown)], [*map(self.commands.action, primary)])

    def _remote_buttons(self, remote: Remote) -> list[str]:
        if self.driver.phase is Phase.PAUSED:
            return ["play.resume"]
        if not self.driver.user_sides:
            return ["analysis.toggle"] if self.model.game.root.children else []
        claim = "play.declare" if self._may_declare() else "play.offer_draw"
        return (
            ["play.take_back", *["play.hint"] * self.model.may_help, claim, "play.resign"] if remote.has_begun else []
        )

    def _connect(self, tab: GameTab) -> None:
        tab.side.invitation.offer(self._play)
        tab.model.player_wanted.connect(partial(self._choose_player, tab.model))

    def _is_users_turn(self) -> bool:
        head = self.driver.head
        return self.driver.is_live and head is not None and head.position.side in self.driver.user_sides

    def _may_declare(self) -> bool:
        try:
            return self._is_users_turn() and bool(self.driver.position.declare())
        except PotezaError:
            return False

    def _can_hint(self) -> bool:
        return self.driver.has_hint or (self.model.may_help and self.driver.can_move)

    def _hint(self) -> None:
        from frontend.ui.analysis.hint import Hint

        self.driver.hint() if self.driver.has_hint else self.tab.helper(Hint).ask()

    def _new_game(self) -> None:
        from frontend.ui.play.new_game import NewGameDialog

        dialog = NewGameDialog(self.window, self.context, self.driver.position)
        self.ask(dialog, lambda: self.tabs.new_game(dialog.start(), dialog.setup()))

    def _play_the_computer(self) -> None:
        """In a position that has been set up, the user takes the side to move."""
        from frontend.ui.play.choices import against_the_computer

        model, root = self.model, self.model.game.root
        is_set_up = not (model.is_blank or root.children or model.is_contest or model.driver.outcome)
        setup = against_the_computer(
            self.settings, self.context.engines, self.rules, root.position.side if is_set_up else None
        )
        if is_set_up:
            self.begin_here(model, setup)
        else:
            self.tabs.new_game(root.position if model.is_blank else self.rules.start(), setup)

    def _play_on(self) -> None:
        from frontend.ui.play.new_game import NewGameDialog

        model, node = self.model, self.model.cursor
        dialog = NewGameDialog(self.window, self.context, node.position, playing_on=True)

        def begin() -> None:
            if model.game_driver.remote and model.game_driver.can_rematch:  # This tab keeps the link to the opponent.
                self.tabs.new_game(model.rules.read_position(node.position.fen()), dialog.setup())
            else:
                model.document.go_to(node)
                self.begin_here(model, dialog.setup())

        self.ask(dialog, begin)

    def begin_here(self, model: TabModel, setup: Setup) -> None:
        model.end_exercise()
        driver = LocalDriver.playing_on(model.document, setup, self.context.engine_service, model.driver)
        model.set_driver(driver)
        driver.resume()

    def _rematch(self) -> None:
        """It gets a tab of its own, so the finished game stays open for review."""
        driver = self.driver
        if driver.setup and driver.start:
            start: Position = self.rules.read_position(driver.start.position.fen())
            self.tabs.new_game(start, driver.setup.swapped())
        else:
            driver.ask_for_rematch()

    def _choose_player(self, model: TabModel, side: Side) -> None:
        from frontend.ui.play.seat import SeatDialog

        title, driver = tr("Who plays {side}?", side=tr(model.rules.side_names[side])), model.driver
        dialog = SeatDialog(self.window, self.context, model.rules, title)
        self.ask(dialog, lambda: driver.replace_player(side, dialog.picker.seat()))
