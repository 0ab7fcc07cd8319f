"""Who plays a game, and on what terms."""

from typing import NamedTuple

from frontend.game.clock import TimeControl
from frontend.game.outcome import Side
from frontend.protocols.messages import NO_LIMIT, Limit


class Seat(NamedTuple):
    engine: str | None = None
    """A name or a path; `None` for a human."""
    level: int | None = None
    """Pogon's."""
    elo: int | None = None
    """For an engine with the option `UCI_Elo`."""
    skill: int | None = None
    """For an engine with the option `Skill Level`."""
    name: str = ""
    """A human's."""
    control: TimeControl | None = None
    """With time odds, this player's clock in place of the game's."""
    matches_player: bool = False
    """Whether `elo` is set to the player's own rating for each new game."""


class Setup(NamedTuple):
    seats: tuple[Seat, Seat] = (Seat(), Seat())
    limit: Limit = NO_LIMIT
    control: TimeControl | None = None
    main_line: bool = True

    def with_seat(self, side: Side, seat: Seat) -> "Setup":
        """The side keeps its clock."""
        seat = seat._replace(control=self.seats[side].control)
        return self._replace(seats=(self.seats[0], seat) if side else (seat, self.seats[1]))

    def swapped(self) -> "Setup":
        return self._replace(seats=(self.seats[1], self.seats[0]), main_line=True)

    @property
    def controls(self) -> tuple[TimeControl | None, TimeControl | None]:
        return self.seats[0].control or self.control, self.seats[1].control or self.control

    @property
    def engine_limit(self) -> Limit:
        """Without any limit an engine would never move."""
        return self.limit if self.limit or self.control else Limit(seconds=1)

    @property
    def is_contest(self) -> bool:
        """Two humans without clocks may be one person who is trying out moves."""
        return bool(self.control or any(seat.engine or seat.name for seat in self.seats))
