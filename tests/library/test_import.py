import bz2
import errno
import gzip
import lzma
import random
import zipfile

import pytest

from frontend.library.importing import jobs
from frontend.library.importing.importer import Importer
from frontend.library.keeping import upkeep
from frontend.library.listener import Listener
from frontend.library.storing import segment
from frontend.library.storing.store import Library, reporting_errors
from frontend.library.storing.zstd import zstd
from frontend.message import PotezaError
from tests import warm
from tests.helpers import poteza, public
from tests.library.helpers import SHOGI_KIF, add, command, count, found, pgn, random_games, texts

VARIED = (
    pgn("{Lead} 1. e4 $1 {Good [%eval 0.3]} (1. d4 d5 (1... Nf6)) 1... e5", Annotator='A \\"B\\"', White="Belič")
    + pgn("1. O-O", FEN="rk5r/8/8/8/8/8/8/RK5R w HAha - 0 1", Variant="Chess960")
    + pgn("30... Kd7", FEN="4k3/8/8/8/8/8/4P3/4K3 b - - 4 30")
    + pgn("1. e4 -- 2. d4", White="Null")
    + pgn("", "1-0", White="Forfeit")
    + "1.e4 c5 2.Sf3 d6 0-1\n\n"
    + random_games(1, 20)
)


def test_games_come_out_as_convert_prints_them(library, tmp_path, either_path):
    assert add(library, tmp_path, VARIED)[0][1:] == (26, 0, 0, 0, False, 0)
    assert command("search").stdout == poteza("convert", tmp_path / "games.pgn").stdout
    assert not list(upkeep.check(library, Listener()))


def test_lichess_games_come_out_as_convert_prints_them(library, tmp_path, kernels):
    add(library, tmp_path, b"[Event ".join(public("lichess/games.pgn").read_bytes().split(b"[Event ")[:150]))
    assert "".join(texts(library)) == poteza("convert", tmp_path / "games.pgn").stdout


def test_shogi_comes_out_as_convert_prints_it(tmp_path):
    pytest.importorskip("rsshogi")
    (file := tmp_path / "two.kif").write_bytes((SHOGI_KIF + SHOGI_KIF.replace("羽生", "谷川")).encode("cp932"))
    command("import", file, file)
    assert command("search").stdout == poteza("convert", file).stdout and count("--white", "羽生") == 1


def test_a_damaged_game_is_reported_and_keeps_its_text(tmp_path):
    damaged = pgn("1. e4 e5 2. Nc9 {kept} Nc6"), pgn("1. e4", Variant="Atomic")
    (file := tmp_path / "bad.pgn").write_text(pgn("1. d4") + "".join(damaged), "utf-8")
    done = command("import", file, status=1)
    assert done.stderr == poteza("convert", file).stderr and "Damaged: 2" in done.stdout
    assert command("search").stdout.endswith("".join(damaged))
    assert "Duplicates: 3" in command("import", file, status=1).stdout


def test_games_without_names_are_still_told_apart(library, tmp_path):
    text = "".join(pgn(f"1. e4 {{{number}}}", White="?", Black="?") for number in range(250))
    assert [add(library, tmp_path, text)[0][1:3] for _ in range(2)] == [(250, 0), (0, 250)]


