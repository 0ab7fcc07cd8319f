"""`poteza engines` and `poteza engines check ENGINE`."""

import argparse
from collections.abc import Callable

from frontend.cli.console import complain, printable, report_loading, run_loop, start_qt
from frontend.config.engine_list import EngineList, EngineSpec
from frontend.config.i18n import tr
from frontend.config.settings import Settings
from frontend.play.engine_factory import EngineFactory, Use
from frontend.protocols.messages import Option
from frontend.rules import rules_for


def run(options: argparse.Namespace, settings: Settings) -> int:
    engines = EngineList()
    for problem in settings.file.problems + engines.problems:
        complain(problem)
    if options.action == "check":
        return _check(engines.find(options.engine), options.game, EngineFactory(settings, engines))
    width = max(len(spec.name) for spec in engines.all())
    for spec in engines.all():
        arguments = spec.arguments()
        where = tr("built in") if spec.is_pogon else " ".join(arguments) if arguments else tr("not installed")
        print(printable(f"{spec.name:{width}}  {','.join(spec.protocols) or '?':8}  {where}"))
    return 1 if engines.problems or settings.file.problems else 0


def _describe(option: Option) -> str:
    bounds = f"{option.low}..{option.high}" if option.low is not None and option.high is not None else ""
    details = ", ".join(filter(None, (option.kind.value, bounds, " | ".join(option.choices))))
    return f"  {option.name}{f' = {option.default}' if option.default else ''} ({details})"


def _check(spec: EngineSpec, game: str | None, factory: EngineFactory) -> int:
    from frontend.engines.engine import Engine
    from frontend.play.probe import Probe

    start_qt()
    engine = factory.engine(spec, rules_for(game), Use.PLAY) if game else Engine(spec)
    report_loading(engine)
    probe = Probe(engine, lambda family: rules_for(game or family).start())

    def start(finish: Callable[[], None]) -> None:
        probe.done.connect(finish)
        probe.start()

    run_loop(start)
    if search := probe.search:
        lines = [tr("Name: {name}", name=engine.name), tr("Protocol: {name}", name=engine.protocol.name.upper())]
        lines += [tr("Options:"), *map(_describe, engine.protocol.options.values())] if engine.protocol.options else []
        lines += [tr("Lines:")] if probe.reports else []
        for info in probe.reports:
            moves = " ".join(position.notation for position in search.request.position.line(info.line))
            lines.append(f"  {info.number('depth') or '':>3}  {info.score or ''!s:>7}  {moves}")
        if search.move:
            lines.append(tr("Best move: {move}", move=search.request.position.after(search.move).notation))
        print(printable("\n".join(lines)))
    problems = [*engine.option_problems, *([engine.failure.message] if engine.failure else [])]
    for problem in problems:
        complain(problem)
    return 1 if problems else 0
