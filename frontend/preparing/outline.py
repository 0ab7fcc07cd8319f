"""A report's lines as an outline, in which moves that nearly all games share stand in one row."""

from collections import defaultdict
from collections.abc import Iterator

from frontend.preparing.report import Line, Moves, Report

_SHARE_FOR_ONE_ROW = 0.8


class Outline:
    def __init__(self, report: Report, least_games: int = 1) -> None:
        self.continuations: dict[Moves, list[Line]] = defaultdict(list)
        """The lines that go one move further than each line, with the commonest first."""
        for line in sorted(report.lines, key=lambda line: -line.played):
            if line.played >= least_games:
                self.continuations[line.moves[:-1]].append(line)

    def rows_after(self, moves: Moves) -> list[Line]:
        """Returns the last line of each row that comes directly below these moves."""
        return [self._end_of_row(line) for line in self.continuations.get(moves, ())]

    def all_rows_after(self, moves: Moves) -> Iterator[Line]:
        for line in self.rows_after(moves):
            yield line
            yield from self.all_rows_after(line.moves)

    def _end_of_row(self, first: Line) -> Line:
        line = first
        while (following := self.continuations.get(line.moves)) and not following[1:]:
            if following[0].played < _SHARE_FOR_ONE_ROW * first.figures.games:
                break
            line = following[0]
        return line


def short_outline(report: Report, most_rows: int) -> Outline:
    """Returns the fullest outline that has no more than so many rows."""
    for least in sorted({line.played for line in report.lines}):
        if len(list((outline := Outline(report, least)).all_rows_after(()))) <= most_rows:
            return outline
    return Outline(report, max((line.played for line in report.lines), default=1))
