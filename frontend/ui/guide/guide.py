"""Where the guided review of one tab's game stands: at its story, at its ending, or closed."""

from collections.abc import Callable
from enum import Enum, auto
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.game.outcome import Side
from frontend.study.player_ratings import user_of
from frontend.study.story import Story, is_reviewed, story_of
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.tab_set import TabSet
from frontend.ui.review.panel import ReviewPanel

if TYPE_CHECKING:
    from frontend.ui.guide.walk import Walk
    from frontend.ui.training.trainer import Trainer


class Stage(Enum):
    CLOSED = auto()
    STORY = auto()
    ENDING = auto()


class Guide(QObject):
    changed = pyqtSignal()
    """Emitted when the stage, the story or the review's progress has changed."""

    def __init__(self, tabs: TabSet, tab: GameTab, trainer: "Callable[[], Trainer]") -> None:
        super().__init__(tab)
        self.tab, self.model, self.trainer = tab, tab.model, trainer
        self.stage = Stage.CLOSED
        self.side: Side | None = None
        """Whom the story is about. With `None` it is about both sides."""
        self._tabs = tabs
        self._story: Story | None = None
        self._last_move = self.model.game.end
        self._walk: Walk | None = None
        panel = tab.side.panels.panel("review")
        assert isinstance(panel, ReviewPanel)
        self.runner = panel.runner
        self.runner.changed.connect(self._on_review_changed)
        self.model.tree_changed.connect(self._forget_story)
        self.model.changed.connect(self._give_way)
        self.model.driver_replaced.connect(self._close)
        tab.side.panels.changed.connect(self._give_way)

    @property
    def story(self) -> Story:
        self._story = self._story or story_of(self.model.game, self.side)
        return self._story

    @property
    def own_side(self) -> Side | None:
        """The side that the user had in this game, if that is known."""
        driver = self.model.driver
        if len(driver.user_sides) == 1 and not driver.seats.is_side_line:
            return driver.user_sides[0]
        user = user_of(self.model.game, self.model.context.settings)
        return user.side if user else None

    def open_story(self) -> None:
        """The line of an exercise is no game, so its review has only the graphs."""
        model = self.model
        if model.driver.exercise:
            self.show_moves()
            return
        if self.stage is Stage.CLOSED:
            self.side, self._story = self.own_side, None
            self.tab.side.panels.open("")
            model.flipped = model.flipped if self.side is None else self.side is Side.SECOND
            if detour := model.game.path_from_main_line(model.cursor):
                model.document.go_to(detour[0].parent or model.game.root)
        self._enter(Stage.STORY)

    def choose_side(self, side: Side | None) -> None:
        self.side = side
        self._forget_story()

    def walk_from(self, place: int) -> None:
        """Goes through the story's moments from this one on. A story without any goes straight to its ending."""
        from frontend.ui.guide.walk import Walk

        if self._walk:
            self._walk.close()
        if self.story.moments:
            self._walk = Walk(self._tabs, self.tab, self.story.moments, self._end)
            self._walk.show(place)
        else:
            self._end()

    def show_moves(self) -> None:
        """Gives the column back to the notation, with the graphs and the figures below it."""
        self.tab.side.panels.open("review")
        self.model.board_wanted.emit()

    def _end(self) -> None:
        self.tab.side.panels.open("")
        if focus := self.story.focus:
            self.model.document.go_to(max(focus.mistakes, key=lambda one: one.loss).node)
        self._enter(Stage.ENDING if is_reviewed(self.model.game) else Stage.CLOSED)

    def _enter(self, stage: Stage) -> None:
        self.stage, self._last_move = stage, self.model.game.end
        self.model.changed.emit()
        self.changed.emit()

    def _close(self) -> None:
        if self.stage is not Stage.CLOSED:
            self._enter(Stage.CLOSED)

    def _give_way(self) -> None:
        """Whoever opens a panel, leaves the main line or plays on wants to see the notation."""
        model = self.model
        if self.stage is Stage.CLOSED:
            return
        has_story = model.may_help and (self.runner.review or is_reviewed(model.game))
        has_moved = model.game.end is not self._last_move or not model.game.is_main(model.cursor)
        if has_moved or not has_story or self.tab.side.panels.current:
            self._close()

    def _forget_story(self) -> None:
        self._story = None
        self.changed.emit()

    def _on_review_changed(self) -> None:
        self._give_way()
        self.changed.emit()
