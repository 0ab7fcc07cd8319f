"""Shows one exercise after another in a tab."""

import weakref
from collections.abc import Iterator

from PyQt6.QtCore import QTimer

from frontend.document.document import GameDocument
from frontend.message import Message, PotezaError
from frontend.training.drill import Drill
from frontend.training.endgame_play import EndgamePlay
from frontend.training.exercise_driver import ExerciseDriver
from frontend.training.exercises import Exercise
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.notices import Offer
from frontend.ui.open_games.tab_set import TabSet

_drilled: "weakref.WeakSet[GameDocument]" = weakref.WeakSet()


def _is_spare(tab: GameTab) -> bool:
    """Whether the tab has a drill, or the last line of one, which the user has not changed."""
    model = tab.model
    return model.document in _drilled and not (model.document.storage.path or model.driver.is_live)


class ExerciseTab:
    """The tab in which exercises are shown. It is an earlier drill's, if the user has no more use for that."""

    def __init__(self, tabs: TabSet) -> None:
        self._tabs = tabs
        self._tab: GameTab | None = next((tab for tab in tabs.all if _is_spare(tab)), None)
        tabs.context.notices.clear("training", "mining", "info")

    def close(self) -> None:
        """Closes the tab, unless the user has made something of their own in it."""
        if self._tab in self._tabs.pages and self._tab and _is_spare(self._tab):
            self._tabs.close_tab(self._tab, can_reopen=False)

    def show(self, driver: ExerciseDriver) -> None:
        driver.failed.connect(self._tabs.context.notices.problem)
        if is_on_show := self._tab is self._tabs.page:
            driver.begin()  # The views are then refreshed only once.
        self._tab = tab = self._tabs.load(driver.document, driver, self._tab)
        _drilled.add(driver.document)
        if tab.side.is_analysing:
            tab.side.engines.analysis.set_on(False)
        if tab.side.panels.current:
            tab.side.panels.open("")
        tab.setFocus()
        if not is_on_show:
            driver.begin()


class DrillTab(ExerciseTab):
    """Lives for as long as its present drill does, whose signal asks it for the next."""

    def __init__(self, tabs: TabSet, exercises: Iterator[Exercise], at_end: Message, offer: Offer) -> None:
        """`at_end` is told after the last exercise, with a button for `offer`."""
        super().__init__(tabs)
        self._exercises = exercises
        self._at_end = at_end
        self._offer = offer
        self._is_drilling = False
        self._prepared: list[Exercise | None] = []
        """It holds what comes next, once that has been made while the user reads the last verdict."""

    def show_next(self) -> None:
        """Shows the next exercise. After the last, the tab keeps its line as a game like any other."""
        context = self._tabs.context
        if ban := context.engine_service.ban:
            raise PotezaError("{problem}", problem=ban)
        self._prepare()
        if (exercise := self._prepared.pop()) is None:
            if self._is_drilling and self._tab:
                self._tab.model.driver.finished.emit()
            context.notices.inform(self._at_end, "training", [self._offer])
            return
        drill = (EndgamePlay if exercise.endgame else Drill)(exercise, context.evaluator, context.notation)
        drill.next_wanted.connect(lambda: context.notices.attempt(self.show_next))
        drill.card_suspended.connect(lambda key: self._forget(key))
        if not exercise.endgame:  # An endgame that is over can still be started again.
            drill.document.changed.connect(lambda: QTimer.singleShot(0, lambda: self._prepare_after(exercise)))
        self._is_drilling = True
        self.show(drill)

    def _prepare(self) -> None:
        self._prepared = self._prepared or [next(self._exercises, None)]

    def _prepare_after(self, exercise: Exercise) -> None:
        driver = self._tab.model.driver if self._tab and self._tab in self._tabs.pages else None
        if isinstance(driver, Drill) and driver.exercise is exercise and driver.is_done:
            self._tabs.context.notices.attempt(self._prepare)

    def _forget(self, key: str) -> None:
        """Drops the prepared exercise if it would ask a card that has been suspended since."""
        for one in filter(None, self._prepared):
            if key in (one.card and one.card.key, *(step.key for step in one.steps)):
                self._prepared = []
