"""The add-ons that Poteza can fetch, as `catalogue.toml` lists them."""

import functools
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from frontend.config.i18n import decimal
from frontend.message import Message, PotezaError, excerpt

FILE = Path(__file__).with_name("catalogue.toml")
TRANSLATED = ("title", "gives", "credit", "licence")
"""These fields hold English texts, which `tr` translates."""

Kind = Literal["engine", "model", "games", "puzzles", "openings", "tables", "pieces"]


class AddOn(NamedTuple):
    name: str
    kind: Kind
    title: str
    gives: str
    """One or two sentences that say what the user gets."""
    maker: str
    """The site that it comes from."""
    credit: str
    licence: str
    size: int
    """About how many bytes are downloaded."""
    address: str
    room: int = 0
    """About how many bytes it takes on the disk, if that is not its `size`."""
    family: str = "chess"
    files: Sequence[str] = ()
    digests: Mapping[str, str] = {}
    digest_list: str = ""
    size_list: str = ""
    months: int = 0
    lowest_rating: int = 0

    @property
    def label(self) -> Message:
        return Message(self.title)

    @property
    def can_change(self) -> bool:
        """Whether its maker may have a newer version than the catalogue knows. Installing it again fetches that."""
        return self.kind in ("engine", "games", "puzzles")

    @property
    def terms(self) -> Message:
        """What the user is told before anything is fetched."""
        return Message(
            "Download: about {size}, from {maker}. On the disk: about {room}. Licence: {licence}. Credit: {credit}.",
            size=size_text(self.size),
            room=size_text(self.room or self.size),
            maker=self.maker,
            licence=Message(self.licence),
            credit=Message(self.credit),
        )


@functools.cache
def catalogue() -> dict[str, AddOn]:
    """Returns the add-ons by their names, in the order in which they are shown."""
    entries = tomllib.loads(FILE.read_text(encoding="utf-8"))
    return {name: AddOn(name, **fields) for name, fields in entries.items() if name != "version"}


def add_on_named(name: str) -> AddOn:
    """Finds an add-on by its name in any letter case. A piece set may be named without `pieces-`."""
    typed = name.strip().lower()
    if found := catalogue().get(typed) or catalogue().get(f"pieces-{typed}"):
        return found
    raise PotezaError(
        "There is no add-on called “{name}”. Choose from: {names}.", name=excerpt(name), names=", ".join(catalogue())
    )


def size_text(size: int) -> str:
    """Writes a number of bytes as download pages do, such as `38 kB` or `1.8 GB`."""
    value, unit = (
        (size / 1e9, "GB") if size >= 999.5e6 else (size / 1e6, "MB") if size >= 999.5e3 else (size / 1e3, "kB")
    )
    return decimal(f"{value:.{1 if value < 9.95 else 0}f} {unit}")
