"""Syncing an account's games into a collection of its own."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from frontend.game.files import Entry, Reading
from frontend.library.chunk import Chunk, Record
from frontend.library.columns import games_of
from frontend.library.games import RATED
from frontend.library.listener import Listener
from frontend.library.reading import Reader
from frontend.library.records import SITES, ImportReport, Progress
from frontend.library.store import Library
from frontend.message import Message, PotezaError, excerpt
from frontend.remote import chesscom
from frontend.remote.download import SiteGame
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
        self._collection = library.catalogue.collection_to_add_to(f"{SITES[site]} {name}")
        self._report = ImportReport(
            library.catalogue.one("SELECT name FROM collections WHERE id = ?", self._collection)
        )
        self._left_out = 0

    def run(self, contact: str, starts_again: bool = False) -> ImportReport:
        """With `starts_again`, a removed collection is fetched anew. What has come is kept even if the link fails."""
        catalogue, waiting = self._library.catalogue, list[SiteGame]()
        is_removed = catalogue.one("SELECT is_removed FROM collections WHERE id = ?", self._collection)
        if starts_again:
            if not is_removed:
                raise PotezaError("To fetch all games again, first remove “{name}”.", name=self._report.collection)
            with self._library.changing():
                for table in ("accounts", "site_games"):
                    catalogue.run(f"DELETE FROM {table} WHERE collection = ?", (self._collection,))
        saved = catalogue.one("SELECT state FROM accounts WHERE collection = ?", self._collection)
        if saved and is_removed and catalogue.one("SELECT 1 FROM site_games WHERE collection = ?", self._collection):
            self._listener.remark(
                Message(
                    "The removed games stay away. To get them back, type: poteza library sync {site} {name} --again",
                    site=self._site,
                    name=self._name,
                )
            )
        state: dict[str, Any] = json.loads(saved or "{}")
        self._show_progress(0)
        try:
            for game in _FETCHERS[self._site](self._name, contact, state):
                waiting.append(game)
                self._show_progress(len(waiting))
                if len(waiting) == _GAMES_AT_ONCE:
                    self._commit(waiting, state)
                    waiting = []
        except PotezaError:
            if waiting:
                self._commit(waiting, state)
            raise
        self._commit(waiting, state)
        if self._left_out:
            self._listener.remark(Message("Games of other variants, which are left out: {count}", count=self._left_out))
        return self._report

    def _show_progress(self, waiting: int) -> None:
        text = Message("Games from {site}: {count}", site=SITES[self._site], count=self._report.added + waiting)
        self._listener.progress(Progress(text))

    def _commit(self, fetched: list[SiteGame], state: dict[str, Any]) -> None:
        library, catalogue, collection = self._library, self._library.catalogue, self._collection
        with library.changing():
            query = "INSERT OR IGNORE INTO site_games VALUES (?, ?)"
            new = [game for game in fetched if catalogue.run(query, (collection, ascii(game.id))).rowcount]
            read = [(game, record) for game in new if (record := self._read(game))]
            if read:
                games = games_of(Chunk.of([record for _, record in read]), catalogue)
                games.columns["id"][:] = catalogue.new_game_ids(len(read))
                flags = games.columns["flags"]
                flags[:] = flags & (255 - RATED) | np.array([RATED * game.is_rated for game, _ in read])
                library.add(games, collection)
                library.merge_small_segments(collection)
            account = collection, self._site, self._name, json.dumps(state)
            catalogue.run("REPLACE INTO accounts VALUES (?, ?, ?, ?)", account)
        self._report = self._report._replace(added=self._report.added + len(read))
        self._left_out += len(new) - len(read)
        self._listener.committed()

    def _read(self, game: SiteGame) -> Record | None:
        def report(entry: Entry, reading: Reading) -> None:
            if reading.damage:
                self._report = self._report._replace(damaged=self._report.damaged + 1, has_problems=True)
            for _, problem in reading.damage:
                self._listener.problem(problem)

        text = game.pgn.encode(errors="replace")
        source = PgnSource(TextFile(Path(excerpt(f"{SITES[self._site]} {game.id}")), "utf-8", text))
        return Reader(source, report).read(Entry(1, 0, len(text), 1), text)
