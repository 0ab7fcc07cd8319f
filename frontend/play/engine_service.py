"""The one source of the window's engines, so that the log sees them all and one switch stops all help."""

import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config import settings as keys
from frontend.config.engine_list import EngineSpec
from frontend.config.settings import Setting
from frontend.config.strength import HIGHEST_RATING
from frontend.game.outcome import Side
from frontend.game.rules import Position, Rules
from frontend.message import Message, PotezaError, mark
from frontend.play.engine_factory import EngineFactory, Use
from frontend.play.players import EnginePlayer, Human, Player
from frontend.play.setup import Seat, Sparring
from frontend.protocols.messages import Limit

if TYPE_CHECKING:
    from frontend.engines.engine import Engine
    from frontend.play.guide import Guide
    from frontend.play.parts import Coach

_IDLE_ENGINES_IN_LOG = 6


class _Order(NamedTuple):
    """What an engine was made for."""

    rules: Rules
    use: Use
    options: dict[str, str]


class EngineService(QObject):
    changed = pyqtSignal()
    """Emitted when an engine has been made, or when help has begun or ended."""
    ban_changed = pyqtSignal()
    recalled = pyqtSignal()
    """Emitted when all help has been stopped."""
    reconfigured = pyqtSignal(object)
    """Emitted with an engine that has been given other options."""
    loading_changed = pyqtSignal()
    """Emitted when `slow_to_load` has changed."""
    problems_found = pyqtSignal(list)
    """Emitted with messages about an engine's options, or about the book."""

    make_guide: "Callable[[Sparring, Side, int], Guide]"
    """The window sets this. It is given whose openings an engine plays, the engine's side and its rating."""
    make_coach: "Callable[..., Coach]"
    """The window sets this too. It is given the driver of a game that is played with the coach."""

    def __init__(self, factory: EngineFactory) -> None:
        super().__init__()
        self.factory = factory
        self.purposes: dict[Engine, str] = {}
        """For the log: the engines that are running and the latest of the others, each with what it is for."""
        self.ban: Message | None = None
        """Why no engine may help or play in any tab just now."""
        self._loans: dict[object, Callable[[], object]] = {}
        """Each kind of help that is going on, with the function that stops it."""
        self._players: weakref.WeakSet[EnginePlayer] = weakref.WeakSet()
        self._reported: set[str] = set()
        self._orders: weakref.WeakKeyDictionary[Engine, _Order] = weakref.WeakKeyDictionary()
        factory.settings.on_change.append(self._apply)
        factory.engines.on_change.append(self._follow_entry)

    @property
    def slow_to_load(self) -> "list[Engine]":
        return [engine for engine in self._orders if engine.is_slow_to_load]

    @property
    def has_loans(self) -> bool:
        return bool(self._loans)

    @property
    def thinking_players(self) -> int:
        """How many engines are searching for a move in a game."""
        return sum(order.use is Use.PLAY and engine.is_searching for engine, order in self._orders.items())

    def require_no_ban(self) -> None:
        if self.ban:
            raise PotezaError("{problem}", problem=self.ban)

    def begin_help(self, helper: object, stop: Callable[[], object]) -> None:
        """Registers help that is going on. `recall_all` calls `stop`, which must lead to `end_help`."""
        self.require_no_ban()
        self._loans[helper] = stop
        self.changed.emit()

    def end_help(self, helper: object) -> None:
        self._loans.pop(helper, None)
        self.changed.emit()

    def adviser(self, purpose: str, rules: Rules, spec: EngineSpec) -> "Engine":
        """Makes an engine at full strength for the evaluator. `purpose` is marked for translation."""
        engine = self._make(purpose, spec, _Order(rules, Use.ADVICE, {}))
        self.changed.emit()
        return engine

    def repurpose(self, engine: "Engine", purpose: str) -> None:
        if self.purposes.get(engine) != purpose:
            self.purposes.pop(engine, None)
            self.purposes[engine] = purpose
            self.changed.emit()

    def lend(self, purpose: str, rules: Rules, stop: Callable[[], object], spec: EngineSpec) -> "Engine":
        """Lends an engine that is to be asked for its options, which no ban forbids. Searches go through the evaluator.

        `purpose` is marked for translation. `recall_all` calls `stop`, which must give the engine back.
        """
        engine = self.adviser(purpose, rules, spec)
        self._loans[engine] = stop
        self.changed.emit()
        return engine

    def give_back(self, engine: "Engine") -> None:
        engine.close()
        self.end_help(engine)

    def recall_all(self) -> None:
        """Stops all help. Engines that play go on."""
        for helper, stop in list(self._loans.items()):
            if helper in self._loans:
                stop()
        self.recalled.emit()

    def set_ban(self, reason: Message | None) -> None:
        if reason is self.ban:
            return
        self.ban = reason
        if reason:
            self.recall_all()
        self.ban_changed.emit()

    def player(self, seat: Seat, side: Side, rules: Rules, limit: Limit) -> Player:
        if seat.engine is None:
            return Human(seat.name)
        # An engine that has gone from the list fails when its turn comes, which offers the choice of another.
        spec = self.factory.engines.find(seat.engine, missing_ok=True)
        options, suffix = _strength(seat, spec)
        if seat.human_pace and spec.is_pogon:
            options["HumanPace" if spec.protocol_for(rules.family) == "usi" else "Human Pace"] = "true"
        engine = self._make(mark("Game"), spec, _Order(rules, Use.PLAY, options))
        if seat.sparring:
            from frontend.play.sparring_player import SparringPlayer

            guide = self.make_guide(seat.sparring, side, min(seat.elo or HIGHEST_RATING, HIGHEST_RATING))
            player: EnginePlayer = SparringPlayer(engine, limit, suffix, guide)
        else:
            player = EnginePlayer(engine, limit, suffix=suffix)
        player.ponders, player.book = self.factory.settings[keys.PONDER], self._book_move
        player.objection = lambda: self.ban
        self._players.add(player)
        self.changed.emit()
        return player

    def press(self, name: str, button: str) -> None:
        """Presses a button, such as Clear Hash, on all running engines of an entry."""
        for engine in list(self._orders):
            if engine.spec.name == name and engine.pid:
                engine.press(button)

    def _make(self, purpose: str, spec: EngineSpec, order: _Order) -> "Engine":
        idle = [engine for engine in self.purposes if not engine.pid and engine not in self._loans]
        for engine in idle[:-_IDLE_ENGINES_IN_LOG]:
            del self.purposes[engine]
        engine = self.factory.engine(spec, *order)
        self._orders[engine] = order
        engine.loading_changed.connect(self.loading_changed)
        engine.ready.connect(self._check_options)
        self.purposes[engine] = purpose
        return engine

    def _check_options(self) -> None:
        self._report([problem for engine in self.purposes for problem in engine.option_problems])

    def _report(self, problems: list[Message]) -> None:
        """Reports those problems that have not been reported before."""
        if new := [problem for problem in problems if str(problem) not in self._reported]:
            self._reported.update(map(str, new))
            self.problems_found.emit(new)

    def _book_move(self, position: Position) -> str | None:
        from frontend.rules.formats import open_book

        path = self.factory.book_path(position.rules) if self.factory.settings[keys.BOOK_IN_PLAY] else None
        try:
            return open_book(position.rules, path).choose(position) if path else None
        except PotezaError as error:
            self._report([error.message])
            return None

    def _follow_entry(self, old_name: str, name: str) -> None:
        for engine in list(self._orders):
            if engine.spec.name == old_name and (entry := self.factory.engines.named(name)):
                self._reconfigure(engine, entry)

    def _apply(self, changed: set[Setting[Any]]) -> None:
        for player in self._players if keys.PONDER in changed else ():
            player.set_pondering(self.factory.settings[keys.PONDER])
        for engine in list(self._orders) if changed & {keys.PONDER, keys.SYZYGY} else ():
            self._reconfigure(engine, self.factory.engines.named(engine.spec.name) or engine.spec)

    def _reconfigure(self, engine: "Engine", entry: EngineSpec) -> None:
        engine.reconfigure(*self.factory.configured(entry, *self._orders[engine]))
        self.reconfigured.emit(engine)
        self._check_options()


def _strength(seat: Seat, spec: EngineSpec) -> tuple[dict[str, str], str]:
    """Returns the options that set an engine's strength, and what its name gains."""
    if seat.elo:
        is_full = spec.is_pogon and seat.elo > HIGHEST_RATING
        return {"UCI_LimitStrength": "true", "UCI_Elo": str(seat.elo)}, "" if is_full else f" ({seat.elo})"
    if seat.skill is not None:
        return {"Skill Level": str(seat.skill)}, f" L{seat.skill}"
    return {}, ""
