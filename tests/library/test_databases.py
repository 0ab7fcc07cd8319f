"""Other programs' databases in the library and in the commands."""

import zipfile

import pytest

from frontend.config.atomic import write_file
from frontend.library.importing import databases, jobs
from frontend.library.importing.importer import Importer
from frontend.library.importing.reading import Reader
from frontend.library.listener import Listener
from frontend.library.storing.games import DAMAGED, ORIGINAL, TAGS_ONLY
from frontend.library.storing.stored_game import StoredGame
from frontend.message import PotezaError
from frontend.rules.files import open_source
from tests.helpers import poteza
from tests.rules.databases import chessbase
from tests.rules.databases.samples import GAMES, SHUFFLED, random_games, write_database


@pytest.fixture
def base(tmp_path):
    (tmp_path / "club").mkdir()
    return write_database(tmp_path / "club" / "base", deleted=[2])


def files_of(base):
    return {file: file.read_bytes() for file in base.parent.iterdir()}


def run_import(library, paths, **listeners):
    said = []
    report = Importer(library, "Test", Listener(problem=said.append, remark=said.append, **listeners)).run(paths)
    return report, "\n".join(map(str, said))


def scanned(path, kernels):
    games, compiled = [], 0
    for chunk in databases.scan_database(Reader(open_source(path)), kernels):
        for tags, line, text, flags, game, entry in zip(*chunk[1:], strict=True):
            values, text = [chunk.values[place] for place in tags], StoredGame(line, text, flags, game).text()
            games.append((entry.tolist(), values, line, text, flags & DAMAGED))
            compiled += bool(flags & (TAGS_ONLY | ORIGINAL))
    return games, compiled


def test_the_compiled_reader_gives_the_same_games(tmp_path, kernels):
    base = write_database(tmp_path / "base", GAMES + SHUFFLED + "".join(f"{one}\n\n" for one in random_games(8)))
    moves = base.with_suffix(".sg4")
    moves.write_bytes(moves.read_bytes().replace(b"\x09\x09\x0f", b"\x09\x0a\x0f"))
    (ordinary, _), (ours, compiled) = scanned(base, None), scanned(base, kernels)
    assert ours == ordinary and len(ours) == 13 and compiled >= 5
    assert [entry[0] for entry, *_, is_damaged in ours if is_damaged] == [2]


def test_the_compiled_reader_gives_the_same_games_from_a_chessbase_archive(tmp_path, kernels):
    notes = [(-1, 2, b"\0\0First.\r\n[Second]"), (1, 3, b"\5"), (2, 5, bytes([2, 1, 8])), (3, 0x82, b"\0\0Or \xa4c3")]
    games = [chessbase.Stored("1. e4 c5 (1... e5 2. Nf3) 2. Nf3", notes), chessbase.Stored(kind=0x81)]
    games += [chessbase.Stored("1. e4 Nf6 2. e5 d5 3. exd6 e6 4. dxc7 Be7 5. cxb8=N O-O", result=0)]
    games += [chessbase.Stored("1. e4 -- 2. d4"), chessbase.Stored(moves=chessbase.framed(b"secret", 1))]
    base = chessbase.write_archive(tmp_path / "week.cbv", games)
    (ordinary, _), (ours, compiled) = scanned(base, None), scanned(base, kernels)
    assert ours == ordinary and compiled == 2
    assert [(entry[0], bool(is_damaged)) for entry, *_, is_damaged in ours] == [(n, n == 5) for n in (1, 3, 4, 5)]


@pytest.mark.parametrize("given", ["folder", "every file", "zip"])
def test_a_database_is_imported_once(library, base, given):
    paths = sorted(files_of(base)) if given == "every file" else [base.parent]
    if given == "zip":
        with zipfile.ZipFile(archive := base.parent.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED) as packed:
            for file, data in files_of(base).items():
                packed.writestr(f"inner/{file.name.upper() if file == base else file.name}", data)
        paths = [archive]
    report, said = run_import(library, paths)
    assert (report.added, report.duplicates, report.has_problems) == (3, 0, False)
    assert said.endswith("left out: deleted games (1).")


def test_a_database_that_cannot_be_read_does_not_stop_the_others(library, base):
    base.with_name("a.si5").write_bytes(b"x")
    write_database(base.with_name("b")).with_suffix(".sg4").unlink()
    report, said = run_import(library, [base.parent])
    assert report.added == 3 and "Scid 5" in said and "without b.sg4" in said


def test_an_import_goes_on_after_the_last_game_that_it_stored(library, base, monkeypatch):
    def stop():
        raise KeyboardInterrupt

    monkeypatch.setattr(databases, "_BLOCK_GAMES", 2)
    monkeypatch.setattr(jobs, "_BATCH_SECONDS", -1)
    with pytest.raises(KeyboardInterrupt):
        run_import(library, [base], committed=stop)
    report, said = run_import(library, [base])
    assert (report.added, report.duplicates) == (1, 0) and "going on after game 3" in said


def test_the_commands_read_a_database(base, tmp_path):
    done = poteza("convert", base.with_suffix(".sg4"))
    assert (done.returncode, done.stdout.count("[Event ")) == (0, 3) and "deleted games (1)" in done.stderr
    assert "(1. Nf3" in poteza("merge", base).stdout.replace("( ", "(")
    assert poteza("export", base, "--out", tmp_path / "a.html").returncode == 0
    assert "Zupan" in (tmp_path / "a.html").read_text("utf-8")
    assert poteza("train", "add", base, "--as", "repertoire", "--side", "first").returncode == 0
    assert "g2g3" in poteza("train", "cards", "--json").stdout


def test_nothing_writes_to_a_database(base):
    before = files_of(base)
    done = poteza("match", "pogon", "pogon", "--games", "2", "--out", base.with_suffix(".sg4"))
    assert done.returncode and "never changes" in done.stderr
    with pytest.raises(PotezaError, match="never changes"):
        write_file(base, "Every export is written this way.")
    assert files_of(base) == before


def test_a_backup_keeps_a_repertoire_that_is_a_database_as_pgn(base, tmp_path, home):
    assert poteza("train", "add", base, "--as", "repertoire", "--side", "first").returncode == 0
    assert poteza("backup", tmp_path / "backup.zip").returncode == 0
    base.unlink()
    assert poteza("restore", tmp_path / "backup.zip").returncode == 0
    assert [one.game.end.ply for one in open_source(home / "repertoires" / "base.si4.pgn").readings()] == [17, 7, 3]


def test_all_files_of_a_database_are_one_input_and_a_compressed_one_says_so(library, tmp_path):
    (folder := tmp_path / "club").mkdir()
    chessbase.write_database(folder / "base.cbh", [chessbase.Stored()])
    for name in ("base.cbtt", "base.cit", "week.cbv.gz"):
        (folder / name).write_bytes(bytes(range(256)))
    report, said = run_import(library, sorted(folder.iterdir()))
    assert (report.added, report.duplicates) == (1, 0)
    assert said == f"{folder / 'week.cbv.gz'} is a compressed database. Unpack it first."
