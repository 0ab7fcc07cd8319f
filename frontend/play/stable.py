"""Makes engines and players as the user's settings want them."""

from frontend.config import settings as keys
from frontend.config.engine_list import EngineList, EngineSpec
from frontend.config.settings import Settings
from frontend.engines.engine import Engine, Patience
from frontend.play.players import EnginePlayer, Human, Player
from frontend.play.setup import Seat
from frontend.protocols.messages import Limit

FULL_STRENGTH = 10


class Stable:
    def __init__(self, settings: Settings, engines: EngineList) -> None:
        self.settings = settings
        self.engines = engines

    def engine(self, spec: EngineSpec) -> Engine:
        defaults = {"Ponder": str(self.settings[keys.PONDER])}
        return Engine(spec, Patience(silence=self.settings[keys.SILENCE]), defaults)

    def adviser(self) -> EngineSpec:
        """The engine for hints, analysis and review."""
        return self.engines.strongest(self.settings[keys.HELPER])

    def player(self, seat: Seat, limit: Limit) -> Player:
        if seat.engine is None:
            return Human()
        # An engine that has gone from the list fails when its turn comes, which offers the choice of another.
        spec = self.engines.find(seat.engine, missing_ok=True)
        if seat.level:
            spec = spec.with_options({"Level": str(seat.level)})
        suffix = f" L{seat.level}" if seat.level and seat.level < FULL_STRENGTH else ""
        player = EnginePlayer(self.engine(spec), limit, suffix=suffix)
        player.ponders = self.settings[keys.PONDER]
        return player
