"""The games that a match has played, read from its file without taking the match up."""

from collections.abc import Iterator
from pathlib import Path

from frontend.config.engine_list import EngineList
from frontend.game.files import Entry
from frontend.game.outcome import Outcome
from frontend.match.spec import MatchSpec, distinct_names
from frontend.match.standings import Standings
from frontend.message import PotezaError
from frontend.rules import rules_for
from frontend.rules.files import open_source
from frontend.rules.formats import match_format
from frontend.rules.source import Source


def blank_standings(spec: MatchSpec, engines: EngineList) -> Standings:
    """Returns standings without games. The engines need not be installed."""
    found = [engines.find(one.engine, missing_ok=True).name for one in spec.entrants]
    return Standings(spec, distinct_names(spec.entrants, found))


def count_games(standings: Standings) -> Iterator[None]:
    """Adds the finished games of the match's file, and yields after each. Nothing is locked or written."""
    spec = standings.spec
    file_format = match_format(rules_for(spec.game), spec.out)
    for _, data in open_source(spec.out).spans() if spec.out.is_file() else ():
        tags = file_format.finished_tags(data.strip().replace(b"\r\n", b"\n"))
        if (outcome := Outcome.from_tags(tags)) and tags.get("Round", "").isdecimal() and "Seed" in tags:
            standings.add(int(tags["Round"]), outcome)
        yield


def is_over(standings: Standings) -> bool:
    sprt = standings.sprt()
    return len(standings.outcomes) >= standings.spec.total or bool(sprt and sprt.accepted)


class PlayedGames:
    """Finds a game in a match's file by its number. The file is scanned again only when it has changed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._source: Source | None = None
        self._entries: dict[str, Entry] = {}

    def find(self, number: int) -> tuple[Source, Entry]:
        if self._source is None or self._source.file.has_changed():
            self._source = source = open_source(self._path)
            self._entries = {(source.tags_of(one, data) or {}).get("Round", ""): one for one, data in source.spans()}
        if str(number) not in self._entries:
            raise PotezaError("{file} no longer has game {number}.", file=self._path, number=number)
        return self._source, self._entries[str(number)]
