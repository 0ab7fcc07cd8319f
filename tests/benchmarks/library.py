"""The library beside Debian's Scid, on the real games and on ten copies of them with changed names.

The arguments name the parts to run: `1`, `10`, `first`, `counts` and `kills`. `import` is the first half of `1`.
It needs a display for `tkscid`, and 8 GB of disk.
"""

import contextlib
import io
import lzma
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from itertools import pairwise
from pathlib import Path

import chess.pgn
import numpy as np
import psutil

from frontend.library.compiled import loader
from frontend.library.filters import Filter
from frontend.library.querying.explorer import explore
from frontend.library.querying.listing import listed_ids, rows_of
from frontend.library.storing.store import Library
from tests.benchmarks.report import finish, report
from tests.helpers import CHESS, POTEZA, program, public
from tests.library.helpers import add, assert_explorer_agrees, real_games, replayed

PLAYER = "Carlsen"
ROUNDS = 3
SCID_IMPORT = "set base [sc_base create SCID4 {%s}]\nsc_base import $base {%s}\nsc_base close $base\nexit\n"
FIRST_IMPORT = """
import sys, time
from pathlib import Path
from frontend.library.importing.importer import Importer
from frontend.library.listener import Listener
from frontend.library.storing.store import Library
folder, games, times = map(Path, sys.argv[1:])
with times.open("w") as file:
    Importer(Library(folder), "First", Listener(lambda progress: print(time.time(), file=file))).run([games])
"""
# Each line of its output has a kind of query, its microseconds, and the number of games that it found.
SCID_QUERIES = """
set base [sc_base open SCID4 {%(base)s}]
proc timed {kind filter script} {
    global base
    set began [clock microseconds]
    uplevel 1 $script
    puts "$kind [expr {[clock microseconds] - $began}] [sc_filter count $base $filter]"
}
proc show {moves} {
    sc_game new
    foreach move $moves { sc_move addSan $move }
}
foreach moves {%(lines)s} {
    show $moves
    timed [expr {[llength $moves] ? "deep" : "start"}] tree {
        sc_filter search $base tree board
        sc_tree stats $base tree 0 frequency
    }
}
set both [sc_filter compose $base dbfilter tree]
foreach moves {%(player_lines)s} {
    show $moves
    timed search dbfilter { sc_filter search $base dbfilter header -player {%(player)s} }
    timed player $both {
        sc_filter search $base tree board
        sc_tree stats $base $both 0 frequency
    }
}
exit
"""


def write_games(path, copies):
    """Each copy after the first has a word of its own before every player's and event's name."""
    with lzma.open(public("games/masters.pgn.xz")) as file:
        data = file.read().rstrip() + b"\r\n\r\n"
    with path.open("wb") as file:
        for copy in range(copies):
            file.write(re.sub(rb'(\[(?:White|Black|Event) ")', rb"\1" + b"Copy%d " % copy, data) if copy else data)


def measured(command, env=None):
    """Seconds from the start to the exit, and the peak megabytes of the process and its children together."""
    began, peak, is_over = time.perf_counter(), [0], threading.Event()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=env)

    def watch():
        while not is_over.wait(0.2):
            with contextlib.suppress(OSError, psutil.Error):
                own_peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
                family = (parent := psutil.Process(process.pid), *parent.children(recursive=True))
                peak.extend((sum(one.memory_info().rss for one in family), *(1024 * int(one) for one in own_peak)))

    threading.Thread(target=watch, daemon=True).start()
    process.wait()
    is_over.set()
    return time.perf_counter() - began, max(peak) / 2**20


def scid(folder, script):
    (folder / "script.tcl").write_text(script)
    return [program("tkscid"), folder / "script.tcl"]


def forget_library(folder):
    """Without its sign, the library that has been removed does not count as away."""
    for name in ("library", "known-libraries"):
        shutil.rmtree(folder / name, ignore_errors=True)


def compare_import(folder, games, rounds):
    ours, theirs = [], []
    for _ in range(rounds):
        forget_library(folder)
        for path in folder.glob("scid.*"):
            path.unlink()
        theirs.append(measured(scid(folder, SCID_IMPORT % (folder / "scid", games)))[0])
        ours.append(measured([*POTEZA, "library", "import", games]))
        assert any(folder.glob("library/*.segment")), "The import has failed."
    seconds, peer = statistics.median(one[0] for one in ours), statistics.median(theirs)
    report("Import, times as fast", peer / seconds, f"{seconds:.1f} s against {peer:.1f} s", at_least=2)
    report("Import, peak MB", max(one[1] for one in ours), "resident, in all processes", at_most=800)
    size, peer = (sum(path.stat().st_size for path in folder.glob(name)) / 2**20 for name in ("library/*", "scid.*"))
    report("Size on disk, times Scid's", size / peer, f"{size:.0f} MB against {peer:.0f} MB", at_most=3.5)


def first_import(folder, games):
    """The import finds an empty cache, as after installing."""
    forget_library(folder)
    empty = os.environ | {"XDG_CACHE_HOME": str(folder / "empty")}
    script = [sys.executable, "-c", FIRST_IMPORT, folder / "library", games, folder / "times"]
    began = time.time()
    seconds, megabytes = measured(script, empty)
    times = [float(line) for line in (folder / "times").read_text().split()]
    pause = max(later - earlier for earlier, later in pairwise(times))
    report("First import, seconds to the first games read", times[0] - began, "from the command", at_most=2)
    report("First import, seconds", seconds, f"with compiling; its progress paused for at most {pause:.1f} s")
    report("First import, peak MB", megabytes, "resident, in all processes", at_most=800)


