"""`poteza library report`."""

import argparse
import json
from collections.abc import Callable, Iterator

from frontend.cli.console import complain, run_loop
from frontend.cli.export import start_painting
from frontend.cli.library import Reporter, filter_of, open_library
from frontend.cli.progress import clear_progress, show_progress
from frontend.config.engine_list import EngineList
from frontend.config.i18n import tr
from frontend.config.settings import Settings
from frontend.evaluation.inquiry import Priority
from frontend.game.outcome import Side
from frontend.library.filter_text import narrowing_text
from frontend.message import Message, PotezaError, excerpt, mark
from frontend.preparing.errors import ErrorSearch
from frontend.preparing.gathering import gather
from frontend.preparing.report import Figures, Finding, Line
from frontend.preparing.wording import Wording, figures_text, legend, name_of
from frontend.preparing.writing import require_fitting, require_replaceable, write_reports
from frontend.protocols.messages import Limit
from frontend.required import required
from frontend.rules.files import family_of_file
from frontend.text.notation import Notation

_JSON_VERSION = 1


def _find_errors(search: ErrorSearch, options: argparse.Namespace, settings: Settings, reporter: Reporter) -> None:
    from frontend.cli.evaluating import open_evaluator

    engines, limit = EngineList(), Limit(options.depth, options.movetime) or None
    chosen = engines.find(options.engine) if options.engine else None
    with open_evaluator(settings, engines, options.concurrency) as evaluator:

        def start(finish: Callable[[], None]) -> None:
            def stopped(problem: Message | None) -> None:
                if problem:
                    reporter.listener.problem(problem)
                finish()

            steps = search.steps(limit)
            inquiry = evaluator.start(
                steps, mark("Opponent's report"), lambda _: finish(), stopped, Priority.SOON, chosen
            )
            inquiry.evaluated.connect(
                lambda: show_progress(search.checked, search.total, tr("Errors that they repeat"))
            )

        try:
            run_loop(start)
        finally:
            clear_progress()


def _text(wording: Wording) -> Iterator[str]:
    def told(line: Line, first: int = 0, glyph: int = 0) -> str:
        return f"{wording.moves_text(line.moves, first, glyph)}\n    {name_of(line)}".rstrip()

    def with_figures(text: str, line: Line) -> str:
        return text + (" · " if line.opening else "\n    ") + figures_text(line.figures)

    yield from (f"{wording.title} · {wording.scope}", *wording.notes, legend())
    for title, entries, note in wording.sections():
        yield f"\n{title}\n  {note}".rstrip()
        for line, _, explanation, _, glyph, _ in entries:
            yield f"  {with_figures(told(line, glyph=glyph), line)}\n    {explanation}"
    for opener, lines in wording.chapters():
        yield f"\n{with_figures(told(opener), opener)}"
        yield from (f"  {with_figures(told(line, len(opener.moves)), line)}" for line in lines)


def _figures_json(figures: Figures) -> dict[str, object]:
    score, expected = (None if share is None else round(share, 4) for share in (figures.score, figures.expected))
    years = {"last_year": figures.last_year or None, "recent": figures.recent}
    return {"games": figures.games, "score": score, "expected": expected, **years, "is_small": figures.is_small}


def _line_json(line: Line) -> dict[str, object]:
    more = {"opening": line.opening or None, "is_transposition": line.is_transposition}
    return {"moves": line.moves, **_figures_json(line.figures), **more}


def _findings_json(findings: list[Finding]) -> list[dict[str, object]]:
    return [{"kind": one.kind.value, **_line_json(one.line), "next": one.move or None} for one in findings]


def _as_json(wording: Wording) -> dict[str, object]:
    report, search = wording.report, wording.search
    errors = [
        {**_line_json(line), "played": line.played, "judgement": required(judgement).name.lower(), "best": best}
        for line, _, (judgement, best, _) in search.errors
    ]
    return {
        "version": _JSON_VERSION,
        "names": report.names,
        "side": report.side.name.lower(),
        "game": report.game,
        "fen": report.start,
        **_figures_json(report.total),
        "lines": [_line_json(line) for line in report.lines],
        "current": _findings_json(report.current),
        "weak": _findings_json(report.weak),
        "repertoire": None if report.meetings is None else _findings_json(report.meetings),
        "errors": errors if search.is_done else None,
    }


def run(options: argparse.Namespace, settings: Settings) -> int:
    """If the engine fails, the rest is still reported, and the status is 1."""
    if options.player not in (None, options.name):
        raise PotezaError(
            "The report is about “{name}”. Name the other player with --opponent.", name=excerpt(options.name)
        )
    if options.out:
        require_replaceable(options.out)
    is_painted = options.out and not family_of_file(options.out, "")
    _application = start_painting() if is_painted else None  # Fonts can be used only while it lives.
    reporter, side = Reporter(), Side(options.player_side in ("second", "black", "gote"))
    wanted = filter_of(options)._replace(player=options.name, side=side)
    with open_library(settings, True) as library:
        reports = library.attempt(lambda: gather(library, wanted, reporter.listener))
    if not reports:
        complain(Message("No game of “{name}” passes the filters.", name=excerpt(wanted.player)))
        if options.json:
            print(json.dumps({"version": _JSON_VERSION, "games": 0, "lines": []}))
        return reporter.status if options.json else 1
    wording = Wording(reports[0], Notation(settings))
    if options.out:
        require_fitting([wording], options.out)
    is_asked = options.engine or options.depth or options.movetime
    if wording.search.total and not options.no_engine and (is_asked or not options.json):
        try:
            _find_errors(wording.search, options, settings, reporter)
        except PotezaError as error:
            reporter.listener.problem(error.message)
    if options.out:
        for _ in write_reports([wording], narrowing_text(wanted, wording.rules), options.out, settings, complain):
            pass
    elif options.json:
        print(json.dumps(_as_json(wording)))
    else:
        reporter.print("\n".join(_text(wording)))
    return reporter.status
