"""Makes a report from the library and the repertoire. The window leaves this to a worker."""

import contextlib

import numpy as np

from frontend.game.outcome import Side
from frontend.library.filters import Filter
from frontend.library.listener import Listener
from frontend.library.storing.store import Library
from frontend.message import PotezaError
from frontend.preparing.findings import current_lines, weak_lines
from frontend.preparing.meeting import meetings
from frontend.preparing.player_games import PlayerGames
from frontend.preparing.report import Finding, Report
from frontend.preparing.walking import Stop, stops_of
from frontend.training.building import refresh
from frontend.training.deck import Deck, has_deck
from frontend.training.gaps import dismissed
from frontend.training.graph import Graph
from frontend.training.repertoires import repertoires


def gather(library: Library, wanted: Filter, listener: Listener) -> list[Report]:
    """Returns a report for the filter's side or, if it has none, for each. A side without games gets no report."""
    sides = [side for side in Side if wanted.side in (None, side) and wanted.player.strip()]
    found = ((PlayerGames(library, wanted, side), side) for side in sides)
    return [_report(library, games, side, listener) for games, side in found if games.count]


def _report(library: Library, games: PlayerGames, side: Side, listener: Listener) -> Report:
    stops, dates = list(stops_of(games)), games.dates[games.dates > 0]
    try:
        met = _meetings(library, games, stops, side.other, listener)
    except PotezaError as error:  # The report is still of use without the repertoire.
        listener.problem(error.message)
        met = None
    return Report(
        games.names,
        side,
        games.start.rules.name,
        games.start.fen(),
        games.figures(np.arange(games.count)),
        int(dates.min()) // 10_000 if len(dates) else 0,
        games.recent_since,
        games.others,
        [stop.line for stop in stops],
        current_lines(games, stops, side),
        weak_lines(games, stops),
        met,
    )


def _meetings(
    library: Library, games: PlayerGames, stops: list[Stop], own_side: Side, listener: Listener
) -> list[Finding] | None:
    if not has_deck():
        return None
    with contextlib.closing(Deck()) as deck:
        if not any(one.side is own_side and one.game == games.start.rules.family for one in repertoires(deck)):
            return None
        refresh(deck, library, listener._replace(problem=listener.remark))
        return meetings(games, stops, Graph(deck, own_side), dismissed(deck))