def sample_lines(games, rng):
    """Lines of 12 plies or more, each to a random ply of a random game; and lines of the player's own games."""
    deep, own = [], []
    with games.open("rb") as file:
        while len(deep) < 61 or len(own) < 21:
            file.seek(rng.randrange(250 * 10**6))
            text = "[Event " + file.read(9000).decode("cp1250", "replace").split("[Event ")[1]
            if len(deep) < 61 or PLAYER in text:
                moves = [node.san() for node in chess.pgn.read_game(io.StringIO(text)).mainline()]
                if len(moves) > 12 and len(deep) < 61:
                    deep.append(moves[: rng.randint(12, len(moves))])
                elif PLAYER in text:
                    own.append(moves[: len(own)])
    return deep, own


def position_after(moves):
    position = CHESS.start()
    for move in moves:
        position = position.after(position.read_move(move))
    return position


def compare_queries(folder, games):
    deep, own = sample_lines(games, random.Random(1))
    lines = [line for one in deep for line in ([], one)]  # The start comes between the others, as when one goes back.
    as_tcl = [" ".join(f"{{{' '.join(line)}}}" for line in some) for some in (lines, own)]
    script = SCID_QUERIES % {"base": folder / "scid", "lines": as_tcl[0], "player_lines": as_tcl[1], "player": PLAYER}
    theirs = [line.split() for line in subprocess.check_output(scid(folder, script), text=True).splitlines()]
    library, ours, wanted = Library(folder / "library"), [], Filter(player=PLAYER)

    def timed(kind, query, *arguments):
        began = time.perf_counter()
        library.refresh()
        ours.append((kind, query(*arguments), 1e6 * (time.perf_counter() - began)))

    def search():
        ids = listed_ids(library, wanted)
        rows_of(library, ids[:40])
        return len(ids)

    def games_at(wanted, position):
        return explore(library, wanted, position).total.games

    for line in lines:
        timed("deep" if line else "start", games_at, Filter(), position_after(line))
    for line in own:
        timed("search", search)
        timed("player", games_at, wanted, position_after(line))
    for kind, name, target in (
        ("start", "Explorer, start position", 10),
        ("deep", "Explorer, median from ply 12 on", 10),
        ("player", "Explorer for one player, plies 0 to 20", 1),
        ("search", "Search by player", 3),
    ):
        pairs = [(one, other) for one, other in zip(ours, theirs, strict=True) if one[0] == kind]
        micros, peer = (
            statistics.median(one[2] for one, _ in pairs),
            statistics.median(int(other[1]) for _, other in pairs),
        )
        found = f"games found: {sum(one[1] for one, _ in pairs)} and {sum(int(other[2]) for _, other in pairs)}"
        detail = f"{micros / 1000:.2f} ms against {peer / 1000:.1f} ms; {found}"
        report(f"{name}, times as fast", peer / micros, detail, at_least=target)


def compare_counts(folder):
    data, library = real_games(4000), Library(folder / "counted")
    add(library, folder, data)
    assert_explorer_agrees(library, tallies := replayed(io.StringIO(data.decode("cp1250"))), tallies)
    report("Positions whose counts equal python-chess's", len(tallies), "all those of 4,000 games")


def contents(folder):
    library, digests = Library(folder), []
    for segment in library.segments:
        games = segment.games(segment.rows())
        names = library.catalogue.texts(np.concatenate([games.columns["first"], games.columns["second"]]).tolist())
        sides = ([names[one] for one in games.columns[side].tolist()] for side in ("first", "second"))
        digests += map(hash, zip(games.columns["id"].tolist(), games.lines, games.texts, *sides, strict=True))
    return digests


def kill_imports(folder, games):
    """Each run is killed within half of a clean run's time. An import that has got to its end is begun anew."""
    command, rng, kills, compared = [*POTEZA, "library", "import", games], random.Random(1), 0, 0
    forget_library(folder)
    seconds, clean = measured(command)[0], contents(folder / "library")
    while kills < 20:
        forget_library(folder)
        while True:
            try:
                subprocess.run(
                    command, capture_output=True, timeout=rng.uniform(0.1, 0.5) * seconds if kills < 20 else None
                )
                break
            except subprocess.TimeoutExpired:
                kills += 1
        assert contents(folder / "library") == clean
        subprocess.run([*POTEZA, "library", "check"], check=True)
        compared += 1
    report("Kills after which the library equalled a clean one", kills, f"over {compared} imports")


def main():
    parts = sys.argv[1:] or ["1", "10", "first", "counts", "kills"]
    with tempfile.TemporaryDirectory() as name:
        folder, os.environ["POTEZA_HOME"] = Path(name), name
        assert loader.kernels(loader.WORTH_COMPILING, may_compile=True), "The benchmark needs the fast extra."
        games = folder / "masters.pgn"
        for part in parts:
            print(f"== {part}", flush=True)
            write_games(games, int(part) if part.isdigit() else 1)
            if part == "import":
                compare_import(folder, games, ROUNDS)
            elif part == "first":
                first_import(folder, games)
            elif part.isdigit():
                compare_import(folder, games, ROUNDS if part == "1" else 1)
                compare_queries(folder, games)
            else:
                compare_counts(folder) if part == "counts" else kill_imports(folder, games)
    finish()


if __name__ == "__main__":
    main()
