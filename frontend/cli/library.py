"""`poteza library`."""

import argparse
import contextlib
import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from frontend.cli.console import complain, printable
from frontend.cli.progress import clear_progress, show_progress
from frontend.config import settings as keys
from frontend.config.i18n import say, tr, tr_n
from frontend.config.settings import Settings
from frontend.jobs.progress import Progress
from frontend.library.filters import Filter
from frontend.library.importing import mirror
from frontend.library.importing.importer import Importer
from frontend.library.keeping import deleting, merging, moving, upkeep
from frontend.library.listener import Listener
from frontend.library.places import AwayError, holds_library, is_away, library_folder
from frontend.library.querying import doubles, names
from frontend.library.querying.explorer import explore
from frontend.library.querying.exporting import texts_of
from frontend.library.querying.listing import each_game, listed_ids
from frontend.library.querying.search import position_of
from frontend.library.records import MY_GAMES, Exploration
from frontend.library.storing.store import Library, reporting_errors
from frontend.library.storing.stored_game import StoredGame
from frontend.message import Message, PotezaError, excerpt
from frontend.text.numbers import date_text

_PROGRESS_SECONDS = 0.1


class Reporter:
    """Each action of a command is a method. It prints its results, and tells the listener of its problems."""

    def __init__(self) -> None:
        self.listener = Listener(self._show_progress, self._problem, complain)
        self.status = 0
        self._shown_at = 0.0

    def _show_progress(self, progress: Progress) -> None:
        if time.perf_counter() - self._shown_at > _PROGRESS_SECONDS:
            self._shown_at = time.perf_counter()
            show_progress(int(100 * (progress.share or 0)), 100, say(progress.text))

    def _problem(self, message: Message) -> None:
        self.status = 1
        complain(message)

    def print(self, text: str) -> None:
        clear_progress()
        print(printable(text))


def filter_of(options: argparse.Namespace) -> Filter:
    given = {name: value for name, value in vars(options).items() if value is not None}
    wanted = Filter(**{name: given[name] for name in Filter._fields if name in given})
    if Filter() in wanted.without:
        raise PotezaError("--not needs a filter after it, as in --not --speed blitz.")
    return wanted._replace(without=tuple(one._replace(either_colour=wanted.either_colour) for one in wanted.without))


