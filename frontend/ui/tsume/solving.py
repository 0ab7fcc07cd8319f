"""Sets a tsume as a drill. The solution is the file's own, or else the one that Pogon's solver finds."""

from collections.abc import Sequence

from frontend.evaluation.evaluation import Evaluation
from frontend.game.rules import Position
from frontend.message import Message, mark
from frontend.study.tsume import solution_of
from frontend.training.cards import Kind
from frontend.training.exercises import Exercise, Mode, Step
from frontend.ui.analysis.mate import MateSearch
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.tab_set import TabSet
from frontend.ui.training.drill_tab import DrillTab


def task_of(start: Position, solution: Sequence[str]) -> Message:
    side = Message(start.rules.side_names[start.side])
    if solution:
        return Message("{side} mates in {count}.", side=side, count=len(solution))
    return Message("{side} mates by checks alone.", side=side)


class Solving(MateSearch):
    _tabs: TabSet
    _tab: GameTab

    def solve(self, tabs: TabSet, tab: GameTab) -> None:
        self._tabs, self._tab, game = tabs, tab, self._model.game
        if solution := solution_of(game):
            self._drill(game.root.position, solution)
        else:
            self.start(game.root)

    def _show(self, evaluation: Evaluation) -> None:
        if evaluation.mate and (moves := evaluation.mate.moves):
            self._model.notices.attempt(lambda: self._drill(evaluation.position, moves))
        else:
            super()._show(evaluation)

    def _drill(self, start: Position, solution: Sequence[str]) -> None:
        def go_back() -> None:
            if self._tab in self._tabs.pages:
                self._tabs.show_tab(self._tab)
            drills.close()

        steps = [Step(move, Mode.PLAYED if ply % 2 else Mode.ASKED) for ply, move in enumerate(solution)]
        exercise = Exercise(Kind.PUZZLE, task_of(start, solution), start, start.side, steps)
        way_back = mark("Back to the problem"), go_back
        drills = DrillTab(self._tabs, iter([exercise]), Message("The tsume is solved."), way_back)
        drills.show_next()
