"""Runs the coach on set lines, or on a real engine."""

import chess
import chess.engine

from frontend.config.settings import Settings
from frontend.evaluation.evaluation import Evaluation, Line
from frontend.evaluation.judging import JudgedMove
from frontend.game.score import Bound, Score
from frontend.protocols.messages import Limit
from frontend.rules import rules_for
from frontend.text.notation import Notation
from tests.helpers import position_after

LEVEL, WORSE, LIMIT = Score(0), Score(-400), Limit(depth=10)


def mate(moves, bound=Bound.EXACT):
    return Score(moves, True, bound)


def notation():
    return Notation(Settings())


def position(text):
    """Reads a FEN or an SFEN, which a comma and some moves may follow."""
    fen, _, moves = text.partition(", ")
    return position_after(moves, fen, rules_for("shogi" if fen.count("/") == 8 else "chess"))


def searched(start, line, score):
    moves = position_after(line, start.fen(), start.rules).history()[1]
    return Evaluation(start, lines=(Line(score, tuple(moves)),), move=moves[0])


def judged(fen, best, played, best_score=LEVEL, played_score=WORSE):
    """Both scores are from the mover's view. `played` is the move and the answer to it."""
    before, (move, _, answer) = position(fen), played.partition(" ")
    tried = before.after(before.read_move(move))
    reply = searched(tried, answer, played_score.seen_by(1)) if answer else None
    return JudgedMove.of(tried, searched(before, best, best_score), reply)


def run(steps, search):
    try:
        requests = next(steps)
        while True:
            requests = steps.send([search(one) for one in requests])
    except StopIteration as stop:
        return stop.value


def knowing(*evaluations):
    """Returns an engine that knows only the positions along these lines, and finds nothing elsewhere."""

    def search(request):
        for known in filter(None, evaluations):
            line = [known.position, *known.best_line()]
            for place in (place for place, one in enumerate(line[:-1]) if one.key() == request.position.key()):
                moves = tuple(one.move for one in line[place + 1 :])
                return Evaluation(
                    request.position, lines=(Line(known.lines[0].score.seen_by(place % 2), moves),), move=moves[0]
                )
        return Evaluation(request.position)

    return search


def asking(engine):
    """Takes one of python-chess's engines."""

    def search(request):
        limit, lines = chess.engine.Limit(depth=request.limit.depth), []
        for info in engine.analyse(chess.Board(request.position.fen()), limit, multipv=request.lines, game=object()):
            score = info["score"].relative
            value = mate(score.mate()) if score.is_mate() else Score(score.score())
            lines.append(Line(value, tuple(move.uci() for move in info["pv"])))
        return Evaluation(request.position, lines=tuple(lines), move=lines[0].moves[0])

    return search
