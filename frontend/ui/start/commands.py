"""Puts the first screen beside each empty board."""

from functools import partial

from PyQt6.QtWidgets import QWidget

from frontend.config import settings as keys
from frontend.play.local_driver import as_contest
from frontend.play.setup import Setup
from frontend.rules import rules_for
from frontend.ui.files.commands import FileCommands
from frontend.ui.open_games.feature import Feature, Frame
from frontend.ui.start.first_screen import FirstScreen, Wishes
from frontend.ui.start.last_game import LastGame
from frontend.ui.tab_model import Pane, TabModel


def _is_empty(model: TabModel) -> bool:
    root, driver = model.game.root, model.driver
    is_in_use = root.children or root.notes.comments or model.driver.seats.is_contest or model.is_beside_book
    return not (is_in_use or model.is_for_study or model.game.outcome or driver.outcome or driver.exercise)


class StartCommands(Feature):
    name = "start"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self.pane(Pane(_is_empty, self._make_screen))

    def _make_screen(self, model: TabModel) -> QWidget:
        attempt = self.commands.attempt
        wishes = Wishes(
            self.commands.run,
            lambda: attempt(self._change_terms),
            lambda name: attempt(partial(self._show_board, name)),
            lambda game: attempt(partial(self._take_up, game)),
        )
        return FirstScreen(model, wishes)

    def _change_terms(self) -> None:
        from frontend.ui.play.choices import computer_choices
        from frontend.ui.play.commands import PlayCommands
        from frontend.ui.play.new_game import NewGameDialog

        model, is_set_up = self.model, not self.model.is_blank
        offered = computer_choices(self.settings) | {keys.NEW_GAME: self.rules.name}
        dialog = NewGameDialog(self.window, self.context, model.game.root.position, is_set_up, offered)
        if is_set_up:
            self.ask(dialog, lambda: self.feature(PlayCommands).begin_here(model, as_contest(dialog.setup())))
        else:
            self.ask(dialog, lambda: self.tabs.new_game(dialog.start(), as_contest(dialog.setup())))

    def _show_board(self, name: str) -> None:
        self.tabs.new_game(rules_for(name).start(), Setup())

    def _take_up(self, game: LastGame) -> None:
        self.feature(FileCommands).open(game.path)
        if game.command:
            self.commands.refresh()
            self.commands.run(game.command)
