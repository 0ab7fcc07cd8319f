"""A backup with a gap must not cost the earlier backup, which may have the last copy of what is missing."""

import zipfile

from tests.library.helpers import pgn
from tests.stores import run


def test_a_backup_without_the_unplugged_library_leaves_the_earlier_one(tmp_path, capsys):
    drive, backup, spare = tmp_path / "drive", tmp_path / "nightly.zip", tmp_path / "nightly-incomplete.zip"
    (tmp_path / "in.pgn").write_text(pgn("1. d4 d5"), "utf-8")
    drive.mkdir()
    run(capsys, "library", "import", tmp_path / "in.pgn")
    run(capsys, "library", "move", drive / "library")
    run(capsys, "backup", backup)
    whole = backup.read_bytes()
    away = drive.rename(tmp_path / "away")
    for _night in range(2):
        said = run(capsys, "backup", backup, status=1)
        assert backup.read_bytes() == whole
        assert str(spare) in said.out and "was kept" in said.err
    with zipfile.ZipFile(spare) as archive:
        assert archive.testzip() is None and "config/settings.yaml" in archive.namelist()
    away.rename(drive)
    assert str(backup) in run(capsys, "backup", backup).out and backup.read_bytes() != whole


def test_a_backup_to_a_drive_that_is_away_does_not_land_on_this_disk(tmp_path, capsys):
    assert "connect that drive" in run(capsys, "backup", tmp_path / "drive/nightly.zip", status=1).err
    assert not (tmp_path / "drive").exists()
