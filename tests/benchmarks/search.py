"""Searches for patterns and pawn structures beside Debian's Scid, on the master games.

The argument may name a folder in which the library and Scid's database are kept for the next run. With `--cpu`, the
figures are seconds of processor time, which other work on the machine disturbs less.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from frontend.library.compiled import loader
from frontend.library.filters import Filter
from frontend.library.placements import read_pattern, read_pawns
from frontend.library.querying.listing import listed_ids, rows_of
from frontend.library.querying.search import Search
from frontend.library.storing.store import Library
from tests.benchmarks.library import SCID_IMPORT, scid, write_games
from tests.benchmarks.report import finish, report
from tests.helpers import POTEZA

ROUNDS = 3
PATTERNS = {
    "Knight on d5, bishop on g2": "8/8/8/3N4/8/8/6B1/8",
    "Greek gift": "5rk1/5ppB/8/4P3/8/5N2/8/8",
    "Black's fianchetto": "6k1/5pbp/6p1/8/8/8/8/8",
}
POSITIONS = {
    "Carlsbad": "r1bq1rk1/pp1nbppp/2p2n2/3p2B1/3P4/2NBP3/PPQ1NPPP/R3K2R b KQ - 0 1",
    "Isolated pawn": "r1bq1rk1/pp2bppp/2n1pn2/8/3P4/2NB1N2/PP3PPP/R1BQR1K1 b - - 0 1",
    "Three against two": "6k1/R4p2/6p1/8/8/6P1/r4P1P/6K1 w - - 0 1",
}
# Each line of its output has the microseconds on the clock and of the processor, and the number of games found.
SCID_START = """
set base [sc_base open SCID4 {%s}]
proc used {} {
    set file [open /proc/[pid]/schedstat]
    set nanoseconds [lindex [read $file] 0]
    close $file
    return [expr {$nanoseconds / 1000}]
}
proc timed {script} {
    global base
    sc_filter reset $base dbfilter full
    lassign [list [clock microseconds] [used]] began spent
    uplevel 1 $script
    puts "[expr {[clock microseconds] - $began}] [expr {[used] - $spent}] [sc_filter count $base dbfilter]"
}
"""


def prepare(folder):
    games = folder / "masters.pgn"
    if not (folder / "scid.si4").exists():
        write_games(games, 1)
        subprocess.run(scid(folder, SCID_IMPORT % (folder / "scid", games)), check=True)
    if not any(folder.glob("library/*.segment")):
        write_games(games, 1)
        subprocess.run([*POTEZA, "library", "import", games], capture_output=True)
    games.unlink(missing_ok=True)


def scids_pattern(placement, is_exact):
    """Its search by material and pattern can ask just what ours does."""
    pieces = placement.pieces
    options = [
        f'-patt "Yes {"bw"[piece.isupper()]}{piece.lower()} {"abcdefgh"[file]} {rank + 1}"'
        for (file, rank), piece in pieces.items()
    ]
    for side, pawn in (("w", "P"), ("b", "p")):
        count = list(pieces.values()).count(pawn)
        options.append(f"-{side}p {{{count} {count if is_exact else 8}}}")
        options += (f"-{side}{kind} {{0 9}}" for kind in "qrbnm")
    return f"timed {{sc_search material {' '.join(options)} -range {{0 999}} -filter 2}}"


def scids_board(fen):
    """Its search for a board's pawns also wants that board's material, so it finds fewer games and sets no target."""
    search = "sc_filter search $base dbfilter board Pawns 0 0 -filter AND"
    return f"sc_game new; sc_game startBoard {{{fen}}}; timed {{{search}}}"


def compare(folder, clock):
    cases = [(name, Filter(pattern=text), scids_pattern(read_pattern(text), False)) for name, text in PATTERNS.items()]
    for name, fen in POSITIONS.items():
        cases.append((name, Filter(pawns=fen), scids_pattern(read_pawns(fen), True)))
        cases.append((f"{name}, beside Scid's narrower search", Filter(pawns=fen), scids_board(fen)))
    script = "\n".join([SCID_START % (folder / "scid"), *(case[2] for case in cases for _ in range(ROUNDS)), "exit"])
    lines = subprocess.check_output(scid(folder, script), text=True, timeout=600).splitlines()
    answers, library = iter([[int(word) for word in line.split()] for line in lines]), Library(folder / "library")

    def timed(query, wanted):
        began = clock()
        library.refresh()
        count = query(wanted)
        return clock() - began, count

    def whole(wanted):
        rows_of(library, (ids := listed_ids(library, wanted))[:40])
        return len(ids)

    def first(wanted):
        return next(len(rows) for _, rows, _ in Search(library, wanted).pieces() if len(rows))

    seconds, count = timed(first, cases[3][1])
    report("First results, before the kernels are loaded, ms", 1000 * seconds, f"{count} games", at_most=200)
    assert loader.kernels(loader.WORTH_COMPILING, may_compile=True), "The benchmark needs the fast extra."
    for name, wanted, _ in cases:
        theirs, ours = [next(answers) for _ in range(ROUNDS)], [timed(whole, wanted) for _ in range(ROUNDS)]
        peer = statistics.median(one[clock is time.process_time] for one in theirs) / 1e6
        seconds = statistics.median(one[0] for one in ours)
        detail = f"{1000 * seconds:.0f} ms against {1000 * peer:.0f} ms; games found: {ours[0][1]} and {theirs[0][2]}"
        report(f"{name}, times as fast", peer / seconds, detail, at_least=None if "narrower" in name else 3)
    for name, wanted in (
        ("Carlsbad by name", Filter(pawns="carlsbad")),
        ("Manoeuvre", Filter(manoeuvre="Nb1-d2-f1-g3")),
    ):
        seconds, count = timed(whole, wanted)
        report(f"{name}, ms", 1000 * seconds, f"{count} games")
    loader.kernels = lambda games: None
    for name, wanted, _ in (cases[0], cases[3]):
        seconds, count = timed(whole, wanted)
        report(f"{name}, without numba, ms", 1000 * seconds, f"{count} games")


def main():
    kept = [one for one in sys.argv[1:] if one != "--cpu"]
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(kept[0] if kept else name).absolute()).mkdir(exist_ok=True)
        os.environ["POTEZA_HOME"] = str(folder)
        prepare(folder)
        compare(folder, time.process_time if "--cpu" in sys.argv else time.perf_counter)
    finish()


if __name__ == "__main__":
    main()
