"""What the commands of the training do. This module is loaded when one of them is first used."""

import weakref
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from PyQt6.QtCore import QObject

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.config.tab_list import Fields
from frontend.document.document import GameDocument
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.game.tree import Game
from frontend.library.records import ImportReport, date_of
from frontend.message import Message, PotezaError, excerpt, mark
from frontend.required import required
from frontend.rules.files import open_source
from frontend.rules.formats import write_game
from frontend.training import exercises, ration
from frontend.training.cards import Card, game_key
from frontend.training.daily import DailyExercises
from frontend.training.deck import Deck
from frontend.training.endgames import Endgame
from frontend.training.exercise_driver import ExerciseDriver
from frontend.training.exercises import Exercise
from frontend.training.miner import game_from_text
from frontend.training.mining import GameToMine
from frontend.training.people import USER, people
from frontend.training.real_games import check_game
from frontend.training.repertoires import Repertoire, repertoires
from frontend.training.tasks import CheckSyncedGames
from frontend.ui.dialog import ask
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.notices import Notice, Notices, Offer
from frontend.ui.open_games.opening import show_game
from frontend.ui.open_games.tab_set import TabSet
from frontend.ui.training import editing
from frontend.ui.training.drill_tab import DrillTab
from frontend.ui.training.page import TrainingPage
from frontend.ui.training.section import Actions
from frontend.ui.training.service import TrainingService


