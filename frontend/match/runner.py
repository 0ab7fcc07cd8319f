"""The coordinator: hands out the games that are still to play, and writes down each one that comes back."""

import contextlib
import hashlib
import json
import random
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from itertools import chain
from pathlib import Path

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config.engine_list import EngineList, EngineSpec
from frontend.config.i18n import current_language, say, tr
from frontend.config.paths import to_config
from frontend.config.values import as_yaml_reads
from frontend.engines.quirks import match_options
from frontend.evaluation.forecast import MAIA, OWN
from frontend.evaluation.model_in_use import model_for
from frontend.match.messages import (
    CheckEngines,
    EnginesChecked,
    EngineSetup,
    EnginesLoading,
    GameFinished,
    PlayGame,
    WorkerEvent,
    WorkerFailed,
    WorkerRemark,
)
from frontend.match.model_pin import AUTO, identifying_options, with_model
from frontend.match.pool import LocalPool, Pool
from frontend.match.results_file import ResultsFile
from frontend.match.spec import MatchSpec, ScheduledGame, distinct_names
from frontend.match.standings import Standings
from frontend.message import PotezaError
from frontend.rules import rules_for
from frontend.rules.files import SUFFIXES
from frontend.rules.formats import match_format
from frontend.rules.suite import Suite, fingerprint


class State(Enum):
    AWAITING_ENGINES = auto()
    PLAYING = auto()
    PAUSED = auto()
    ENDED = auto()


def _options(spec: MatchSpec, engines: list[EngineSpec]) -> list[dict[str, str]]:
    """Returns what each entrant's engine is given on top of the options of its entry."""
    return [
        with_model(engine, match_options(engine, one.options), spec.pogon_model)
        for engine, one in zip(engines, spec.entrants, strict=True)
    ]


def _settled(spec: MatchSpec, engines: list[EngineSpec]) -> tuple[MatchSpec, str]:
    """Returns the match with Pogon's model chosen, and its identity. One that has begun goes on as it began.

    Paths in the user's folder count as relative ones, unless the results file was begun when they were absolute.
    """
    head = b""
    with contextlib.suppress(OSError):
        if spec.out.is_file():
            with spec.out.open("rb") as file:
                head = file.read(1024)
    models = (model_for(spec.game), OWN, MAIA) if spec.pogon_model == AUTO else (spec.pogon_model,)
    pinned = [replace(spec, pogon_model=model) for model in dict.fromkeys(models)]
    candidates = ((one, _identity(one, engines, stored)) for one in pinned for stored in (to_config, str))
    new = next(candidates)
    return next((one for one in chain([new], candidates) if one[1].encode() in head), new) if head else new


def _identity(spec: MatchSpec, engines: list[EngineSpec], stored: Callable[[str], str]) -> str:
    """Hashes all that makes games comparable. The number of games, the concurrency and the SPRT bounds may change.

    Stored matches carry this hash, so a change in how it is computed would keep them from being resumed. That is why
    names and options go in as YAML reads them.
    """

    def typed(options: dict[str, str]) -> dict[str, str]:
        return {name: as_yaml_reads(value) for name, value in options.items()}

    engines = [one.with_options(options) for one, options in zip(engines, _options(spec, engines), strict=True)]
    named = tuple(replace(one, name=as_yaml_reads(one.name), options=typed(one.options)) for one in spec.entrants)
    names = distinct_names(named, [as_yaml_reads(engine.name) for engine in engines])
    entrants = [
        [
            name,
            list(map(stored, engine.command)),
            {key.lower(): stored(value) for key, value in typed(identifying_options(engine)).items()},
            one.terms(),
        ]
        for name, one, engine in zip(names, spec.entrants, engines, strict=True)
    ]
    rules = spec.adjudication._replace(syzygy="yes" if spec.adjudication.syzygy else None)
    facts = [entrants, spec.gauntlet, spec.game, spec.openings and fingerprint(spec.openings), rules]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:10]


