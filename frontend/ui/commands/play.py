"""Starting a game, and what a player can do in one."""

from PyQt6.QtGui import QAction

from frontend.config.i18n import tr
from frontend.engines.failure import Failure
from frontend.game.outcome import Ending, Outcome, Side
from frontend.message import Message, PotezaError, mark
from frontend.play.players import EnginePlayer
from frontend.play.referee import Referee, State
from frontend.ui.commands.hint import Hint
from frontend.ui.commands.parts import Commands, Parts

_PASSING_NOTICES = ("move", "draw", "news", "resume", "problem")


class PlayCommands(Commands):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        session, menu, command = self.session, self.menus.game, self.menus.command
        self.hint = Hint(parts)
        self._new = command(menu, "New game…", self.new_game, "Ctrl+N")
        menu.addSeparator()
        self._take_back = command(
            menu,
            "Take back",
            session.take_back,
            "Ctrl+Backspace",
            enabled=lambda: session.referee and session.referee.can_take_back,
        )
        self._hint = command(menu, "Hint", self.hint.ask, "Ctrl+H", enabled=lambda: session.can_move)
        self._move_now = command(menu, "Move now", self._hurry, "Ctrl+M", enabled=self._thinker)
        self._pause = command(
            menu, "Pause", self._toggle_pause, "Ctrl+P", enabled=lambda: session.is_live, checked=self._is_paused
        )
        self._draw = command(menu, "Offer draw", self._offer_draw, enabled=self._human_plays)
        self._resign = command(menu, "Resign", self._ask_to_resign, enabled=self._human_plays)
        self._declare = command(
            menu,
            "Declare a win",
            lambda: self._referee.conclude(session.game.head.position.declare()),
            enabled=lambda: session.is_live and self._referee.side in self._referee.humans,
            offered=lambda rules: rules.has_declaration,
        )
        menu.addSeparator()
        self._go_on = command(None, "Resume", self._resume)
        self._return = command(None, "Back to the game", lambda: session.show(session.game.head))
        self.study_buttons: list[QAction] = []
        for action in (
            self._new,
            self._return,
            self._go_on,
            self._take_back,
            self._hint,
            self._move_now,
            self._pause,
            self._draw,
            self._declare,
            self._resign,
        ):
            parts.side.add_button(action)
        session.changed.connect(self._choose_buttons)
        session.seated.connect(self._on_seated)
        session.moved.connect(lambda: self.notices.clear(*_PASSING_NOTICES))
        session.replaced.connect(lambda: self.notices.clear(*_PASSING_NOTICES, "engine", "options", "damage"))
        session.replaced.connect(lambda: parts.board.set_flipped(False))
        session.engine_failed.connect(self._on_failure)

    @property
    def _referee(self) -> Referee:
        assert self.session.referee, "the command is enabled only during play"
        return self.session.referee

    def new_game(self) -> None:
        from frontend.ui.dialogs.new_game import NewGameDialog

        dialog = NewGameDialog(self.parts.window, self.context)
        self.parts.ask(dialog, lambda: self.session.new_game(dialog.start(), dialog.setup()))

    def _choose_buttons(self) -> None:
        session, referee = self.session, self.session.referee
        if not (referee and session.is_live):
            shown = [self._new, *self.study_buttons]
        elif not session.at_head:
            shown = [self._return, *self.study_buttons[:2]]
        elif self._is_paused():
            shown = [self._new, self._go_on, self._take_back]
        elif not referee.humans:
            shown = [self._new, self._move_now, self._pause]
        elif session.game.head is session.game.root:
            shown = [self._new, self._hint]
        else:
            shown = [self._take_back, self._hint, self._declare if self._may_declare() else self._draw, self._resign]
        self.parts.side.show_buttons(shown)
        if referee and referee.state is State.AWAITING_MOVE:
            self.notices.clear("engine")

    def _may_declare(self) -> bool:
        try:
            return self.session.can_move and bool(self.session.game.head.position.declare())
        except PotezaError:
            return False

    def _on_seated(self) -> None:
        referee = self.session.referee
        if referee and len(referee.humans) == 1:
            self.parts.board.set_flipped(referee.humans == [Side.SECOND])
        for player in self.session.engine_players():
            if not player.property("watched"):
                player.setProperty("watched", True)
                player.engine.ready.connect(self._report_options)

    def _report_options(self) -> None:
        problems = [problem for player in self.session.engine_players() for problem in player.engine.option_problems]
        if problems and self.session.referee and len(self.session.game.head.path()) < 2:
            self.notices.problems(problems, key="options")

    def _is_paused(self) -> bool:
        return self.session.referee is not None and self.session.referee.state is State.PAUSED

    def _human_plays(self) -> bool:
        return self.session.is_live and bool(self._referee.humans)

    def _thinker(self) -> EnginePlayer | None:
        mover = self._referee.mover if self.session.is_live and not self._is_paused() else None
        return mover if isinstance(mover, EnginePlayer) else None

    def _hurry(self) -> None:
        if thinker := self._thinker():
            thinker.engine.move_now()

    def _resume(self) -> None:
        if referee := self.session.referee:
            self.session.show(self.session.game.head)
            referee.resume()

    def _toggle_pause(self) -> None:
        if self._is_paused():
            self._resume()
        else:
            self._referee.pause()

    def _asker(self) -> Side:
        referee = self._referee
        return referee.side if referee.side in referee.humans else referee.side.other

    def _side_name(self, side: Side) -> Message:
        return Message(self.session.game.rules.side_names[side])

    def _ask_to_resign(self) -> None:
        referee, side = self._referee, self._asker()
        question = Message("Does {side} really resign?", side=self._side_name(side))
        self.notices.news(
            question, "draw", [(mark("Resign"), lambda: referee.resign(side)), (mark("Cancel"), lambda: None)]
        )

    def _offer_draw(self) -> None:
        referee, side = self._referee, self._asker()
        opponent = referee.players[side.other]

        def agree() -> None:
            referee.conclude(Outcome(None, Ending.AGREEMENT))

        if not isinstance(opponent, EnginePlayer):
            offer = Message("{side} offers a draw.", side=self._side_name(side))
            self.notices.news(offer, "draw", [(mark("Accept"), agree), (mark("Decline"), lambda: None)])
        elif opponent.accepts_draw():
            agree()
        else:
            self.notices.news(Message("{engine} declines the draw.", engine=opponent.name), "draw")

    def _on_failure(self, side: Side, failure: Failure) -> None:
        offers = [(mark("Restart"), self._resume), (mark("Another engine…"), lambda: self.choose_player(side))]
        self.notices.problem(failure.message, "engine", offers)

    def choose_player(self, side: Side) -> None:
        from frontend.ui.dialogs.seat import SeatDialog

        title = tr("Who plays {side}?", side=self._side_name(side))
        dialog = SeatDialog(self.parts.window, self.context, title)
        self.parts.ask(dialog, lambda: self.session.seat(side, dialog.picker.seat()))
