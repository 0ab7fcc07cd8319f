"""Solve, and the cover that hides a tsume's solution."""

import weakref
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QWidget

from frontend.ui.open_games.feature import Feature, Frame
from frontend.ui.tab_model import Pane, TabModel

if TYPE_CHECKING:
    from frontend.document.document import GameDocument


class TsumeCommands(Feature):
    name = "tsume"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self._is_covered: weakref.WeakKeyDictionary[GameDocument, bool] = weakref.WeakKeyDictionary()
        self.command("tsume.solve", "Solve", self._solve, place=None, when=self._can_solve)
        self.command(
            "tsume.show_solution",
            "Show the solution",
            lambda: self._uncover(self.model),
            place=None,
            when=lambda: self._covers(self.model),
        )
        self.suggest("tsume.solve", when=self._can_solve)
        self.pane(Pane(self._covers, self._cover))

    def _can_solve(self) -> bool:
        model = self.model
        return _is_tsume(model) and model.may_help and not (model.driver.exercise or model.is_contest)

    def _covers(self, model: TabModel) -> bool:
        """A solution that came with the problem is covered, until it is asked for or has been played to its end."""
        document = model.document
        if document not in self._is_covered:
            has_solution = bool(model.game.root.children) and not model.driver.exercise
            self._is_covered[document] = has_solution and _is_tsume(model)
        if self._is_covered[document] and model.cursor.position.outcome():
            self._is_covered[document] = False
        return self._is_covered[document]

    def _cover(self, model: TabModel) -> QWidget:
        from frontend.ui.tsume.cover import Cover

        return Cover(model, lambda: self._uncover(model))

    def _uncover(self, model: TabModel) -> None:
        self._is_covered[model.document] = False
        model.changed.emit()

    def _solve(self) -> None:
        from frontend.ui.tsume.solving import Solving

        self.tab.helper(Solving).solve(self.tabs, self.tab)


def _is_tsume(model: TabModel) -> bool:
    if not model.rules.has_mate_solver:
        return False
    from frontend.study.tsume import is_tsume

    return is_tsume(model.game)
