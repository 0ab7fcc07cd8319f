"""Starting a game, and what a player can do in one."""

from functools import partial

from frontend.config.i18n import tr
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.message import PotezaError
from frontend.play.driver import Phase, Remote
from frontend.play.local_driver import LocalDriver
from frontend.play.setup import Setup
from frontend.ui.commands import Commands
from frontend.ui.menus import Menus
from frontend.ui.tab.game_tab import GameTab
from frontend.ui.tab.model import TabModel
from frontend.ui.tabs.tab_set import TabSet


class PlayCommands(Commands):
    def __init__(self, tabs: TabSet, menus: Menus) -> None:
        super().__init__(tabs, menus)
        menu, command = menus.game, menus.command

        def user_plays() -> bool:
            driver = self.driver
            return driver.is_live and bool(driver.user_sides) and (driver.remote is None or driver.remote.has_begun)

        def can_start_here() -> bool:
            return self.driver.permissions.edit and self.model.cursor.position.outcome() is None

        command(menu, "New game…", self._new_game, "Ctrl+N")
        self._play = command(menu, "Play the computer", self._play_the_computer)
        command(menu, "Play on from here…", self._play_on, "Ctrl+Shift+N", enabled=can_start_here)
        command(menu, "Rematch", self._rematch, enabled=lambda: self.driver.can_rematch)
        during = menus.submenu(menu, "During the game")
        command(
            during,
            "Take back",
            lambda: self.driver.take_back(),
            "Ctrl+Backspace",
            enabled=lambda: self.driver.permissions.take_back,
        )
        command(during, "Hint", self._hint, "Ctrl+H", enabled=self._can_hint)
        command(during, "Move now", lambda: self.driver.move_now(), "Ctrl+M", enabled=lambda: self.driver.can_hurry)
        command(
            during,
            "Pause",
            lambda: self.driver.resume() if self.driver.phase is Phase.PAUSED else self.driver.pause(),
            "Ctrl+P",
            enabled=lambda: self.driver.permissions.pause,
            checked=lambda: self.driver.phase is Phase.PAUSED,
        )
        command(during, "Offer draw", lambda: self.driver.offer_draw(), enabled=user_plays)
        command(during, "Resign", lambda: self.driver.resign(), enabled=user_plays)
        command(
            during,
            "Declare a win",
            lambda: self.driver.declare_win(),
            enabled=self._is_users_turn,
            offered=lambda: self.rules.has_declaration,
        )
        during.addSeparator()
        command(
            during,
            "Take over from the engine",
            lambda: self.driver.take_over(),
            enabled=lambda: self.driver.permissions.change_players and self.driver.engines,
        )
        command(
            during,
            "Hand over to an engine",
            lambda: self.driver.hand_over(),
            enabled=lambda: self.driver.permissions.change_players and user_plays(),
        )
        menu.addSeparator()
        command(None, "Resume", lambda: self.driver.resume())
        command(None, "Back to the game", lambda: self.document.go_to(self.driver.head or self.model.cursor))
        command(None, "Stop the exercise", lambda: self.model.end_exercise())
        tabs.for_each(self._connect)

    def choose_buttons(self) -> None:
        """The few commands that the current tab shows below its notation."""
        driver, primary = self.driver, []
        if driver is not self.model.game_driver:
            shown = ["Stop the exercise"]
        elif driver.is_drill:
            shown = ["Analyse"] if driver.permissions.engine_help else ["Hint", "Answer", "Suspend"]
        elif driver.phase is Phase.OVER:
            shown = ["Rematch", "Review", "Analyse"]
            primary = shown[:2] if driver.is_at_head else []
        elif driver.remote and driver.is_at_head:
            shown, primary = self._remote_buttons(driver.remote), ["Resume"]
        elif not self.model.game.root.children and not self.model.is_contest:
            shown = ["New game…", "Open…", "Analyse"]
        elif not self.model.is_contest and (not driver.is_live or driver.is_at_head):
            shown = ["Take back" if driver.is_live else "Play on from here…", "Analyse", "Review"]
        elif not driver.is_at_head:
            shown = ["Back to the game", "Analyse"]
        elif driver.phase is Phase.PAUSED:
            shown, primary = ["Resume", "Take back", "Analyse"], ["Resume"]
        elif not driver.user_sides:
            shown = ["Move now", "Pause"]
        else:
            shown = ["Take back", "Hint", "Declare a win" if self._may_declare() else "Offer draw", "Resign"]
        self.tab.side.buttons.show_actions([*map(self.menus.action, shown)], [*map(self.menus.action, primary)])

    def _remote_buttons(self, remote: Remote) -> list[str]:
        if self.driver.phase is Phase.PAUSED:
            return ["Resume"]
        if not self.driver.user_sides:
            return ["Analyse"] if self.model.game.root.children else []
        claim = "Declare a win" if self._may_declare() else "Offer draw"
        return ["Take back", *["Hint"] * self.model.may_help, claim, "Resign"] if remote.has_begun else []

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
