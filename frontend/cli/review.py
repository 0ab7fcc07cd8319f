"""`poteza review FILE`."""

import argparse
import contextlib
import sys
from collections.abc import Callable

from frontend.cli.console import complain, run_loop
from frontend.cli.convert import print_games
from frontend.cli.evaluating import open_evaluator
from frontend.cli.progress import clear_progress, show_progress
from frontend.config.engine_list import EngineList
from frontend.config.i18n import tr
from frontend.config.settings import REVIEW_SECONDS, Settings
from frontend.game.tree import Game
from frontend.library.places import holds_library, library_folder
from frontend.library.records import Line, players_of
from frontend.message import Message, PotezaError
from frontend.protocols.messages import Limit
from frontend.study.review import Review

_NOVELTY_GLYPH = 146


def _mark_novelty(game: Game, settings: Settings) -> None:
    if not holds_library(folder := library_folder(settings)):
        return
    from frontend.library.listener import Listener
    from frontend.library.querying.explorer import novelty
    from frontend.library.storing.store import Library, reporting_errors

    listener = Listener(problem=complain, remark=complain)
    try:
        with reporting_errors(folder), contextlib.closing(Library(folder, listener)) as library:
            ply = library.attempt(lambda: novelty(library, Line.of(game), players_of(game)))
    except PotezaError as error:
        complain(error.message)
        return
    if ply and _NOVELTY_GLYPH not in (notes := game.main_line[ply].notes).glyphs:
        comments = *notes.comments, tr("The game leaves the library here.")
        game.annotate(game.main_line[ply], notes._replace(comments=comments, glyphs=(*notes.glyphs, _NOVELTY_GLYPH)))


def run(options: argparse.Namespace, settings: Settings) -> int:
    """A game that the engine fails on is printed as far as it was reviewed, so that the output holds every game."""
    engines = EngineList()
    for problem in settings.file.problems + engines.problems:
        complain(problem)
    chosen = engines.find(options.engine) if options.engine else None
    limit = Limit(options.depth, options.movetime) or Limit(seconds=settings[REVIEW_SECONDS])
    failures: list[int] = []

    def review_game(game: Game, number: int) -> None:
        title, reviews = tr("game {number}", number=number), list[Review]()

        def start(finish: Callable[[], None]) -> None:
            reviews.append(review := Review(evaluator, game, limit, chosen))
            review.progressed.connect(lambda: show_progress(len(review.evaluations), review.total, title))
            review.ended.connect(finish)

        sys.stdout.flush()
        if not failures or evaluator.has_searched:
            run_loop(start)
            clear_progress()
            reviews[0].annotate()
            _mark_novelty(game, settings)
            for problem in reviews[0].problems:
                failures.append(number)
                complain(Message("{place}: {problem}", place=title, problem=problem))

    with open_evaluator(settings, engines, options.concurrency) as evaluator:
        status = print_games(options, review_game)
    return 1 if failures else status
