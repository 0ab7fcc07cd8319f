"""The list of repertoire files. The deck keeps a copy of each, so that one which has moved is still trained."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from frontend.config.copies import copies_of, keep_copy
from frontend.config.locks import locked
from frontend.config.paths import from_config, from_earlier_folder, to_config, training_folder
from frontend.game.outcome import Side
from frontend.game_specs import database_of
from frontend.message import Message, PotezaError
from frontend.rules.files import open_source
from frontend.rules.source import USUAL_GAME_BYTES, Source
from frontend.training.deck import Deck

_LARGEST_FILE = 32 * 2**20


class Repertoire(NamedTuple):
    id: int
    path: Path
    side: Side
    game: str
    """The family of its games."""


def repertoires(deck: Deck) -> list[Repertoire]:
    rows = deck.rows("SELECT id, path, side, game FROM repertoires ORDER BY id")
    return [Repertoire(number, _located(path), Side(side), game) for number, path, side, game in rows]


def _located(stored: bytes) -> Path:
    return from_config(from_earlier_folder(os.fsdecode(stored))).resolve()


def store_path(deck: Deck, number: int, path: Path) -> None:
    """Stores where a repertoire's file is. A path inside the user's folder is stored relative to it."""
    stored = os.fsencode(to_config(path))
    deck.rows("UPDATE repertoires SET path = ?1 WHERE id = ?2 AND path != ?1", stored, number)


def make_paths_relative(deck: Deck) -> None:
    """Version 1 stored absolute paths."""
    for repertoire in repertoires(deck):
        store_path(deck, repertoire.id, repertoire.path)


def contents_of(path: Path) -> bytes:
    """The file's text, in an encoding that reads the same without the file."""
    source = open_source(path)
    if source.is_database:
        return _as_pgn(source)
    with source.file.opened() as stream:
        data = stream.read(_LARGEST_FILE + 1)
    if len(data) > _LARGEST_FILE:
        raise _too_large(path)
    return data


def _as_pgn(database: Source) -> bytes:
    if database.likely_games * USUAL_GAME_BYTES > _LARGEST_FILE:
        raise _too_large(database.path)
    text = bytearray()
    for entry in database.entries():
        text += database.quick_pgn(entry) or database.text_of(entry, b"").encode(errors="replace")
        if len(text) > _LARGEST_FILE:
            raise _too_large(database.path)
    return bytes(text)


def _too_large(path: Path) -> PotezaError:
    return PotezaError("{file} is larger than the limit of {limit} KB.", file=path, limit=_LARGEST_FILE // 1024)


def last_contents(deck: Deck, repertoire: Repertoire) -> bytes:
    return bytes(deck.one("SELECT copy FROM repertoires WHERE id = ?", repertoire.id))


def text_to_train(deck: Deck, repertoire: Repertoire, remark: Callable[[Message], object]) -> bytes:
    """Returns the file's text or, if it is gone or has been emptied, its last contents.

    When the text has changed, the last one is copied, since the change may be damage rather than an edit.
    """
    path, last = repertoire.path, last_contents(deck, repertoire)
    name = training_folder() / f"repertoire-{repertoire.id}{'.pgn' if database_of(path) else path.suffix}"
    try:
        text = contents_of(path)
        if not text.strip(b"\0 \t\r\n"):
            raise PotezaError("{file} is empty.", file=path)
    except PotezaError as error:
        remark(Message("{problem} Its last contents are still trained.", problem=error.message))
        text, is_doubtful = last, True
    else:
        is_doubtful = last.rstrip().startswith(text.rstrip()) and text.rstrip() != last.rstrip()
    if text != last or is_doubtful:
        with contextlib.suppress(OSError, PotezaError), locked(name):
            if not any(copy.read_bytes() == last for copy in copies_of(name)[:1]):
                keep_copy(name, last)
            if is_doubtful:
                remark(Message("What {file} held before is kept as {copy}.", file=path.name, copy=copies_of(name)[0]))
    return text


def add_repertoire(deck: Deck, path: Path, side: Side) -> Repertoire:
    """It takes the place of a missing file with the same name or the same text, since that one has moved here."""
    path, data = path.resolve(), contents_of(path)
    source = open_source(path, contents=data)
    if next(source.entries(), None) is None:
        raise source.no_game()
    with deck.changing():
        for old in repertoires(deck):
            is_same = old.path.name == path.name or deck.one(
                "SELECT copy = ? FROM repertoires WHERE id = ?", data, old.id
            )
            if old.side is side and (old.path == path or (is_same and not old.path.exists())):
                remove_repertoire(deck, old)
        query = "INSERT INTO repertoires (path, side, game, copy) VALUES (?, ?, ?, ?) RETURNING id"
        number = deck.one(query, os.fsencode(to_config(path)), side.value, source.rules.family, data)
    return Repertoire(number, path, side, source.rules.family)


def remove_repertoire(deck: Deck, repertoire: Repertoire) -> None:
    """The file stays, and so does the progress."""
    deck.rows("DELETE FROM repertoires WHERE id = ?", repertoire.id)
