"""Shows one exercise after another in a tab."""

import weakref
from collections.abc import Callable, Iterator

from PyQt6.QtCore import QObject

from frontend.document.document import GameDocument
from frontend.message import PotezaError
from frontend.training.cards import Card
from frontend.training.drill import Drill
from frontend.training.exercises import Exercise
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.tab_set import TabSet

_drilled: "weakref.WeakSet[GameDocument]" = weakref.WeakSet()


def _is_spare(tab: GameTab) -> bool:
    """Whether the tab has a drill, or the last line of one, which the user has not changed."""
    model = tab.model
    return model.document in _drilled and not (model.document.storage.path or model.driver.is_live)


class DrillTab(QObject):
    def __init__(
        self,
        tabs: TabSet,
        exercises: Iterator[Exercise],
        ended: Callable[[], object],
        open_game: Callable[[Card], object],
    ) -> None:
        super().__init__(tabs)
        self._tabs = tabs
        self._exercises = exercises
        self._ended = ended
        self._open_game = open_game
        self._tab: GameTab | None = next((tab for tab in tabs.all if _is_spare(tab)), None)

    def show_next(self) -> None:
        """After the last exercise the tab keeps its line, as a game like any other."""
        context = self._tabs.context
        if ban := context.engine_service.ban:
            raise PotezaError("{problem}", problem=ban)
        if (exercise := next(self._exercises, None)) is None:
            if self._tab and self._tab.model.driver.exercise:
                self._tab.model.driver.finished.emit()
            self._ended()
            self.deleteLater()
            return
        drill = Drill(exercise, context.engine_service, context.notation)
        drill.next_wanted.connect(lambda: context.notices.attempt(self.show_next))
        drill.game_wanted.connect(lambda card: context.notices.attempt(lambda: self._open_game(card)))
        drill.failed.connect(context.notices.problem)
        self._tab = tab = self._tabs.load(drill.document, drill, self._tab)
        _drilled.add(drill.document)
        self.setParent(tab)
        if tab.side.is_analysing:
            tab.side.engines.analysis.set_on(False)
        if tab.side.panels.current:
            tab.side.panels.open("")
        tab.setFocus()
        drill.begin()
