"""The two sides, and how a game between them ends."""

from dataclasses import dataclass
from enum import Enum, IntEnum

HUMAN_NAME = "Human"
"""What a saved game calls a human who has given no name."""
CASUAL_GAME = "Casual game"
"""What a saved game calls the event of a game that was played in Poteza."""
PLAY_TAG = "PotezaPlay"
"""The tag that a saved game has for as long as it is being played."""


class Side(IntEnum):
    FIRST = 0
    SECOND = 1

    @property
    def other(self) -> "Side":
        return Side.FIRST if self else Side.SECOND


class Ending(Enum):
    """The values are stored in saved games."""

    MATE = "mate"
    STALEMATE = "stalemate"
    REPETITION = "repetition"
    FIFTY_MOVES = "fifty moves"
    INSUFFICIENT_MATERIAL = "insufficient material"
    PERPETUAL_CHECK = "perpetual check"
    DECLARATION = "declaration"
    IMPASSE = "impasse"
    FOUL = "foul"
    TIME = "time"
    TIME_WITHOUT_MATERIAL = "time against insufficient material"
    RESIGNATION = "resignation"
    RESIGNATION_WITHOUT_MATERIAL = "resignation against insufficient material"
    AGREEMENT = "agreement"
    ABANDONMENT = "abandonment"
    CRASH = "crash"
    STALL = "stall"
    ILLEGAL_MOVE = "illegal move"
    SCORE = "score"
    LENGTH = "length"
    TABLEBASE = "tablebase"
    UNSTATED = "unstated"


ON_THE_BOARD = (
    Ending.MATE,
    Ending.STALEMATE,
    Ending.REPETITION,
    Ending.FIFTY_MOVES,
    Ending.INSUFFICIENT_MATERIAL,
    Ending.PERPETUAL_CHECK,
)
RESULTS: dict[Side | None, str] = {Side.FIRST: "1-0", Side.SECOND: "0-1", None: "1/2-1/2"}
UNFINISHED = "*"

_TERMINATIONS = {
    Ending.TIME: "time forfeit",
    Ending.TIME_WITHOUT_MATERIAL: "time forfeit",
    Ending.ABANDONMENT: "abandoned",
    Ending.CRASH: "abandoned",
    Ending.STALL: "stalled connection",
    Ending.ILLEGAL_MOVE: "illegal move",
    Ending.SCORE: "adjudication",
    Ending.LENGTH: "adjudication",
    Ending.TABLEBASE: "adjudication",
}


@dataclass(frozen=True, slots=True)
class Outcome:
    winner: Side | None
    ending: Ending

    @property
    def result(self) -> str:
        return RESULTS[self.winner]

    def tags(self) -> dict[str, str]:
        """Returns the result's tags. Other programs read `Termination`; `Ending` is ours and is more precise."""
        termination = _TERMINATIONS.get(self.ending, "normal")
        return {"Result": self.result, "Termination": termination, "Ending": self.ending.value}

    @staticmethod
    def from_tags(tags: dict[str, str]) -> "Outcome | None":
        for winner, result in RESULTS.items():
            if tags.get("Result") == result:
                stated = (ending for ending in Ending if ending.value == tags.get("Ending"))
                return Outcome(winner, next(stated, Ending.UNSTATED))
        return None
