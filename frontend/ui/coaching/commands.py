"""The commands that ask the coach, and the coach's place in a game."""

import weakref
from functools import partial
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QWidget

from frontend.game.rules import NULL_MOVE, Position
from frontend.required import required
from frontend.ui import places
from frontend.ui.editing.commands import EditCommands
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.feature import Feature, Frame
from frontend.ui.tab_model import Pane, TabModel

if TYPE_CHECKING:
    from frontend.play.local_driver import LocalDriver
    from frontend.play.parts import Coach
    from frontend.ui.coaching.why import Why


def _doubt_pane(model: TabModel) -> QWidget:
    from frontend.ui.coaching.doubt_pane import DoubtPane

    return DoubtPane(model)


class CoachingCommands(Feature):
    name = "coaching"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self._watched: weakref.WeakSet[TabModel] = weakref.WeakSet()
        self._asking: weakref.WeakSet[TabModel] = weakref.WeakSet()
        """The tabs in which a question is open."""

        def has_move() -> object:
            return self.model.may_help and self.model.cursor.parent and self._position.move != NULL_MOVE

        def has_choice() -> bool:
            return self.model.may_help and self._position.outcome() is None

        why = self.command(
            "coaching.why",
            "Why this move?",
            lambda: self._why(self.tab).explain(self._position),
            "F5",
            place=places.COACH,
            when=has_move,
        )
        other = self.command(
            "coaching.why_not_another",
            "Why not another move?",
            lambda: self._why(self.tab).invite(required(self._position.parent)),
            place=places.COACH,
            when=has_move,
        )
        self.command(
            "coaching.why_best",
            "Why the engine's move?",
            lambda: self._why(self.tab).explain_the_best(self._position),
            "Ctrl+F5",
            place=places.COACH,
            when=has_choice,
        )
        self.command(
            "coaching.why_not",
            "Why not this?",
            lambda: self._why(self.tab).invite(self._position),
            "Shift+F5",
            place=places.COACH,
            when=has_choice,
        )
        menu = self.feature(EditCommands).move_menu
        first = menu.actions()[0]
        menu.insertActions(first, [why, other])
        menu.insertSeparator(first)
        self.pane(Pane(lambda model: model.driver.coach and model.driver.coach.has_doubt, _doubt_pane, has_steps=False))
        self.tabs.for_each(self._connect)
        self.context.engine_service.make_coach = self._coach

    @property
    def _position(self) -> Position:
        return self.model.cursor.position

    def _connect(self, tab: GameTab) -> None:
        tab.model.add_pane(Pane(self._asking.__contains__, lambda model: self._why_pane(tab), has_steps=False))
        tab.model.why_wanted.connect(partial(self._on_wanted, tab))

    def _on_wanted(self, tab: GameTab, tried: Position | None) -> None:
        if (model := tab.model).may_help:
            why = self._why(tab)
            model.notices.attempt(lambda: why.explain(tried) if tried else why.invite(model.cursor.position))

    def _why(self, tab: GameTab) -> "Why":
        from frontend.ui.coaching.why import Why

        why = tab.helper(Why)
        if tab.model not in self._watched:
            self._watched.add(tab.model)
            why.changed.connect(self._show_or_hide)
        return why

    def _show_or_hide(self) -> None:
        from frontend.ui.coaching.why import Why

        why = self.sender()
        if isinstance(why, Why) and why.is_open != (why.model in self._asking):
            (self._asking.add if why.is_open else self._asking.discard)(why.model)
            why.model.document.note_change()

    def _why_pane(self, tab: GameTab) -> QWidget:
        from frontend.ui.coaching.why_pane import WhyPane

        return WhyPane(self._why(tab), tab.board)

    def _coach(self, driver: "LocalDriver") -> "Coach":
        from frontend.study.coached_game import GameCoach

        return GameCoach(driver, self.context.evaluator)
