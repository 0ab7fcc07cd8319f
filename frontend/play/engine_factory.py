"""Makes engines as the user's settings want them."""

from dataclasses import replace
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

from frontend.config import in_use
from frontend.config import settings as keys
from frontend.config.engine_list import EngineList, EngineSpec
from frontend.config.paths import from_config
from frontend.config.settings import Settings
from frontend.config.strength import LINES_OPTION, limits_strength
from frontend.game.rules import Rules

if TYPE_CHECKING:
    from frontend.engines.engine import Engine

# Engines have different defaults for these options, so a match uses these values unless the user sets others.
_MATCH_DEFAULTS = {"Ponder": "false", "OwnBook": "false", "Threads": "1"}
_MATCH_READY_SECONDS = 300  # Pogon may have to compile first.


class Use(Enum):
    PLAY = auto()
    MATCH = auto()
    ADVICE = auto()  # Hints, analysis and reviews, which are always at full strength.


class EngineFactory:
    def __init__(self, settings: Settings, engines: EngineList) -> None:
        self.settings = settings
        self.engines = engines

    def engine(self, spec: EngineSpec, rules: Rules, use: Use, options: dict[str, str] | None = None) -> "Engine":
        """`options` are set on top of those of the engine's entry."""
        from frontend.engines.engine import Deadlines, Engine  # Importing it here lets the board be drawn first.

        deadlines = Deadlines(silence=self.settings[keys.SILENCE])
        deadlines = deadlines._replace(ready=_MATCH_READY_SECONDS) if use is Use.MATCH else deadlines
        spec, defaults = self.configured(spec, rules, use, options or {})
        return Engine(spec, deadlines, defaults, rules.family)

    def configured(
        self, spec: EngineSpec, rules: Rules, use: Use, options: dict[str, str]
    ) -> tuple[EngineSpec, dict[str, str]]:
        """Returns the engine with the options that it must have, and those that apply only if it has them."""

        def usable(listed: dict[str, str]) -> dict[str, str]:
            # How many lines are wanted is for each search to say. Several would weaken an engine that plays.
            kept = {name: value for name, value in listed.items() if not LINES_OPTION.fullmatch(name)}
            return {name: value for name, value in kept.items() if not (use is Use.ADVICE and limits_strength(name))}

        ponders = use is Use.PLAY and self.settings[keys.PONDER]
        usual = _MATCH_DEFAULTS if use is Use.MATCH else {"Ponder": str(ponders)}
        defaults = {prefix + name: value for name, value in usual.items() for prefix in ("", "USI_")}
        if use is Use.ADVICE:
            defaults |= {"UCI_ShowWDL": "true", "USI_ShowWDL": "true"}
        if folders := self.tablebase_folders():
            defaults["SyzygyPath"] = folders
        protocol = spec.protocol_for(rules.family)
        if protocol and protocol != spec.protocols[0]:
            spec, defaults = replace(spec, options={}), defaults | usable(spec.options)
        return replace(spec, options=usable(spec.in_protocol(protocol).options)).with_options(options), defaults

    def tablebase_folders(self) -> str:
        return in_use.tablebase_folders(self.settings)

    def analysis_engine(self, rules: Rules) -> EngineSpec:
        """The engine for hints, analysis and review."""
        return self.engines.strongest(rules.family, self.settings[keys.OF_FAMILY[rules.family].analysis_engine])

    def book_path(self, rules: Rules) -> Path | None:
        chosen = self.settings[keys.OF_FAMILY[rules.family].book]
        return from_config(chosen) if chosen else rules.shipped_book
