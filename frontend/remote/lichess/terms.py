"""The terms of a game that is sought on Lichess, and which of them its Board API allows."""

import re
from typing import NamedTuple

from frontend.message import PotezaError, excerpt
from frontend.remote.lichess.api import Request

DAYS = (1, 2, 3, 5, 7, 10, 14)
LEVELS = range(1, 9)
_RAPID_SECONDS, _BLITZ_SECONDS = 480, 180
_MOVES_IN_ESTIMATE = 40
_MOST_MINUTES = 180


class Terms(NamedTuple):
    """With neither a `player` nor a `level`, anyone may take the game."""

    minutes: float = 10
    increment: int = 0
    days: int | None = None
    """For correspondence, in place of the clock."""
    player: str | None = None
    level: int | None = None
    variant: str = "standard"
    is_rated: bool = False
    colour: str = "random"
    fen: str = ""

    @property
    def is_seek(self) -> bool:
        return self.player is None and self.level is None

    def check(self) -> None:
        if self.player is not None and not re.fullmatch(r"[\w-]{2,30}", self.player, re.ASCII):
            if not self.player:
                raise PotezaError("Give the player's name on Lichess.")
            raise PotezaError("“{name}” is not a name on Lichess.", name=excerpt(self.player))
        if self.days:
            return
        seconds = self.minutes * 60 + _MOVES_IN_ESTIMATE * self.increment
        if self.is_seek and seconds < _RAPID_SECONDS:
            raise PotezaError("Against anyone, Lichess allows programs no faster game than rapid, such as 8+0 or 5+5.")
        if seconds < _BLITZ_SECONDS:
            raise PotezaError("Lichess allows programs no faster game than blitz, such as 3+0.")
        if self.minutes > _MOST_MINUTES or self.increment > (180 if self.is_seek else 60):
            raise PotezaError("Lichess allows no game as slow as this. Play by correspondence instead.")
        if self.minutes % 1 and self.minutes not in (0.25, 0.5, 0.75, 1.5):
            raise PotezaError("Lichess needs a whole number of minutes.")

    def request(self) -> Request:
        self.check()
        form: dict[str, object] = {"variant": self.variant} | ({"fen": self.fen} if self.fen else {})
        if self.level is None:
            form["rated"] = str(self.is_rated).lower()
        if not (self.is_seek and self.days):
            form["color"] = self.colour
        if self.days:
            form["days"] = self.days
        elif self.is_seek:
            form |= {"time": f"{self.minutes:g}", "increment": self.increment}
        else:
            form |= {"clock.limit": round(self.minutes * 60), "clock.increment": self.increment}
        if self.level is not None:
            return Request("POST", "/api/challenge/ai", form | {"level": self.level})
        if self.player is None:
            return Request("POST", "/api/board/seek", form)
        # Without an open stream, a real-time challenge would lapse after 20 seconds.
        return Request(
            "POST", f"/api/challenge/{self.player}", form | ({} if self.days else {"keepAliveStream": "true"})
        )
