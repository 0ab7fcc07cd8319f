"""A game of a match, rebuilt from its worker's events or read from the match's file."""

import time
from dataclasses import dataclass, field

from frontend.evaluation.accuracy import winning_percent
from frontend.game.clock import TimeControl
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.game.tree import Game
from frontend.match.messages import MovePlayed, PlayGame, SearchReport
from frontend.protocols.messages import Info
from frontend.rules import rules_for


@dataclass(slots=True)
class WatchedGame:
    names: tuple[str, str]
    positions: list[Position]
    percents: list[float | None]
    controls: list[TimeControl | None]
    clocks: tuple[float | None, ...]
    moved_at: float = field(default_factory=time.perf_counter)
    reports: tuple[list[tuple[Position, Info]], ...] = field(default_factory=lambda: ([], []))
    """The reports of each side's latest search."""

    @staticmethod
    def of(request: PlayGame, controls: list[TimeControl | None]) -> "WatchedGame":
        start = rules_for(request.game).read_position(request.fen)
        positions = [start, *start.line(request.moves)]
        first, second = (request.tags[name] for name in start.rules.side_names)
        clocks = tuple(control.at_start if control else None for control in controls)
        return WatchedGame((first, second), positions, [None] * len(positions), controls, clocks)

    @staticmethod
    def of_finished(game: Game) -> "WatchedGame":
        first, second = (game.tags.get(name, "") for name in game.rules.side_names)
        scores = (node.notes.score for node in game.main_line)
        percents = [winning_percent(score, game.rules) if score else None for score in scores]
        positions = [node.position for node in game.main_line]
        return WatchedGame((first, second), positions, percents, [None, None], (None, None))

    def time_left(self, side: Side, running: bool) -> float | None:
        clock, is_thinking = self.clocks[side], running and side is self.positions[-1].side
        return clock - (time.perf_counter() - self.moved_at) if clock and is_thinking else clock

    def add_move(self, event: MovePlayed) -> None:
        # If a worker is lost, its game is played again from the opening, so the ply can go back.
        del self.positions[event.ply :], self.percents[event.ply :]
        self.positions += self.positions[-1].line([event.move])
        self.percents.append(winning_percent(event.score, self.positions[0].rules) if event.score else None)
        self.clocks, self.moved_at = event.clocks, time.perf_counter()

    def add_report(self, report: SearchReport) -> Position | None:
        """Returns the position that the report is about, or `None` if the game has not reached it."""
        if report.ply >= len(self.positions):
            return None
        position, reports = self.positions[report.ply], self.reports[report.side]
        if reports and reports[-1][0] is not position:
            reports.clear()
        reports.append((position, report.info))
        return position
