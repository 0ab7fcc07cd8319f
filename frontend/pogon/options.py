"""Pogon's options."""

import re
from dataclasses import dataclass

from frontend.config import values
from frontend.config.strength import FULL_STRENGTH, HIGHEST_RATING, RATINGS
from frontend.evaluation.forecast import MAIA, OWN
from frontend.message import PotezaError, excerpt


@dataclass(frozen=True, slots=True)
class _Option:
    name: str
    kind: str
    default: str = ""
    low: int = 0
    high: int = 0
    choices: tuple[str, ...] = ()

    def declaration(self) -> str:
        text = f"option name {self.name} type {self.kind}"
        if self.kind != "button":
            text += f" default {self.default or '<empty>'}"
        if self.kind == "spin":
            text += f" min {self.low} max {self.high}"
        return text + "".join(f" var {choice}" for choice in self.choices)

    def read(self, value: str) -> str:
        if self.kind == "spin":
            return str(values.whole(self.low, self.high)(value))
        if self.kind == "check":
            return str(values.switch(value)).lower()
        if self.kind == "combo":
            spellings = {choice.lower(): choice for choice in self.choices}
            return spellings[values.one_of(*spellings)(value)]
        return "" if value == "<empty>" else value


_SHARED = (
    _Option("Level", "spin", str(FULL_STRENGTH), 1, FULL_STRENGTH),
    _Option("Evaluation", "combo", "Network", choices=("Network", "Tables", "Material")),
    _Option("Search", "combo", "Auto", choices=("Auto", "Compiled", "Plain")),
    _Option("Threads", "spin", "1", 1, 128),
    _Option("UCI_LimitStrength", "check", "false"),
    # The range is wider than the ratings, so that a saved value stays valid when the levels are rated again.
    _Option("UCI_Elo", "spin", "1500", 150, 3200),
    _Option("Model", "combo", "Auto", choices=("Auto", MAIA, OWN)),
)
_LINES = _Option("MultiPV", "spin", "1", 1, 256)
_BOOK = _Option("OwnBook", "check", "true"), _Option("BookFile", "string")
USI_OPTIONS = (
    *_SHARED,
    _Option("USI_Hash", "spin", "32", 1, 16384),
    _LINES,
    _Option("USI_Ponder", "check", "false"),
    _Option("HumanPace", "check", "false"),
    _Option("MoveOverhead", "spin", "50", 0, 5000),
    *_BOOK,
)
UCI_OPTIONS = (
    *_SHARED,
    _Option("Tables File", "string"),
    _Option("Hash", "spin", "32", 1, 16384),
    _Option("Clear Hash", "button"),
    _LINES,
    _Option("Ponder", "check", "false"),
    _Option("Human Pace", "check", "false"),
    _Option("Move Overhead", "spin", "20", 0, 5000),
    *_BOOK,
    _Option("UCI_Chess960", "check", "false"),
)


def _key(name: str) -> str:
    """USI's names have no spaces, and its standard ones have a prefix."""
    return name.lower().removeprefix("usi_").replace(" ", "")


class Options:
    def __init__(self, declared: tuple[_Option, ...]) -> None:
        self._declared = {_key(option.name): option for option in declared}
        self._values = {_key(option.name): option.default for option in (*UCI_OPTIONS, *declared)}

    def __getitem__(self, name: str) -> str:
        return self._values[_key(name)]

    def number(self, name: str) -> int:
        return int(self[name])

    def is_on(self, name: str) -> bool:
        return self[name] == "true"

    @property
    def rating(self) -> int | None:
        """The rating to play at, or `None` for full strength."""
        rating = self.number("UCI_Elo") if self.is_on("UCI_LimitStrength") else RATINGS[self.number("Level") - 1]
        return rating if rating <= HIGHEST_RATING else None

    def declarations(self) -> list[str]:
        return [option.declaration() for option in self._declared.values()]

    def set(self, command: str) -> str:
        """Obeys a `setoption` command, and returns the option's name."""
        found = re.fullmatch(r"setoption\s+name\s+(.+?)(?:\s+value(?:\s+(.*))?)?", command)
        name = " ".join(found[1].split()) if found else command
        try:
            option = self._declared.get(_key(name))
            if not found or option is None:
                raise PotezaError("the engine has no such option")
            self._values[_key(name)] = option.read(found[2] or "")
        except PotezaError as error:
            raise PotezaError(
                "{engine}, option “{name}”: {problem}.", engine="Pogon", name=excerpt(name), problem=error.message
            ) from None
        return option.name.removeprefix("USI_")
