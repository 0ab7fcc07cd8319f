"""Retry: a drill of the mistakes that a review has marked. It has a tab of its own, so the game stays as it is."""

from frontend.config import settings as keys
from frontend.game.outcome import Side
from frontend.game.tree import Node
from frontend.message import Message, PotezaError, mark
from frontend.training.retrying import retry_exercises
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.tab_set import TabSet
from frontend.ui.training.drill_tab import DrillTab


def retry(tabs: TabSet, tab: GameTab, side: Side) -> None:
    """Drills one side's mistakes in the game that a tab shows."""
    context, document = tabs.context, tab.model.document

    def show(node: Node | None = None) -> None:
        if tab not in tabs.pages or tab.model.document is not document:
            raise PotezaError("That game has been closed.")
        tabs.show_tab(tab)
        if node and document.game.is_main(node):
            document.go_to(node)

    def go_back() -> None:
        show()
        drills.close()

    tab.model.driver.do("play.pause")
    exercises = retry_exercises(document.game, side, context.settings[keys.REVIEW_SECONDS], context.notation, show)
    drills = DrillTab(tabs, iter(exercises), Message("That was the last mistake."), (mark("Back to the game"), go_back))
    drills.show_next()
