"""Work that other threads and processes do must give just what one process gives."""

import gzip
import subprocess
import sys
import threading
import zipfile
import zlib
from functools import partial

import numpy as np
import psutil
import pytest

from frontend.library import compiling, processes, requests
from frontend.library.answers import Answers
from frontend.library.compiled import loader
from frontend.library.filters import Filter
from frontend.library.importing import file_list, jobs, scanning
from frontend.library.importing.importer import Importer
from frontend.library.keeping import upkeep
from frontend.library.listener import Listener
from frontend.library.records import Order
from frontend.library.storing.games import TAGS_ONLY
from frontend.library.storing.pieces import Pieces
from frontend.library.storing.store import Library
from frontend.message import PotezaError
from frontend.rules.files import open_source
from tests.helpers import IS_WINDOWS, only_on
from tests.library.helpers import SHOGI_KIF, add, pgn, random_games, texts
from tests.rules.databases.samples import write_database


def imported(folder, paths):
    said, library = [], Library(folder)
    listener = Listener(problem=lambda text: said.append(f"! {text}"), remark=lambda text: said.append(str(text)))
    report = Importer(library, "Test", listener).run(paths)
    assert not list(upkeep.check(library, Listener()))
    result = report, said, texts(library)
    library.close()
    return result


@pytest.fixture
def answered(monkeypatch):
    """Two processes start after the first piece of work. The list has each task's name, and whether it succeeded."""
    tasks, ask = [], processes.Process.ask

    def noting(process, task):
        answer = ask(process, task)
        tasks.append((type(task).__name__, answer is not None))
        return answer

    monkeypatch.setattr(processes.Process, "ask", noting)
    monkeypatch.setattr(processes, "_SECONDS_ALONE", -1)
    monkeypatch.setattr(processes, "cores", lambda: 2)
    return tasks


def alone(monkeypatch, folder, paths):
    with monkeypatch.context() as patch:
        patch.setattr(processes, "cores", lambda: 1)
        return imported(folder, paths)


def mixed_inputs(folder):
    odd = (
        pgn("1. e4 e4", White="Šuštar, Črt")
        + pgn("1. d4", "1-0", Date="03.04.2024", Black="Žiga Kovačič")
        + "The end\n"
    )
    (folder / "a.pgn").write_text(random_games(1, 520, plies=6) + odd + random_games(1, 9, plies=6), "cp1250")
    (folder / "b.kif").write_text("".join(SHOGI_KIF.replace("羽生", f"{n}" * 300) for n in range(200)), "cp932")
    with zipfile.ZipFile(folder / "d.zip", "w") as archive:
        for number in range(3):
            archive.writestr(f"{number}.kif", SHOGI_KIF.replace("34", "35").replace("(33)", f"(3{number + 2})"))
    (folder / "e.pgn").write_text(pgn("1. c4 c4"))
    (folder / "f.pgn").write_text("No game.")
    database = write_database(folder / "c", deleted=[2])
    return [folder / "a.pgn", folder / "b.kif", database, folder / "d.zip", folder / "e.pgn", folder / "f.pgn"]


def test_other_processes_give_the_same_games_and_messages(home, tmp_path, either_path, answered, monkeypatch):
    paths = mixed_inputs(tmp_path)
    expected = alone(monkeypatch, tmp_path / "alone", paths)
    assert not answered and expected[0].damaged > 2 and expected[0].added > 700
    before = psutil.Process().children()
    assert imported(tmp_path / "together", paths) == expected
    wanted = {"ReadGames", "ReadInputs", "IndexGames", *(["WriteAsPgn"] if loader.kernels(0) else [])}
    assert set(answered) == {(name, True) for name in wanted}
    assert psutil.Process().children() == before


def test_the_work_of_a_process_that_has_died_is_done_anyway(home, tmp_path, answered, monkeypatch):
    paths = mixed_inputs(tmp_path)[1:]
    expected, ask = alone(monkeypatch, tmp_path / "alone", paths), processes.Process.ask
    monkeypatch.setattr(processes.Process, "ask", lambda process, task: process.kill() or ask(process, task))
    assert imported(tmp_path / "together", paths) == expected
    assert answered and not any(has_succeeded for _, has_succeeded in answered)


def test_a_process_ends_with_a_killed_import():
    script = "from frontend.library.processes import Process; one = Process(); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert children and not psutil.wait_procs(children, timeout=60)[1]


def test_what_was_read_before_a_failure_still_comes():
    def items():
        yield 1
        raise PotezaError("{file} holds no game.", file="a")

    results = processes.in_order(items(), lambda item: None, str)
    assert next(results) == (1, "1")
    with pytest.raises(PotezaError):
        next(results)


