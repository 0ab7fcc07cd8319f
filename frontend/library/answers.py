"""The worker's answer to each request."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from frontend.config import repairs
from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.jobs.requests import Request
from frontend.library import compiling
from frontend.library import requests as asks
from frontend.library.filters import Filter
from frontend.library.importing import file_list, mirror, outline, saving
from frontend.library.importing.importer import Importer
from frontend.library.keeping import deleting, file_edits, merging, moving, tagging, upkeep
from frontend.library.listener import Listener
from frontend.library.querying import doubles, explorer, exporting, likeness, listing, names, players, recent, trees
from frontend.library.records import Order, Place, Row
from frontend.library.requests import ROWS_IN_PAGE, Listed, Selection, Where
from frontend.library.storing.arrays import Array
from frontend.library.storing.coding import start_position
from frontend.library.storing.store import Library
from frontend.library.storing.stored_game import StoredGame
from frontend.message import PotezaError
from frontend.rules.files import open_source


class Answers:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._libraries: dict[Path, Library] = {}
        self._listings: dict[int, Array] = {}
        self._searches: dict[int, listing.GradualSearch] = {}

    def answer(self, where: Where, request: Request[Any]) -> object:
        if isinstance(request, asks.Task) and not request.needs_library:
            return request.run(None, self._listener)
        if isinstance(request, asks.GetReady):
            compiling.begin()
            return None
        if isinstance(request, asks.Close):
            self._searches.clear()
            for folder in [where.folder] if where.file else list(self._libraries):
                if library := self._libraries.pop(folder, None):
                    library.close()
            if where.file:
                shutil.rmtree(where.folder, ignore_errors=True)
            return None
        if isinstance(request, asks.StartAnew):
            return moving.start_anew(where.folder)
        if where.folder not in self._libraries:
            mending = self._listener._replace(remark=repairs.report)
            self._libraries[where.folder] = Library(where.folder, mending, is_scratch=bool(where.file))
        library = self._libraries[where.folder]
        library.refresh()
        answer = library.attempt(lambda: self._answer(library, where, request))
        if isinstance(request, asks.Export | asks.Delete | asks.MergeIntoTree):
            request.selection.unlink()
        return answer

    def _answer(self, library: Library, where: Where, request: Request[Any]) -> object:
        match request:
            case asks.MakeListing():
                return self._make_listing(library, where, request)
            case asks.GetPage(number, page):
                return self._page(library, where, number, page)
            case asks.GetNeighbour(number, game_id, step):
                return _neighbour(self._listing(number), game_id, step)
            case asks.Select():
                return self._select(library, request)
            case asks.GetOverview():
                return upkeep.overview(library)
            case asks.GetLine(game_id, wanted):
                found = listing.each_game(library, np.array([game_id]))
                line = next((listing.main_line(library, *one) for one in found), None)
                return line and line._replace(moment=listing.moment_of(library, wanted, game_id))
            case asks.GetPlace(game_id, wanted) if where.file:
                entry = next(file_list.entries_of(library, np.array([game_id])))
                return Place(where.file, entry, listing.moment_of(library, wanted, game_id))
            case asks.GetPlace(game_id, wanted):
                list(mirror.take_in_changes(library, self._listener))
                return mirror.place_of(library, game_id)._replace(moment=listing.moment_of(library, wanted, game_id))
            case asks.GetPlaces(number, ranges):
                ids = self._ids_at(number, ranges).tolist()
                return [self._answer(library, where, asks.GetPlace(game_id)) for game_id in ids]
            case asks.Explore(wanted, game, fen):
                return explorer.explore(library, wanted, start_position(game, fen))
            case asks.FindRecentGames(wanted, game, fen):
                return recent.recent_games(library, wanted, start_position(game, fen))
            case asks.ChooseLikeness(game, fen):
                return likeness.games_like(library, start_position(game, fen))
            case asks.FindNovelty(line, who):
                return explorer.novelty(library, line, who)
            case asks.Complete(text):
                return players.completions(library, text)
            case asks.GetPlayerPage(wanted):
                return players.player_page(library, wanted)
            case asks.JoinNames(person, typed, keeps_others):
                spellings = [name for text in typed for name in names.spellings(library.catalogue, text)]
                with library.changing():
                    names.join_names(library.catalogue, person, spellings, keeps_others)
                return None
            case asks.TakeInChanges():
                return any(True for _ in mirror.take_in_changes(library, self._listener))
        return self._do_job(library, where, request)

    def _do_job(self, library: Library, where: Where, request: Request[Any]) -> object:
        listener = self._listener
        match request:
            case asks.Task():
                return request.run(library, listener)
            case asks.ListFile() if where.file:
                file_list.list_file(library, open_source(where.file, where.encoding), listener)
            case asks.Import(paths, collection, encoding):
                return Importer(library, collection, listener).run(paths, encoding)
            case asks.SyncAccount(site, name, starts_again):
                from frontend.library.importing.sync import Sync

                return Sync(library, site, name, listener).run(Settings()[keys.CONTACT], starts_again)
            case asks.Export(selection, target):
                ids = _ids_in(selection)
                return exporting.export_games(_games_with(library, where, ids), len(ids), target, listener)
            case asks.MergeIntoTree(selection, plies):
                ids = _ids_in(selection)
                return trees.tree_of(_games_with(library, where, ids), len(ids), plies, listener)
            case asks.BuildBook(wanted, game, target):
                return exporting.build_book(library, wanted, game, target, listener)
            case asks.Delete(selection):
                return deleting.delete_games(library, _ids_in(selection), listener)
            case asks.RemoveCollection(name):
                return deleting.remove_collection(library, name)
            case asks.Undo():
                return deleting.undo_deletion(library, listener)
            case asks.Compact():
                deleting.compact(library, listener)
            case asks.Check():
                return list(upkeep.check(library, listener))
            case asks.Rebuild():
                upkeep.rebuild(library, listener)
            case asks.Move(target):
                moving.move_library(library, target, listener)
            case asks.FindDoubles(collection):
                return doubles.probable_doubles(library, collection, listener)
            case asks.AddGame(name, text, collection):
                return saving.add_game(library, name, text, collection)
            case asks.TagGames(selection, tags, backup, open_files):
                return tagging.Tagger(library, open_files, listener).set_tags(_ids_in(selection), tags, backup)
            case asks.RestoreTags(backup, open_files):
                return tagging.Tagger(library, open_files, listener).restore(backup)
            case asks.ChangeFile():
                return file_edits.change_file(where, request, _ids_in(request.selection).tolist(), listener)
            case asks.RestoreFile(stamp, backup) if where.file:
                return file_edits.restore_file(where.file, stamp, backup)
            case asks.Merge(one_id, other_id):
                merging.merge_games(library, one_id, other_id)
        return None

    def _listing(self, number: int) -> Array:
        if number not in self._listings:
            raise PotezaError("The list has changed. Please try again.")
        return self._listings[number]

    def _make_listing(self, library: Library, where: Where, request: asks.MakeListing) -> Listed:
        self._listings = {number: ids for number, ids in self._listings.items() if number in request.kept}
        # A search that is interrupted, or that meets damage, is not put back, so the next request begins it again.
        search = self._searches.pop(request.continues, None) or listing.GradualSearch(library, request.wanted)
        self._searches = {number: one for number, one in self._searches.items() if number in request.kept}
        search.advance()
        found, overview = search.found, upkeep.overview(library)
        if where.file and (request.wanted, request.order) != (Filter(), Order.NUMBER):
            found, overview = outline.without_outline(library, found, overview)
        ids = listing.ordered_ids(library, found, request.order, request.descends)
        self._listings[request.listing] = ids
        if search.share < 1:
            self._searches[request.listing] = search
        row = int(np.argmax(ids == request.game_id)) if len(ids) else 0
        near = {max(0, row + shift) // ROWS_IN_PAGE for shift in (-ROWS_IN_PAGE // 2, ROWS_IN_PAGE // 2)}
        pages = {page: self._page(library, where, request.listing, page) for page in near}
        return Listed(len(ids), overview, row, pages, search.share)

    def _page(self, library: Library, where: Where, number: int, page: int) -> list[Row]:
        """It is empty if one of its games has gone, so that no row shows another's game."""
        ids = self._listing(number)[page * ROWS_IN_PAGE : (page + 1) * ROWS_IN_PAGE]
        if len(rows := listing.rows_of(library, ids)) < len(ids):
            return []
        return outline.filled_in(library, where, rows) if where.file else rows

    def _ids_at(self, number: int, ranges: list[range]) -> Array:
        rows: Array = np.unique(np.concatenate([np.arange(one.start, one.stop) for one in ranges]))
        return self._listing(number)[rows]

    def _select(self, library: Library, request: asks.Select) -> Selection:
        ids = self._ids_at(request.listing, request.ranges)
        my_files = mirror.my_files(library, ids) if request.is_for_deleting else []
        request.file.parent.mkdir(parents=True, exist_ok=True)
        request.file.write_bytes(ids.tobytes())
        return Selection(request.file, my_files)


def _games_with(library: Library, where: Where, ids: Array) -> Iterator[StoredGame]:
    if where.file:
        return file_list.games_in(open_source(where.file, where.encoding), file_list.entries_of(library, ids))
    return (StoredGame.in_segment(*one) for one in listing.each_game(library, ids))


def _ids_in(selection: Path) -> Array:
    return np.frombuffer(selection.read_bytes(), "<i4")


def _neighbour(ids: Array, game_id: int, step: int) -> int | None:
    """If the filter hides the game, the order of the numbers decides."""
    ids = ids[::step]
    places = np.flatnonzero(ids == game_id)
    later = ids[places[0] + 1 :] if len(places) else ids[(ids - game_id) * step > 0]
    return int(later[0]) if len(later) else None
