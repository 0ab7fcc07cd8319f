"""Takes the user through some moments of a game. The lessons have a tab of their own, so the game stays as it is."""

from collections.abc import Callable, Sequence
from functools import partial

from frontend.config import settings as keys
from frontend.game.tree import Node
from frontend.message import Message, PotezaError
from frontend.study.story import Moment
from frontend.training.exercises import Progress
from frontend.training.lesson import Lesson
from frontend.training.retrying import exercise_of
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.tab_set import TabSet


class Walk:
    """Lives for as long as its present lesson does, whose signals ask it for the next."""

    def __init__(
        self, tabs: TabSet, tab: GameTab, moments: Sequence[Moment], at_end: Callable[[], object] | None = None
    ) -> None:
        """`at_end` is called back in the game's tab. Without it, the walk is only a look at one verdict."""
        self._tabs, self._game_tab, self._document = tabs, tab, tab.model.document
        self._moments, self._at_end = moments, at_end
        model, game = tab.model, tab.model.game
        tags = (f"{name}{suffix}" for name in game.rules.side_names for suffix in ("", "Elo"))
        self._players = {tag: game.tags[tag] for tag in tags if tag in game.tags}
        self._is_flipped, self._user = model.flipped, model.reviewed_user
        self._tab: GameTab | None = None
        self._place = 0

    @property
    def is_open(self) -> bool:
        return self._tab in self._tabs.pages and isinstance(self._tab and self._tab.model.driver, Lesson)

    def show(self, place: int) -> Lesson:
        context, moment, total = self._tabs.context, self._moments[place], len(self._moments)
        if ban := context.engine_service.ban:
            raise PotezaError("{problem}", problem=ban)
        if self._tab is None:
            self._game_tab.model.driver.do("play.pause")
            context.notices.clear("training", "mining", "info")
        count = Message("Moment {number} of {total}", number=place + 1, total=total) if self._at_end else None
        exercise = exercise_of(self._document.game, moment.node, context.settings[keys.REVIEW_SECONDS])
        exercise = exercise._replace(title=Message("Guided review"), progress=Progress(count, place, total))
        lesson = Lesson(self._document.game, moment, exercise, context.evaluator, context.notation)
        lesson.user = self._user
        lesson.document.game.tags |= self._players
        for signal, step in ((lesson.next_wanted, 1), (lesson.previous_wanted, -1)):
            signal.connect(partial(context.notices.attempt, partial(self._go_to, place + step)))
        lesson.left.connect(lambda: context.notices.attempt(self._go_back))
        self._place, tab = place, self._tab if self.is_open else None
        self._tab = tab = self._tabs.load(lesson.document, lesson, tab or self._tabs.add(lesson.document))
        if tab.side.is_analysing:
            tab.side.engines.analysis.set_on(False)
        tab.side.panels.open("")
        tab.setFocus()
        if self._at_end:
            lesson.begin()
        else:
            tab.model.set_flipped(self._is_flipped)
            lesson.explain()
        return lesson

    def close(self) -> None:
        if self._tab and self.is_open:
            self._tabs.close_tab(self._tab, can_reopen=False)

    def _go_to(self, place: int) -> None:
        if 0 <= place < len(self._moments):
            self.show(place)
        elif self._go_back() and place > 0 and self._at_end:
            self._at_end()

    def _go_back(self) -> bool:
        """Returns to the game, at the move that was last explained. Returns whether the game is still open."""
        tab = self._game_tab
        is_there = tab in self._tabs.pages and tab.model.document is self._document
        if is_there:
            self._document.go_to(self._moments[self._place].node)
            self._tabs.show_tab(tab)
        self.close()
        return is_there


def prove(tabs: TabSet, tab: GameTab, node: Node) -> None:
    """Plays the proof of the verdict on a move, without asking the user to try first."""
    lesson = Walk(tabs, tab, [Moment.of(node)]).show(0)
    if lesson.proof:
        lesson.play_proof(lesson.proof)
