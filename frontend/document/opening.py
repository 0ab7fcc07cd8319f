"""Making a document of a game in a file."""

from itertools import islice
from typing import NamedTuple

from frontend.config.paths import games_folder
from frontend.document.document import GameDocument
from frontend.document.my_games import ORIGIN_TAG, SavedFile
from frontend.document.origin import Link, Origin, working_copy_of
from frontend.document.storage import Storage
from frontend.game.files import Entry, Reading
from frontend.game.outcome import PLAY_TAG
from frontend.message import PotezaError
from frontend.rules.files import open_source
from frontend.rules.formats import usual_format
from frontend.rules.source import Source


class Opened(NamedTuple):
    document: GameDocument | None
    """The document is `None` if nothing of the game could be read."""
    reading: Reading
    play_tag: str = ""


def first_entry(source: Source) -> Entry:
    if (entry := next(source.entries(), None)) is None:
        raise source.no_game()
    return entry


def open_game(source: Source, entry: Entry) -> Opened:
    """Opens a game of a file, with the changes to it that My games holds."""
    is_file = source.file.stamp is not None and source.path.is_file()
    if is_file and (copy := working_copy_of(source, entry)):
        try:
            copied = open_source(copy)
            opened = _open(copied, first_entry(copied), is_file)
            if opened.document and opened.document.storage.path:
                return opened
        except PotezaError:
            pass  # A working copy that has been damaged stays in My games, and the original opens.
    return _open(source, entry, is_file)


def _open(source: Source, entry: Entry, is_file: bool) -> Opened:
    reading = source.read(entry)
    if (game := reading.game) is None:
        return Opened(None, reading)
    play_tag, origin_tag = game.tags.pop(PLAY_TAG, ""), game.tags.pop(ORIGIN_TAG, "")
    is_clean = not reading.damage and not reading.skipped
    if is_file and is_clean and _is_in_my_games(source):
        file = SavedFile(games_folder() / source.path.name, source.file.stamp, bool(game.root.children))
        return Opened(GameDocument(game, Storage(game, file, Link.from_tag(origin_tag))), reading, play_tag)
    link = Link(Origin.of(source, entry, is_clean), is_modified=False, is_own=False) if is_file else None
    return Opened(GameDocument(game, Storage(game, link=link, is_own=False)), reading)


def _is_in_my_games(source: Source) -> bool:
    """A file in My games that holds several games, or has another format, is not ours to rewrite."""
    is_there = source.path.parent.resolve() == games_folder().resolve()
    return is_there and source.format is usual_format(source.rules) and len(list(islice(source.entries(), 2))) == 1
