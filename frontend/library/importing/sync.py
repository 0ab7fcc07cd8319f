"""Syncing an account's games into a collection of its own."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from frontend.game.files import Entry, Reading
from frontend.jobs.progress import Progress
from frontend.library.importing.chunk import Chunk, Record
from frontend.library.importing.columns import games_of
from frontend.library.importing.reading import Reader
from frontend.library.listener import Listener
from frontend.library.records import SITES, ImportReport
from frontend.library.storing import ledger
from frontend.library.storing.games import RATED
from frontend.library.storing.links import AFTER_LOSS, link_of
from frontend.library.storing.store import Library
from frontend.message import Message, PotezaError, excerpt
from frontend.remote import chesscom
from frontend.remote.download import Gap, SiteGame
from frontend.remote.lichess import export
from frontend.rules.chess.pgn.source import PgnSource
from frontend.rules.text_file import TextFile

_FETCHERS = {"lichess": export.new_games, "chesscom": chesscom.new_games}
_GAMES_AT_ONCE = 300


class Sync:
    def __init__(self, library: Library, site: str, name: str, listener: Listener) -> None:
        self._name = name = name.strip().removeprefix("@")
        if not re.fullmatch(r"[\w-]{1,50}", name, re.ASCII):
            raise PotezaError("“{name}” cannot be the name of an account.", name=excerpt(name))
        self._library = library
        self._site = site
        self._listener = listener
        self._collection = library.change(lambda: library.catalogue.collection_to_add_to(f"{SITES[site]} {name}"))
        self._report = ImportReport(
            library.catalogue.one("SELECT name FROM collections WHERE id = ?", self._collection)
        )
        self._left_out = 0
        self._present: Counter[int] | None = None
        """After a loss, the links of the collection's games."""
        self._gone: set[int] = set()
        self._saved: str | None = None
        """The account's state as this sync last saw it in the catalogue."""

    def run(self, contact: str, starts_again: bool = False) -> ImportReport:
        """With `starts_again`, a removed collection is fetched anew. What has come is kept even if the link fails."""
        catalogue, waiting = self._library.catalogue, list[SiteGame]()
        for segment in [one for one in self._library.segments if one.collection == self._collection]:
            if not segment.arrays.is_intact():  # What is lost of it is then fetched now.
                self._library.mend(segment.path)
        is_removed = catalogue.one("SELECT is_removed FROM collections WHERE id = ?", self._collection)
        if starts_again:
            if not is_removed:
                raise PotezaError("To fetch all games again, first remove “{name}”.", name=self._report.collection)
            with self._library.changing():
                for table in ("accounts", "site_games"):
                    catalogue.run(f"DELETE FROM {table} WHERE collection = ?", (self._collection,))
                ledger.set_gone_links(catalogue, self._collection, set())
        saved = self._saved = self._stored_state()
        if is_removed and ledger.gone_links(catalogue, self._collection):
            self._listener.remark(
                Message(
                    "The removed games stay away. To get them back, type: poteza library sync {site} {name} --again",
                    site=self._site,
                    name=self._name,
                )
            )
        state: dict[str, Any] = json.loads(saved or "{}")
        if state.pop(AFTER_LOSS, False):
            self._prepare_for_loss()
        self._show_progress(0)
        try:
            for game in _FETCHERS[self._site](self._name, contact, state, self._tell_of):
                waiting.append(game)
                self._show_progress(len(waiting))
                if len(waiting) == _GAMES_AT_ONCE:
                    self._commit(waiting, state)
                    waiting = []
        except PotezaError:
            if waiting:
                self._commit(waiting, state)
            raise
        self._commit(waiting, state, is_complete=not self._report.has_problems)
        if self._left_out:
            self._listener.remark(Message("Games of other variants, which are left out: {count}", count=self._left_out))
        return self._report

    def _tell_of(self, gap: Gap) -> None:
        if gap.is_for_good:
            self._listener.remark(gap.message)
        else:
            self._report = self._report._replace(has_problems=True)
            self._listener.problem(gap.message)

    def _show_progress(self, waiting: int) -> None:
        text = Message("Games from {site}: {count}", site=SITES[self._site], count=self._report.added + waiting)
        self._listener.progress(Progress(text))

    def _commit(self, fetched: list[SiteGame], state: dict[str, Any], is_complete: bool = False) -> None:
        library, catalogue, records = self._library, self._library.catalogue, dict[str, Record | None]()

        def add() -> tuple[int, int, str]:
            collection = self._collection = catalogue.stored_collection(self._report.collection)
            if (stored := self._stored_state()) != self._saved and AFTER_LOSS in json.loads(stored or "{}"):
                raise PotezaError("The library was mended during the sync. Please sync again.")
            query = "INSERT OR IGNORE INTO site_games VALUES (?, ?)"
            new = [game for game in fetched if catalogue.run(query, (collection, ascii(game.id))).rowcount]
            records.update((game.id, self._read(game)) for game in new if game.id not in records)
            read = [(game, record) for game in new if (record := records[game.id])]
            wanted = [(game, record) for game, record in read if not self._had(record)]
            is_still_after_loss = self._present is not None and not is_complete
            saved = json.dumps(state | {AFTER_LOSS: True} if is_still_after_loss else state)
            catalogue.run("REPLACE INTO accounts VALUES (?, ?, ?, ?)", (collection, self._site, self._name, saved))
            if wanted:
                games = games_of(Chunk.of([record for _, record in wanted]), catalogue)
                games.columns["id"][:] = catalogue.new_game_ids(len(wanted))
                flags = games.columns["flags"]
                flags[:] = flags & (255 - RATED) | np.array([RATED * game.is_rated for game, _ in wanted])
                library.put(games, collection)
                library.merge_small_segments(collection)
            return len(wanted), len(new) - len(read), saved

        added, left_out, self._saved = library.change(add)
        self._report = self._report._replace(added=self._report.added + added)
        self._left_out += left_out
        self._listener.committed()

    def _stored_state(self) -> str | None:
        state: str | None = self._library.catalogue.one(
            "SELECT state FROM accounts WHERE collection = ?", self._collection
        )
        return state

    def _prepare_for_loss(self) -> None:
        """After a loss, the list of the site's ids cannot be trusted, so games are known by their links instead."""
        own = [segment for segment in self._library.segments if segment.collection == self._collection]
        self._present = Counter(link_of(segment.text(row)) for segment in own for row in segment.rows().tolist())
        self._gone = ledger.gone_links(self._library.catalogue, self._collection)

    def _had(self, record: Record) -> bool:
        """Whether the collection has or has had a game that is fetched again after a loss."""
        if self._present is None:
            return False
        self._present[link := link_of(record.text)] -= 1
        return self._present[link] >= 0 or link in self._gone

    def _read(self, game: SiteGame) -> Record | None:
        def report(entry: Entry, reading: Reading) -> None:
            if reading.damage:
                self._report = self._report._replace(damaged=self._report.damaged + 1, has_problems=True)
            for _, problem in reading.damage:
                self._listener.problem(problem)

        text = game.pgn.encode(errors="replace")
        source = PgnSource(TextFile(Path(excerpt(f"{SITES[self._site]} {game.id}")), "utf-8", text))
        return Reader(source, report).read(Entry(1, 0, len(text), 1), text)
