"""The commands and the panes of the guided review. The rest is loaded when it is first used."""

import functools
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QWidget

from frontend.game.tree import Node
from frontend.ui import places
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.feature import Feature, Frame
from frontend.ui.review.commands import ReviewCommands
from frontend.ui.tab_model import Pane, TabModel
from frontend.ui.training.commands import TrainingCommands

if TYPE_CHECKING:
    from frontend.ui.guide.guide import Guide


def _is_lesson(model: TabModel) -> bool:
    if not model.driver.exercise:
        return False
    from frontend.training.lesson import Lesson

    return isinstance(model.driver, Lesson)


def _lesson_pane(model: TabModel) -> QWidget:
    from frontend.ui.guide.lesson_pane import LessonPane

    return LessonPane(model)


class GuideCommands(Feature):
    name = "guide"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self.command(
            "guide.story",
            "Guided review",
            lambda: self.open_story(self.tab),
            place=places.REVIEW,
            when=lambda: self.model.may_help and self.model.game.root.children and not self.driver.exercise,
        )
        self.command(
            "guide.proof",
            "Play the verdict's proof",
            lambda: self._prove(self.tab, self.model.cursor),
            "Shift+F3",
            place=places.GO_TO,
            when=self._has_verdict,
        )
        self.pane(Pane(_is_lesson, _lesson_pane, shows_prompt=True, is_alone=True))
        self.feature(ReviewCommands).started.connect(lambda tab: self.guide_of(tab).open_story())
        self.tabs.for_each(self._watch)

    def guide_of(self, tab: GameTab) -> "Guide":
        from frontend.ui.guide.ending_pane import EndingPane
        from frontend.ui.guide.guide import Guide, Stage
        from frontend.ui.guide.story_pane import StoryPane

        if known := tab.findChild(Guide):
            return known
        training = self.feature(TrainingCommands)
        guide = Guide(self.tabs, tab, lambda: training.trainer)
        tab.model.add_pane(Pane(lambda _: guide.stage is Stage.STORY, lambda _: StoryPane(guide), is_alone=True))
        tab.model.add_pane(Pane(lambda _: guide.stage is Stage.ENDING, lambda _: EndingPane(guide), is_alone=True))
        return guide

    def open_story(self, tab: GameTab) -> None:
        """Shows the story of a reviewed game as its notes have it. Any other game is reviewed first."""
        from frontend.study.story import is_reviewed

        guide = self.guide_of(tab)
        if not is_reviewed(tab.model.game):
            guide.runner.start()
        guide.open_story()

    def _has_verdict(self) -> bool:
        node = self.model.cursor
        if not (node.parent and node.notes.comments and node.notes.command("review") and self.model.may_help):
            return False
        from frontend.study.verdict_shapes import badge_of

        return badge_of(node) is not None

    def _prove(self, tab: GameTab, node: Node) -> None:
        from frontend.ui.guide.walk import prove

        self.notices.attempt(lambda: prove(self.tabs, tab, node))

    def _watch(self, tab: GameTab) -> None:
        tab.model.story_wanted.connect(lambda: self.notices.attempt(lambda: self.open_story(tab)))
        tab.model.proof_wanted.connect(functools.partial(self._prove, tab))