def test_archives_and_folders(tmp_path):
    (folder := tmp_path / "in" / "deep").mkdir(parents=True)
    for suffix, module in (("zst", zstd), ("gz", gzip), ("bz2", bz2), ("XZ", lzma)):
        (folder / f"a.pgn.{suffix}").write_bytes(module.compress(pgn(White=f"Lenič {suffix}").encode("utf-16")))
    with zipfile.ZipFile(folder / "b.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("one.pgn", "x/two.pgn", "three.PGN", "__MACOSX/._two.pgn", "read me.txt"):
            archive.writestr(name, pgn(White=name))
        archive.writestr("four.pgn.gz", gzip.compress(pgn(White="Four").encode()))
    (folder / "notes.txt").write_text("Nothing")
    assert "Added: 8" in command("import", tmp_path / "in", "--into", "Packed").stdout
    assert count("--player", "lenic") == 4


@pytest.mark.parametrize("module", [gzip, lzma, zstd])
def test_a_cut_archive_gives_its_whole_games(library, tmp_path, either_path, module):
    text = random_games(2, 250) + "".join(
        pgn(f"1. e4 {{{random.Random(at).randbytes(2000).hex()}}} e5") for at in range(60)
    )
    packed, name = module.compress(text.encode()), {gzip: "a.gz", lzma: "a.xz", zstd: "a.zst"}[module]
    report, said = add(library, tmp_path, packed[: len(packed) * 9 // 10], name=name)
    assert "is cut off" in said and 250 < report.added < 310 and not report.damaged
    assert add(library, tmp_path, packed, name=name)[0][1:3] == (310 - report.added, report.added)


def test_bad_inputs_are_named_and_the_others_imported(tmp_path):
    for name, text in (("good.pgn", pgn()), ("empty.pgn", ""), ("prose.pgn", "Hello"), ("x.zip", "no"), ("x.gz", "no")):
        (tmp_path / name).write_text(text, "utf-8")
    names = "missing.pgn", "empty.pgn", "prose.pgn", "x.zip", "x.gz"
    done = command("import", *(tmp_path / name for name in (*names, "good.pgn")), status=1)
    assert all(done.stderr.count(name) == 1 for name in names) and count() == 1
    assert "My games" in command("import", tmp_path / "good.pgn", "--into", "my games", status=1).stderr
    assert "Added: 1" in poteza("library", "import", "-", input=pgn("1. c4")).stdout


def test_a_full_disk_leaves_whole_games_and_the_import_goes_on(library, tmp_path, monkeypatch):
    (tmp_path / "games.pgn").write_text(random_games(4, 200, plies=6), "utf-8")
    write = segment.write_arrays

    def write_until_full(*arguments):
        write(*arguments)
        if len(library.segments) == 2:
            raise OSError(errno.ENOSPC, "")

    with monkeypatch.context() as patch, pytest.raises(PotezaError, match="full"), reporting_errors(library.folder):
        patch.setattr(jobs.loader, "kernels", lambda games, may_compile=False: None)
        patch.setattr(jobs, "_BATCH_BYTES", 0)
        patch.setattr(segment, "write_arrays", write_until_full)
        import_file(library, tmp_path / "games.pgn")
    assert count() == 100 and command("check")
    assert "going on after game 100" in command("import", tmp_path / "games.pgn", "--into", "Test").stderr
    assert command("search").stdout == poteza("convert", tmp_path / "games.pgn").stdout


def import_file(library, path):
    Importer(library, "Test", Listener()).run([path])


# It imports in small batches, and kills itself when some number of calls have been made in the code that commits.
KILLED = """
import os, sys
from frontend.cli.main import main
from frontend.library.importing import importer
from frontend.library.importing import jobs
jobs.loader.kernels = lambda games, may_compile=False: None
jobs._BATCH_BYTES, left, commit = 0, int(sys.argv[1]), importer.Importer._commit
watched_files = "store.py", "segment_set.py", "arrays.py", "atomic.py", "catalogue.py"
def count(frame, event, argument):
    global left
    left -= event == "c_return" and frame.f_code.co_filename.endswith(watched_files)
    if left <= 0:
        os._exit(9)
def watched(*arguments):
    sys.setprofile(count)
    commit(*arguments)
    sys.setprofile(None)
importer.Importer._commit = watched
sys.exit(main(sys.argv[2:]))
"""


def test_twenty_kills_give_the_result_of_one_clean_run(home, tmp_path):
    """The benchmark does this with SIGKILL on the real games."""
    games = random_games(5, 2500, plies=4)
    (file := tmp_path / "games.pgn").write_text(games + games[: games.index("[Event", 5000)], "utf-8")
    rng, reader, seen = random.Random(1), Library(home / "library"), [0]
    for _ in range(20):
        done = warm.run("-c", KILLED, rng.randint(1, 1500), "library", "import", file)
        assert done.returncode == 9, done.stderr
        reader.refresh()
        seen.append(len(ids := found(reader)))
        assert ids == list(range(1, seen[-1] + 1))
    assert seen == sorted(seen) and len(set(seen)) > 5
    command("import", file)
    clean = Library(tmp_path / "clean")
    import_file(clean, file)
    reader.refresh()
    assert texts(reader) == texts(clean) and len(texts(clean)) == 2500 and command("check")
    assert set(reader.folder.iterdir()) == {*reader.files(), reader.folder / "library.sqlite", reader.folder / "copies"}
