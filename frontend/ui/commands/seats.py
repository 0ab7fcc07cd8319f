"""Playing on from any position, and changing places with an engine."""

from frontend.game.outcome import Side
from frontend.play.setup import Seat
from frontend.ui.commands.parts import Commands, Parts
from frontend.ui.commands.play import PlayCommands


class SeatCommands(Commands):
    def __init__(self, parts: Parts, play: PlayCommands) -> None:
        super().__init__(parts)
        session, menu, command = self.session, self.menus.game, self.menus.command
        self._play = play
        self._taken_over: list[tuple[Side, Seat]] = []
        self.play_on = command(
            menu,
            "Play on from here…",
            self._play_on,
            "Ctrl+Shift+N",
            enabled=lambda: session.node.position.outcome() is None,
        )
        command(
            menu,
            "Take over from the engine",
            self._take_over,
            enabled=lambda: session.is_live and session.engine_players(),
        )
        command(
            menu, "Hand over to an engine", self._hand_over, enabled=lambda: session.is_live and session.referee.humans
        )
        menu.addSeparator()
        session.replaced.connect(self._taken_over.clear)

    def _play_on(self) -> None:
        from frontend.ui.dialogs.new_game import NewGameDialog

        node, dialog = self.session.node, NewGameDialog(self.parts.window, self.context, playing_on=True)

        def begin() -> None:
            self._taken_over.clear()
            self.session.show(self.session.game.survivor(node))
            self.session.play_on(dialog.setup())

        self.parts.ask(dialog, begin)

    def _take_over(self) -> None:
        """The side to move if an engine has it, and otherwise the other."""
        side = self.session.game.head.position.side
        side = side if self.session.setup.seats[side].engine else side.other
        self._taken_over.append((side, self.session.setup.seats[side]))
        self.session.seat(side, Seat())

    def _hand_over(self) -> None:
        """Back to the engine that it was taken from, or to one that the user chooses."""
        side = self.session.game.head.position.side
        if self._taken_over:
            self.session.seat(*self._taken_over.pop())
        else:
            self._play.choose_player(side.other if self.session.setup.seats[side].engine else side)
