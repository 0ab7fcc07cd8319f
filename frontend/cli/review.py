"""`poteza review FILE`."""

import argparse
import contextlib
import json
import sys
from collections.abc import Callable

from frontend.cli.console import complain, run_loop
from frontend.cli.convert import InputFile, print_games
from frontend.cli.evaluating import open_evaluator
from frontend.cli.progress import clear_progress, show_progress
from frontend.config.engine_list import EngineList, EngineSpec
from frontend.config.i18n import tr
from frontend.config.settings import REVIEW_SECONDS, Settings
from frontend.evaluation.evaluator import Evaluator
from frontend.game.tree import Game
from frontend.library.places import holds_library, library_folder
from frontend.library.records import Line, players_of
from frontend.message import Message, PotezaError
from frontend.protocols.messages import Limit
from frontend.study.player_ratings import modelled, ratings_of
from frontend.study.review import Review
from frontend.study.review_report import game_report
from frontend.text.notation import Notation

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


class _Reviewer:
    """Reviews one game after another. If the engine fails before it has answered at all, it is not started again."""

    def __init__(
        self, evaluator: Evaluator, options: argparse.Namespace, settings: Settings, engine: EngineSpec | None
    ) -> None:
        self._evaluator, self._options, self._settings, self._engine = evaluator, options, settings, engine
        self._limit = Limit(options.depth, options.movetime) or Limit(seconds=settings[REVIEW_SECONDS])
        self._has_engine_failed = self.has_problems = False

    def review(self, game: Game, number: int) -> Review | None:
        sys.stdout.flush()
        if self._has_engine_failed and not self._evaluator.has_searched:
            return None
        title, given, reviews = tr("game {number}", number=number), self._options.rating, list[Review]()
        ratings = [modelled(given)] * 2 if given else ratings_of(game, self._settings)

        def start(finish: Callable[[], None]) -> None:
            reviews.append(review := Review(self._evaluator, game, self._limit, ratings, self._engine))
            review.progressed.connect(lambda: show_progress(len(review.evaluations), review.total, title))
            review.ended.connect(finish)

        run_loop(start)
        clear_progress()
        review = reviews.pop()
        review.progressed.disconnect()
        self._has_engine_failed |= review.moves is None
        for problem in review.problems:
            self.has_problems = True
            complain(Message("{place}: {problem}", place=title, problem=problem))
        return review

    def annotate(self, game: Game, number: int) -> None:
        if review := self.review(game, number):
            review.annotate()
            _mark_novelty(game, self._settings)

    def print_json(self) -> int:
        """Prints each game as soon as it is reviewed. The list is closed even if the command is interrupted."""
        file, notation, separator = InputFile(self._options), Notation(self._settings), "\n"
        print(end="[")
        try:
            for number, game in file.games():
                print(separator + json.dumps(game_report(game, number, self.review(game, number), notation)), end="")
                separator = ",\n"
        finally:
            print("\n]")
        return file.status


def run(options: argparse.Namespace, settings: Settings) -> int:
    """A game that the engine fails on is printed as far as it was reviewed, so that the output holds every game."""
    engines = EngineList()
    for problem in settings.file.problems + engines.problems:
        complain(problem)
    chosen = engines.find(options.engine) if options.engine else None
    with open_evaluator(settings, engines, options.concurrency) as evaluator:
        reviewer = _Reviewer(evaluator, options, settings, chosen)
        status = reviewer.print_json() if options.json else print_games(options, reviewer.annotate)
    return 1 if reviewer.has_problems else status