class _Command(Reporter):
    _library: Library

    def __init__(self, options: argparse.Namespace, settings: Settings) -> None:
        super().__init__()
        self._options = options
        self._settings = settings

    def run(self) -> None:
        action = self._options.action
        # A check fails if it finds anything wrong, even what is mended at once.
        listener = self.listener._replace(remark=self._problem) if action == "check" else self.listener
        with open_library(self._settings, action not in ("import", "sync", "rebuild"), listener) as self._library:
            self._library.attempt(getattr(self, f"do_{action}"))

    def do_import(self) -> None:
        options = self._options
        self.print(
            say(Importer(self._library, options.into, self.listener).run(options.files, options.encoding).message)
        )

    def do_sync(self) -> None:
        from frontend.library.importing.sync import Sync
        from frontend.training.tasks import CheckSyncedGames

        sync = Sync(self._library, self._options.site, self._options.user, self.listener)
        report = sync.run(self._settings[keys.CONTACT], self._options.again)
        departures = CheckSyncedGames(report.collection, self._options.user.removeprefix("@"), report.added)
        for message in (report.message, *departures.run(self._library, self.listener)):
            self.print(say(message))

    def do_search(self) -> None:
        ids = listed_ids(self._library, filter_of(self._options))
        if self._options.count:
            self.print(str(len(ids)))
        else:
            for segment, _, rows in self._library.locate(ids):
                segment.verify(rows)  # Damage is met, and mended, before anything has been printed.
            sys.stdout.writelines(texts_of(StoredGame.in_segment(*one) for one in each_game(self._library, ids)))

    def do_explore(self) -> None:
        position = position_of(filter_of(self._options))
        found = explore(self._library, filter_of(self._options), position)
        if self._options.json:
            self.print(_as_json(found))
            return
        self.print(tr_n("{count} game", "{count} games", found.total.games))
        rows = [
            (position.after(one.move).notation, *one.tally, one.rating or "", one.last_year or "")
            for one in found.moves
        ]
        for row in [(tr("Move"), tr("Games"), "1-0", "½-½", "0-1", tr("Rating"), tr("Year")), *rows] if rows else ():
            self.print(f"{row[0]:<9}" + "".join(f"{cell:>9}" for cell in row[1:]))
        for game in found.top_games:
            self.print(f"{game.first or '?'} - {game.second or '?'}  {game.result}  {date_text(game.date)}".rstrip())

    def do_list(self) -> None:
        for name, games, _ in upkeep.overview(self._library).collections:
            if games or name != MY_GAMES:
                self.print(f"{games:>10}  {tr(name) if name == MY_GAMES else name}")

    def do_remove(self) -> None:
        count = deleting.remove_collection(self._library, self._options.collection)
        self.print(tr("Games removed: {count}. To bring them back, type: poteza library undo", count=count))

    def do_undo(self) -> None:
        self.print(tr("Games brought back: {count}", count=deleting.undo_deletion(self._library, self.listener)))

    def do_compact(self) -> None:
        deleting.compact(self._library, self.listener)

    def do_alias(self) -> None:
        catalogue = self._library.catalogue
        found = [names.spellings(catalogue, text.encode(errors="replace").decode()) for text in self._options.names]
        with self._library.changing():
            names.join_names(catalogue, self._options.person, (name for spellings in found for name in spellings))
        self.print("\n".join(name for spellings in found for name in spellings))

    def do_check(self) -> None:
        for problem in upkeep.check(self._library, self.listener):
            self._problem(problem)
        if not self.status:
            games = sum(segment.count for segment in self._library.segments)
            self.print(tr("The library is sound. Games: {count}", count=games))

    def do_rebuild(self) -> None:
        upkeep.rebuild(self._library, self.listener)

    def do_move(self) -> None:
        moving.move_library(self._library, self._options.folder, self.listener)

    def do_doubles(self) -> None:
        found = doubles.probable_doubles(self._library, self._options.collection or "", self.listener)
        for (one, other), differences in found:
            self.print(f"{one.id} {other.id}  {one.first or '?'} - {one.second or '?'}  {date_text(one.date)}".rstrip())
            for cells in differences:
                name, own, theirs = (excerpt(cell if isinstance(cell, str) else say(cell)) or "-" for cell in cells)
                self.print(f"    {name}: {own} | {theirs}")
        complain(Message("Probable doubles: {count}", count=len(found)))

    def do_merge(self) -> None:
        merging.merge_games(self._library, self._options.one, self._options.other)


def _as_json(found: Exploration) -> str:
    moves = [
        {"move": one.move, **one.tally._asdict(), "rating": one.rating or None, "last_year": one.last_year or None}
        for one in found.moves
    ]
    return json.dumps(found.total._asdict() | {"moves": moves})


@contextlib.contextmanager
def open_library(settings: Settings, needs_my_games: bool, listener: Listener | None = None) -> Iterator[Library]:
    """The listener is told of what the library has to mend."""
    folder = library_folder(settings)
    with reporting_errors(folder), contextlib.closing(Library(folder, listener or Reporter().listener)) as library:
        try:
            with reporting_errors(folder):
                if needs_my_games:
                    library.attempt(lambda: list(mirror.take_in_changes(library, Reporter().listener)))
        except PotezaError as error:  # A library that cannot be written to can still be read.
            complain(error.message)
            library.refresh()  # The failed change has let go of the segments.
        clear_progress()
        try:
            yield library
        finally:
            clear_progress()


def _without_library(options: argparse.Namespace, folder: Path) -> Path | None:
    """Does what can be done while the library is away. Returns the folder that is now the library's, if one is."""
    if options.action == "new":
        return moving.start_anew(folder)
    if options.action == "move" and is_away(folder) and holds_library(found := options.folder.absolute()):
        moving.use_folder(found)
        return Path(found)
    return None


def run(options: argparse.Namespace, settings: Settings) -> int:
    command, folder = _Command(options, settings), library_folder(settings)
    with reporting_errors(folder):
        if found := _without_library(options, folder):
            command.print(tr("The library is now in {folder}.", folder=found))
            return 0
    try:
        command.run()
    except AwayError as error:
        complain(error.message)
        complain(
            Message(
                "If it is elsewhere, type: poteza library move FOLDER. To start an empty one, type: poteza library new"
            )
        )
        return 1
    return command.status
