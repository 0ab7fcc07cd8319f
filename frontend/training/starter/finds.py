"""A verified line as a miner writes it down. Its themes and its rating can be worked out from this alone."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from frontend.game.rules import Position
from frontend.rules import rules_for


class Find(NamedTuple):
    """Its lists are words with spaces between them."""

    name: str
    """It is made of the game's name, the seed, the number of Pogon's game, and the ply."""
    game: str
    fen: str
    lead_in: str
    moves: str
    sequel: str = ""
    """How the engine goes on after the solution, which shows that the gain lasts."""

    @property
    def position(self) -> Position:
        """The position in which the solver is to move."""
        start = rules_for(self.game).read_position(self.fen)
        return start.after(self.lead_in) if self.lead_in else start


def name_of(game: str, seed: int, number: int, ply: int) -> str:
    return f"{game}-{seed}-{number}-{ply}"


def next_game(finds: Iterable[Find], game: str, seed: int) -> int:
    """Returns the number of the game with which mining goes on."""
    numbers = (int(one.name.split("-")[2]) for one in finds if one.name.startswith(f"{game}-{seed}-"))
    return max(numbers, default=0) + 1


def read_finds(path: Path) -> list[Find]:
    """Also reads the starter set, whose rows begin with the same columns."""
    with path.open(encoding="utf-8", newline="") as file:
        return [Find(*row[: len(Find._fields)]) for row in csv.reader(file) if row[0] != Find._fields[0]]


def append_find(path: Path, find: Find) -> None:
    with path.open("a", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerow(find)