class Trainer(QObject):
    def __init__(self, tabs: TabSet, run_command: Callable[[str], object]) -> None:
        super().__init__(tabs)
        self._tabs = tabs
        self._run_command = run_command
        self._context = tabs.context
        self._notices = tabs.context.notices
        self.service = TrainingService(self, tabs.context)
        self._deck = self.service.deck
        self._drilled = self._deck
        """The deck from which the drill on show takes its cards."""
        self.service.deck_closing.connect(self._end_drill_of)
        self._last_side: Side | None = None
        self._played: weakref.WeakKeyDictionary[GameDocument, str] = weakref.WeakKeyDictionary()

    def show_page(self, section: str) -> TrainingPage:
        def reporting(act: Callable[..., object]) -> Callable[..., None]:
            return lambda *arguments: self._notices.attempt(lambda: act(*arguments))

        acts: list[Callable[..., object]] = [self.train, self.solve, self.edit, self._open_game, self.show_page]
        acts += [self._run_command, self.play_endgame, self._drill]
        actions = Actions._make([*map(reporting, acts), self._tabs])
        page = self._tabs.find_page(TrainingPage) or self._tabs.add_page(TrainingPage(self.service, actions))
        page.show_section(section)
        self._tabs.show_tab(page)
        return page

    def reopen_page(self, fields: Fields) -> TrainingPage:
        self.service.show_person(str(fields.get("person", USER)))
        return self.show_page(str(fields.get("section", "")))

    def _drill(self, wanted: Iterator[Exercise], at_end: Message, offer: Offer, deck: Deck | None = None) -> None:
        self._drilled = deck or self._deck
        DrillTab(self._tabs, wanted, at_end, offer).show_next()

    def _end_drill_of(self, deck: Deck) -> None:
        for driver in (tab.model.driver for tab in self._tabs.all if deck is self._drilled):
            if isinstance(driver, ExerciseDriver) and driver.exercise.card:
                driver.finished.emit()

    def train(self, cards_first: bool = False) -> None:
        """With `cards_first`, even the cards that are due later today come before the day's new exercises."""
        offer = mark("Solve puzzles"), partial(self.solve, "")
        deck = self.service.shown_deck
        if ration.is_wanted(deck):  # It then stays, even when the user has cards of their own.
            ration.set_wanted(deck, True)
        daily = DailyExercises(deck, lambda: self.service.puzzles, self._context.settings[keys.NEW_GAME])
        cards = exercises.todays_exercises(deck, partial(self._open_game, deck))
        queue = chain(cards, daily.among(iter(()))) if cards_first else daily.among(cards)
        self._drill(queue, Message("That is all for today."), offer, deck)

    def train_book(self, book: str) -> None:
        offer = mark("Today's training"), partial(self.show_page, "today")
        self._drill(exercises.book_exercises(self._deck, book), Message("That is all of this book for today."), offer)

    def play_endgame(self, endgame: Endgame) -> None:
        offer = mark("Choose an endgame"), partial(self.show_page, "endgames")
        exercise = exercises.endgame_exercise(self._deck, endgame)
        self._drill(iter([exercise]), Message("This endgame will come back in your daily queue."), offer)

    def solve(self, theme: str) -> None:
        keep_in_stock, game = partial(self.service.estimate_puzzles, theme), self._context.settings[keys.NEW_GAME]
        puzzles = exercises.puzzle_exercises(self._deck, self.service.puzzles, theme, keep_in_stock, game)
        offer = mark("Import puzzles…"), partial(self.show_page, "puzzles")
        self._drill(puzzles, Message("You have tried all of these puzzles."), offer)

    def work_on(self, mistakes: Iterator[Exercise], theme: str | None, deck: Deck, offer: Offer) -> None:
        """Asks mistakes from a deck's games, and then puzzles of a theme if there is one."""
        puzzles = iter(()) if theme is None else exercises.puzzle_exercises(self._deck, self.service.puzzles, theme)
        self._drill(chain(mistakes, puzzles), Message("There is nothing more of this to train."), offer, deck)

    def practise(self) -> None:
        tab = self._tabs.current
        self._practise(exercises.practice(tab.model.cursor, self._side_of(tab)))

    def _practise(self, exercise: Exercise) -> None:
        again = mark("Once more"), partial(self._practise, exercise)
        self._drill(iter([exercise]), Message("That was the line."), again)

    def suspend(self, drill: ExerciseDriver) -> None:
        key = drill.card_key
        self._drilled.suspend(key)
        drill.card_suspended.emit(key)
        drill.next_wanted.emit()
        self._notices.inform(
            Message("The card is suspended."), "info", [(mark("Undo"), partial(self._drilled.suspend, key, False))]
        )

    def _open_game(self, deck: Deck, card: Card) -> None:
        if not (text := deck.game_of(card)):
            raise PotezaError("This card's game was lost. Finding the mistakes again brings it back.")
        source = open_source(Path(tr("game")), contents=text.encode(errors="replace"))
        if tab := show_game(self._tabs, source, next(source.entries())):
            tab.model.set_flipped(card.position.side is Side.SECOND)
            tab.model.document.go_to(tab.model.game.main_line[card.details["ply"]])

    def _side_of(self, tab: GameTab) -> Side:
        """Returns the side of the tab's repertoire, or else the side at the bottom of the board."""
        repertoire = editing.repertoire_of(self._deck, tab)
        return repertoire.side if repertoire else Side(tab.model.flipped)

    def edit(self, repertoire: Repertoire, line: Sequence[Position] = ()) -> None:
        tab = editing.open_at(self._tabs, repertoire, line)
        if line:
            tab.side.panels.open("explorer")
            tab.model.notices.inform(Message("Play your answer, and save it with Ctrl+S."), "saved")

    def ask_to_add_line(self) -> None:
        """Asks which repertoire gets the line up to the move on show or, at a game's start, its whole main line."""
        model = self._tabs.current.model
        nodes = [model.game.root, *(model.cursor.path() or model.game.root.continuation())]
        text = excerpt(" ".join(self._context.notation.line([node.position for node in nodes[1:]])), 300)
        side = Side.SECOND if model.flipped else self._last_side or self._side_of(self._tabs.current)
        dialog = editing.ChooseDialog(required(self._tabs.window()), self._deck, model.rules, text, side)

        def add() -> None:
            choice = dialog.choices[dialog.choice.currentIndex()]
            repertoire = (
                editing.new_repertoire(self._deck, nodes[0].position, choice) if isinstance(choice, Side) else choice
            )
            marked = editing.add_line(self._tabs, repertoire, nodes)
            self._last_side = None if model.flipped else repertoire.side
            self.service.refresh_repertoires()
            added = Message("The line is in {file}.", file=repertoire.path.name)
            if marked:
                move = self._context.notation.numbered(marked.position)
                warning = Message("From {move} on it is not trained, since that move is marked.", move=move)
                added = Message("{problem} {advice}", problem=added, advice=warning)
            model.notices.inform(added, "saved", [(mark("Open"), partial(self.edit, repertoire))])

        ask(dialog, self._notices, add)

    def on_saved(self, tab: GameTab) -> None:
        if editing.repertoire_of(self._deck, tab):
            self.service.refresh_repertoires()

    def person_of(self, game: Game, side: Side) -> str:
        """Returns whose deck gets a side's mistakes. A pupil's game goes to the pupil's deck."""
        player = self.service.decks.person_called(game.tags.get(game.rules.side_names[side], ""))
        return player if player in people() else USER

    def mine(self, tab: GameTab, side: Side) -> None:
        game = game_from_text(write_game(tab.model.game))
        opening = self._context.opening_names.in_english(game)
        person = self.person_of(game, side)
        self.service.mine([GameToMine(game, side, date_of(game.tags.get("Date", "")), opening, person=person)])
        self._notices.inform(Message("The mistakes are being checked by a deeper search…"), "mining")

    def check_played(self, tab: GameTab, side: Side) -> None:
        """Compares a finished game with the repertoire. If it ends again after a take-back, it counts only once."""
        key = self._played.setdefault(tab.model.document, game_key(tab.model.game, side))
        if departure := check_game(self._deck, tab.model.game, side, self._context.notation, key):
            line = [tab.model.game.root.position, *(node.position for node in departure.node.path())]
            line = line[: len(line) - (line[-1].side is not side)]
            listed = (one for one in repertoires(self._deck) if one.id == departure.repertoire)
            offers = [(mark("Open the repertoire"), partial(self.edit, one, line)) for one in listed]
            tab.model.notices.inform(departure.message, "repertoire", offers)

    def check_synced(self, report: ImportReport, account: str, news: Notices) -> None:
        def show(messages: list[Message]) -> None:
            if messages:
                news.add("repertoire", Notice(messages, is_problem=False))

        self._context.library.ask(self, CheckSyncedGames(report.collection, account, report.added), show)
