"""Matches, with real processes."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import chess.pgn
import pytest

from frontend.game.match_statistics import log_likelihood_ratio, rate
from frontend.game.outcome import Ending, Outcome, Side
from frontend.match import report
from frontend.match.match_file import load_match
from frontend.match.spec import Entrant, MatchSpec
from frontend.match.standings import Standings
from frontend.message import PotezaError
from frontend.rules.chess.book import PolyglotBuilder
from frontend.rules.suite import Suite
from tests.helpers import (
    CHESS,
    LONG,
    POTEZA,
    installed,
    is_running,
    list_engines,
    logged_pids,
    only_on,
    position_after,
    poteza,
    program,
    public,
    shared,
    unruly,
)
from tests.rules.chess.test_pgn import CLEAN, DATA, read


@pytest.fixture
def out(tmp_path):
    return tmp_path / "match.pgn"


def games_in(path):
    with path.open(encoding="utf-8") as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert not any(game.errors for game in games)
    return games


def rounds(path):
    return sorted(int(game.headers["Round"]) for game in games_in(path))


def count(path):
    return path.read_text("utf-8").count("[Event") if path.exists() else 0


def match(*arguments):
    done = poteza("match", *arguments)
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize(
    ("pairs", "bounds", "figures"),
    [
        ((7, 3, 24, 8, 18), (0, 10), (79.53, 60.11, 99.67, 0.78)),
        ((10, 4, 27, 6, 13), (0, 5), (23.20, 57.80, 78.71, 0.12)),
    ],
)
def test_statistics_agree_with_fastchess(pairs, bounds, figures):
    elo, margin, los = rate(pairs)
    assert tuple(round(value, 2) for value in (elo, margin, 100 * los, log_likelihood_ratio(pairs, bounds))) == figures


@pytest.mark.parametrize(
    ("winners", "words"), [("WB" * 10, "won every game"), ("WW", "Too few"), ("==" * 10, "too alike")]
)
def test_extreme_results_are_worded(winners, words):
    standings = Standings(MatchSpec((Entrant("a"), Entrant("b")), Path()), ["a", "b"])
    for number, winner in enumerate(winners, 1):
        standings.add(number, Outcome({"W": Side.FIRST, "B": Side.SECOND, "=": None}[winner], Ending.UNSTATED))
    assert words in report.as_text(standings) and not re.search(r"nan|inf", report.as_text(standings))
    json.dumps(report.as_json(standings), allow_nan=False)


@pytest.mark.parametrize(("gauntlet", "pairings"), [(False, 6), (True, 3)])
def test_every_pairing_gets_its_games(gauntlet, pairings):
    spec = MatchSpec(tuple(map(Entrant, "abcd")), Path(), games=5, gauntlet=gauntlet)
    met = Counter((one.first, one.second) for one in spec.schedule())
    assert sorted(met.values()) == [2] * pairings + [3] * pairings


def test_openings_do_not_repeat_until_all_are_used(tmp_path):
    for path, size in ((public("openings/8moves_v3_500.epd"), 500), (DATA / "clean.pgn", 2)):
        suite = Suite(CHESS, path, 1)
        assert len({suite[index] for index in range(size)}) == size and suite[size] == suite[0]
    builder = PolyglotBuilder()
    for game in read(CLEAN)[0]:
        builder.add(game)
    (tmp_path / "two.bin").write_bytes(builder.contents())
    from_book = Suite(CHESS, tmp_path / "two.bin", 1)
    assert from_book[0] != from_book[1] != from_book[2] == from_book[0]
    made_up = Suite(CHESS, None, 7)
    assert len({made_up[index] for index in range(100)}) == 100 and made_up[50] == Suite(CHESS, None, 7)[50]


def test_a_made_up_opening_allows_no_mate_in_one():
    """With this seed, the first try is 1. a3 g5 2. c3 f6 3. e4 c6."""
    position = position_after(" ".join(Suite(CHESS, None, 767101293)[0][1]))
    assert not any(position.after(one.move).outcome() for one in position.gestures())


def test_one_engine_against_itself_and_a_match_file(out, tmp_path):
    sides = "--option", "1:Evaluation=Material", "--option", "2:Evaluation=Tables", "--depth", 1, "--depth", "2:2"
    sides += "--seed", 1
    done = match(
        "pogon", "pogon", *sides, "--games", 4, "--out", out, "--max-moves", 10, "--json", "--save", tmp_path / "m.yaml"
    )
    results, games = json.loads(done.stdout), games_in(out)
    assert [engine["name"] for engine in results["engines"]] == ["Pogon (Material, depth 1)", "Pogon (Tables, depth 2)"]
    openings = [tuple(node.move for node in game.mainline() if node.comments == ["book"]) for game in games]
    assert openings[0] == openings[1] != openings[2] and games[0].headers["White"] == games[1].headers["Black"]
    played = [node for node in games[0].mainline() if node.comments != ["book"]]
    assert [node.eval_depth() for node in played[:2]] == [1, 2] and all(node.emt() is not None for node in played)
    assert len(played) <= 20
    match(tmp_path / "m.yaml", "--games", 6)
    assert rounds(out) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("text", "words"), [("movetim: 1", "line 2: movetim"), ("tc: fast", "line 2: tc"), ("sprt: [1]", "two numbers")]
)
def test_a_mistake_in_a_match_file_is_located(tmp_path, text, words):
    (tmp_path / "m.yaml").write_text(f"engines: [Pogon, Pogon]\n{text}\n", "utf-8")
    with pytest.raises(PotezaError, match=words):
        load_match(tmp_path / "m.yaml")


def test_a_wrong_option_stops_the_match_before_it_starts(out):
    for option, words in (("Evalution=Tables", "no such option"), ("Tables File=nothing.json", "nothing.json")):
        done = poteza("match", "pogon", "pogon", "--games", 2, "--out", out, "--option", option)
        assert done.returncode == 1 and words in done.stderr and not out.exists()


@pytest.mark.parametrize(
    ("habit", "ending", "limit"),
    [
        ("crash", "crash", "--depth=2"),
        ("hang", "stall", "--tc=0.5"),
        ("illegal", "illegal move", "--depth=2"),
        ("late", "time", "--tc=0.5"),
    ],
)
def test_faults_forfeit_under_their_own_name(qtbot, home, out, tmp_path, habit, ending, limit):
    list_engines(home, unruly(habit, tmp_path / "log"), unruly("plain", tmp_path / "plain"))
    done = match(habit, "plain", "--games", 2, "--out", out, "--json", "--depth=2:2", "--seed", 1, limit)
    assert json.loads(done.stdout)["engines"][0]["forfeits"] == {ending: 2}
    assert len(logged_pids(tmp_path / "plain")) == 1
    qtbot.waitUntil(
        lambda: not any(map(is_running, logged_pids(tmp_path / "log") + logged_pids(tmp_path / "plain"))), timeout=LONG
    )


def test_sprt_stops_at_a_bound(home, out):
    list_engines(home, unruly("illegal"), unruly("plain"))
    done = match("plain", "illegal", "--games", 200, "--out", out, "--depth", 2, "--sprt", 0, 300, "--seed", 1)
    assert "H1 is accepted" in done.stdout and count(out) < 20


@pytest.mark.parametrize(("rule", "ending"), [("--win-score=500", "score"), ("--syzygy", "tablebase")])
def test_adjudication(out, tmp_path, rule, ending):
    (tmp_path / "one.epd").write_text("8/8/8/3k4/8/8/n7/Q3K3 w - -\n")
    rule = f"{rule}={public('syzygy')}" if ending == "tablebase" else rule
    match("pogon", "pogon", "--games", 1, "--depth", 2, "--out", out, "--openings", tmp_path / "one.epd", rule)
    headers = games_in(out)[0].headers
    assert (headers["Result"], headers["Ending"]) == ("1-0", ending)


@only_on(sys.platform != "win32", "sends signals")
def test_a_match_killed_at_random_moments_loses_and_repeats_nothing(qtbot, home, out, tmp_path):
    rng, log = random.Random(4), tmp_path / "log"
    list_engines(home, unruly("plain", log))
    arguments = ["plain", "plain", "--games", "60", "--depth", "2", "--out", str(out), "--concurrency", "2"]
    for kind in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGKILL):
        before = out.read_text("utf-8") if out.exists() else ""
        goal = (log.stat().st_size if log.exists() else 0) + rng.randint(2000, 40_000)
        process = subprocess.Popen([*POTEZA, "match", *arguments], stderr=subprocess.PIPE, stdout=subprocess.DEVNULL)
        qtbot.waitUntil(
            lambda goal=goal, process=process: (
                process.poll() is not None or (log.exists() and log.stat().st_size > goal)
            ),
            timeout=LONG,
        )
        process.send_signal(kind)
        assert b"Traceback" not in process.communicate()[1]
        assert (out.read_text("utf-8") if out.exists() else "").startswith(before)
        qtbot.waitUntil(lambda: not any(map(is_running, logged_pids(log))), timeout=LONG)
    match(*arguments)
    assert rounds(out) == list(range(1, 61))


def test_another_file_is_never_overwritten(out):
    match("pogon", "pogon", "--games", 1, "--depth", 1, "--out", out, "--max-moves", 2, "--seed", 1)
    for text, more in (
        (out.read_text("utf-8"), ["--depth", 2]),
        (out.read_text("utf-8"), ["--seed", 2]),
        ("my notes", []),
        ((DATA / "clean.pgn").read_text("utf-8"), []),
    ):
        out.write_text(text, "utf-8")
        done = poteza("match", "pogon", "pogon", "--games", 2, "--depth", 1, "--out", out, "--max-moves", 2, *more)
        assert done.returncode == 1 and "left as it is" in done.stderr and out.read_text("utf-8") == text


def test_every_debian_engine_plays_from_a_set_up_position(out, tmp_path):
    for command in (
        "stockfish",
        "toga2",
        "glaurung",
        "ethereal-chess",
        "gnuchess",
        "fairymax",
        "phalanx",
        "hoichess",
        "sjaakii",
    ):
        installed(command)
    names = [
        "Stockfish",
        "Toga II",
        "Glaurung",
        "Ethereal",
        "GNU Chess",
        "GNU Chess CECP",
        "Fairy-Max",
        "Phalanx",
        "HoiChess",
        "Sjaak",
        "Pogon",
    ]
    (tmp_path / "one.epd").write_text("r3k2r/pppq1ppp/2np1n2/2b1p3/2B1P1b1/2NPBN2/PPPQ1PPP/R3K2R b Kq - 0 8")
    done = match(
        *names,
        "--gauntlet",
        "--games",
        2,
        "--depth",
        2,
        "--max-moves",
        12,
        "--out",
        out,
        "--json",
        "--openings",
        tmp_path / "one.epd",
    )
    assert not any(engine["forfeits"] for engine in json.loads(done.stdout)["engines"])
    checked = subprocess.run([program("pgn-extract"), "-s", out], capture_output=True, encoding="utf-8")
    assert checked.stderr == "" and checked.stdout.count("[Event") == 20


@pytest.fixture
def cluster(qtbot, tmp_path):
    """A real scheduler on loopback, and a function that adds a worker with a user folder of its own."""
    distributed = pytest.importorskip("distributed", reason="needs the cluster extra")
    dask, processes, file = [sys.executable, "-m", "dask"], [], tmp_path / "scheduler.json"

    def start(*arguments, **options):
        common = [
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
            "--scheduler-file",
            str(file),
        ]
        processes.append(subprocess.Popen([*dask, *arguments, *common], stderr=subprocess.DEVNULL, **options))
        return processes[-1]

    def add_worker(name, *specs):
        (home := tmp_path / name).mkdir()
        list_engines(home, *specs)
        environment = os.environ | {"POTEZA_HOME": str(home)}
        worker = start("worker", "--name", name, "--nthreads", "1", "--no-nanny", env=environment)
        client.wait_for_workers(sum(process.poll() is None for process in processes) - 1, timeout=LONG / 1000)
        return worker

    # Wine sometimes leaves a killed worker's sockets open. By default, Dask then waits five minutes for it.
    impatient = os.environ | {"DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL": "30s"}
    scheduler = start("scheduler", "--port", "0", env=impatient)
    with distributed.Client(scheduler_file=str(file), timeout=LONG / 1000) as client:
        yield client.scheduler.address, add_worker, scheduler
    for process in processes:
        process.kill()
        process.wait()


def test_a_cluster_names_a_worker_without_the_engine_and_survives_a_lost_one(qtbot, cluster, out, tmp_path):
    address, add_worker, _ = cluster
    logs = [tmp_path / "one.log", tmp_path / "two.log"]
    doomed, bare = add_worker("one", unruly("plain", logs[0])), add_worker("bare")
    arguments = ["plain", "plain", "--games", "40", "--depth", "2", "--out", str(out), "--scheduler", address]
    refused = poteza("match", *arguments)
    assert refused.returncode == 1 and "Worker bare" in refused.stderr and "Worker one" not in refused.stderr
    bare.terminate()
    bare.wait()
    add_worker("two", unruly("plain", logs[1]))
    process = subprocess.Popen([*POTEZA, "match", *arguments], stdout=subprocess.DEVNULL)
    qtbot.waitUntil(lambda: count(out) >= 2 and "go depth" in logs[0].read_text("utf-8"), timeout=LONG)
    doomed.kill()
    assert count(out) < 40 and process.wait(timeout=120) == 0
    assert rounds(out) == list(range(1, 41))
    qtbot.waitUntil(lambda: not any(is_running(pid) for log in logs for pid in logged_pids(log)), timeout=LONG)


IMPATIENT = """
from frontend.match import cluster
cluster._SECONDS_FOR_A_NEW_WORKER = 4
import frontend.__main__
"""


@pytest.mark.parametrize("lost", ["worker", "scheduler"])
def test_a_cluster_that_is_lost_is_named_and_the_games_are_kept(qtbot, cluster, out, lost):
    address, add_worker, scheduler = cluster
    worker = add_worker("one", unruly("plain"))
    arguments = ["plain", "plain", "--games", "4000", "--depth", "2", "--out", str(out), "--scheduler", address]
    command = [sys.executable, "-c", IMPATIENT, "match", *arguments]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8")
    qtbot.waitUntil(lambda: count(out) >= 2, timeout=LONG)
    (worker if lost == "worker" else scheduler).kill()
    said = process.communicate(timeout=120)[1].splitlines()
    beginnings = ["The last Dask worker is gone", "No Dask worker"] if lost == "worker" else ["The Dask scheduler at"]
    assert len(said) == len(beginnings) and all(map(str.startswith, said, beginnings)), said
    assert process.returncode == 1 and len(games_in(out)) >= 2


def test_another_program_of_the_same_name_is_another_match(home, out):
    arguments = ["plain", "pogon", "--games", 1, "--depth", 1, "--max-moves", 1, "--out", out]
    list_engines(home, unruly("plain"))
    match(*arguments)
    list_engines(home, replace(unruly("sparse"), name="plain"))
    assert "left as it is" in poteza("match", *arguments).stderr


def test_a_match_of_the_first_release_resumes(compiled, home):
    installed("stockfish")
    (home / "matches").mkdir()
    for name in ("engines.yaml", "settings.yaml", "matches/duel.yaml", "matches/duel.pgn"):
        shutil.copyfile(shared(f"released/a2e55e7/{name}"), home / name)
    out = home / "matches" / "duel.pgn"
    before = out.read_bytes()
    assert "games played: 2" in match(out.with_suffix(".yaml"), "--games", 4).stderr
    assert out.read_bytes().startswith(before) and rounds(out) == [1, 2, 3, 4]
