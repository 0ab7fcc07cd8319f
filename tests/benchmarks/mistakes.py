"""Mines the first games of Lichess's sample until there are 200 cards, and holds each to Stockfish at depth 20."""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess
import chess.engine

from frontend.evaluation.accuracy import winning_percent
from frontend.game.score import Score
from tests.benchmarks.report import finish, report
from tests.helpers import CHESS, POTEZA, program, public

CARDS = int(sys.argv[1]) if sys.argv[1:] else 200
GAMES_AT_ONCE = 10
LIMIT = chess.engine.Limit(depth=20)


def run(*arguments):
    return subprocess.run([*POTEZA, *map(str, arguments)], capture_output=True, text=True, check=True).stdout


def mine(folder):
    """The player is White in every other game. Each batch is checked while the next is mined."""
    games, seen = [f"[Event {game}" for game in public("lichess/games.pgn").read_text().split("[Event ")[1:]], set()
    for first in range(0, len(games), GAMES_AT_ONCE):
        sides = ('[White "', '[Black "') * (GAMES_AT_ONCE // 2)
        (folder / "games.pgn").write_text(
            "".join(game.replace(tag, f"{tag}Mined ") for game, tag in zip(games[first:], sides, strict=False))
        )
        run("library", "import", folder / "games.pgn")
        run("train", "mistakes", "--player", "Mined", "--engine", "stockfish")
        cards = json.loads(run("train", "cards", "--json"))
        for card in cards:
            if card["fen"] not in seen and len(seen) < CARDS:
                seen.add(card["fen"])
                yield card
        if len(seen) == CARDS:
            report(
                "Cards a game", len(cards) / (first + GAMES_AT_ONCE), f"{len(cards)} from {first + GAMES_AT_ONCE} games"
            )
            return


def holds(card):
    """Each move is searched by itself, and the best move is searched for too."""
    board = chess.Board(card["fen"])
    with chess.engine.SimpleEngine.popen_uci(program("stockfish")) as engine:

        def search(*moves):
            info = engine.analyse(board, LIMIT, root_moves=list(map(chess.Move.from_uci, moves)) or None)
            return info["pv"][0].uci(), winning_percent(Score(info["score"].relative.score(mate_score=100_000)), CHESS)

        chances = dict([search()])
        chances |= dict(search(move) for move in (*card["answers"], card["played"]) if move not in chances)
    best = max(chances.values())
    is_right = all(best - chances[move] < 10 for move in card["answers"]) and best - chances[card["played"]] > 5
    if not is_right:
        print(card["fen"], card["answers"], card["played"], chances, flush=True)
    return is_right


def main():
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(2) as pool:
        os.environ["POTEZA_HOME"] = name
        verdicts = list(pool.map(holds, mine(Path(name))))
    report(
        "Cards that hold, in percent",
        100 * sum(verdicts) / len(verdicts),
        f"{sum(verdicts)} of {len(verdicts)}",
        at_least=95,
    )
    finish()


if __name__ == "__main__":
    main()
