"""Who plays a game and on what terms, and the tag in which an unfinished game remembers that."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from frontend.config import values
from frontend.game.clock import Clock, TimeControl
from frontend.game.outcome import Side
from frontend.game.tree import Game, Node
from frontend.message import PotezaError
from frontend.protocols.messages import NO_LIMIT, Limit

PLAY_TAG = "PotezaPlay"
_VERSION = "1"


class Seat(NamedTuple):
    engine: str | None = None
    """A name or a path; `None` for a human."""
    level: int | None = None


@dataclass(frozen=True, slots=True)
class Setup:
    seats: tuple[Seat, Seat] = (Seat(), Seat())
    limit: Limit = NO_LIMIT
    control: TimeControl | None = None
    main_line: bool = True

    def with_seat(self, side: Side, seat: Seat) -> "Setup":
        return replace(self, seats=(self.seats[0], seat) if side else (seat, self.seats[1]))

    @property
    def engine_limit(self) -> Limit:
        """Without any limit an engine would never move."""
        return self.limit if self.limit or self.control else Limit(seconds=1)


class Interrupted(NamedTuple):
    setup: Setup
    head: Node
    clocks: tuple[float | None, ...]


def play_tag(game: Game, setup: Setup, clock: Clock) -> str:
    from urllib.parse import urlencode

    fields: dict[str, object] = {"version": _VERSION}
    for side, seat in zip(Side, setup.seats, strict=True):
        left, prefix = clock.left(side), side.name.lower()
        fields |= {prefix: seat.engine, f"{prefix}_level": seat.level}
        fields[f"{prefix}_clock"] = None if left is None else f"{max(left, 0):.3f}"
    path = game.head.path()
    turns = [f"{ply}-{node.siblings.index(node)}" for ply, node in enumerate(path) if node.siblings[0] is not node]
    fields |= {"depth": setup.limit.depth, "movetime": setup.limit.seconds, "tc": setup.control, "ply": len(path)}
    fields |= {"turns": ".".join(turns) or None, "side_line": None if setup.main_line else 1}
    return urlencode({name: value for name, value in fields.items() if value is not None})


def read_play_tag(game: Game, tag: str) -> Interrupted | None:
    """`None` if the tag is damaged or from a later version: the game then opens for study."""
    from urllib.parse import parse_qsl

    fields = dict(parse_qsl(tag))

    def number(name: str) -> float | None:
        return values.number(0, 10**7)(fields[name]) if name in fields else None

    def count(name: str) -> int | None:
        return int(number(name) or 0) or None

    try:
        first, second = (Seat(fields.get(prefix), count(f"{prefix}_level")) for prefix in ("first", "second"))
        control = TimeControl.parse(fields["tc"]) if "tc" in fields else None
        setup = Setup((first, second), Limit(count("depth"), number("movetime")), control, "side_line" not in fields)
        pairs = (turn.split("-") for turn in fields.get("turns", "").split(".") if turn)
        turns = {int(ply): int(child) for ply, child in pairs}
        head = game.root
        for ply in range(count("ply") or 0):
            head = head.children[turns.get(ply, 0)]
        clocks = number("first_clock"), number("second_clock")
    except (PotezaError, ValueError, IndexError):
        return None
    return Interrupted(setup, head, clocks) if fields.get("version") == _VERSION else None
