"""Who plays a game, and on what terms."""

from typing import NamedTuple

from frontend.config.strength import HIGHEST_RATING, LOWEST_RATING
from frontend.game.clock import TimeControl
from frontend.game.outcome import Side
from frontend.protocols.messages import NO_LIMIT, Limit

_LONGEST_THOUGHT_SECONDS = 20


class Sparring(NamedTuple):
    """Whose openings an engine plays before it begins to search."""

    title: str
    """It becomes the game's event. The player's tag names only the engine, so that nobody is credited with the game."""
    games: str = ""
    """The library's filter for one player's games, as JSON. Without it, the engine follows the user's repertoire."""


class Seat(NamedTuple):
    engine: str | None = None
    """This is an engine's name or path, or `None` for a human."""
    elo: int | None = None
    """An engine with the option `UCI_Elo` plays at this rating."""
    skill: int | None = None
    """An engine with the option `Skill Level` is given this value."""
    name: str = ""
    """A human plays under this name."""
    control: TimeControl | None = None
    """With time odds, this player has this clock in place of the game's."""
    matches_player: bool = False
    """Whether `elo` is set to the player's own rating for each new game."""
    elo_range: tuple[int, int] = (LOWEST_RATING, HIGHEST_RATING)
    """An engine that matches the player stays between these ratings, since it can play at no others."""
    human_pace: bool = False
    """Whether Pogon takes a person's time over its moves."""
    sparring: Sparring | None = None


class Setup(NamedTuple):
    seats: tuple[Seat, Seat] = (Seat(), Seat())
    limit: Limit = NO_LIMIT
    control: TimeControl | None = None
    main_line: bool = True
    has_coach: bool = False
    """Whether the coach asks before a blunder against an engine. Such a game is not rated."""

    def with_seat(self, side: Side, seat: Seat) -> "Setup":
        """Returns these terms with another player on one side, which keeps its clock."""
        seat = seat._replace(control=self.seats[side].control)
        return self._replace(seats=(self.seats[0], seat) if side else (seat, self.seats[1]))

    def swapped(self) -> "Setup":
        return self._replace(seats=(self.seats[1], self.seats[0]), main_line=True)

    @property
    def controls(self) -> tuple[TimeControl | None, TimeControl | None]:
        return self.seats[0].control or self.control, self.seats[1].control or self.control

    def engine_limit(self, seat: Seat) -> Limit:
        """Returns the limit of an engine's search. Without one it would never move, so it then gets a second.

        A time for each move also cuts short the thinking of an engine at a person's pace, so that one gets more.
        """
        if seat.human_pace and not self.control:
            return self.limit._replace(seconds=_LONGEST_THOUGHT_SECONDS)
        return self.limit if self.limit or self.control else Limit(seconds=1)

    @property
    def is_contest(self) -> bool:
        """Two humans without clocks may be one person who is trying out moves."""
        return bool(self.control or any(seat.engine or seat.name for seat in self.seats))
