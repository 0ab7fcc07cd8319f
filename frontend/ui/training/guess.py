"""Guess the move, for the game that a tab shows. It has a tab of its own, so the game stays as it is."""

from collections.abc import Callable

from PyQt6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from frontend.config.i18n import tr
from frontend.game.outcome import Side
from frontend.message import Message, excerpt, mark
from frontend.required import required
from frontend.training.deck import Deck
from frontend.training.guesses import add_to_the_queue, guess_exercise
from frontend.training.guessing import Guessing
from frontend.training.puzzles import Puzzle
from frontend.ui.controls import column, plain_label
from frontend.ui.dialog import Dialog
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.tab_set import TabSet
from frontend.ui.tab_model import TabModel
from frontend.ui.training.drill_tab import ExerciseTab


class GuessDialog(Dialog):
    """Asks for the side. It offers the winner's, or else the one at the bottom of the board."""

    def __init__(self, parent: QWidget, model: TabModel) -> None:
        super().__init__(parent, tr("Guess the move"), tr("Start"))
        self.sides, outcome, node = QButtonGroup(self), model.game.outcome, model.cursor
        for side in Side:
            colour, name = tr(model.rules.side_names[side]), excerpt(model.player_name(side), 40)
            text = f"{colour}: {name}" if model.is_named(side) else colour
            self.sides.addButton(QRadioButton(text.replace("&", "&&"), self), side)
        offered = outcome.winner if outcome and outcome.winner is not None else Side(model.flipped)
        required(self.sides.button(offered)).setChecked(True)
        start = tr("You guess each move of one side, from the start of the game.")
        if node.parent and node.children:
            move = model.context.notation.numbered(node.position)
            start = tr("You guess each move of one side, after {move}.", move=move)
        rule = plain_label(tr("A move that is as good as the game's counts too."), role="muted", wrap=True)
        self.fill(plain_label(start, wrap=True), column(*self.sides.buttons()), rule, fits_contents=True)

    @property
    def side(self) -> Side:
        return Side(self.sides.checkedId())


def guess(tabs: TabSet, tab: GameTab, side: Side, deck: Callable[[], Deck], train: Callable[[], object]) -> None:
    """The `deck` is opened only if cards are wanted, and `train` then begins today's queue."""
    context, model = tabs.context, tab.model
    context.engine_service.require_no_ban()
    driver = Guessing(guess_exercise(model.game, model.cursor, side), context.evaluator, context.notation)

    def go_back() -> None:
        if tab in tabs.pages:
            tabs.show_tab(tab)
            drills.close()
        else:
            driver.finished.emit()

    def add_cards(puzzles: list[Puzzle]) -> None:
        add_to_the_queue(deck(), puzzles)
        driver.forget_missed()
        added = Message("Cards added to today's training: {count}", count=len(puzzles))
        context.notices.inform(added, "training", [(mark("Train"), train)])

    driver.next_wanted.connect(lambda: context.notices.attempt(go_back))
    driver.cards_wanted.connect(lambda puzzles: context.notices.attempt(lambda: add_cards(puzzles)))
    model.driver.do("play.pause")
    drills = ExerciseTab(tabs)
    drills.show(driver)
