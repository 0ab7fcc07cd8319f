"""A game of a match, as its worker's news tell it."""

import time
from dataclasses import dataclass, field

from frontend.game.clock import TimeControl
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.game.score import Bound, Score
from frontend.match.bout import News
from frontend.protocols.messages import Info
from frontend.rules import rules_for
from frontend.study.accuracy import winning_percent


def _score(parts: list[int]) -> Score:
    return Score(parts[0], bool(parts[1]), Bound(parts[2]))


@dataclass(slots=True)
class Watched:
    names: tuple[str, str]
    positions: list[Position]
    percents: list[float | None]
    controls: list[TimeControl | None]
    clocks: list[float | None]
    moved_at: float = field(default_factory=time.monotonic)
    reports: tuple[list[tuple[Position, Info]], ...] = field(default_factory=lambda: ([], []))
    """Each side's latest search."""

    @staticmethod
    def of(order: News, controls: list[TimeControl | None]) -> "Watched":
        start = rules_for(order["game"]).read_position(order["fen"])
        positions = [start, *start.line(order["moves"])]
        first, second = (order["tags"][name] for name in start.rules.side_names)
        clocks = [control.at_start if control else None for control in controls]
        return Watched((first, second), positions, [None] * len(positions), controls, clocks)

    def left(self, side: Side, running: bool) -> float | None:
        clock, is_thinking = self.clocks[side], running and side is self.positions[-1].side
        return clock - (time.monotonic() - self.moved_at) if clock and is_thinking else clock

    def take(self, news: News) -> list[tuple[Side, Position, Info]]:
        """Returns the new reports."""
        if news["news"] == "moved":
            del self.positions[news["ply"] :], self.percents[news["ply"] :]  # a lost worker's game begins again
            self.positions += self.positions[-1].line([news["move"]])
            self.percents.append(winning_percent(_score(news["score"])) if news["score"] else None)
            self.clocks, self.moved_at = news["clocks"], time.monotonic()
            return []
        new = []
        for side, ply, fields, score, line in news["reports"]:
            if ply < len(self.positions):
                position, info, reports = (
                    self.positions[ply],
                    Info(fields, _score(score), tuple(line)),
                    self.reports[side],
                )
                if reports and reports[-1][0] is not position:
                    reports.clear()
                reports.append((position, info))
                new.append((Side(side), position, info))
        return new
