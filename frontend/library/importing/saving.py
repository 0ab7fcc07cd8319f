"""Saving the game of a tab into a collection."""

from pathlib import Path

from frontend.library.importing import mirror
from frontend.library.importing.adding import add_new
from frontend.library.importing.chunk import Chunk
from frontend.library.importing.columns import games_of
from frontend.library.importing.reading import records_in
from frontend.library.records import Place
from frontend.library.storing.store import Library


def add_game(library: Library, name: str, text: str, collection: str) -> Place | None:
    """Returns where the game now is, or `None` if the collection already had all of it. `name` is for its file."""
    records = records_in(Path(name), text.encode(errors="replace"))

    def add() -> int:
        number = library.catalogue.collection_to_add_to(collection)
        games = games_of(Chunk.of(records), library.catalogue)
        is_added = add_new(library, games, number).added
        library.merge_small_segments(number)
        return int(games.columns["id"][0]) if is_added else 0

    return mirror.place_of(library, game_id) if (game_id := library.change(add)) else None
