"""What was played in a position, and where a game leaves the library."""

import numpy as np

from frontend.game.rules import Position
from frontend.library.filters import Filter
from frontend.library.indexing import tallies
from frontend.library.indexing.popular import identity, popular_sums
from frontend.library.indexing.replay import PositionFinder
from frontend.library.querying.listing import rows_of
from frontend.library.querying.search import Search
from frontend.library.records import Exploration, Line, MoveTally, Tally, plain_name
from frontend.library.storing.coding import start_position
from frontend.library.storing.lines import coding_of
from frontend.library.storing.segment import Segment, line_of
from frontend.library.storing.store import Library

_LATEST_NOVELTY = 100
_PLIES_TO_TRANSPOSE = 10


def explore(library: Library, wanted: Filter, position: Position) -> Exploration:
    """The filter's own position is left aside."""
    search, finder, key = Search(library, wanted), PositionFinder(position, library.starts), identity(position)
    tables, tops, gathered = [], [], []
    for segment in search.segments:
        if (sums := popular_sums(segment.arrays, key)) and search.takes_all_of(segment):
            tables.append(sums[0])
            tops.append(sums[1])
        elif len((found := search.reaching(segment, finder))[0]):
            gathered.append(tallies.gather(segment.arrays, *found))
    if gathered:
        tops.append(np.concatenate(gathered, axis=1))
        tables.append(tallies.table_of(tops[-1], position.side))
    if not tables:
        return Exploration(Tally(0, 0, 0, 0), [], [])
    table, coding = tallies.summed(np.concatenate(tables)), coding_of(position)
    moves = [
        MoveTally(coding.move(position, code), Tally(*counts), round(rating_sum / rated) if rated else 0, last_year)
        for code, *counts, rating_sum, rated, last_year in table.tolist()
        if code > 0
    ]
    moves.sort(key=lambda one: (-one.tally.games, one.move))
    total = Tally(*table[:, tallies.GAMES : tallies.RATING_SUM].sum(axis=0).tolist())
    return Exploration(total, moves, rows_of(library, tallies.top_of(np.concatenate(tops, axis=1))[-1]))


def novelty(library: Library, line: Line, players: tuple[str, str]) -> int | None:
    """The ply of the move after the last position that another game has too; `None` if there is no such move.

    My games do not count, and nor does the game itself.
    """
    search, line_positions = Search(library, Filter(without_my_games=True)), [start_position(line.game, line.start)]
    coding, codes = coding_of(line_positions[0]), []
    for move in line.moves:
        codes.append(coding.code(line_positions[-1], move))
        line_positions.append(coding.after(line_positions[-1], codes[-1]))

    def is_another(segment: Segment, row: int) -> bool:
        ids = [int(segment.arrays[side][row]) for side in ("first", "second")]
        if line_of(segment.arrays, row)[: len(codes)].tolist() != codes:
            return True
        return [library.catalogue.texts(ids)[number] for number in ids] != [
            plain_name(name).strip("?") for name in players
        ]

    def is_known(position: Position) -> bool:
        finder = PositionFinder(position, library.starts)
        return any(is_another(one, row) for one in search.segments for row in search.reaching(one, finder)[0])

    known = None
    for ply, position in enumerate(line_positions[:_LATEST_NOVELTY]):
        if ply > (known or 0) + _PLIES_TO_TRANSPOSE:
            break
        known = ply if is_known(position) else known
    return None if known is None or known + 1 >= min(len(line_positions), _LATEST_NOVELTY) else known + 1
