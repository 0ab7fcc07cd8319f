"""Opening games: from a file, the clipboard, the recent files or the user's own folder."""

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QApplication

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.config.paths import games_folder
from frontend.game.files import Entry
from frontend.message import Message, PotezaError, excerpt, mark
from frontend.play.autosave import is_unfinished, last_unfinished, saved_games
from frontend.play.setup import Setup
from frontend.rules.formats import usual_format
from frontend.ui import file_kinds
from frontend.ui.commands.parts import Commands, Parts
from frontend.ui.commands.saving import SaveCommands
from frontend.ui.opening_names import OpeningNames

if TYPE_CHECKING:
    from frontend.rules.source import Source
    from frontend.ui.dialogs.game_list import GameList

_MOST_RECENT = 10


class FileCommands(Commands):
    def __init__(self, parts: Parts, names: OpeningNames) -> None:
        super().__init__(parts)
        menus, menu = self.menus, self.menus.game
        self._names = names
        self._source: Source | None = None
        menus.command(menu, "Open…", self._browse, "Ctrl+O")
        self.recent = menus.submenu(menu, "Recent files")
        self.recent.aboutToShow.connect(self._list_recent)
        menus.command(menu, "Games in this file…", self.list_file, "Ctrl+G", enabled=lambda: self._source)
        menus.command(menu, "My games…", self._list_saved, "Ctrl+Shift+O")
        menus.command(menu, "Resume the last unfinished game", self._resume_last)
        menu.addSeparator()
        self.saving = SaveCommands(parts)
        menus.command(
            menus.edit, "Paste a position or a game", lambda: self.paste(QApplication.clipboard().text()), "Ctrl+V"
        )

    def open(self, path: Path, encoding: str | None = None) -> None:
        from frontend.rules.files import open_source

        self._open_source(open_source(path.absolute(), encoding))
        if path.absolute().parent != games_folder():
            others = (one for one in self.settings[keys.RECENT] if one != str(path.absolute()))
            self.settings[keys.RECENT] = [str(path.absolute()), *others][:_MOST_RECENT]

    def paste(self, text: str) -> None:
        from frontend.rules.files import is_position, open_source, read_position

        if is_position(text):
            self.session.new_game(read_position(text, self.context.rules), Setup())
        else:
            self._open_source(open_source(Path(tr("clipboard")), contents=text.encode(errors="replace")))

    def open_game(self, source: "Source", entry: Entry) -> None:
        if source.file.has_changed():
            self._source = source
            offer = mark("Games in this file…"), self.list_file
            self.notices.problem(
                Message("{file} has been changed by another program.", file=source.path), offers=[offer]
            )
            return
        reading = source.read(entry)
        if reading.game:
            is_own = source.path.parent == games_folder() and not reading.damage and not reading.skipped
            is_own = (
                is_own and source.format is usual_format(source.rules) and len(list(islice(source.entries(), 2))) == 1
            )
            self.session.open(reading.game, source.path if is_own else None)
            if source.file.stamp and source.format and not is_own:
                self.saving.opened_from(source, entry)
            for text in reading.skipped:
                self.notices.news(Message("Text outside the game: “{text}”", text=excerpt(text, 120)))
        self._source = source
        if source.guessed_encoding:
            guess = Message("The text was read as {encoding}.", encoding=source.encoding)
            self.notices.news(guess, offers=[(mark("Change…"), self.list_file)])
        self.notices.problems([problem for _, problem in reading.damage], key="damage")

    def list_file(self) -> None:
        from frontend.ui.dialogs.game_list import FileGames

        if self._source:
            self._source = self._source.reopened() if self._source.file.has_changed() else self._source
            self._offer(FileGames(self.parts.window, self._source, self._names))

    def offer_to_resume(self) -> None:
        newest = next(iter(saved_games()), None)
        if newest and is_unfinished(newest) and not self.session.engine_players():
            offer = mark("Resume it"), lambda: self.menus.attempt(lambda: self._resume(newest))
            self.notices.news(Message("Your last game is unfinished."), "resume", [offer])

    def _open_source(self, source: "Source") -> None:
        entries = list(islice(source.entries(), 2))
        if not entries:
            raise source.no_game()
        self.open_game(source, entries[0])
        if len(entries) > 1:
            self.list_file()

    def _offer(self, games: "GameList") -> None:
        games.chosen.connect(lambda source, entry: self.menus.attempt(lambda: self.open_game(source, entry)))
        self.parts.ask(games)

    def _list_saved(self) -> None:
        from frontend.ui.dialogs.game_list import SavedGames

        games = SavedGames(self.parts.window, self._names)
        games.deleted.connect(self._on_deleted)
        self._offer(games)

    def _on_deleted(self, path: Path) -> None:
        if path == self.session.autosave.path:
            self.session.autosave.abandon()
            self.session.new_game(self.session.game.rules.start(), Setup())

    def _browse(self) -> None:
        self.parts.ask_file(tr("Open games"), file_kinds.readable_games(), self.open)

    def _list_recent(self) -> None:
        self.recent.clear()
        for name in self.settings[keys.RECENT]:
            action = self.recent.addAction(name.replace("&", "&&"))
            action.triggered.connect(lambda _, name=name: self.menus.attempt(lambda: self.open(Path(name))))
        if self.recent.isEmpty():
            self.recent.addAction(tr("None")).setEnabled(False)

    def _resume_last(self) -> None:
        if (path := last_unfinished(skip=self.session.autosave.path)) is None:
            raise PotezaError("There is no other unfinished game.")
        self._resume(path)

    def _resume(self, path: Path) -> None:
        self.open(path)
        if self.session.referee:
            self.session.referee.resume()
