"""How like people Pogon's ratings play, on Lichess games that its move policy was not fitted to.

`python -m tests.benchmarks.people [POSITIONS [OTHER]]`. `OTHER` is a UCI engine to measure too, such as a release.
"""

import random
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import chess
import chess.engine
import chess.pgn

from frontend.game.score import Score
from frontend.study.accuracy import LOSSES, Judgement, winning_percent
from tests.benchmarks.pogon import open_engine
from tests.helpers import CHESS, public

RATINGS, NEAR = (900, 1200, 1500, 1800, 2100), 150
JUDGE = chess.engine.Limit(depth=8)
OPENING_PLIES = 10


def human_moves(first=1):
    """Yields the rating and node of each move in every second game, except for bullet. The policy had the others."""
    with public("lichess/games.pgn").open(encoding="utf-8") as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))[first::2]
    for game in games:
        for node in game.mainline() if "bullet" not in game.headers["Event"].lower() else ():
            yield int(game.headers["WhiteElo" if node.ply() % 2 else "BlackElo"]), node


def sample(moves, rating, count):
    near = [node for own, node in moves if abs(own - rating) <= NEAR]
    return random.Random(1).sample(near, min(count, len(near)))


def judged(judge, board, move=None):
    """Returns the mover's winning percentage, and whether the best reply takes the queen for less than a rook."""
    info = judge.analyse(board, JUDGE, root_moves=move and [move])
    line, taken = info["pv"], False
    if line[1:] and board.piece_type_at(line[0].to_square) not in (chess.QUEEN, chess.ROOK):
        board.push(line[0])
        taken = board.piece_type_at(line[1].to_square) == chess.QUEEN != board.piece_type_at(line[1].from_square)
        board.pop()
    return winning_percent(Score(info["score"].relative.score(mate_score=100_000)), CHESS), taken


def measure(rating, nodes, others):
    with ExitStack() as stack:
        judge = stack.enter_context(open_engine("stockfish"))
        engines = {"Pogon": stack.enter_context(open_engine("pogon", Search="Compiled"))}
        engines |= {name: stack.enter_context(chess.engine.SimpleEngine.popen_uci(name)) for name in others}
        for engine in engines.values():
            engine.configure({"UCI_LimitStrength": True, "UCI_Elo": rating, "Hash": 1})
        counts = {name: Counter() for name in ("People", *engines)}
        for node in nodes:
            board = node.parent.board()
            moves = {name: one.play(board, chess.engine.Limit(time=1)).move for name, one in engines.items()}
            moves["People"] = node.move
            verdicts = {move: judged(judge, board, move) for move in (None, *set(moves.values()))}
            for name, move in moves.items():
                is_blunder = verdicts[None][0] - verdicts[move][0] >= LOSSES[Judgement.BLUNDER]
                is_opening, is_same = node.ply() <= OPENING_PLIES, move == node.move
                counts[name].update(same=is_same, openings=is_opening, same_opening=is_same and is_opening)
                counts[name].update(blunders=is_blunder, queens=is_blunder and verdicts[move][1])
    return [
        f"{rating}, {name}: the same move {count['same'] / len(nodes):.1%}, in the opening"
        f" {count['same_opening'] / count['openings']:.1%}; blunders {count['blunders'] / len(nodes):.1%};"
        f" queens given away {count['queens']:d} in {len(nodes)}"
        for name, count in counts.items()
    ]


if __name__ == "__main__":
    moves, count = list(human_moves()), int(sys.argv[1]) if sys.argv[1:] else 1500
    with ThreadPoolExecutor(2) as pool:
        for lines in pool.map(lambda rating: measure(rating, sample(moves, rating, count), sys.argv[2:]), RATINGS):
            print(*lines, sep="\n", flush=True)
