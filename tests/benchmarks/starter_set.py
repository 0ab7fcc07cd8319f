"""Checks the starter set: `python -m tests.benchmarks.starter_set [endgames|puzzles]`.

Each endgame's result is looked up or searched deeply. Then Stockfish takes the user's side against Pogon's plain
search, which is the weakest opponent and judge that a user can have, and against itself. It must reach the goal in
time and never be told that it has slipped. A sample of the puzzles is searched again, deeper and with the network.
"""

import random
import sys

import chess
import chess.engine

from frontend.config.engine_list import BUILT_IN
from frontend.evaluation.accuracy import Judgement, winning_percent
from frontend.evaluation.evaluation import Evaluation, Line
from frontend.game.score import Score
from frontend.protocols.messages import Limit
from frontend.rules.chess.position import board_of
from frontend.training.endgame_goals import best_move, is_reached, slip_in
from frontend.training.endgames import ENDGAMES, Goal
from frontend.training.king_and_pawn import is_king_and_pawn
from frontend.training.puzzles import mating_moves, starter_set
from tests.benchmarks.report import finish, report
from tests.helpers import CHESS, program, public

DEEP, MATING, USERS, STRONG, WEAK = 10_000_000, 400_000, 50_000, 15_000, 2_000
"""These are numbers of nodes."""
SAMPLE, DEPTH = 50, 16


def score_of(info):
    score = info["score"].relative
    return Score(score.mate(), mate=True) if score.is_mate() else Score(score.score())


def evaluation(engine, position, nodes):
    if is_king_and_pawn(position):
        return Evaluation(position)
    start, moves = position.history()
    board = board_of(start).copy()
    for move in moves:
        board.push_uci(move)
    played = engine.play(board, chess.engine.Limit(nodes=nodes), info=chess.engine.INFO_SCORE)
    lines = (Line(score_of(played.info), (played.move.uci(),)),) if "score" in played.info else ()
    return Evaluation(position, lines=lines, move=played.move.uci())


def answered(steps, engine):
    answers = None
    try:
        while True:
            answers = [evaluation(engine, one.position, one.limit.nodes) for one in steps.send(answers)]
    except StopIteration as stop:
        return stop.value


def play_out(endgame, user, opponent, nodes):
    """Returns the number of moves in which the goal was reached, or why it was not."""
    position = endgame.start
    side = position.side
    for number in range(1, endgame.moves + 1):
        position = position.after(best_move(evaluation(user, position, MATING if endgame.goal is Goal.MATE else USERS)))
        if not position.outcome():
            found = evaluation(opponent, position, nodes)
            if answered(slip_in(endgame, position, found, Limit(nodes=nodes), None), opponent):
                return f"told of a slip in {position.fen()}"
            position = position.after(best_move(found))
        if is_reached(endgame, position, side):
            return number
        if position.outcome():
            return f"over in {position.fen()}"
    return endgame.moves if endgame.goal is Goal.DRAW else f"out of moves in {position.fen()}"


def check_endgames(stockfish, names):
    tablebase, sound, played = CHESS.open_tablebase(str(public("syzygy"))), 0, 0
    stockfish.configure({"SyzygyPath": str(public("syzygy"))})
    stockfish.configure({"Use NNUE": False} if "Use NNUE" in stockfish.options else {})
    chosen = [one for one in ENDGAMES if one.name in names or not names]
    with chess.engine.SimpleEngine.popen_uci(BUILT_IN.arguments()) as pogon:
        pogon.configure({"Search": "Plain"})
        for endgame in chosen:
            result, source = tablebase.result(endgame.start), "tablebase"
            if result is None:
                source = evaluation(stockfish, endgame.start, DEEP).lines[0].score.centipawns
                result = 2 if source >= 400 else 0 if abs(source) <= 80 else None
            ends = play_out(endgame, stockfish, pogon, WEAK), play_out(endgame, stockfish, stockfish, STRONG)
            sound += result == (0 if endgame.goal is Goal.DRAW else 2)
            played += all(isinstance(end, int) for end in ends)
            print(f"{endgame.name}: result {result} ({source}), {endgame.moves} moves allowed, {ends}", flush=True)
    report("Endgames whose result is the goal's", sound, f"of {len(chosen)}", at_least=len(chosen))
    report("Endgames played out to the goal", played, f"of {len(chosen)}", at_least=len(chosen))


def holds(puzzle, stockfish):
    """Whether each of the solver's moves is the best, and any other at least a mistake."""
    position, moves, _ = puzzle.solution
    for before, move in zip([position, *position.line(moves)][::2], moves[::2], strict=False):
        board = board_of(before).copy()
        if move not in mating_moves(before) and board.legal_moves.count() > 1:
            rivals = [one for one in board.legal_moves if one.promotion not in (chess.ROOK, chess.BISHOP)]
            best, second = stockfish.analyse(board, chess.engine.Limit(depth=DEPTH), multipv=2, root_moves=rivals)
            lead = winning_percent(score_of(best), CHESS) - winning_percent(score_of(second), CHESS)
            if best["pv"][0].uci() != move or lead < Judgement.MISTAKE.value:
                print(puzzle.name, before.fen(), move, best["pv"][0], score_of(best), score_of(second), flush=True)
                return False
    return True


def check_puzzles(stockfish):
    sample = random.Random(1).sample([one for one in starter_set() if one.game == "chess"], SAMPLE)
    share = sum(holds(one, stockfish) for one in sample) / SAMPLE
    report(f"Puzzles that hold at depth {DEPTH}", share, f"{SAMPLE} drawn at random", at_least=0.95)


def main(part="both", *names):
    with chess.engine.SimpleEngine.popen_uci(program("stockfish")) as stockfish:
        if part != "endgames":
            check_puzzles(stockfish)
        if part != "puzzles":
            check_endgames(stockfish, names)
    finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
