"""The Train menu."""

import functools
from typing import TYPE_CHECKING, cast

from frontend.config.paths import training_folder
from frontend.required import required
from frontend.ui.commands import Commands
from frontend.ui.menus import Menus
from frontend.ui.tab.game_tab import GameTab
from frontend.ui.tabs.tab_set import TabSet

if TYPE_CHECKING:
    from frontend.library.records import ImportReport
    from frontend.training.drill import Drill
    from frontend.ui.library.service import LibraryService
    from frontend.ui.notices import Notices
    from frontend.ui.training.trainer import Trainer


class TrainingCommands(Commands):
    def __init__(self, tabs: TabSet, menus: Menus) -> None:
        super().__init__(tabs, menus)
        menu, command = menus.train, menus.command

        def has_line() -> object:
            return self.model.game.root.children and not self._drill

        command(menu, "Train…", lambda: self.trainer.show_dialog("today"), "F2")
        command(menu, "Repertoire and gaps…", lambda: self.trainer.show_dialog("repertoire"))
        command(menu, "Find my mistakes…", lambda: self.trainer.show_dialog("mistakes"))
        command(menu, "Puzzles…", lambda: self.trainer.show_dialog("puzzles"))
        command(menu, "Progress…", lambda: self.trainer.show_dialog("progress"))
        menu.addSeparator()
        command(
            menu,
            "Add this line to my repertoire…",
            lambda: self.trainer.ask_to_add_line(),
            "Ctrl+Shift+A",
            enabled=has_line,
        )
        command(menu, "Practise this line", lambda: self.trainer.practise(), "Ctrl+Shift+R", enabled=has_line)
        command(
            menu,
            "Leave this move out of training",
            self._switch,
            enabled=lambda: self.driver.permissions.edit and self.model.cursor.parent,
            checked=lambda: self.model.cursor.notes.is_left_out,
        )
        menu.addSeparator()
        command(
            menu, "Show the answer", lambda: required(self._drill).reveal(), "F3", enabled=lambda: self.driver.has_hint
        )
        command(
            menu,
            "Suspend the card",
            lambda: self.trainer.suspend(required(self._drill)),
            "Ctrl+Shift+U",
            enabled=lambda: self._drill and self._drill.card_key,
        )
        command(None, "Answer", menus.action("Show the answer").trigger, enabled=lambda: self.driver.has_hint)
        command(
            None,
            "Suspend",
            menus.action("Suspend the card").trigger,
            enabled=lambda: self._drill and self._drill.card_key,
        )
        self.context.library_needed.connect(self._watch_library)
        tabs.for_each(self._watch)

    @functools.cached_property
    def trainer(self) -> "Trainer":
        from frontend.ui.training.trainer import Trainer

        return Trainer(self.tabs)

    @property
    def _drill(self) -> "Drill | None":
        return cast("Drill", self.driver) if self.driver.is_drill else None

    def _switch(self) -> None:
        notes = self.model.cursor.notes
        self.document.annotate(notes.with_command("train", None if notes.is_left_out else "off"))

    def _watch(self, tab: GameTab) -> None:
        """Whoever has never trained is spared loading it."""

        def on_ended() -> None:
            driver = tab.model.driver  # After a side line, the game's own moves are not the user's.
            if len(sides := driver.user_sides) == 1 and not driver.is_side_line and training_folder().exists():
                self.notices.attempt(lambda: self.trainer.check_played(tab, sides[0]))

        def on_saved() -> None:
            if training_folder().exists():
                self.notices.attempt(lambda: self.trainer.on_saved(tab))

        tab.model.ended.connect(on_ended)
        tab.model.saved.connect(on_saved)
        tab.model.training_wanted.connect(lambda side: self.notices.attempt(lambda: self.trainer.mine(tab, side)))

    def _watch_library(self, service: "LibraryService") -> None:
        def on_synced(report: "ImportReport", account: str, news: "Notices") -> None:
            if training_folder().exists():
                self.notices.attempt(lambda: self.trainer.check_synced(report, account, news))

        service.synced.connect(on_synced)
        service.line_wanted.connect(self.menus.action("Add this line to my repertoire…").trigger)
