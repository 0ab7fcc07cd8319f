"""Deleting, moving and tagging the games of a file. Every other byte stays as it is."""

from codecs import BOM_UTF8
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

from frontend.config.atomic import replacing
from frontend.game.files import Entry
from frontend.game_specs import refuse_database
from frontend.message import PotezaError
from frontend.rules.source import Parts, Source
from frontend.rules.text_file import TextFile, line_end_of


class Rewriter:
    """The caller holds the file's lock. Games are known by their numbers, which count from 1."""

    def __init__(self, source: Source) -> None:
        refuse_database(source.path)
        self.source = source
        self.entries: dict[int, Entry] = {}
        is_ascii = True
        for entry, data in source.spans():
            self.entries[entry.number] = entry
            if is_ascii and not (is_ascii := data.isascii()):
                source.file.decode(data)  # This detects the code page, in which new tags are then written too.
        self._tail = b""
        """Text after the last game that is no game itself."""
        last = self.entries.get(len(self.entries))
        if last:
            source.require_end(last)
        if last and source.tags_of(last, data := self._bytes_of(last)) is None:
            self._tail = data
            del self.entries[last.number]
        self._line_end = line_end_of(next(source.file.pieces(0), b""))

    def text_of(self, numbers: Iterable[int]) -> Iterator[bytes]:
        """Yields these games, with the text around them, as a file of their own."""
        if next(self.source.file.pieces(0), b"").startswith(BOM_UTF8):
            yield BOM_UTF8  # Few programs recognise UTF-16 without it.
        for number in numbers:
            yield self._closed(self._bytes_of(self.entries[number]).removeprefix(BOM_UTF8))

    def arrange(self, order: Sequence[int], lifted: Collection[int]) -> None:
        """Writes just these games, in this order.

        The text around a `lifted` game stays where it is, as does that above the first game. Other text moves along.
        """
        left: dict[int, bytes] = {}
        parts: dict[int, Parts] = {}
        head = text = b""
        for number, entry in self.entries.items():
            if number == 1 or number in lifted:
                parts[number] = own = self.source.parts(entry, self._bytes_of(entry))
                if number == 1:
                    head, own = own.above, own._replace(above=b"")
                if number in lifted:
                    text += own.above + own.below
                    continue
                parts[number] = own._replace(game=own.game + own.below)
            if text:
                left[number], text = text, b""

        def games() -> Iterator[tuple[bytes, bytes]]:
            for place, number in enumerate(order):
                game = parts[number].game if number in parts else self._bytes_of(self.entries[number])
                following = order[place + 1] if place + 1 < len(order) else len(self.entries) + 1
                is_undisturbed = following == number + 1 and not (number in lifted or following in lifted or text)
                game = self.source.separated(game, is_first=not place, line_end=self._line_end)
                yield left.get(number, b""), game if is_undisturbed else self._closed(game)

        self._write(head, games, text + self._tail)

    def replace(self, changed: Mapping[int, bytes]) -> None:
        """Writes the file with other text for some of its games."""
        games = self.entries.items()
        self._write(
            b"", lambda: ((b"", changed.get(number) or self._bytes_of(one)) for number, one in games), self._tail
        )

    def _bytes_of(self, entry: Entry) -> bytes:
        return b"".join(self.source.file.pieces(entry.start, entry.end))

    def _closed(self, game: bytes) -> bytes:
        """Adds the line ends that a game needs before another can follow it."""
        ends = game[len(game.rstrip()) :]
        return game + self._line_end * max(0, self.source.line_ends_after_game - ends.count(self._line_end[-1:]))

    def _write(self, head: bytes, games: Callable[[], Iterator[tuple[bytes, bytes]]], tail: bytes) -> None:
        """`games` yields each game's text, after any that stands above it."""
        source, file = self.source, self.source.file

        def pieces() -> Iterator[bytes]:
            yield head
            yield from (above + game for above, game in games())
            yield tail

        with replacing(source.path) as target:
            target.writelines(file.as_stored(pieces()))
            target.flush()
            draft = TextFile(source.path, file.wide or file.chosen_encoding, lambda: _opened(target.name))
            draft.code_page = file.code_page
            _check(type(source)(draft), (game for _, game in games()))
            if file.has_changed():  # Other programs know nothing of our lock.
                raise PotezaError("{file} has changed meanwhile, so nothing was done.", file=source.path)


def _opened(name: str) -> BinaryIO:
    return Path(name).open("rb")


def _check(written: Source, games: Iterator[bytes]) -> None:
    """Loosely written games can run into each other in a new order, so the new file is read before it counts."""
    spans = written.spans()
    for game in games:
        entry, data = next(spans, (None, b""))
        if entry is None or (data and game.strip() not in data):
            break
    else:
        if all(written.tags_of(*span) is None for span in spans):
            return
    raise PotezaError("{file} was not changed, because its games could then not be told apart.", file=written.path)
