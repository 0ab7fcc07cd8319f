"""What only some drivers have: players in seats, a coach, a chat, or an exercise."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Protocol

from frontend.game.outcome import Side
from frontend.game.tree import Node
from frontend.message import Message

if TYPE_CHECKING:
    from frontend.engines.engine import Engine
    from frontend.game.clock import TimeControl
    from frontend.play.setup import Seat, Setup

LONGEST_CHAT_LINE = 200


class Seats:
    """The players of a game and their clocks. By itself this class stands for seats in which nobody sits."""

    setup: "Setup | None" = None
    """The players and the terms, if the game is played at this computer."""

    @property
    def start(self) -> Node | None:
        """Returns the move at which play began."""
        return None

    @property
    def is_contest(self) -> bool:
        """Whether the game is against an opponent, and not one person's trying out of moves."""
        return False

    @property
    def is_side_line(self) -> bool:
        """Whether play goes on in a variation, so that its players and its result are not those of the game."""
        return False

    @property
    def shows_side_line(self) -> bool:
        """Whether play goes on in a variation, and the move on show was played there."""
        return False

    @property
    def engines(self) -> "list[Engine]":
        """Returns the engines that play."""
        return []

    @property
    def is_clock_running(self) -> bool:
        return False

    def clock(self, side: Side) -> "tuple[float, TimeControl] | None":
        """Returns the seconds that a side has left, and its time control."""
        return None

    def player_name(self, side: Side) -> str:
        """Returns the name of the side's player in the game itself, or nothing if the tags should be asked."""
        return ""

    def seated_name(self, side: Side) -> str:
        """Returns who makes this side's moves now, which in a side line is not the game's own player."""
        return self.player_name(side)

    def replace_player(self, side: Side, seat: "Seat") -> None:
        """Gives a side to the player whom the user has chosen after `Driver.player_wanted`."""


class Coach(Protocol):
    """Looks at each of the user's moves before the opponent may answer it."""

    @property
    def has_doubt(self) -> bool:
        """Whether the user has been asked about the last move, and has not yet decided."""

    @property
    def status(self) -> Message | None: ...

    def holds_the_answer(self) -> bool: ...

    def let_pass(self) -> None: ...

    def close(self) -> None: ...


class ChatLine(NamedTuple):
    name: str
    text: str


class Chat(NamedTuple):
    """What has been said in a game against someone elsewhere."""

    lines: tuple[ChatLine, ...] = ()
    say: Callable[[str], object] | None = None
    """Sends a line. It is `None` while the user has nobody to write to."""
    watchers: int = 0


class Exercise(Protocol):
    """A question that the user answers with moves. A tab that was opened for one holds no game of its own."""

    @property
    def title(self) -> Message: ...
