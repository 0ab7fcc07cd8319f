"""Scid's databases: whether they read as Scid exports them, and how fast they import beside PGN.

The arguments are the number of games to compare (20000) and the number to import (all of the master games).
"""

import lzma
import os
import random
import statistics
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from frontend.library.compiled import loader
from frontend.library.storing.store import Library
from tests.benchmarks.library import ROUNDS, forget_library, measured, write_games
from tests.benchmarks.report import finish, report
from tests.helpers import POTEZA, public
from tests.library.helpers import real_games
from tests.rules.databases.samples import annotated, games_in
from tests.rules.databases.scid import differences, exported_by_scid, written_by_scid


def first_games(data, count):
    return b"[Event ".join(data.split(b"[Event ", count + 1)[: count + 1])


def compare_games(folder, count):
    """Up to a fifth are Lichess's games with their comments. Every other master game gets seeded annotations."""
    online = first_games(public("lichess/games.pgn").read_bytes(), count // 10)
    online += first_games(lzma.decompress(public("lichess/league_games.pgn.xz").read_bytes()), count // 10)
    chance, masters = random.Random(1), real_games(count - online.count(b"[Event ")).decode("cp1250", "replace")
    with (games := folder / "mixed.pgn").open("wb") as file:
        file.write(online + b"\n\n")
        for number, text in enumerate(masters.split("[Event ")[1:]):
            game = games_in(f"[Event {text}")[0]
            file.write(f"{annotated(game, chance) if number % 2 else game}\n\n".encode())
    database = written_by_scid(games)
    verdicts = dict(differences(database, exported_by_scid(database, folder)))
    unequal = [number for number, differs in verdicts.items() if differs]
    report("Games that differ from Scid's export", len(unequal), f"of {len(verdicts)}; {unequal[:10]}", at_most=0)


def imported(folder, path):
    """Returns the seconds, the peak megabytes and the number of games."""
    forget_library(folder)
    seconds, megabytes = measured([*POTEZA, "library", "import", path])
    with closing(Library(folder / "library")) as library:
        return seconds, megabytes, sum(len(segment.ids) for segment in library.segments)


def compare_import(folder, count):
    games = folder / "masters.pgn"
    games.write_bytes(real_games(count)) if count else write_games(games, 1)
    database = written_by_scid(games)
    rounds = [(imported(folder, database), imported(folder, games)) for _ in range(1 if count else ROUNDS)]
    ours, plain = (
        [statistics.median(column) for column in zip(*own, strict=True)] for own in zip(*rounds, strict=True)
    )
    detail = f"{ours[2]} games in {ours[0]:.1f} s against {plain[2]} in {plain[0]:.1f} s"
    report("Import from .si4, share of PGN's speed", ours[2] / ours[0] / (plain[2] / plain[0]), detail, at_least=0.2)
    report("Import from .si4, peak MB", ours[1], "resident", at_most=600)


def main():
    compared, count = [*map(int, sys.argv[1:]), *(20_000, 0)[len(sys.argv) - 1 :]]
    with tempfile.TemporaryDirectory() as name:
        folder, os.environ["POTEZA_HOME"] = Path(name), name
        assert loader.kernels(loader.WORTH_COMPILING, may_compile=True), "The benchmark needs the fast extra."
        compare_games(folder, compared)
        compare_import(folder, count)
    finish()


if __name__ == "__main__":
    main()
