"""Pogon's shogi. `python -m tests.benchmarks.shogi [PART...]`, of: speed, fairy, curve, nodes, mates."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import takewhile

import numpy as np

from frontend.config.engine_list import BUILT_IN
from frontend.pogon.deepening import think
from frontend.pogon.go import Go
from frontend.pogon.options import USI_OPTIONS, Options
from frontend.pogon.search import PlainSearch, TranspositionTable
from frontend.pogon.shogi.board import ShogiBoard
from frontend.pogon.timing import SearchControl
from tests.benchmarks.matches import match
from tests.benchmarks.report import finish, report
from tests.helpers import CHESS, program
from tests.rules.shogi.helpers import SHOGI, is_mate_by_checks

OPENING = """7g7f 3c3d 2g2f 4c4d 3i4h 8b4b 5i6h 5a6b 6h7h 6b7b 5g5f 3a3b 4i5h 7b8b 9g9f 9c9d 2f2e 2b3c 3g3f 7a7b
7i6h 4a5b 6h5g 3b4c 6i6h 5c5d 4g4f 6c6d 4f4e 7c7d""".split()


def boards():
    return (ShogiBoard(SHOGI.start().fen(), OPENING[:count]) for count in range(1, len(OPENING) + 1))


def minimax(board, depth):
    """Returns the value and the number of nodes."""
    moves = [move for kind in board.moves() for move in kind] if depth else []
    values, nodes = [], 1
    for move in moves:
        board.push(move)
        value, below = minimax(board, depth - 1)
        board.pop()
        values.append(-value)
        nodes += below
    return max(values, default=board.evaluate()), nodes


def nodes():
    """For the plain search. Each position has an empty table, and its count includes all the shallower iterations."""
    counts = {}
    for depth in (3, 5, 7):
        started, go, counts[depth] = time.perf_counter(), Go(depth=depth), 0
        for board in boards():
            search = PlainSearch(board, TranspositionTable(32))
            think(search, go, SearchControl(go, False), Options(USI_OPTIONS), lambda report: None)
            counts[depth] += search.nodes
        seconds = time.perf_counter() - started
        report(f"Nodes to depth {depth}", counts[depth], f"{counts[depth]} in {seconds:.1f} s", at_most=20_000_000)
    everything = exact = 0
    for board in boards():
        value, count = minimax(board, 3)
        search = PlainSearch(board, TranspositionTable(32), selective=False)
        assert search.search(3, search.root_moves(), None).score == value
        everything, exact = everything + count, exact + search.nodes
    report("Alpha-beta's share of minimax's nodes at depth 3", exact / everything, f"{exact} of {everything}")
    report("The whole search's share", counts[3] / everything, f"{counts[3]} of {everything}")


def nodes_a_second(command, position):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:
        print(f"usi\nsetoption name OwnBook value false\nisready\nposition {position}", file=engine.stdin)
        print("go movetime 1000", file=engine.stdin, flush=True)
        reports = [line for line in takewhile(lambda line: "bestmove" not in line, engine.stdout) if " nps " in line]
    return int(reports[-1].partition(" nps ")[2].split()[0])


def speed():
    """The engines take turns at positions from all stages of four games."""
    fairy = program("fairy-stockfish")
    games = match("pogon", fairy, 4, "--game=shogi", "--nodes=5000")[2]
    positions = [f"sfen {node.position.fen()}" for game in games for node in list(game.main_line)[10:-20:25]]
    rates = [[nodes_a_second(command, one) for command in (BUILT_IN.arguments(), [fairy])] for one in positions]
    own, peer = map(statistics.fmean, zip(*rates, strict=True))
    detail = f"{own / 1e6:.2f} M against {peer / 1e6:.2f} M, in {len(positions)} positions"
    report("Nodes a second against Fairy-Stockfish", own / peer, detail, at_least=2)


def fairy():
    terms = "--game=shogi", "--movetime=0.1", "--win-score=3000"
    score, forfeits, _ = match("pogon", program("fairy-stockfish"), 200, *terms)
    report("Against Fairy-Stockfish", score, "200 games", at_least=0.6)
    report("Forfeits", forfeits, "by either", at_most=0)


def curve():
    """Fits the winning percentage to the results of games between club-strength players, as Lichess's is fitted."""
    rated = "--option=UCI_LimitStrength=true", "--option=UCI_Elo=1700"
    games = [game for game in match("pogon", "pogon", 200, "--game=shogi", "--movetime=1", *rated)[2] if game.outcome]
    samples = [(node.position, game.outcome.winner) for game in games for node in list(game.main_line)[10:-1:5]]
    commands = "".join(f"position sfen {position.fen()}\ngo depth 7\n" for position, _ in samples)
    said = subprocess.check_output(BUILT_IN.arguments(), input=f"usi\n{commands}", text=True)
    found = [re.findall(r"score (\w+) (-?\d+)", search)[-1] for search in said.split("bestmove")[:-1]]
    scores, points = np.transpose(
        [
            (int(value), 0.5 if winner is None else winner is position.side)
            for (kind, value), (position, winner) in zip(found, samples, strict=True)
            if kind == "cp"
        ]
    )

    def error(slope):
        return np.mean(np.logaddexp(0, slope * scores) - points * slope * scores)

    slope, chess_error = min(np.arange(1, 500) / 100_000, key=error), error(CHESS.winning_slope)
    detail = f"{len(scores)} positions; log loss {error(slope):.3f}, and {chess_error:.3f} with chess's slope"
    report("The fitted slope", slope, detail)
    report("Against the one in use", slope / SHOGI.winning_slope, "a ratio", at_least=0.8, at_most=1.25)


def mates():
    """Solves the positions 3 to 11 plies before the mate, from each game that ends in a run of checks."""
    engine = program("fairy-stockfish")
    ends = [game.root.end().path() for game in match(engine, engine, 40, "--game=shogi", "--nodes=15000")[2]]
    problems = [
        path[-plies - 1].position
        for path in ends
        for plies in range(3, 12, 2)
        if is_mate_by_checks(path[-plies - 1].position, [node.position.move for node in path[-plies:]])
    ]
    commands = "".join(f"position sfen {position.fen()}\ngo mate 10000\n" for position in problems)
    started, said = (
        time.perf_counter(),
        subprocess.check_output(BUILT_IN.arguments(), input=f"usi\n{commands}", text=True),
    )
    answers = [line.split()[1:] for line in said.splitlines() if line.startswith("checkmate")]
    kinds = Counter(
        moves[0] if moves[0] in ("timeout", "nomate") else len(moves) if is_mate_by_checks(position, moves) else "false"
        for position, moves in zip(problems, answers, strict=True)
    )
    found = sum(count for kind, count in kinds.items() if isinstance(kind, int))
    detail = f"of {len(problems)} in {time.perf_counter() - started:.0f} s; by answer: {dict(kinds)}"
    report("Mates found and verified", found, detail, at_least=1)
    report("False mates", kinds["false"], "by the rules", at_most=0)


if __name__ == "__main__":
    os.environ["POTEZA_HOME"] = tempfile.mkdtemp()
    for part in (speed, fairy, curve, nodes, mates):
        if part.__name__ in sys.argv or not sys.argv[1:]:
            part()
    finish()