class Runner(QObject):
    began = pyqtSignal(object)
    """Carries the `PlayGame` request of a game that has gone to a worker."""
    watched = pyqtSignal(object)
    """Carries the `GameProgress` of a running game, if the match is watched."""
    recorded = pyqtSignal(int)
    remarked = pyqtSignal(str)
    loading_changed = pyqtSignal()
    ended = pyqtSignal()

    def __init__(
        self, spec: MatchSpec, engines: EngineList, cluster: Callable[[], Pool] | None = None, watch: bool = False
    ) -> None:
        super().__init__()
        spec.check()
        self.rules = rules = rules_for(spec.game)
        self.state = State.AWAITING_ENGINES
        self.problems: list[str] = []
        self.loading = ""
        """Says which engines are slow to load, for as long as they are."""
        self.running: set[int] = set()
        self._watch = watch
        self._remarks: set[str] = set()
        # On a cluster, the engines have to be installed only on the workers.
        specs = [engines.find(one.engine, missing_ok=cluster is not None) for one in spec.entrants]
        self._engines = [
            found.name
            if engines.named(found.name) == found or (cluster and found.command == (one.engine,))
            else found.command[0]
            for one, found in zip(spec.entrants, specs, strict=True)
        ]
        specs = [found.in_protocol(found.protocol_for(rules.family)) for found in specs]
        spec, identity = _settled(spec, specs)
        self.spec = spec
        self._options = _options(spec, specs)
        names = distinct_names(spec.entrants, [found.name for found in specs])
        self._format = match_format(rules, spec.out)
        self.results_file = ResultsFile(spec.out, identity, self._format)
        try:
            if None not in (spec.seed, self.results_file.seed) and spec.seed != self.results_file.seed:
                raise PotezaError(
                    "{file} was begun with the seed {seed}, and was left as it is.",
                    file=spec.out,
                    seed=self.results_file.seed,
                )
            self._seed = next(
                seed for seed in (spec.seed, self.results_file.seed, random.randrange(10**9)) if seed is not None
            )
            self._suite = Suite(rules, spec.openings, self._seed)
            self.standings = Standings(spec, names)
            for number, outcome in self.results_file.outcomes.items():
                self.standings.add(number, outcome)
            self._waiting = (one for one in spec.schedule() if one.number not in self.standings.outcomes)
            self._pool = cluster() if cluster else LocalPool(min(spec.concurrency or 1, spec.total))
        except BaseException:  # Ctrl-C too must release the file's lock.
            self.results_file.close()
            raise
        self._pool.reported.connect(self._on_event)

    def start(self) -> None:
        if self.results_file.had_partial_game:
            self._remark(tr("The last game in {file} was cut off, and is played again.", file=self.spec.out))
        file_format, suffix = self._format, self.spec.out.suffix.lower()
        if suffix not in file_format.suffixes and any(suffix in known for known in SUFFIXES.values()):
            self._remark(tr("{file} is written as {format}.", file=self.spec.out, format=file_format.name.upper()))
        if self._is_decided() or all(one.number in self.standings.outcomes for one in self.spec.schedule()):
            self.stop()
            return
        setups = tuple(
            EngineSetup(engine, _with_full_paths(options), one.limit, one.clock)
            for engine, one, options in zip(self._engines, self.spec.entrants, self._options, strict=True)
        )
        self._pool.open(CheckEngines(setups, self.spec.game, self.spec.adjudication, current_language()))

    def set_paused(self, paused: bool) -> None:
        if self.state is (State.PLAYING if paused else State.PAUSED):
            self.state = State.PAUSED if paused else State.PLAYING
            self._pool.set_paused(paused)
            self._start_games()

    def stop(self) -> None:
        """Games that are under way are dropped; resuming plays them again."""
        if self.state is not State.ENDED:
            self.state = State.ENDED
            self.running.clear()
            self._pool.close()
            self.results_file.close()
            self.ended.emit()

    def _is_decided(self) -> bool:
        sprt = self.standings.sprt()
        return bool(sprt and sprt.accepted)

    def _start_games(self) -> None:
        while self.state is State.PLAYING and len(self.running) < self._pool.capacity:
            if (scheduled := next(self._waiting, None)) is None:
                break
            request = self._request_for(scheduled)
            self.running.add(scheduled.number)
            self._pool.submit(request)
            self.began.emit(request)

    def _request_for(self, scheduled: ScheduledGame) -> PlayGame:
        names, (fen, moves) = self.standings.names, self._suite[scheduled.pair]
        tags = {"Event": self.results_file.event, "Site": "Poteza", "Round": str(scheduled.number)}
        seats = dict(zip(self.rules.side_names, (scheduled.first, scheduled.second), strict=True))
        tags |= {side: names[index] for side, index in seats.items()} | {"Seed": str(self._seed)}
        controls = {f"{side}TimeControl": str(self.spec.entrants[index].clock or "-") for side, index in seats.items()}
        tags |= controls if len(set(controls.values())) > 1 else {"TimeControl": controls.popitem()[1]}
        return PlayGame(scheduled, self.spec.game, fen, moves, tags, self._watch, self._format.name)

    def _on_event(self, event: WorkerEvent) -> None:
        if self.state is State.ENDED:
            return
        try:
            if isinstance(event, GameFinished):
                self._record(event)
            elif isinstance(event, WorkerFailed):
                self._fail(event.problem)
            elif isinstance(event, WorkerRemark):
                self._remark(event.text)
            elif isinstance(event, EnginesLoading):
                if event.text != self.loading:
                    self.loading = event.text
                    self.loading_changed.emit()
            elif isinstance(event, EnginesChecked):
                self._on_checked(event)
            else:
                self.watched.emit(event)
        except PotezaError as error:
            self._fail(say(error.message))

    def _on_checked(self, event: EnginesChecked) -> None:
        if event.problems:
            self._fail(*event.problems)
        else:
            self.state = State.PLAYING
            self._start_games()

    def _fail(self, *problems: str) -> None:
        self.problems = list(problems)
        self.stop()

    def _record(self, game: GameFinished) -> None:
        number = game.number
        if number not in self.running:
            return
        self.running.discard(number)
        self._start_games()  # This comes first, so that no worker waits for the disk.
        self.results_file.append(game.text)
        self.standings.add(number, game.outcome)
        for remark in game.remarks:
            self._remark(remark)
        if game.failure:
            self.remarked.emit(tr("Game {number} is forfeited. {cause}", number=number, cause=game.failure))
        self.recorded.emit(number)
        if self._is_decided() or (self.state is State.PLAYING and not self.running):
            self.stop()

    def _remark(self, text: str) -> None:
        if text not in self._remarks:
            self._remarks.add(text)
            self.remarked.emit(text)


def _with_full_paths(options: dict[str, str]) -> dict[str, str]:
    """Makes the paths among the values absolute, because an engine may run in another folder than ours."""

    def full(value: str) -> str:
        is_file = Path(value).suffix[1:2].isalpha() and len(value) < 255 and Path(value).is_file()
        return str(Path(value).absolute()) if is_file else value

    return {name: full(value) for name, value in options.items()}
