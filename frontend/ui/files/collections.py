"""Saving the game on show, or the selected games of a list, into a collection of the library."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from frontend.message import Message, mark
from frontend.ui import places
from frontend.ui.library.commands import LibraryCommands
from frontend.ui.library.game_menu import GameEntry
from frontend.ui.open_games.feature import Feature, Frame
from frontend.ui.tab_model import TabModel

if TYPE_CHECKING:
    from frontend.library.records import ImportReport, Overview, Place
    from frontend.ui.library.game_list import GameList


class CollectionCommands(Feature):
    name = "collections"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self._last = ""
        text = mark("Save into a collection…")
        self.command(
            "collections.save",
            text,
            lambda: self._ask(partial(self._save, self.model)),
            "Ctrl+Alt+S",
            place=places.THIS_GAME,
            when=lambda: not (self.model.is_blank or self.driver.exercise),
        )
        self.feature(LibraryCommands).game_entries.append(GameEntry(text, self._copy))

    def _ask(self, use: Callable[[str], object]) -> None:
        from frontend.library.requests import GetOverview
        from frontend.ui.library.dialogs import CollectionDialog

        def show(overview: "Overview") -> None:
            def chosen() -> None:
                self._last = dialog.collection.currentText().strip()
                use(self._last)

            dialog = CollectionDialog(self.window, overview.collections, self._last)
            self.ask(dialog, chosen)

        self.context.library.ask(self, GetOverview(), show)

    def _save(self, model: TabModel, collection: str) -> None:
        """The library's game becomes the tab's origin, so that a later Save goes there too."""
        from frontend.document.origin import Origin
        from frontend.library.requests import AddGame
        from frontend.rules.files import open_source
        from frontend.rules.formats import usual_format

        storage, written_as, library = model.document.storage, usual_format(model.rules), self.context.library
        state = storage.game_state()

        def done(place: "Place | None") -> None:
            library.changed.emit()
            if place is None:
                model.notices.inform(Message("{collection} already has this game.", collection=collection), "saved")
            elif model.document.storage is storage:
                storage.note_saved(Origin.of(open_source(place.path), place.entry, is_clean=True), state)
                model.notices.inform(Message("Saved in {collection}.", collection=collection), "saved")

        request = AddGame("game" + written_as.suffixes[0], written_as.write(model.game), collection)
        library.ask(model, request, done, model.notices.problem, topic=f"save {library.new_number()}")

    def _copy(self, games: "GameList") -> None:
        from frontend.library.requests import Import

        def done(report: "ImportReport") -> None:
            games.news.inform(report.message, "job")

        def copy(collection: str, path: Path) -> None:
            games.run(Import([path], collection, "utf-8"), done, is_for_library=True)

        self._ask(lambda collection: games.with_selected_file(partial(copy, collection)))
