"""Pogon's shogi. `python -m tests.benchmarks.shogi [PART...]`, of: nodes, itself, fairy, skill, mates."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from frontend.config.engine_list import BUILT_IN
from frontend.pogon.deepening import think
from frontend.pogon.go import Go
from frontend.pogon.options import USI_OPTIONS, Options
from frontend.pogon.search import PlainSearch, TranspositionTable
from frontend.pogon.shogi.board import ShogiBoard
from frontend.pogon.timing import SearchControl
from tests.benchmarks.report import finish, report
from tests.helpers import POTEZA, program
from tests.rules.shogi.helpers import SHOGI, is_mate_by_checks, read

OPENING = """7g7f 3c3d 2g2f 4c4d 3i4h 8b4b 5i6h 5a6b 6h7h 6b7b 5g5f 3a3b 4i5h 7b8b 9g9f 9c9d 2f2e 2b3c 3g3f 7a7b
7i6h 4a5b 6h5g 3b4c 6i6h 5c5d 4g4f 6c6d 4f4e 7c7d""".split()
MOVETIME = 0.3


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
    """Each position has an empty table, and its count includes all the shallower iterations."""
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


def match(first, second, games, *terms):
    """Returns the first engine's score, the number of forfeits, and the games."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "games.kifu")
        terms = [*terms, "--game=shogi", f"--games={games}", "--concurrency=2", "--seed=1", "--json", f"--out={out}"]
        results = json.loads(subprocess.check_output([*POTEZA, "match", first, second, *terms]))
        forfeits = sum(sum(engine["forfeits"].values()) for engine in results["engines"])
        return results["pairings"][0]["points"] / games, forfeits, read(out.read_bytes())[0]


def itself():
    score, _, _ = match(
        "pogon", "pogon", 40, f"--movetime=1:{MOVETIME}", "--depth=2:3", "--option=2:Evaluation=Material"
    )
    report("Against itself at depth 3 with material", score, "40 games", at_least=0.9)


def fairy():
    score, forfeits, _ = match("pogon", program("fairy-stockfish"), 20, "--tc=3b0.2")
    report("Forfeits in 20 games with Fairy-Stockfish", forfeits, f"Pogon scored {score:.0%}", at_most=0)


def skill():
    for level in map(int, os.environ.get("SKILL_LEVELS", "2 4").split()):
        terms = "--movetime=0.2", f"--option=2:Skill Level={level}"
        score, forfeits, _ = match("pogon", program("fairy-stockfish"), 24, *terms)
        report(f"Against Fairy-Stockfish at skill level {level}", score, f"24 games, {forfeits} forfeits")


def mates():
    """Solves the positions 3 to 11 plies before the mate, from each game that ends in a run of checks."""
    engine = program("fairy-stockfish")
    ends = [game.root.end().path() for game in match(engine, engine, 40, "--nodes=15000")[2]]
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
    for part in (nodes, itself, fairy, skill, mates):
        if part.__name__ in sys.argv or not sys.argv[1:]:
            part()
    finish()
