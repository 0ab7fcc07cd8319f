"""The coach, with Stockfish at depth 12, on puzzles and games with an odd index. Its rules were tuned on the others.

`python -m tests.benchmarks.coach motifs|games|time`. `games` also writes 100 random explanations to `--sample FILE`.
"""

import argparse
import csv
import itertools
import lzma
import os
import random
import tempfile
import time
from pathlib import Path
from unittest import mock

import chess
import chess.engine

from frontend.cli.console import run_loop
from frontend.cli.evaluating import open_evaluator
from frontend.coach.explaining import Explanation, explain
from frontend.coach.reasons import CAUSES, ENDINGS, TACTICS, Motif, Start
from frontend.config import i18n
from frontend.config.engine_list import EngineList
from frontend.config.settings import Settings
from frontend.evaluation.accuracy import Judgement
from frontend.evaluation.inquiry import Priority
from frontend.evaluation.judging import evaluate_nodes, judge_move, judged_moves, nodes_to_evaluate
from frontend.evaluation.steps import together
from frontend.protocols.messages import Limit
from frontend.rules.files import open_source
from frontend.study import review
from frontend.study.verdict import judged_text
from frontend.text.notation import Notation
from tests.benchmarks.pogon import open_engine
from tests.benchmarks.report import finish, report
from tests.helpers import CHESS, installed, public

LIMIT, DEEP = Limit(depth=12), chess.engine.Limit(depth=20)
TEN = """fork hangingPiece pin skewer discoveredAttack trappedPiece capturingDefender deflection attraction
backRankMate""".split()
PUZZLES_A_MOTIF, GAMES, CLAIMS, TIMED_GAMES = 100, 130, 200, 4
FIRST_GAME = 241
"""The explanations of some earlier games were read, and led to changes in the rules."""
VALUES = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}


def run(steps):
    found = []
    with open_evaluator(Settings(), EngineList(), None) as evaluator:

        def start(finish):
            done = lambda result: (found.append(result), finish())  # noqa: E731
            evaluator.start(steps, "Review", done, lambda _: finish(), Priority.SOON, installed("stockfish"))

        run_loop(start)
    return found[0]


def motifs_allowed(row):
    """A puzzle's first move is the mistake that its solution punishes."""
    tried = CHESS.read_position(row["FEN"]).line(row["Moves"].split()[:1])[0]
    explanation = yield from explain((yield from judge_move(tried, LIMIT)), LIMIT)
    return {one.motif for one in explanation.reasons if not one.is_missed}


