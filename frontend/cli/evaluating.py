"""The evaluator of a command, which reports to standard error."""

import contextlib
from collections.abc import Iterator

from frontend.cli.console import complain, start_qt
from frontend.config.engine_list import EngineList
from frontend.config.settings import Settings
from frontend.evaluation.evaluator import Evaluator
from frontend.message import Message
from frontend.play.engine_factory import EngineFactory
from frontend.play.engine_service import EngineService


@contextlib.contextmanager
def open_evaluator(settings: Settings, engines: EngineList, concurrency: int | None) -> Iterator[Evaluator]:
    start_qt()
    service, loading = EngineService(EngineFactory(settings, engines)), set[str]()

    def report_loading() -> None:
        slow = {engine.spec.name: engine.loading_message for engine in service.slow_to_load}
        for name in slow.keys() - loading:
            complain(slow[name])
        loading.clear()
        loading.update(slow)

    def report(problems: list[Message]) -> None:
        for problem in problems:
            complain(problem)

    service.loading_changed.connect(report_loading)
    service.problems_found.connect(report)
    with contextlib.closing(Evaluator(service, concurrency, is_patient=True)) as evaluator:
        evaluator.forecaster.remarked.connect(complain)
        yield evaluator
