"""`poteza match`."""

import argparse
import json
from collections.abc import Callable

from frontend.cli.console import complain, printable, run_loop, start_qt
from frontend.cli.match_arguments import spec_from
from frontend.cli.progress import clear_progress, show_progress
from frontend.config.engine_list import EngineList
from frontend.config.settings import Settings
from frontend.engines.process import end_all
from frontend.match import report
from frontend.match.match_file import save_match
from frontend.match.pool import Pool
from frontend.match.runner import Runner
from frontend.message import Message


def _print_problem(text: str) -> None:
    complain(Message("{problem}", problem=text))


def run(options: argparse.Namespace, settings: Settings) -> int:
    spec, engines = spec_from(options), EngineList()
    for problem in engines.problems:
        complain(problem)

    def cluster() -> Pool:
        from frontend.match.cluster import ClusterPool

        return ClusterPool(options.scheduler, spec.concurrency)

    start_qt()
    runner = Runner(spec, engines, cluster if options.scheduler else None)
    standings = runner.standings

    def show() -> None:
        leader, sprt = standings.ranking()[0], standings.sprt()
        text = f"{standings.names[leader]} {standings.totals[leader].points:g}/{standings.totals[leader].games}"
        show_progress(len(standings.outcomes), spec.total, text + (f"  LLR {sprt.llr:.2f}" if sprt else ""))

    def start(finish: Callable[[], None]) -> None:
        if options.save:
            save_match(runner.spec, options.save)
        if standings.outcomes:
            complain(Message("Resuming {file}; games played: {count}.", file=spec.out, count=len(standings.outcomes)))
        runner.ended.connect(finish)
        runner.recorded.connect(show)
        runner.remarked.connect(_print_problem)
        runner.loading_changed.connect(lambda: _print_problem(runner.loading) if runner.loading else None)
        show()
        runner.start()

    try:
        run_loop(start)
    except KeyboardInterrupt:
        complain(Message("Interrupted. The same command resumes the match."))
        raise
    finally:
        runner.stop()
        end_all(grace_ms=1000)
        clear_progress()
        for text in runner.problems:
            _print_problem(text)
        if standings.outcomes:
            print(
                json.dumps(report.as_json(standings), indent=2)
                if options.json
                else printable(report.as_text(standings))
            )
    return 1 if runner.problems else 0
