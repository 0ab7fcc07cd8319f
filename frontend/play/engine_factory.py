"""Makes engines as the user's settings want them."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from frontend.config import settings as keys
from frontend.config.engine_list import PROTOCOLS_OF, EngineList, EngineSpec
from frontend.config.paths import from_config
from frontend.config.settings import Settings
from frontend.game.rules import Rules

if TYPE_CHECKING:
    from frontend.engines.engine import Engine

# Engines have different defaults for these options, so a match uses these values unless the user sets others.
_MATCH_DEFAULTS = {"Ponder": "false", "OwnBook": "false", "Threads": "1"}
_MATCH_READY_SECONDS = 300  # Pogon may have to compile first.


class EngineFactory:
    def __init__(self, settings: Settings, engines: EngineList) -> None:
        self.settings = settings
        self.engines = engines

    def engine(self, spec: EngineSpec, rules: Rules, for_match: bool = False) -> "Engine":
        from frontend.engines.engine import Deadlines, Engine  # Importing it here lets the board be drawn first.

        options = _MATCH_DEFAULTS if for_match else {"Ponder": str(self.settings[keys.PONDER])}
        defaults = {prefix + name: value for name, value in options.items() for prefix in ("", "USI_")}
        if spec.protocols and spec.protocols[0] not in PROTOCOLS_OF[rules.family]:
            # The listed options are for the engine's first protocol. In another, they apply only if it has them.
            listed = (self.engines.named(spec.name) or spec).options
            own = {name: value for name, value in spec.options.items() if listed.get(name) != value}
            spec, defaults = replace(spec, options=own), defaults | listed
        if folders := self.tablebase_folders():
            defaults["SyzygyPath"] = folders
        deadlines = Deadlines(silence=self.settings[keys.SILENCE])
        deadlines = deadlines._replace(ready=_MATCH_READY_SECONDS) if for_match else deadlines
        return Engine(spec, deadlines, defaults, rules.family)

    def tablebase_folders(self) -> str:
        folders = filter(None, self.settings[keys.SYZYGY].split(os.pathsep))
        return os.pathsep.join(str(from_config(folder)) for folder in folders)

    def analysis_engine(self, rules: Rules) -> EngineSpec:
        """The engine for hints, analysis and review."""
        return self.engines.strongest(rules.family, self.settings[keys.OF_FAMILY[rules.family].analysis_engine])

    def book_path(self, rules: Rules) -> Path | None:
        chosen = self.settings[keys.OF_FAMILY[rules.family].book]
        return from_config(chosen) if chosen else rules.shipped_book