def measure_motifs():
    with lzma.open(public("lichess/themed_puzzles.csv.xz"), "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))[1::2]
    random.Random(1).shuffle(rows)
    chosen = ([row for row in rows if motif in row["Themes"].split()][:PUZZLES_A_MOTIF] for motif in TEN)
    rows = {row["PuzzleId"]: row for own in chosen for row in own}
    found, recalls, precisions = run(together({key: motifs_allowed(row) for key, row in rows.items()})), [], []
    for motif in TEN:
        theirs = {key for key, row in rows.items() if motif in row["Themes"].split()}
        ours = {key for key, motifs in found.items() if motif in motifs}
        recalls.append(len(ours & theirs) / len(theirs))
        precisions.append(len(ours & theirs) / len(ours))
        print(f"{motif}: recall {recalls[-1]:.0%}, precision {precisions[-1]:.0%}")
    report("Recall", sum(recalls) / len(TEN), f"{len(rows)} puzzles", at_least=0.75)
    report("Precision", sum(precisions) / len(TEN), f"{len(rows)} puzzles", at_least=0.85)


def games(count):
    readings = open_source(public("lichess/games.pgn")).readings()
    return [one.game for one in itertools.islice(readings, FIRST_GAME, FIRST_GAME + 2 * count, 2)]


def explained(game):
    moves = judged_moves(game, (yield from evaluate_nodes(nodes_to_evaluate(game), LIMIT)))
    found = yield from together({node: explain(judged, LIMIT) for node, judged in moves.items()})
    return [(node.position, one) for node, one in found.items() if one.judgement]


def holds(reason, engine):
    """After the claim's first move, the deep line must mate, or be ahead in material at its first two quiet moments.

    Those are counted from the claim's length on. This counts the material itself, and uses nothing of the coach's.
    """
    board = chess.Board(reason.origin.fen())
    winner = board.turn

    def lead():
        return sum(
            n * (len(board.pieces(kind, winner)) - len(board.pieces(kind, not winner))) for kind, n in VALUES.items()
        )

    before, gains = lead(), []
    board.push_uci(reason.line[0].move)
    if board.is_checkmate():
        return True
    info = engine.analyse(board, DEEP)
    if (mates := (info["score"].pov(winner).mate() or 0) > 0) or reason.motif is Motif.MATE:
        return mates
    for move in info.get("pv", []):
        is_quiet = not (board.is_check() or board.is_capture(move) or board.gives_check(move) or move.promotion)
        if is_quiet and len(board.move_stack) >= len(reason.line):
            gains.append(lead() - before)
        board.push(move)
    return min(gains[:2] or [lead() - before]) > 0


def write_sample(marked, path):
    with path.open("w", encoding="utf-8") as file:
        for tried, (judgement, best, reasons) in random.Random(2).sample(marked, 100):
            print(tried.parent.fen(), tried.notation, file=file)
            for language in ("en", "sl"):
                with i18n.speaking([language]):
                    print(
                        " ", judged_text(judgement, tried.parent.after(best), reasons, Notation(Settings())), file=file
                    )


def measure_games(sample):
    marked = [one for own in run(together(dict(enumerate(map(explained, games(GAMES)))))).values() for one in own]
    blunders = [{one.motif for one in found.reasons} for _, found in marked if found.judgement is Judgement.BLUNDER]
    detail = f"{len(blunders)} blunders in {GAMES} games"
    tactical = sum(bool(motifs & {*TACTICS, *CAUSES, *ENDINGS}) for motifs in blunders)
    report("Blunders with a tactical reason", tactical / len(blunders), detail, at_least=0.75)
    named = sum(bool(motifs - {Motif.DEEP}) for motifs in blunders)
    report("Blunders with any reason but a deep one", named / len(blunders), detail, at_least=0.9)
    if sample:
        write_sample(marked, sample)
    winning = set(TACTICS) - {Motif.MATE_THREAT, Motif.PERPETUAL_CHECK, Motif.DRAW}
    firsts = (
        next((one for one in found.reasons if one.start is start and one.motif in winning and one.number), None)
        for _, found in marked
        for start in (Start.AFTER, Start.INSTEAD)
    )
    claims = random.Random(1).sample(list(filter(None, firsts)), CLAIMS)
    with open_engine("stockfish") as engine:
        failed = [claim for claim in claims if not holds(claim, engine)]
    for claim in failed:
        print(claim.origin.fen(), claim.motif, claim.number, *(one.notation for one in claim.line))
    report("Claims that hold at depth 20", 1 - len(failed) / CLAIMS, f"{CLAIMS} claims", at_least=0.98)


def review_seconds(game):
    """Each review has an empty store. The engines and the model start within its time."""
    os.environ["POTEZA_HOME"], began = tempfile.mkdtemp(), time.perf_counter()
    with open_evaluator(Settings(), EngineList(), None) as evaluator:
        job = review.Review(evaluator, game, LIMIT, [1500, 1500], installed("stockfish"))
        run_loop(job.ended.connect)
        assert job.moves and not job.problems
    return time.perf_counter() - began


def measure_time():
    def unexplained(judged, *_):
        yield from ()
        return Explanation(judged.judgement, judged.best.move, [])

    def unpraised(*_):
        yield from ()

    with_reasons = without = 0
    for game in games(TIMED_GAMES):
        with_reasons += review_seconds(game)
        with mock.patch.multiple(review, explain=unexplained, praise=unpraised):
            without += review_seconds(game)
    detail = f"{with_reasons:.1f} s, {without:.1f} s"
    report("A review, against one without reasons and praise", with_reasons / without, detail, at_most=1.5)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("motifs", "games", "time"))
    parser.add_argument("--sample", type=Path)
    options, os.environ["POTEZA_HOME"] = parser.parse_args(), tempfile.mkdtemp()
    {"motifs": measure_motifs, "games": lambda: measure_games(options.sample), "time": measure_time}[options.part]()
    finish()
