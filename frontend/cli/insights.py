"""`poteza insights`."""

import argparse
import contextlib
import json
from collections.abc import Callable, Iterator
from itertools import chain

from frontend.cli.console import complain, run_loop
from frontend.cli.evaluating import open_evaluator
from frontend.cli.export import start_painting
from frontend.cli.library import Reporter, filter_of, open_library
from frontend.cli.progress import clear_progress, show_progress
from frontend.config.engine_list import EngineList
from frontend.config.i18n import say, tr
from frontend.config.settings import Settings
from frontend.insights import wording
from frontend.insights.figures import Case, Figure, opening_of
from frontend.insights.gathering import gather
from frontend.insights.report import Report
from frontend.insights.weaknesses import is_weakness
from frontend.library.storing.store import Library
from frontend.message import Message, PotezaError, excerpt
from frontend.protocols.messages import Limit
from frontend.text.notation import Notation
from frontend.text.numbers import date_text
from frontend.training.losses import MOTIF_GROUPS, Group
from frontend.training.miner import Miner
from frontend.training.mining import USUAL_LIMIT, PlayerGame
from frontend.training.people import Decks

_JSON_VERSION = 1


def _analyse(
    games: list[PlayerGame], library: Library, options: argparse.Namespace, settings: Settings, reporter: Reporter
) -> None:
    engines, listener = EngineList(), reporter.listener
    chosen = engines.find(options.engine) if options.engine else None
    limit = Limit(options.depth, options.movetime) or USUAL_LIMIT
    with contextlib.closing(Decks()) as decks, open_evaluator(settings, engines, options.concurrency) as evaluator:
        miner = Miner(decks, limit, lambda task, use: use(task.run(library, listener)), evaluator, chosen)
        miner.progressed.connect(lambda: show_progress(miner.games, miner.total, say(miner.report)))

        def start(finish: Callable[[], None]) -> None:
            miner.ended.connect(finish)
            miner.add(games, settings)

        try:
            run_loop(start)
        finally:
            miner.stop()
            clear_progress()
            complain(miner.report)
    for problem in miner.problems:
        listener.problem(problem)


def _lines(report: Report) -> Iterator[str]:
    def line(name: str, own: str, by_people: str) -> str:
        return f"{name:<{width}}{own:>9}{by_people:>9}"

    def title(figure: Figure) -> str:
        return wording.title_of(figure.topic, report.family)

    sections, total = wording.sections_of(report), report.figures[0]
    width = 4 + max(map(len, chain(sections, map(title, report.figures), map(wording.period_text, total.periods))))
    yield f"{excerpt(report.player, 60)} · {wording.scope_of(report)}"
    yield from wording.notes_of(report)
    yield f"\n{wording.verdict_of(report)}"
    for number, (label, figure, _) in enumerate(wording.advice_of(report), 1):
        yield f"{number}. {title(figure)} ({label})\n   {wording.summary_of(figure)}"
    for heading, figures in sections.items():
        yield f"\n{line(heading, tr('Player'), tr('People'))}"
        yield from (line(f"  {title(figure)}", *wording.cells_of(figure)) for figure in figures)
    if len(total.periods) > 1:
        yield f"\n{line(tr('Over time'), tr('Player'), tr('People'))}"
        for one in total.periods:
            yield line(f"  {wording.period_text(one)}", *map(wording.number_text, (one.points, one.expected)))
    yield f"\n{wording.legend()}"


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 2)


def _case_json(case: Case) -> dict[str, object]:
    moment = case.moment
    fields = {"fen": moment.position.fen(), "played": moment.played, "best": moment.best or None, "motif": case.kind}
    game = {"ply": moment.ply, "players": case.players, "date": date_text(case.date) or None}
    return {**fields, "points": _rounded(case.points), **game}


def _identity(figure: Figure, family: str) -> dict[str, object]:
    group, name = topic = figure.topic
    fields: dict[str, object] = {"id": topic.key, "title": wording.title_of(topic, family)}
    if group is Group.DEEP:
        return fields | {"motif": group, "missed": False, "move": name}
    if group in MOTIF_GROUPS:
        return fields | {"motif": name, "missed": group is Group.MISSED}
    if group is Group.OPENING:
        side, opening = opening_of(topic)
        return fields | {"opening": opening, "side": side.name.lower()}
    if group is Group.CLOCK:
        return fields | {"least_percent_left": int(name)}
    return fields | {"phase": name} if group is Group.PHASE else fields


def _figure_json(figure: Figure, family: str) -> dict[str, object]:
    periods = [
        {"from": date_text(one.first) or None, "to": date_text(one.last) or None, "games": one.games}
        | {"points": _rounded(one.points), "expected": _rounded(one.expected)}
        for one in figure.periods
    ]
    kept = {} if figure.kept is None else {"kept": figure.kept, "expected_kept": _rounded(figure.expected_kept)}
    return {
        **_identity(figure, family),
        "games": figure.games,
        "mistakes": figure.mistakes,
        "points": _rounded(figure.points),
        "expected": _rounded(figure.expected),
        "standard_error": _rounded(figure.error),
        "is_weakness": is_weakness(figure),
        **kept,
        "over_time": periods,
        "positions": list(map(_case_json, figure.cases)),
    }


def _as_json(report: Report) -> dict[str, object]:
    def listed(figures: list[Figure]) -> list[dict[str, object]]:
        return [_figure_json(figure, report.family) for figure in figures]

    def of(*groups: Group) -> list[dict[str, object]]:
        return listed([figure for figure in report.figures if figure.topic.group in groups])

    course = {one["id"]: one for one in of(Group.COURSE)}
    return {
        "version": _JSON_VERSION,
        "player": report.player,
        "game": report.family,
        "games": report.games,
        "waiting": len(report.waiting),
        "rating": report.rating,
        "accuracy": _rounded(report.accuracy),
        "is_early": report.is_early,
        "weaknesses": listed(report.weaknesses),
        "suggestions": listed(report.suggestions),
        "total": of(Group.ALL)[0],
        "motifs": of(*MOTIF_GROUPS),
        "phases": of(Group.PHASE),
        "openings": of(Group.OPENING),
        "clock": of(Group.CLOCK),
        "won_positions": course.get("course won"),
        "lost_positions": course.get("course lost"),
    }


def _write(report: Report, options: argparse.Namespace, settings: Settings) -> None:
    from frontend.insights.printing import blocks_of
    from frontend.study.handout.export import write_blocks

    for _ in write_blocks(blocks_of(report, Notation(settings)), options.out, settings, complain):
        pass


def run(options: argparse.Namespace, settings: Settings) -> int:
    """If the engine fails, the games that were analysed are still reported, and the status is 1."""
    _application = start_painting() if options.out else None  # Fonts can be used only while it lives.
    reporter, wanted = Reporter(), filter_of(options)
    with open_library(settings, True) as library:
        report = library.attempt(lambda: gather(library, wanted))
        if not (report.games or report.waiting):
            raise PotezaError("No game of “{name}” passes the filters.", name=excerpt(wanted.player))
        if report.waiting:
            _analyse(report.waiting, library, options, settings, reporter)
            report = library.attempt(lambda: gather(library, wanted))
    if not report.games:
        complain(Message("No game has been analysed."))
        return 1
    if options.out:
        _write(report, options, settings)
    elif options.json:
        print(json.dumps(_as_json(report)))
    else:
        reporter.print("\n".join(_lines(report)))
    return reporter.status
