"""Reads games into records with the ordinary readers."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from frontend.document.my_games import OWN_TAGS
from frontend.game.files import Entry, Reading
from frontend.game.tree import Game
from frontend.game_specs import SPEC_OF
from frontend.library import interruption
from frontend.library.importing.chunk import Record, tag_names
from frontend.library.storing.coding import start_text
from frontend.library.storing.games import ANNOTATED, DAMAGED, UNREAD
from frontend.library.storing.lines import encoded_line
from frontend.library.storing.shogi_coding import encoded_moves
from frontend.message import Message, PotezaError
from frontend.rules.files import open_source
from frontend.rules.formats import write_game
from frontend.rules.source import Source

Span = tuple[Entry, bytes]


def is_annotated(game: Game) -> bool:
    return any(len(node.children) > 1 or any(node.notes) for node in game.main_line)


class Reader:
    def __init__(self, source: Source, report: Callable[[Entry, Reading], None] = lambda entry, reading: None) -> None:
        """`report` is told of each game with damage or with prose around it."""
        self.source = source
        self.report = report
        self.drops_own_tags = False

    def records(self, spans: Iterable[Span]) -> Iterator[Record]:
        return (record for span in spans if (record := self.read(*span)))

    def read(self, entry: Entry, data: bytes) -> Record | None:
        """Returns `None` for prose that is no game, and for a game past the size limit, of which nothing is held."""
        interruption.check()
        if not self.drops_own_tags and (plain := self.source.plain_game(data)):
            tags, code = self._values(plain.tags, start_text(plain.start)), SPEC_OF[plain.start.rules.name].code
            line, stored = encoded_moves(plain.moves), plain.text.encode(errors="replace")
            return Record(tags, line, stored, ANNOTATED * plain.has_notes, code, entry)
        reading, text = self.source.read_span(entry, data), None
        if not reading.is_game:
            return None
        game = reading.game
        if game and not reading.damage:
            if self.drops_own_tags:
                game.tags = {name: value for name, value in game.tags.items() if name not in OWN_TAGS}
            try:
                text = write_game(game)
            except PotezaError as error:
                place = {"file": self.source.path, "game": entry.number}
                problem = Message("{file}, game {game}: {problem}", problem=error.message, **place)
                reading = Reading(game, ((entry.line, problem),), reading.skipped)
        if reading.damage or reading.skipped:
            self.report(entry, reading)
        if game is None and self.source.refusal(entry, data):
            return None
        stored = (self.source.text_of(entry, data) if text is None else text).encode(errors="replace")
        if game is None:
            unread = self.tags_alone(entry, data)
            return unread and unread._replace(text=stored, flags=UNREAD | DAMAGED)
        flags = DAMAGED * (text is None) | ANNOTATED * is_annotated(game)
        tags = self._values(game.tags, start_text(game.root.position))
        return Record(tags, encoded_line(game), stored, flags, SPEC_OF[game.rules.name].code, entry)

    def tags_alone(self, entry: Entry, data: bytes) -> Record | None:
        if (tags := self.source.tags_of(entry, data)) is None:
            return None
        return Record(self._values(tags, ""), b"", b"", UNREAD, SPEC_OF[self.source.rules.name].code, entry)

    def _values(self, tags: dict[str, str], start: str) -> tuple[str, ...]:
        return *(tags.get(name, "") for name in tag_names(self.source.rules.side_names)), start


def records_in(path: Path, contents: bytes | None = None) -> list[Record]:
    """Reads the games of one of Poteza's own files, without the tags that only that folder needs."""
    source = open_source(path, contents=contents)
    reader = Reader(source)
    reader.drops_own_tags = True
    return list(reader.records(source.spans()))
