"""My games, deleting and checking."""

import subprocess
import sys

import numpy as np
import pytest

from frontend.library.importing import mirror
from frontend.library.keeping import deleting, upkeep
from frontend.library.listener import Listener
from frontend.library.records import MY_GAMES
from frontend.message import PotezaError
from tests.helpers import position_after
from tests.library.helpers import add, command, count, explored, found, pgn, random_games, take_in


def test_my_games_follow_their_files(library, home):
    (folder := home / "games").mkdir()
    for number in range(20):  # Each makes a segment, and those are merged.
        (folder / f"{number}.pgn").write_text(pgn(White="Human", Round=number, PotezaPlay="secret"), "utf-8")
        take_in(library)
    assert len(library.segments) < 8 and len(found(library, player="me", collection=MY_GAMES)) == 20
    (folder / "3.pgn").write_text(pgn("1. d4"), "utf-8")
    (folder / "4.pgn").unlink()
    assert count("--in", "My games") == 19 and "Poteza" not in command("search").stdout
    library.refresh()
    assert (
        found(library, fen=position_after("d4").fen()) == [4] and mirror.place_of(library, 4).path == folder / "3.pgn"
    )
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    deleting.delete_games(library, np.array([1, 4]), Listener())
    assert sorted(path.name for path in (folder / "deleted").iterdir()) == ["0.pgn", "3.pgn"] and count() == 17
    assert deleting.undo_deletion(library, Listener()) == 2 and count() == 19
    assert {path.name: path.read_bytes() for path in folder.glob("*.pgn")} == before
    assert "cannot be removed" in command("remove", "My games", status=1).stderr


def test_a_file_of_several_games_is_not_deleted_for_one(library, home):
    (home / "games").mkdir()
    (home / "games/two.pgn").write_text(pgn() + pgn("1. d4"), "utf-8")
    take_in(library)
    with pytest.raises(PotezaError, match="other games too"):
        deleting.delete_games(library, np.array([2]), Listener())
    assert mirror.place_of(library, 2).entry.number == 2


def test_removing_can_be_undone_until_compacting(library, tmp_path):
    add(library, tmp_path, random_games(1, 30), into="Old")
    add(library, tmp_path, pgn(), into="Kept")
    command("remove", "old")
    assert command("list").stdout.split() == ["1", "Kept"] and explored()["games"] == 1
    command("undo")
    assert count("--in", "Old") == 30
    command("remove", "Old")
    command("compact")
    library.refresh()  # On Windows the file stays until this process lets go of it too.
    assert (
        set(library.folder.glob("*.segment")) == set(library.files())
        and len(library.segments) == 1
        and command("undo", status=1)
    )
    assert "Added: 1" in command("import", tmp_path / "games.pgn", "--into", "Old").stdout


def spoilt(segment, name):
    """Returns the path of the segment's file, and its contents with one bit changed."""
    data = bytearray(segment.path.read_bytes())
    data[data.index(segment.arrays[name].tobytes()) + 3] ^= 4
    return segment.path, data


@pytest.mark.parametrize("name", ["entries", "buckets", "fingerprints"])
def test_a_damaged_index_is_found_and_rebuilt(library, tmp_path, name):
    add(library, tmp_path, random_games(1, 30))
    before = command("search").stdout, explored()
    path, data = spoilt(library.segments[0], name)
    library.close()
    path.write_bytes(data)
    assert path.name in command("check", status=1).stderr
    command("rebuild")
    assert command("check") and (command("search").stdout, explored()) == before and not path.exists()


def test_a_wrong_index_with_a_right_checksum_is_found(library, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("frontend.library.indexing.index.loader.kernels", lambda games, may_compile=False: None)
        patch.setattr("frontend.library.storing.chess_coding.ChessCoding.index_key", lambda self, position: 1)
        add(library, tmp_path, pgn())
    assert "is wrong" in str(*upkeep.check(library, Listener()))
    add(library, tmp_path, pgn("1. d4"))
    wrong, right = (segment.path for segment in library.segments)
    upkeep.rebuild(library, Listener())
    assert not list(upkeep.check(library, Listener())) and (wrong.exists(), right.exists()) == (False, True)


def test_another_process_reads_during_a_change(library, tmp_path):
    add(library, tmp_path, pgn())
    with library.changing():
        library.supersede(np.array([1]))
        assert count() == 1
    assert count() == 0


def test_the_library_works_without_numba(tmp_path):
    (file := tmp_path / "games.pgn").write_text(random_games(1, 400, plies=8), "utf-8")
    program = "import sys; sys.modules['numba'] = None; from frontend.cli.main import main; sys.exit(main())"
    assert subprocess.run([sys.executable, "-c", program, "library", "import", file]).returncode == 0
    assert explored()["games"] == 400 and command("check")


def test_undoing_does_not_double_what_has_been_imported_again(library, tmp_path):
    add(library, tmp_path, pgn() + pgn("1. d4"))
    deleting.remove_collection(library, "Test")
    add(library, tmp_path, pgn())
    assert deleting.undo_deletion(library, Listener()) == 1 and found(library) == [2, 3]
