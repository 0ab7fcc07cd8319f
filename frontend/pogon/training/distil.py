"""Makes chess data in bulk: positions in and around Pogon's own quick games, scored by Stockfish's network.

    python -m frontend.pogon.training.distil SHARD [--engine PROGRAM] [--depth N] [--positions N]

Run one for each core, each with a shard of its own. The records hold no result, so train with `--result-share 0`.
"""

import argparse
import random
from pathlib import Path
from typing import Any

import numba
import numpy as np

from frontend.pogon.compiled import cache
from frontend.pogon.compiled.chess import game
from frontend.pogon.compiled.state import AGES, NO_MOVE, NO_SCORE
from frontend.pogon.scores import INFINITE
from frontend.pogon.training import chess_games
from frontend.pogon.training.chess_records import write
from frontend.pogon.training.games import record_type
from frontend.pogon.training.generate import fill_shard
from frontend.pogon.training.stockfish_network import load_teacher, teacher_score

_LONGEST_GAME = 240
_RANDOM_MOVE_RATE = 0.02
_DECISIVE_SCORE, _PLIES_AFTER_DECISION = 600, 12
_MOST_PLIES_WITHOUT_PROGRESS = 24
# A search meets far more odd positions than a game does, so short random lines branch off at every move.
# The more one side is ahead, the fewer there are.
_BRANCHES, _LONGEST_BRANCH, _SCORE_A_BRANCH = 20, 6, 28
_HIGHEST_SCORE = 3000

_compiled: Any = numba.njit(error_model="numpy")


@_compiled  # type: ignore[untyped-decorator]
def _random_move(s: Any) -> int:
    """Returns a legal move, most often one that gives nothing away."""
    count, move = game.list_legal_moves(s), NO_MOVE
    for _ in range(min(count, 3)):
        move = int(s.moves[2 * s.ply, random.randrange(count)])
        if game.see_ge(s, move, 0):
            break
    return move


@_compiled  # type: ignore[untyped-decorator]
def _winning_capture(s: Any) -> int:
    s.row = row = 2 * s.ply
    for index in range(game.add_tactical_moves(s, 0)):
        move = int(s.moves[row, index])
        if (move >> 12 or game.see_ge(s, move, 50)) and game.is_legal(s, move) and not game.is_underpromotion(move):
            return move
    return NO_MOVE


@_compiled  # type: ignore[untyped-decorator]
def _record(s: Any, teacher: Any, out: Any) -> bool:
    score = teacher_score(teacher, s.board, s.side)
    write(s, out.position)
    out.score, out.side = -score if s.side else score, s.side
    return not s.checkers[s.ply] and abs(score) < _HIGHEST_SCORE


@_compiled  # type: ignore[untyped-decorator]
def _record_branch(s: Any, teacher: Any, out: Any) -> bool:
    for _ in range(random.randint(1, _LONGEST_BRANCH)):
        move = _winning_capture(s) or _random_move(s)
        if move:
            game.make(s, move)
    while _winning_capture(s):
        game.make(s, _winning_capture(s))
    is_kept: bool = _record(s, teacher, out)
    while s.ply:
        game.unmake(s)
    return is_kept


def _make_play(search: Any, advance: Any) -> Any:
    @_compiled  # type: ignore[untyped-decorator]
    def play(s: Any, teacher: Any, out: Any, depth: int, seed: int) -> int:
        """Plays a game from the loaded position, and returns the number of records that it wrote."""
        random.seed(seed)
        opening, decided_for, count = random.randint(2, 10), 0, 0
        for ply in range(_LONGEST_GAME):
            s.root_count = game.list_legal_moves(s)
            is_drawn = game.score_by_rule(s) != NO_SCORE or s.rule50[0] > _MOST_PLIES_WITHOUT_PROGRESS
            if not s.root_count or is_drawn or decided_for >= _PLIES_AFTER_DECISION:
                break
            if ply < opening or random.random() < _RANDOM_MOVE_RATE:
                advance(s, _random_move(s), True)
                continue
            for index in range(s.root_count):
                s.root_moves[index] = s.moves[0, index]
            s.root_depth, s.age = depth, (s.age + 1) % AGES
            score, move = search(s, depth, -INFINITE, INFINITE, False), int(s.pv[0, 0])
            decided_for = decided_for + 1 if abs(score) > _DECISIVE_SCORE else 0
            if game.is_quiet(s, move):
                count += _record(s, teacher, out[count])
            for _ in range(max(1, _BRANCHES - abs(score) // _SCORE_A_BRANCH)):
                count += _record_branch(s, teacher, out[count])
            advance(s, move, True)
        return count

    return play


def main() -> None:
    parser = argparse.ArgumentParser(description="Label positions from Pogon's games with Stockfish's network.")
    parser.add_argument("shard", type=Path)
    parser.add_argument("--engine", default=chess_games.ENGINE, help="Stockfish 15.1")
    parser.add_argument("--depth", type=int, default=3)
    parser.add_argument("--positions", type=int, default=50_000_000)
    arguments = parser.parse_args()
    cache.SEARCHES["chess"].prepare()
    memory, teacher = cache.load_search("chess"), load_teacher(arguments.engine)
    memory.configure(1, 2)
    s, play = memory.threads[0], _make_play(memory.search, memory.advance)
    s["node_limit"] = np.iinfo(np.int64).max
    records = np.zeros(_LONGEST_GAME * (_BRANCHES + 1), record_type(chess_games.PLAN))

    def play_game(rng: random.Random) -> bytes:
        memory.load(chess_games.root(rng))
        return records[: play(s, teacher, records, arguments.depth, rng.getrandbits(32))].tobytes()

    fill_shard(arguments.shard, chess_games.PLAN, arguments.positions, play_game)


if __name__ == "__main__":
    main()
