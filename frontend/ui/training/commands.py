"""The commands of the training."""

import functools
from typing import TYPE_CHECKING, cast

from PyQt6.QtWidgets import QWidget

from frontend.config.paths import training_folder
from frontend.game.outcome import Side
from frontend.message import mark
from frontend.required import required
from frontend.ui import places
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.library.commands import LibraryCommands
from frontend.ui.library.game_menu import FileUse
from frontend.ui.open_games.feature import Feature, Frame
from frontend.ui.tab_model import Pane, TabModel

if TYPE_CHECKING:
    from frontend.library.records import ImportReport
    from frontend.rules.source import Source
    from frontend.training.drill import Drill
    from frontend.ui.notices import Notices
    from frontend.ui.training.repertoire import RepertoireSection
    from frontend.ui.training.trainer import Trainer

_SECTIONS = (
    ("today", mark("Today's training"), "F2"),
    ("repertoire", mark("Repertoire and gaps"), ""),
    ("mistakes", mark("Find my mistakes"), ""),
    ("puzzles", mark("Puzzles"), ""),
    ("endgames", mark("Endgames"), ""),
    ("progress", mark("Progress"), ""),
    ("pupils", mark("Pupils"), ""),
)


def _drill_pane(model: TabModel) -> QWidget:
    from frontend.ui.training.drill_pane import DrillPane

    return DrillPane(model)


class TrainingCommands(Feature):
    name = "training"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)

        def has_line() -> object:
            return self.model.game.root.children and not self._drill

        for section, text, keys in _SECTIONS:
            show = functools.partial(self._show, section)
            self.window_command(f"training.{section}", text, show, keys, place=places.TRAINING)
        self.window_command("training.games", "Games", self._list_games, place=None)
        self.window_command("training.mistake_sheet", "Worksheet of mistakes…", self._mistake_sheet, place=places.PRINT)
        self.window_command("training.puzzle_sheet", "Worksheet of puzzles…", self._puzzle_sheet, place=places.PRINT)
        self.tabs.register("training", lambda fields: self.trainer.reopen_page(fields))
        self.command(
            "training.add_line",
            "Add this line to my repertoire…",
            lambda: self.trainer.ask_to_add_line(),
            "Ctrl+Shift+A",
            place=places.REPERTOIRE,
            when=has_line,
        )
        self.command(
            "training.practise",
            "Practise this line",
            lambda: self.trainer.practise(),
            "Ctrl+Shift+R",
            place=places.REPERTOIRE,
            when=has_line,
        )
        self.command(
            "training.leave_out",
            "Leave this move out of training",
            self._switch,
            place=places.REPERTOIRE,
            when=lambda: self.driver.permissions.edit and self.model.cursor.parent,
            checked=lambda: self.model.cursor.notes.is_left_out,
        )
        self.driver_command("training.answer", "Show the answer", "F3", place=places.TRAINING)
        self.command(
            "training.guess",
            "Guess the move…",
            self._guess,
            "Ctrl+Shift+G",
            place=places.TRAINING,
            when=lambda: has_line() and self.model.may_help,
        )
        self.driver_command("training.finish", "Finish", place=None)
        self.driver_command("training.add_missed", "Train the missed moves", place=None)
        self.driver_command("training.skip", "Skip", place=None)
        self.driver_command("training.open_game", "Open the game", place=None)
        self.driver_command("training.start_again", "Start again", place=None)
        self.driver_command("training.play_on", "Play on", place=None)
        self.command(
            "training.suspend",
            "Suspend the card",
            lambda: self.trainer.suspend(required(self._drill)),
            "Ctrl+Shift+U",
            place=places.TRAINING,
            when=lambda: self._drill and self._drill.card_key,
        )
        self.command(
            "training.answer_button",
            "Answer",
            self.commands.action("training.answer").trigger,
            place=None,
            when=lambda: self.driver.can("training.answer"),
        )
        self.command(
            "training.suspend_button",
            "Suspend",
            self.commands.action("training.suspend").trigger,
            place=None,
            when=lambda: self._drill and self._drill.card_key,
        )
        self.tabs.rail.add(self.commands.action("training.today"), mark("rail|Train"), "train", 40)
        library = self.feature(LibraryCommands)
        library.synced.connect(self._on_synced)
        library.file_uses.append(FileUse(mark("Train it as a repertoire…"), self._add_repertoire))
        self.tabs.for_each(self._watch)
        self.pane(Pane(lambda model: model.driver.exercise, _drill_pane, shows_prompt=True))

    @functools.cached_property
    def trainer(self) -> "Trainer":
        from frontend.ui.training.trainer import Trainer

        return Trainer(self.tabs, self.commands.run)

    @property
    def _drill(self) -> "Drill | None":
        return cast("Drill", self.driver) if self.driver.exercise else None

    def _show(self, section: str) -> None:
        self.trainer.show_page(section)

    def _add_repertoire(self, source: "Source") -> None:
        cast("RepertoireSection", self.trainer.show_page("repertoire").shown).ask_for_side(source.path)

    def _list_games(self) -> None:
        """Lists the games of the player whom the Training page has on show."""
        from frontend.library.filters import Filter

        self.feature(LibraryCommands).show_list(Filter(player=self.trainer.service.person))

    def _mistake_sheet(self) -> None:
        from frontend.ui.training.worksheets import MistakeSheet

        MistakeSheet(self.window, self.trainer.service, self.trainer.service.shown_deck).present()

    def _puzzle_sheet(self) -> None:
        from frontend.ui.training.worksheets import PuzzleSheet

        PuzzleSheet(self.window, self.trainer.service).present()

    def retry(self, tab: GameTab, side: Side) -> None:
        from frontend.ui.training.retry import retry

        self.notices.attempt(lambda: retry(self.tabs, tab, side))

    def _guess(self) -> None:
        from frontend.ui.training.guess import GuessDialog, guess

        tab, dialog = self.tab, GuessDialog(self.window, self.model)
        self.ask(dialog, lambda: guess(self.tabs, tab, dialog.side, lambda: self.trainer.service.deck, self.train_own))

    def train_own(self) -> None:
        from frontend.training.people import USER

        self.trainer.service.show_person(USER)
        self.trainer.train(cards_first=True)

    def _switch(self) -> None:
        notes = self.model.cursor.notes
        self.document.annotate(notes.with_command("train", None if notes.is_left_out else "off"))

    def _watch(self, tab: GameTab) -> None:
        """Lets the training follow a tab's games, without loading it for a user who has never trained."""

        def on_ended() -> None:
            driver = tab.model.driver  # After a side line, the game's own moves are not the user's.
            if len(sides := driver.user_sides) == 1 and not driver.seats.is_side_line and training_folder().exists():
                self.notices.attempt(lambda: self.trainer.check_played(tab, sides[0]))

        def on_saved() -> None:
            if training_folder().exists():
                self.notices.attempt(lambda: self.trainer.on_saved(tab))

        tab.model.ended.connect(on_ended)
        tab.model.saved.connect(on_saved)
        tab.model.retry_wanted.connect(functools.partial(self.retry, tab))
        tab.model.training_wanted.connect(lambda side: self.notices.attempt(lambda: self.trainer.mine(tab, side)))

    def _on_synced(self, report: "ImportReport", account: str, news: "Notices") -> None:
        if training_folder().exists():
            self.notices.attempt(lambda: self.trainer.check_synced(report, account, news))
