"""The one way to ask an engine, or the model of people, about a position."""

import contextlib
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.config.engine_list import EngineSpec
from frontend.engines.engine import Engine, State
from frontend.engines.failure import Failure
from frontend.engines.timers import single_shot_timer
from frontend.evaluation.capacity import capacity
from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.fingerprint import Fingerprint, fingerprint
from frontend.evaluation.forecast import Forecast, Question
from frontend.evaluation.forecaster import Forecaster
from frontend.evaluation.inquiry import Inquiry, Priority
from frontend.evaluation.steps import Steps
from frontend.evaluation.store import Store
from frontend.evaluation.worker import Worker
from frontend.game.rules import Position, Rules, Tablebase
from frontend.message import Message, PotezaError
from frontend.play.engine_factory import Use
from frontend.play.engine_service import EngineService
from frontend.protocols.messages import Request

T = TypeVar("T")

_MOST_WARM = 2
_WARM_MS = 10 * 60_000
# Searches to a set depth go to the engines in runs of this length, each of which begins with an empty table. So their
# results do not depend on the number of engines.
_RUN_LENGTH = 6


class _Task(NamedTuple):
    inquiry: Inquiry
    run: deque[int]


class Evaluator(QObject):
    """Answers from the store where it can, and shares out warm engines by priority where it cannot.

    While help is banned it gives no answer, not even a stored one.
    """

    stored = pyqtSignal()
    """Emitted when the store has gained an evaluation."""

    def __init__(
        self,
        service: EngineService,
        concurrency: int | None = None,
        store: Store | None = None,
        is_patient: bool = False,
    ) -> None:
        """`concurrency` is the number of engines that long work may use. By default it suits the cores.

        The forecasts of a patient evaluator wait until Pogon's search has been compiled, which is done once.
        """
        super().__init__()
        self._service = service
        self._concurrency = concurrency
        self._store = store or Store()
        self.has_searched = False
        """Whether any engine has answered so far, rather than the store."""
        self._inquiries: list[Inquiry] = []
        self._tasks: dict[Worker, _Task] = {}
        self._reserved: list[Worker] = []
        self._warm: list[Worker] = []
        self._capacities: dict[Fingerprint, int] = {}
        self._tablebases: dict[str, Tablebase] = {}
        self._cooling = single_shot_timer(self, self._close_warm)
        self._scheduling = single_shot_timer(self, self._schedule)
        self.forecaster = Forecaster(self, is_patient)
        self.forecaster.answered.connect(self._on_forecasts)
        self.forecaster.failed.connect(self._stop)
        service.recalled.connect(self._on_recalled)
        service.reconfigured.connect(self._follow_options)

    @property
    def store(self) -> Store:
        return self._store

    @property
    def most_engines(self) -> int:
        """The most searches that long work can have running at one time."""
        return self._concurrency or max(self._capacities.values(), default=1)

    def start(
        self,
        steps: Steps[T],
        purpose: str,
        done: Callable[[T], object],
        stopped: Callable[[Message | None], object],
        priority: Priority = Priority.NOW,
        engine: EngineSpec | None = None,
    ) -> Inquiry:
        """Begins the work, or raises a `PotezaError` if help is banned. `purpose` is marked for translation.

        Later, from the event loop, either `done` gets the result, or `stopped` gets the reason why there is none. The
        reason is `None` if all help was stopped. Without `engine`, the game's analysis engine is asked.
        """
        inquiry = Inquiry(steps, purpose, done, stopped, priority, engine)
        self._service.begin_help(inquiry, partial(self._stop, inquiry, None))
        self._inquiries.append(inquiry)
        inquiry.cancelled.connect(self._on_cancelled)
        QTimer.singleShot(0, partial(self._advance, inquiry))
        return inquiry

    def known(self, positions: Sequence[Position], engine: EngineSpec | None = None) -> list[Evaluation | None]:
        """Returns each position's deepest stored evaluation. It starts no engine."""
        if self._service.ban or not positions:
            return [None] * len(positions)
        identity = self._identify(engine, positions[0].rules)[1]
        return [self._store.get(identity, Request(position)) for position in positions]

    def tablebase(self, rules: Rules) -> Tablebase | None:
        """Returns the user's endgame tables, if the game has any. The tablebase panel says why a folder has none."""
        folders = self._service.factory.tablebase_folders() if rules.has_tablebases else ""
        if folders and folders not in self._tablebases:
            with contextlib.suppress(PotezaError):
                self._tablebases = {folders: rules.open_tablebase(folders)}
        return self._tablebases.get(folders)

    def known_to(self, worker: Worker, request: Request) -> Evaluation | None:
        """Returns the stored lines to show until a reserved engine has searched deeper."""
        return self._store.get(worker.fingerprint, request) or self._store.get(
            worker.fingerprint, replace(request, lines=1)
        )

    def reserve(self, purpose: str, rules: Rules, stop: Callable[[], object], engine: EngineSpec | None) -> Worker:
        """Sets an engine aside for live analysis. When all help is stopped, `stop` is called and must release it."""
        self._service.require_no_ban()
        worker = self._take(purpose, rules, *self._identify(engine, rules))
        self._reserved.append(worker)
        self._service.begin_help(worker, stop)
        return worker

    def release(self, worker: Worker) -> None:
        self._reserved.remove(worker)
        self._put_back(worker)
        self._service.end_help(worker)

    def close(self) -> None:
        """Stops all work and ends all engines."""
        self._service.recall_all()

    def _identify(self, chosen: EngineSpec | None, rules: Rules) -> tuple[EngineSpec, Fingerprint]:
        factory = self._service.factory
        spec = chosen or factory.analysis_engine(rules)
        return spec, fingerprint(*factory.configured(spec, rules, Use.ADVICE, {}))

    def _advance(self, inquiry: Inquiry) -> None:
        """Goes from step to step, until one needs an engine."""
        while inquiry in self._inquiries and len(inquiry.answers) == len(inquiry.requests) + len(inquiry.questions):
            answers = [answer for _, answer in sorted(inquiry.answers.items())]
            try:
                is_new, inquiry.has_begun = not inquiry.has_begun, True
                requests = next(inquiry.steps) if is_new else inquiry.steps.send(answers)
            except StopIteration as stop:
                if inquiry in self._inquiries:
                    self._forget(inquiry)
                    inquiry.done(stop.value)
            except PotezaError as error:
                self._stop(inquiry, error.message)
            except BaseException:
                self._stop(inquiry, None)
                raise
            else:
                self._begin_step(inquiry, requests)
                if not requests:
                    QTimer.singleShot(0, partial(self._advance, inquiry))
                    break
        self._schedule()

    def _begin_step(self, inquiry: Inquiry, step: list[Request] | list[Question]) -> None:
        inquiry.requests = requests = [one for one in step if isinstance(one, Request)]
        inquiry.questions, inquiry.answers = [one for one in step if isinstance(one, Question)], {}
        if inquiry.questions:
            self.forecaster.add(inquiry)
        if not requests:
            return
        inquiry.engine = self._identify(inquiry.chosen, requests[0].position.rules)
        for worker in self._reserved:
            worker.save_analysis()
        missing = []
        for place, request in enumerate(requests):
            if found := self._store.get(inquiry.engine[1], request):
                inquiry.answers[place] = found
            else:
                missing.append(place)
        length = _RUN_LENGTH if _is_repeatable(inquiry) else 1
        inquiry.runs = deque(deque(missing[first : first + length]) for first in range(0, len(missing), length))
        for found in list(inquiry.answers.values()):
            if inquiry in self._inquiries:
                inquiry.evaluated.emit(found)

    def _schedule(self) -> None:
        for inquiry in sorted(self._inquiries, key=lambda one: one.priority):
            while inquiry.runs and inquiry.engine and self._has_room(inquiry, inquiry.engine[1]):
                run = inquiry.runs.popleft()
                request = inquiry.requests[run[0]]
                worker = self._take(inquiry.purpose, request.position.rules, *inquiry.engine)
                self._tasks[worker] = _Task(inquiry, run)
                if _is_repeatable(inquiry):
                    worker.engine.new_game()
                worker.search(request)
        if not self._inquiries:
            self._close_warm(keep=_MOST_WARM)

    def _has_room(self, inquiry: Inquiry, identity: Fingerprint) -> bool:
        """Long work gets the cores that nothing else needs, and always one engine, so that it comes to an end."""
        if inquiry.priority is Priority.NOW:
            if not any(task.inquiry is inquiry for task in self._tasks.values()):
                return True
        elif all(task.inquiry.priority is Priority.NOW for task in self._tasks.values()):
            return True
        # A second copy is started only once the first has shown that it works, and what it needs.
        room = (self._concurrency or self._capacities[identity]) if identity in self._capacities else 1
        return len(self._tasks) + len(self._reserved) + self._service.thinking_players < room

    def _take(self, purpose: str, rules: Rules, spec: EngineSpec, identity: Fingerprint) -> Worker:
        for worker in reversed(self._warm):
            if (worker.engine.spec.name, worker.family, worker.fingerprint) == (spec.name, rules.family, identity):
                self._warm.remove(worker)
                self._service.repurpose(worker.engine, purpose)
                return worker
        worker = Worker(self._service.adviser(purpose, rules, spec), rules.family, identity, self._store)
        worker.stored.connect(self.stored)
        worker.answered.connect(self._on_answer)
        worker.failed.connect(self._on_failure)
        worker.ready.connect(self._on_ready)
        return worker

    def _put_back(self, worker: Worker) -> None:
        worker.cancel()
        if worker.engine.state in (State.IDLE, State.AWAITING_STOP):
            self._warm.append(worker)
            self._cooling.start(_WARM_MS)
        else:
            worker.engine.close()
        self._scheduling.start(0)

    def _close_warm(self, keep: int = 0) -> None:
        while len(self._warm) > keep:
            self._warm.pop(0).engine.close()

    def _on_ready(self, worker: Worker) -> None:
        if worker.fingerprint not in self._capacities:
            self._capacities[worker.fingerprint] = capacity(worker.engine)
            self._scheduling.start(0)

    def _on_answer(self, worker: Worker, evaluation: Evaluation) -> None:
        if worker not in self._tasks:
            return
        inquiry, run = self._tasks[worker]
        self.has_searched = True
        inquiry.answers[run.popleft()] = evaluation
        if run:
            worker.search(inquiry.requests[run[0]])
        else:
            del self._tasks[worker]
            self._put_back(worker)
        inquiry.evaluated.emit(evaluation)
        self._advance(inquiry)

    def _on_forecasts(self, inquiry: Inquiry, place: int, forecasts: list[Forecast]) -> None:
        inquiry.answers[place] = forecasts
        inquiry.foreseen.emit(forecasts)
        self._advance(inquiry)

    def _on_failure(self, worker: Worker, failure: Failure) -> None:
        if worker in self._warm:
            self._warm.remove(worker)
        elif worker in self._tasks:
            self._stop(self._tasks[worker].inquiry, failure.message)

    def _on_cancelled(self, inquiry: Inquiry) -> None:
        if inquiry in self._inquiries:
            self._forget(inquiry)

    def _stop(self, inquiry: Inquiry, reason: Message | None) -> None:
        if inquiry in self._inquiries:
            self._forget(inquiry)
            inquiry.stopped(reason)

    def _forget(self, inquiry: Inquiry) -> None:
        self._inquiries.remove(inquiry)
        self.forecaster.forget(inquiry)
        for worker in [worker for worker, task in self._tasks.items() if task.inquiry is inquiry]:
            del self._tasks[worker]
            self._put_back(worker)
        self._scheduling.start(0)
        self._service.end_help(inquiry)

    def _on_recalled(self) -> None:
        self._close_warm()
        self.forecaster.close()
        self._store.close()

    def _follow_options(self, engine: Engine) -> None:
        for worker in (*self._tasks, *self._reserved, *self._warm):
            if worker.engine is engine:
                worker.follow_options()
                if worker in self._tasks and (inquiry := self._tasks[worker].inquiry).engine:
                    inquiry.engine = self._identify(inquiry.chosen, inquiry.requests[0].position.rules)


def _is_repeatable(inquiry: Inquiry) -> bool:
    limit = inquiry.requests[0].limit
    return inquiry.priority is not Priority.NOW and bool(limit.depth or limit.nodes)
