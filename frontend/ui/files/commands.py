"""Opening games: from a file, the clipboard, the recent files or My games."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PyQt6.QtCore import QMimeData
from PyQt6.QtWidgets import QApplication

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.config.paths import from_config, games_folder, opened_folder
from frontend.document import my_games
from frontend.encoding import UnknownEncodingError
from frontend.message import Message, PotezaError, mark
from frontend.play.setup import Setup
from frontend.required import required
from frontend.ui import places
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.library.commands import LibraryCommands, go_to_moment, library_game_id
from frontend.ui.library.game_menu import FileUse
from frontend.ui.notices import ABOUT_THE_POSITION
from frontend.ui.open_games.feature import Feature, Frame
from frontend.ui.pictures.commands import PictureCommands
from frontend.ui.remote.commands import RemoteCommands

if TYPE_CHECKING:
    from frontend.config.tab_list import Fields
    from frontend.game.files import Entry
    from frontend.library.records import Place
    from frontend.remote.lichess.site import Page
    from frontend.rules.source import Source
    from frontend.ui.books.book_panel import BookPanel
    from frontend.ui.files.game_list import FileGames
    from frontend.ui.library.game_list import GameList
    from frontend.ui.shell.page import Page as TabPage

_MOST_RECENT = 10

_THIS_FILE = places.OPENING._replace(submenu=mark("This file"))


def _key_of(source: "Source") -> object:
    """Returns what tells one list from another: a file and its encoding, or the text that was pasted."""
    return (source.path, source.file.chosen_encoding) if source.file.stamp else source


class FileCommands(Feature):
    name = "files"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self._remote = self.feature(RemoteCommands)
        self._pictures = self.feature(PictureCommands)
        self._library = library = self.feature(LibraryCommands)
        self.open_book: Callable[[Path], object]
        """The feature that reads PDF books sets this."""
        self._lists: list[FileGames] = []
        self._steps: list[int] = []
        """The steps through a list that are still to be taken."""
        self._stepping_in: object = None

        def in_a_file() -> object:
            return self._list_key(self.tab)

        self.window_command("files.open", "Open…", self._browse, "Ctrl+O", place=places.OPENING)
        self.recent = self.commands.menus.submenu(places.OPENING._replace(submenu=mark("Recent files")))
        self.recent.aboutToShow.connect(self._list_recent)
        self.window_command("files.my_games", "My games…", library.show_my_games, "Ctrl+Shift+O", place=places.OPENING)
        self.window_command("files.resume_last", "Resume the last unfinished game", self._resume_last)
        self.command("files.list", "Games in this file…", self.list_file, "Ctrl+G", place=_THIS_FILE, when=in_a_file)
        self.command("files.next_game", "Next game", partial(self._step, 1), "PgDown", place=_THIS_FILE, when=in_a_file)
        self.command(
            "files.previous_game", "Previous game", partial(self._step, -1), "PgUp", place=_THIS_FILE, when=in_a_file
        )
        self.window_command(
            "files.paste",
            "Paste a position, a game or moves",
            lambda: self.take(required(QApplication.clipboard()).mimeData() or QMimeData()),
            "Ctrl+V",
            place=places.CLIPBOARD,
        )
        self.tabs.register("file", self._reopen_list)
        self._pictures.games_read.connect(lambda text: self.commands.attempt(partial(self._list_diagrams, text)))
        library.file_uses.append(FileUse(mark("Build an opening book from it…"), self._build_book))

    def open_all(self, paths: Sequence[Path], encoding: str | None = None) -> None:
        """Opens each file in a tab. A file that cannot be opened does not stop the others."""
        from frontend.rules.files import one_for_each_database

        problems, paths = [], one_for_each_database(paths)
        for path in paths:
            try:
                self.open(path, encoding, offers_list=len(paths) == 1)
            except PotezaError as error:
                problems.append(error.message)
        self.notices.problems(problems, "problem")

    def open(self, path: Path, encoding: str | None = None, offers_list: bool = True) -> None:
        from frontend.config.atomic import remove_leftovers
        from frontend.rules.files import open_source
        from frontend.scan.books.book_file import is_pdf
        from frontend.scan.picture_kinds import is_picture

        path = path.absolute()
        if is_picture(path):
            self._pictures.open(path)
            return
        if is_pdf(path):
            self.open_book(path)
            self._note_recent(path)
            return
        try:
            self._open_source(source := open_source(path, encoding), offers_list)
        except UnknownEncodingError as error:
            from frontend.ui.widgets.encodings import EncodingDialog

            dialog = EncodingDialog(self.window, path, error.sample)
            self.ask(dialog, lambda: self.open(path, dialog.encoding.currentData(), offers_list))
            return
        path = source.path  # Any file of a database opens its main file.
        remove_leftovers(path.resolve().parent, path.resolve().name)
        self._note_recent(path)

    def _note_recent(self, path: Path) -> None:
        if path.parent != games_folder():
            self.settings.revise(keys.RECENT, lambda old: [*dict.fromkeys([str(path), *old])][:_MOST_RECENT])

    def take(self, data: QMimeData) -> None:
        """Opens what has been pasted or dropped: files, text or a picture."""
        from frontend.ui.pictures import offered

        if paths := offered.local_files(data):
            self.open_all(paths)
        elif not offered.has_picture(data):
            offered.refuse_address(data.text())
            self.paste(data.text())
        elif not offered.has_own_text(data):
            self._pictures.paste(data)
        else:  # A word processor adds a picture to its text, and a browser may add a caption to its picture.
            try:
                self.paste(data.text())
            except PotezaError:
                self._pictures.paste(data)

    def paste(self, text: str) -> None:
        from frontend.rules.files import is_position, open_source, read_position
        from frontend.ui.notation.entering import paste_moves

        if self._remote.open_address(text, self._open_fetched):
            return
        if is_position(text):
            self.tabs.new_game(read_position(text, self.rules), Setup())
        elif not (self.tabs.page is self.tab and paste_moves(self.model, text)):
            self._open_source(open_source(Path(tr("clipboard")), contents=text.encode(errors="replace")))

    def _list_diagrams(self, text: str) -> None:
        from frontend.rules.files import open_source

        self._open_source(open_source(Path(tr("Pictures")), "utf-8", contents=text.encode()))

    def _open_fetched(self, page: "Page", text: bytes) -> None:
        """Opens what was fetched from Lichess at the chapter, the move and the side that its address names."""
        from frontend.rules.files import open_source

        source = open_source(Path(f"lichess-{page.id}.pgn"), "utf-8", contents=text)

        def is_wanted(entry: "Entry", data: bytes) -> bool:
            tags = source.tags_of(entry, data) or {}
            address = tags.get("ChapterURL") or tags.get("Site", "")  # Older exports have it in the second.
            return address.rstrip("/").endswith(f"/{page.id}/{page.chapter}")

        if not page.chapter:
            self._open_source(source)
        elif chapter := next((entry for entry, data in source.spans() if is_wanted(entry, data)), None):
            self.open_game(source, chapter)
        else:
            self._open_source(source, offers_list=False)
            raise PotezaError("This study has no chapter {id}.", id=page.chapter)
        self.model.set_flipped(page.is_for_black)
        if page.ply is not None:
            self.document.go_to(self.model.game.main_line[min(page.ply, self.model.game.end.ply)])

    def open_game(self, source: "Source", entry: "Entry", into: GameTab | None = None) -> GameTab | None:
        from frontend.ui.open_games.opening import show_game

        if source.file.has_changed():
            raise PotezaError("{file} has been changed by another program.", file=source.path)
        tab = show_game(self.tabs, source, entry, into)
        if source.guessed_encoding:
            guess = Message("The text was read as {encoding}.", encoding=source.encoding)
            self.model.notices.inform(guess, "encoding", [(mark("Change…"), self.list_file)])
        return tab

    def list_file(self) -> None:
        self._show_list(*self._list_of(self.tab))

    def is_list_on_show(self, tab: GameTab) -> bool:
        """Returns whether the page on show is the list of this tab's file."""
        return any(one.parent() is self.tabs.page and _key_of(one.source) == self._list_key(tab) for one in self._lists)

    def _open_source(self, source: "Source", offers_list: bool = True) -> None:
        from frontend.ui.open_games.opening import tab_of_file

        entries = list(islice(source.entries(), 2))
        if not entries:
            raise source.no_game()
        if tab := tab_of_file(self.tabs, source):
            self.tabs.show_tab(tab)
        else:
            self.open_game(source, entries[0])
        if len(entries) > 1 and offers_list:
            self._show_list(*self._list_of(self.tab, source))
        elif len(entries) > 1:
            more = Message("{file} has more games.", file=source.path.name)
            self.model.notices.inform(more, offers=[(mark("List them…"), self.list_file)])

    def _build_book(self, source: "Source") -> None:
        """The Book panel of a board of the file's game does the work, and then shows the book."""
        from frontend.rules import rules_for

        tab = self.tab
        if tab.model.rules.family != source.rules.family or tab.model.is_contest:
            tab = self.tabs.new_game(rules_for(source.rules.family).start(), Setup())
        self.tabs.show_tab(tab)
        tab.side.panels.open("book")
        cast("BookPanel", tab.side.panels.panel("book")).ask_for_target(source.path)

    def _list_key(self, tab: GameTab) -> object:
        origin, pasted = tab.model.document.storage.origin, tab.model.pasted
        return (origin.path, origin.encoding) if origin else _key_of(pasted.source) if pasted else None

    def _show_list(self, games: "GameList", number: int) -> None:
        from frontend.ui.library.list_page import show_list

        games.select(number)
        show_list(self.tabs, games)

    def _reopen_list(self, fields: "Fields") -> "TabPage":
        from frontend.rules.files import open_source
        from frontend.ui.library.list_page import show_list

        if "path" in fields:
            source = open_source(from_config(fields["path"]), fields.get("encoding"))
        elif text := fields.get("text"):
            source = open_source(Path(fields["name"]), "utf-8", contents=text.encode(errors="replace"))
        else:
            raise PotezaError("These games were in no file, and were too many to be kept with the tabs.")
        games = self._list_for(_key_of(source), lambda: source)
        games.restore(fields)
        return show_list(self.tabs, games)

    def _list_of(self, tab: GameTab, source: "Source | None" = None) -> "tuple[GameList, int]":
        """Returns the list of a tab's file, and the number of the tab's game there."""
        from frontend.rules.files import open_source

        if source is None and (game_id := library_game_id(tab)):
            return self._library.games, game_id
        origin, pasted = tab.model.document.storage.origin, tab.model.pasted
        games = self._list_for(
            _key_of(source) if source else self._list_key(tab),
            lambda: source or (open_source(origin.path, origin.encoding) if origin else required(pasted).source),
        )
        games.read_changes()
        return games, origin.number if origin else pasted.entry.number if pasted else 1

    def _list_for(self, key: object, source: "Callable[[], Source]") -> "FileGames":
        """Returns the list that has this key, or a new one. Lists that no tab needs any more are discarded."""
        from frontend.ui.files.game_list import FileGames
        from frontend.ui.library.list_page import page_of

        needed = {key, *map(self._list_key, self.tabs.all)}
        for unused in [one for one in self._lists if _key_of(one.source) not in needed and not page_of(self.tabs, one)]:
            self._lists.remove(unused)
            unused.discard()
            unused.deleteLater()
        if (games := next((one for one in self._lists if _key_of(one.source) == key), None)) is None:
            games = FileGames(self.window, self.context, source(), lambda: self.model.cursor.position.fen())
            games.entries, games.uses = self._library.game_entries, self._library.file_uses
            games.chosen.connect(partial(self._on_chosen, games))
            games.rewritten.connect(partial(self._follow_file, games))
            games.left.connect(lambda: self.tabs.show_tab(self.tab))
            self._lists.append(games)
        return games

    def _follow_file(self, games: "FileGames", is_of_tags: bool) -> None:
        """Gives the tabs of a rewritten file their games' new numbers, or their new tags."""
        from frontend.document.origin import Origin
        from frontend.ui.open_games.opening import reload_tab

        source = games.source
        for tab in self.tabs.all:
            storage = tab.model.document.storage
            if not ((origin := storage.origin) and origin.is_in(source.path)):
                continue
            if entry := origin.locate(source):
                storage.origin = Origin.of(source, entry, origin.is_clean and is_of_tags)
            elif is_of_tags and (span := next(islice(source.spans(), origin.number - 1, None), None)):
                self.notices.attempt(partial(reload_tab, self.tabs, tab, source, span[0]))

    def _replaceable(self, source: "Source") -> GameTab | None:
        """Another game of the same file takes the current tab, unless a game is being played there."""
        origin, pasted = self.document.storage.origin, self.model.pasted
        is_same_file = origin.is_in(source.path) if origin else pasted and pasted.source is source
        is_from_library = library_game_id(self.tab) and source.path.is_relative_to(opened_folder())
        return self.tab if (is_same_file or is_from_library) and not self.model.is_contest else None

    def _on_chosen(self, games: "GameList", place: "Place", in_new_tab: bool) -> None:
        def show() -> None:
            if tab := self.open_game(source, place.entry, None if in_new_tab else self._replaceable(source)):
                go_to_moment(tab, place)

        source = games.source_of(place)
        self.commands.attempt(show)

    def _step(self, step: int) -> None:
        """The list answers a moment later, so steps that are asked for meanwhile wait their turn."""
        games, number = self._list_of(self.tab)
        self._steps = [*self._steps, step] if self._stepping_in is self.document else [step]
        if len(self._steps) == 1:
            self._step_from(games, number)

    def _step_from(self, games: "GameList", number: int) -> None:
        self._stepping_in = before = self.document

        def show(found: int, place: "Place") -> None:
            if self.document is not before:
                return
            steps, self._steps = self._steps, []
            source = games.source_of(place)
            self.open_game(source, place.entry, self._replaceable(source))
            # A game of which nothing can be read is passed over.
            self._steps = steps if self.document is before else steps[1:]
            if self._steps:
                self._step_from(games, found)

        def go_to(found: int | None) -> None:
            if found is not None:
                games.open_game(found, partial(show, found))
            elif self.document is before:
                is_forward, self._steps = self._steps[0] > 0, []
                last = (
                    Message("This is the last game of the list.")
                    if is_forward
                    else Message("This is the first game of the list.")
                )
                self.model.notices.inform(last, ABOUT_THE_POSITION)

        if not games.model.listing:
            games.apply_filter()
        games.find_neighbour(number, self._steps[0], go_to)

    def _browse(self) -> None:
        from frontend.ui.widgets import file_kinds

        self.ask_file(tr("Open games"), file_kinds.openable(), self.open)

    def _list_recent(self) -> None:
        self.recent.clear()
        for name in self.settings.stored(keys.RECENT):
            action = required(self.recent.addAction(name.replace("&", "&&")))
            action.triggered.connect(lambda _, name=name: self.commands.attempt(lambda: self.open(Path(name))))
        if self.recent.isEmpty():
            required(self.recent.addAction(tr("None"))).setEnabled(False)

    def _resume_last(self) -> None:
        others = (path for path in my_games.unfinished_games() if path != self.document.storage.path)
        if (path := next(others, None)) is None:
            raise PotezaError("There is no other unfinished game.")
        self._resume(path)

    def _resume(self, path: Path) -> None:
        self.open(path)
        self.driver.do("play.resume")
