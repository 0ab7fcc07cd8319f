"""A game's place in a file outside My games, and saving it back there."""

import hashlib
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from frontend.config.atomic import replacing
from frontend.config.locks import locked
from frontend.config.paths import from_config, from_earlier_folder, opened_folder, to_config
from frontend.document import my_games
from frontend.document.errors import OriginLostError
from frontend.game.files import Entry, Format
from frontend.game.rules import Rules
from frontend.rules.files import source_to_add_to
from frontend.rules.source import Source
from frontend.rules.text_file import TextFile

_VERSION = "1"
_OF_ITS_PLACE = re.compile(rb"\xef\xbb\xbf|/(?=[\r\n])")
_FAR = 1000


def _digests(data: bytes) -> list[str]:
    """Returns the digests by which a game is known. The first is the one to store.

    It leaves out a byte order mark and CSA's separator, which a game gains or loses when it is moved in its file.
    Earlier releases stored the digest of all the bytes.
    """
    texts = [data[found.end() :], data] if (found := _OF_ITS_PLACE.match(data)) else [data]
    return [hashlib.sha256(text.strip().replace(b"\r\n", b"\n")).hexdigest()[:20] for text in texts]


class Origin(NamedTuple):
    """The game is known by its text in the file, so that it is found again when other games come, go or change."""

    path: Path
    number: int
    digest: str
    encoding: str | None = None
    """The encoding that the user chose for the file."""
    code_page: str | None = None
    """The encoding that was guessed for the file."""
    is_clean: bool = False
    """Whether the text has neither damage nor prose around it."""
    start: int = 0
    end: int = 0
    line: int = 0
    """With `start` and `end`, where the game last was. A large file need not be searched while it is still there."""

    @staticmethod
    def of(source: Source, entry: Entry, is_clean: bool = False) -> "Origin":
        digest, file = _digests(source.bytes_of(entry))[0], source.file
        return Origin(source.path, entry.number, digest, file.chosen_encoding, file.code_page, is_clean, *entry[1:])

    def is_in(self, path: Path) -> bool:
        return os.path.realpath(path) == os.path.realpath(self.path)

    def locate(self, source: Source) -> Entry | None:
        """Finds the game in its file. Of several with the same text, it takes the one nearest to the old number."""
        if entry := self.at_old_place(source):
            return entry
        matches = []
        for entry, data in source.spans():
            if self.digest in _digests(data):
                matches.append(entry)
                if entry.number >= self.number:
                    break
        return min(matches, key=lambda entry: abs(entry.number - self.number), default=None)

    def at_old_place(self, source: Source) -> Entry | None:
        """Finds a game that lies far into its file without a search, or returns `None`.

        The game is still in its old place if the bytes there are the same, and no more of it follows them.
        """
        if source.is_database:
            found = source.entry_numbered(self.number)
            return found if found and self.digest in _digests(source.bytes_of(found)) else None
        entry = Entry(self.number, self.start, self.end, self.line)
        if self.number <= _FAR or self.start >= self.end:
            return None
        if self.digest not in _digests(data := source.bytes_of(entry)):
            return None
        following = next(source.file.pieces(self.end), b"")
        nearby = type(source)(TextFile(source.path, contents=data + following))
        nearby.file.code_page = source.file.code_page
        return entry if next(nearby.spans())[1] == data else None

    def is_at(self, source: Source, entry: Entry) -> bool:
        if self.digest not in _digests(source.bytes_of(entry)) or not self.is_in(source.path):
            return False
        return self.number == entry.number or (self.locate(source) or entry).number == entry.number


class Link(NamedTuple):
    """What a game in My games records of its origin, in the tag `PotezaOrigin`."""

    origin: Origin
    is_modified: bool
    is_own: bool
    """Whether the game stays in My games once its changes are saved in the file."""

    def tag(self) -> str:
        fields = {"version": _VERSION, **self.origin._asdict(), "is_modified": self.is_modified, "is_own": self.is_own}
        fields["path"] = to_config(self.origin.path)
        given = {name: 1 if value is True else value for name, value in fields.items() if value}
        return urlencode(given, errors="surrogateescape")

    @staticmethod
    def from_tag(tag: str) -> "Link | None":
        """Returns `None` if the tag is damaged or from a later version. The game is then one of the user's own."""
        fields = dict(parse_qsl(tag, errors="surrogateescape"))
        try:
            place = from_config(from_earlier_folder(fields["path"])), int(fields["number"]), fields["digest"]
            span = [abs(int(fields.get(name, 0))) % 2**62 for name in ("start", "end", "line")]
            "".encode(fields.get("encoding", "ascii")).decode(fields.get("code_page", "ascii"))
        except (LookupError, ValueError):
            return None
        origin = Origin(*place, fields.get("encoding"), fields.get("code_page"), "is_clean" in fields, *span)
        is_usable = fields.get("version") == _VERSION and "\0" not in fields["path"]
        return Link(origin, "is_modified" in fields, "is_own" in fields) if is_usable else None


def working_copy_of(source: Source, entry: Entry) -> Path | None:
    """Returns the newest file in My games that holds changes to this game."""
    digests = _digests(source.bytes_of(entry))
    for path in my_games.saved_games():
        tag = my_games.own_tag(path, my_games.ORIGIN_TAG)
        if any(one in tag for one in digests) and (link := Link.from_tag(tag)) and link.origin.is_at(source, entry):
            return path
    return None


def changed_games(path: Path) -> Callable[[bytes], bool]:
    """Returns a test of whether the game with these bytes has changes in My games that this file lacks."""
    links = (Link.from_tag(my_games.own_tag(one, my_games.ORIGIN_TAG)) for one in my_games.saved_games())
    digests = {link.origin.digest for link in links if link and link.is_modified and link.origin.is_in(path)}
    return lambda data: not digests.isdisjoint(_digests(data))


def format_of(path: Path, rules: Rules, encoding: str | None) -> Format:
    return source_to_add_to(path, rules, encoding).format_for(rules)


def save_into(path: Path, old: Origin | None, rules: Rules, text: str, written_as: Format) -> tuple[Origin, bool]:
    """Puts the text in the place of the `old` game or, without one, at the end of the file.

    Returns the new origin, and whether the old game was damaged and so was left in the file.
    """
    with locked(path):
        source = source_to_add_to(path, rules, old.encoding if old else None)
        entry = old.locate(source) if old else None
        if (old and entry is None) or source.format is not written_as:
            raise OriginLostError("{file} has been changed by another program, so nothing was saved.", file=path)
        source.file.code_page = (old.code_page if old else None) or source.file.code_page
        is_in_library = path.is_relative_to(opened_folder())
        before = source.file.read() if is_in_library else None
        with replacing(path) as file:
            saved = source.write_text(file, entry, text, is_clean=bool(old and old.is_clean))
        if is_in_library:
            from frontend.document.library_saves import write_receipt

            write_receipt(path, before)
        source = source.reopened()
        found = Origin.of(source, saved).at_old_place(source) if old and old.is_clean else None
        found = found or next((one for one, _ in source.spans() if one.end >= saved.end), saved)
        return Origin.of(source, found, old is None or old.is_clean), bool(entry and entry.number != saved.number)