def compiled_at_the_first_progress(monkeypatch, kernels, meanwhile=lambda: None):
    """Returns the function that an import is to tell its progress."""
    is_compiled = threading.Event()

    def progress(_):
        if compiler := compiling._compiler:
            meanwhile()
            is_compiled.set()
            compiler.join()

    monkeypatch.setattr(compiling, "_compile", is_compiled.wait)
    monkeypatch.setattr(loader, "WORTH_COMPILING", 1)
    monkeypatch.setattr(loader, "must_compile", lambda: not is_compiled.is_set())
    monkeypatch.setattr(loader, "kernels", lambda games: kernels if is_compiled.is_set() else None)
    return progress


def test_the_kernels_take_over_when_they_have_been_compiled(home, tmp_path, kernels, monkeypatch):
    (path := tmp_path / "games.pgn").write_text(random_games(2, 90) + pgn("1. e4 e4") + random_games(3, 90))
    expected, library = imported(tmp_path / "plain", [path]), Library(tmp_path / "first")
    progress = compiled_at_the_first_progress(monkeypatch, kernels)
    assert (Importer(library, "Test", Listener(progress)).run([path]), texts(library)) == expected[::2]
    is_compiled_game = library.segments[0].arrays["flags"] & TAGS_ONLY != 0
    assert np.flatnonzero(~is_compiled_game).tolist() == [*range(50), 90]


@only_on(not IS_WINDOWS, "Windows lets no open file be replaced")
@pytest.mark.parametrize("name", ["games.pgn", "games.pgn.gz"])
@pytest.mark.parametrize("is_replaced", [False, True])
def test_the_kernels_do_not_take_over_in_another_file(home, tmp_path, kernels, monkeypatch, name, is_replaced):
    pack, later = gzip.compress if name.endswith(".gz") else bytes, random_games(3, 120, plies=6).encode()
    (path := tmp_path / name).write_bytes(pack(random_games(2, 20, plies=6).encode() + later))
    (other := tmp_path / "other").write_bytes(pack(later))
    expected, library, said = imported(tmp_path / "plain", [path]), Library(tmp_path / "first"), []
    progress = compiled_at_the_first_progress(
        monkeypatch, kernels, partial(other.replace, path) if is_replaced else path.unlink
    )
    Importer(library, "Test", Listener(progress, said.append)).run([path])
    assert texts(library) == expected[2]
    assert ["changed while it was read" in str(text) for text in said] == [True] * is_replaced


def test_a_file_that_is_emptied_during_its_import_is_named(library, tmp_path, monkeypatch):
    monkeypatch.setattr(loader, "kernels", lambda games: None)
    (path := tmp_path / "games.kif").write_text(("#" * 3000 + "\n" + SHOGI_KIF) * 300, "utf-8")
    said = []
    report = Importer(library, "Test", Listener(lambda _: path.write_bytes(b""), said.append)).run([path])
    assert report.has_problems and report.added + report.duplicates < 300
    assert "games.kif changed while it was read" in str(said[-1])


def test_a_batch_with_duplicates_keeps_a_right_index(library, tmp_path, kernels, monkeypatch):
    monkeypatch.setattr(jobs, "_BATCH_BYTES", 0)
    monkeypatch.setattr(scanning, "_BLOCK_BYTES", 8000)
    games = random_games(4, 200).split("[Event")[1:]
    text = "".join(f"[Event{game}" * (1 + (number % 9 == 0)) for number, game in enumerate(games))
    assert add(library, tmp_path, text)[0][1:3] == (200, 23) and len(library.segments) > 3
    assert not list(upkeep.check(library, Listener()))


def test_compiled_checksums_are_zlibs(kernels):
    lines = Pieces.of([bytes(range(200, 200 + 2 * plies)) for plies in range(8)])
    arrays = {"moves": lines.data.view("<u2"), "move_offsets": (lines.offsets // 2).astype("<u4")}
    assert kernels.line_checksums(arrays).tolist() == list(map(zlib.crc32, lines))


def test_a_file_is_listed_whole_before_its_games_are_read(home, tmp_path, either_path):
    odd = pgn(White="Novak,Ana", Date="19.03.2024", BlackElo="1.820", ECO="C20", Opening="Open game")
    (path := tmp_path / "games.pgn").write_text(odd + random_games(5, 250, plies=9))
    where, answers, seen = requests.Where(tmp_path / "list", path), Answers(Listener()), []

    def look():
        listings = (
            requests.MakeListing(1, frozenset(), one, Order.NUMBER, False, 0) for one in (Filter(), Filter(result="*"))
        )
        seen.append([answers.answer(where, request) for request in listings])

    file_list.list_file(Library(where.folder, is_scratch=True), open_source(path), Listener(committed=look))
    (early, filtered), (late, _) = seen[0], seen[-1]
    assert early.count_shown == late.count_shown == 251
    assert filtered.count_shown == filtered.overview.collections[0].games == 0
    assert early.pages[0][0] == late.pages[0][0]._replace(plies=0)
    assert early.pages[0][1:] == [row._replace(plies=0, opening="") for row in late.pages[0][1:]]
