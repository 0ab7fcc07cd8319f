"""Mines, verifies and rates the starter set of puzzles.

python -m frontend.training.starter_set chess FINDS.csv    mines chess puzzles, until it is interrupted
python -m frontend.training.starter_set shogi FINDS.csv    mines tsume, until there are enough
python -m frontend.training.starter_set add FINDS.csv      adds these to the set, and finds all themes again
python -m frontend.training.starter_set                    finds all themes and ratings again

Mining goes on where its file ends.
"""

import argparse
import contextlib
import csv
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count
from pathlib import Path

import chess.engine

from frontend.pogon.people.forecasting import Forecasting
from frontend.training.describing import description_of
from frontend.training.difficulty import Solution, rating_of
from frontend.training.puzzles import STARTER_SET, starter_set
from frontend.training.starter.finds import Find, append_find, next_game, read_finds
from frontend.training.starter.tactics import Quotas, TacticsMiner
from frontend.training.starter.themes import themes_of

_QUOTAS = {"chess": 200, "shogi": 80}


def write_set(path: Path, finds: Iterable[Find], ratings: Mapping[str, int | None]) -> int:
    """Rates those that have no rating yet, and leaves out repeated positions and lines whose gain is not shown."""
    forecasting, rows = Forecasting(lambda remark: print(remark, file=sys.stderr)), {}
    for find in finds:
        position = find.position
        if position.key() not in rows and (themes := themes_of(find)):
            solution = Solution(position, find.moves.split())
            rating = ratings.get(find.name) or rating_of(description_of(solution, forecasting))
            rows[position.key()] = *find, rating, " ".join(themes)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([(*Find._fields, "rating", "themes"), *rows.values()])
    return len(rows)


def _mine(options: argparse.Namespace) -> None:
    options.finds.touch()
    known, quota = read_finds(options.finds), options.quota or _QUOTAS[options.action]
    own = [one for one in known if one.game == options.action]

    def run(finds: Callable[[int, int], Iterator[Find]], is_done: Callable[[], bool] = lambda: False) -> None:
        for number in count(next_game(known, options.action, options.seed)):
            if is_done() or (options.games and number > options.games):
                return
            for find in finds(options.seed, number):
                append_find(options.finds, find)

    if options.action == "shogi":
        from frontend.training.starter.tsume import TsumeMiner

        miner = TsumeMiner(quota, own)
        run(miner.finds, lambda: miner.is_done)
    else:
        with chess.engine.SimpleEngine.popen_uci(options.engine, timeout=60) as engine:
            run(TacticsMiner(engine, Quotas(quota, own)).finds)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", nargs="?", choices=(*_QUOTAS, "add"))
    parser.add_argument("finds", nargs="?", type=Path, help="the file of verified lines")
    parser.add_argument("--seed", type=int, default=1, help="another seed gives other games")
    parser.add_argument("--games", type=int, help="mining ends with the game of this number")
    parser.add_argument("--quota", type=int, help="how many puzzles of one motif and length are wanted")
    parser.add_argument("--engine", default="stockfish", help="the program that verifies chess puzzles")
    options = parser.parse_args(arguments)
    if options.action and not options.finds:
        parser.error("name the file of verified lines")
    try:
        if options.action in _QUOTAS:
            with contextlib.suppress(KeyboardInterrupt):
                _mine(options)
        else:
            finds = read_finds(STARTER_SET) + (read_finds(options.finds) if options.action else [])
            ratings = {one.name: one.rating for one in starter_set() if options.action}
            print(f"The set has {write_set(STARTER_SET, finds, ratings)} puzzles.")
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
