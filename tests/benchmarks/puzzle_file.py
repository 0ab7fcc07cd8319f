"""Importing Lichess's puzzle file, against a bare `csv.DictReader` loop: `puzzle_file [ROWS] [--shuffled]`.

The rows are those of the samples, over and over with new ids. The ids ascend, as in Lichess's file, or with
`--shuffled` they do not, which is harder on the store. All times are CPU time, and an import's includes its start.
"""

import argparse
import contextlib
import csv
import lzma
import os
import random
import statistics
import string
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from frontend.library.storing.zstd import zstd
from frontend.training.deck import Deck
from frontend.training.puzzles import Puzzles
from tests.benchmarks.report import finish, report
from tests.helpers import POTEZA, public

NAME = "lichess_db_puzzle.csv"
DIGITS = string.digits + string.ascii_uppercase + string.ascii_lowercase
IDS = len(DIGITS) ** 5
MOST_RATIO = 12
# A process's peak memory starts at its parent's, so a small one stands between the benchmark and the command.
MEASURING = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
)


def write_rows(folder, count, is_shuffled=False):
    """Writes the file both plain and packed, and returns the path of the plain one."""
    with lzma.open(public("lichess/themed_puzzles.csv.xz"), "rt", encoding="utf-8") as sample:
        titles, *lines = sample
    folder.mkdir(exist_ok=True)
    step = 566_201_239 if is_shuffled else IDS // count  # The first has no factor in common with `IDS`.
    with (folder / NAME).open("wb") as plain, zstd.open(folder / f"{NAME}.zst", "wb", level=1) as packed:
        rows = (
            "".join(DIGITS[number * step % IDS // 62**place % 62] for place in (4, 3, 2, 1, 0))
            + line[line.index(",") :]
            for number, line in zip(range(count), cycle(lines))
        )
        text = titles
        while text:
            for file in (plain, packed):
                file.write(text.encode())
            text = "".join(islice(rows, 10_000))
    return folder / NAME


def bare_loop(path):
    began = time.process_time()
    with path.open(encoding="utf-8", newline="") as file:
        for _ in csv.DictReader(file):
            pass
    return time.process_time() - began


def measured(home, *arguments):
    """Runs a command, and returns its CPU time, its time on the clock, its peak memory in MB and its last line."""
    began, environment = time.perf_counter(), os.environ | {"POTEZA_HOME": str(home), "LANGUAGE": "en"}
    command = [sys.executable, "-c", MEASURING, *POTEZA, *map(str, arguments)]
    *said, used = subprocess.check_output(command, env=environment, text=True).splitlines()
    seconds, kilobytes = map(float, used.split())
    return seconds, time.perf_counter() - began, kilobytes / 1024, said[-1]


def time_choices(home):
    os.environ["POTEZA_HOME"], rng, times = str(home), random.Random(1), []
    with contextlib.closing(Deck()) as deck, contextlib.closing(Puzzles()) as store:
        themes = store.themes()
        for theme in [*themes] * 10:
            began = time.process_time()
            assert store.choose(deck, theme, rng)
            times.append(1000 * (time.process_time() - began))
    detail = f"{len(themes)} themes, median {statistics.median(times):.1f} ms"
    report("Choosing a puzzle, 99th percentile ms", statistics.quantiles(times, n=100)[-1], detail, at_most=16.7)
    return themes[""]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=5_000_000)
    parser.add_argument("--shuffled", action="store_true")
    options = parser.parse_args()
    count, fewer = options.rows, min(200_000, options.rows // 2)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        path, small = (write_rows(folder / str(size), size, options.shuffled) for size in (count, fewer))
        bare = bare_loop(path)
        report("The bare loop, seconds", bare, f"{count} rows")
        ways = {
            "train add": lambda file: ("train", "add", file, "--as", "puzzles"),
            "add-ons install": lambda file: ("add-ons", "install", "puzzles", "--from", file.parent),
        }
        for title, arguments in ways.items():
            home = folder / title
            seconds, clock, memory, said = measured(home, *arguments(path))
            detail = f"{seconds:.1f} s, {clock:.1f} s on the clock. {said}"
            report(f"{title}, times the bare loop", seconds / bare, detail, at_most=MOST_RATIO)
            less = measured(folder / f"{title} fewer", *arguments(small))[2]
            report(f"{title}, peak MB", memory, f"{less:.0f} MB for {fewer} rows", at_most=round(1.25 * less))
            size = sum(file.stat().st_size for file in (home / "training").glob("puzzles.sqlite*"))
            report(f"{title}, bytes a row", size / count, f"{size / 10**6:.0f} MB")
        seconds, _, _, said = measured(home, *ways["train add"](path))
        report("The same file again, times the bare loop", seconds / bare, said, at_most=MOST_RATIO)
        assert time_choices(home) == count
    finish()


if __name__ == "__main__":
    main()
