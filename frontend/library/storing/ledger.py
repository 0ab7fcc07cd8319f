"""The ledger: what the user has decided about the games, which the games' own files cannot tell.

It is a segment without games, and is replaced whenever it changes. With it, the segments alone can make a catalogue.
"""

from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from frontend.game.outcome import HUMAN_NAME
from frontend.library.records import ME
from frontend.library.storing import serials
from frontend.library.storing.arrays import MappedArrays, write_arrays
from frontend.library.storing.catalogue import Catalogue
from frontend.library.storing.links import packed_links, unpacked_links
from frontend.library.storing.segment import About


class Ledger(NamedTuple):
    gone: bytes = b""
    """The serials of the games that have been deleted for good."""
    deletions: tuple[tuple[bytes, str], ...] = ()
    """The serials and the moved files of each deletion that can be undone, the oldest first."""
    aliases: tuple[tuple[str, str], ...] = ((HUMAN_NAME, ME),)
    gone_links: tuple[tuple[str, bytes], ...] = ()
    """For each account's collection, the links of the games that a sync must not fetch again."""


def ledger_in(catalogue: Catalogue) -> Ledger:
    return Ledger(
        catalogue.one("SELECT gone FROM facts"),
        tuple(catalogue.run("SELECT games, moved_files FROM deletions ORDER BY id")),
        tuple(catalogue.run("SELECT name, person FROM aliases ORDER BY name")),
        tuple(catalogue.run("SELECT name, gone_links FROM collections WHERE length(gone_links) ORDER BY id")),
    )


def is_ledger(arrays: MappedArrays) -> bool:
    return "ledger" in arrays.places


def read_ledger(arrays: MappedArrays) -> Ledger:
    return msgspec.msgpack.decode(arrays["ledger"].tobytes(), type=Ledger)


def write_ledger(path: Path, about: About, ledger: Ledger) -> None:
    write_arrays(path, {"ledger": np.frombuffer(msgspec.msgpack.encode(ledger), np.uint8)}, {}, about._asdict())


def add_gone(catalogue: Catalogue, gone: bytes) -> None:
    catalogue.run("UPDATE facts SET gone = ?", (serials.joined(catalogue.one("SELECT gone FROM facts"), gone),))


def gone_links(catalogue: Catalogue, collection: int) -> set[int]:
    return unpacked_links(catalogue.one("SELECT gone_links FROM collections WHERE id = ?", collection))


def set_gone_links(catalogue: Catalogue, collection: int, links: set[int]) -> None:
    catalogue.run("UPDATE collections SET gone_links = ? WHERE id = ?", (packed_links(links), collection))


def add_gone_links(catalogue: Catalogue, collection: int, links: set[int]) -> None:
    set_gone_links(catalogue, collection, gone_links(catalogue, collection) | links)


def take_over(catalogue: Catalogue, ledger: Ledger, is_newer: bool) -> None:
    """Puts a ledger that the catalogue did not know into it. An older one can only add games that are gone."""
    add_gone(catalogue, ledger.gone)
    if is_newer:
        catalogue.run("DELETE FROM deletions")
        catalogue.run_many("INSERT INTO deletions (games, moved_files) VALUES (?, ?)", ledger.deletions)
        catalogue.run("DELETE FROM aliases")
        catalogue.run_many("INSERT INTO aliases VALUES (?, ?)", ledger.aliases)
        catalogue.run("UPDATE collections SET gone_links = x''")
        for name, links in ledger.gone_links:
            add_gone_links(catalogue, catalogue.stored_collection(name), unpacked_links(links))
