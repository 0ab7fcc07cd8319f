"""Makes the starter set of puzzles: `python -m frontend.training.starter_set GAMES.pgn > starter_set.csv`.

The games are Pogon's against itself at weak levels. A game gives its first short mate, or its first chance to win.
Each move of the solution must be the only one that does so, in a quick search by Pogon and again in a deep one.
Without a file of games, it rates the present set again.
"""

import csv
import sys
from itertools import pairwise
from pathlib import Path

from PyQt6.QtCore import QCoreApplication

from frontend.config.engine_list import BUILT_IN, EngineList
from frontend.config.settings import Settings
from frontend.engines.process import end_all
from frontend.evaluation.accuracy import winning_percent
from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.evaluator import Evaluator
from frontend.evaluation.judging import chances_of
from frontend.evaluation.steps import Steps, evaluate
from frontend.evaluation.store import NoStore
from frontend.game.rules import Position
from frontend.play.engine_factory import EngineFactory
from frontend.play.engine_service import EngineService
from frontend.protocols.messages import Limit, Request
from frontend.rules.files import open_source
from frontend.training.difficulty import Solution, estimate_rating
from frontend.training.puzzles import ENGINE_MADE, STARTER_SET, is_mate, starter_set

_COLUMNS = ("PuzzleId", "FEN", "Moves", "Rating", "Themes")
_QUICK, _CHECK, _DEEP = Limit(nodes=15_000), Limit(nodes=100_000), Limit(nodes=1_000_000)
_LEVEL, _WON, _MARGIN = 68, 75, 18
_LONGEST_SOLUTION, _LONGEST_MATE = 7, 3


def _is_only_win(found: Evaluation) -> bool:
    """Whether the best move alone mates soon or, if it does not, alone wins."""
    best, second = [*(line.score for line in found.lines), None, None][:2]
    rules = found.position.rules
    if not best or not second or winning_percent(best, rules) < _WON:
        return False
    if best.mate:
        return best.value == 1 or (best.value <= _LONGEST_MATE and not (second.mate and second.value > 0))
    chances = winning_percent(second, rules)
    return winning_percent(best, rules) - chances >= _MARGIN and chances < _WON


def _solution(position: Position, limit: Limit) -> Steps[list[Position]]:
    """The line for as long as one move alone wins. It ends with the solver's move, and a mate is played out."""
    line: list[Position] = []
    while len(line) < _LONGEST_SOLUTION:
        found = yield from evaluate(Request(position, limit, lines=2))
        if not (_is_only_win(found) and (best := found.best_line()[:2])):
            return [] if found.score and found.score.mate else line[:-1]
        line += best
        if len(best) < 2:
            return line
        position = best[1]
    return line[:-1]


def _rate_again() -> Steps[None]:
    """Gives the puzzles that are in the set the ratings that the model of people now finds."""
    rows = [_COLUMNS]
    for one in starter_set():
        rating = yield from estimate_rating(one.solution)
        rows.append((one.name, one.fen, f"{one.lead_in} {one.moves}", str(rating), one.themes))
    with STARTER_SET.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def _mine(path: Path) -> Steps[None]:
    writer, count = csv.writer(sys.stdout, lineterminator="\n"), 0
    writer.writerow(_COLUMNS)
    for game in filter(None, (reading.game for reading in open_source(path).readings())):
        positions, chances = [node.position for node in game.main_line], []
        for position in positions:
            found = None if position.outcome() else (yield from evaluate(Request(position, _QUICK, lines=1)))
            chances.append((chances_of(position, found, position.side), found))
        for (before, position), ((theirs, _), (ours, found)) in zip(
            pairwise(positions), pairwise(chances), strict=True
        ):
            score = found.lines[0].score if found and found.lines else None
            has_mate = score and score.mate and 0 < score.value <= _LONGEST_MATE
            if not (has_mate or (score and 100 - (theirs or 0) <= _LEVEL and (ours or 0) >= _WON)):
                continue
            line = yield from _solution(position, _CHECK)
            # To take a piece that has just been put there is no puzzle.
            if not line or (len(line) == 1 and not is_mate(line[0])):
                continue
            if (moves := [one.move for one in line]) == [one.move for one in (yield from _solution(position, _DEEP))]:
                themes = f"mate mateIn{(len(line) + 1) // 2}" if is_mate(line[-1]) else "advantage"
                count, rating = count + 1, (yield from estimate_rating(Solution(position, moves)))
                writer.writerow(
                    (
                        f"pogon{count}",
                        before.fen(),
                        " ".join([position.move, *moves]),
                        rating,
                        f"{ENGINE_MADE} {themes}",
                    )
                )
                break


def main() -> int:
    application, steps = QCoreApplication([]), _mine(Path(sys.argv[1])) if sys.argv[1:] else _rate_again()
    # A store would answer the quick searches with deep ones.
    evaluator = Evaluator(EngineService(EngineFactory(Settings(), EngineList())), store=NoStore(), is_patient=True)
    evaluator.start(steps, "", lambda _: application.quit(), lambda why: sys.exit(str(why)), engine=BUILT_IN)
    status = application.exec()
    evaluator.close()
    end_all()
    return status


if __name__ == "__main__":
    sys.exit(main())
