import shutil

import pytest

from frontend.message import PotezaError
from frontend.rules.chess.databases.scid.marks import with_usual_marks
from frontend.rules.chess.databases.scid.reader import ScidDatabase
from frontend.rules.files import open_source
from tests.helpers import public
from tests.rules.databases.fuzzing import fuzz
from tests.rules.databases.samples import GAMES, SHUFFLED, games_in, random_games, write_database
from tests.rules.databases.scid import contents, differences, exported_by_scid, written_by_scid


def as_pgn(folder, text):
    (folder / "games.pgn").write_text("".join(f"{game}\n\n" for game in games_in(text)), "utf-8")
    return folder / "games.pgn"


def readings(path, encoding=None):
    return dict(open_source(path, encoding).numbered_readings())


@pytest.mark.parametrize("version", [400, 300])
def test_everything_comes_across(tmp_path, version):
    database = write_database(tmp_path / "base", GAMES + SHUFFLED, version=version)
    assert dict(differences(database, as_pgn(tmp_path, GAMES + SHUFFLED))) == dict.fromkeys(range(1, 6), False)
    assert readings(database)[5].game.rules.name == "chess960"


def test_what_scid_writes_reads_as_scid_exports_it_and_as_it_was_given(tmp_path):
    tags = (
        '[Event "Tags"]\n[Date "2001.02.03"]\n[EventDate "1999.12.??"]\n[ECO "B20b3"]\n[BlackDWZ "1900"]\n\n1. e4 *\n\n'
    )
    games = as_pgn(tmp_path, GAMES + tags + "".join(f"{game}\n\n" for game in random_games(16)))
    database = written_by_scid(games)
    for twin in exported_by_scid(database, tmp_path), games:
        assert dict(differences(database, twin)) == dict.fromkeys(range(1, 22), False)


def test_scid_marks_games_as_deleted_and_flags_them(tmp_path):
    games = as_pgn(tmp_path, GAMES.replace('[Event "Last"]', '[Event "Last"]\n[ScidFlags "WT6"]'))
    source = open_source(written_by_scid(games, deleted=[2]))
    assert [entry.number for entry in source.entries()] == [1, 3, 4]
    assert str(*source.omissions()).endswith("left out: deleted games (1).")
    assert source.read(source.entry_numbered(4)).game.tags["ScidFlags"] == "WT6"


def test_a_real_database_reads(tmp_path):
    for file in public("scid").iterdir():
        shutil.copyfile(file, tmp_path / file.name)
    ours = open_source(tmp_path / "res_database.si4")
    theirs = open_source(exported_by_scid(ours.path, tmp_path))
    pairs = list(zip(ours.entries(), theirs.entries(), strict=True))
    assert len(pairs) == 1339
    assert all(contents(ours.read(one).game) == contents(theirs.read(twin).game) for one, twin in pairs[::10])


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("[%draw arrow,e2,e4,green] Go [%draw full,d5,DarkBlue]", "[%csl Bd5] [%cal Ge2e4] Go"),
        ("[%arrow a1 a8][%mark h1 #ffee00][%cal Gb1c3]", "[%csl Yh1] [%cal Gb1c3,Ra1a8]"),
        ("[%draw e4] [%draw circle,f7,light sky blue]", "[%csl Re4,Bf7]"),
        ("[%draw !,e4,red] [%clk 0:01:00]", "[%draw !,e4,red] [%clk 0:01:00]"),
    ],
)
def test_marks_become_arrows_and_squares(tmp_path, comment, expected):
    assert " ".join(with_usual_marks(comment).split()) == expected
    game = readings(write_database(tmp_path / "base", f"1. e4 {{{comment}}} *"))[1].game
    assert game.end.notes.comments == (expected,)


def test_a_code_page_is_detected_or_chosen(tmp_path):
    words = "Белые получают решающее преимущество, и чёрные не могут защититься от угроз на королевском фланге."
    database = write_database(tmp_path / "base", f'[White "Иванов"]\n\n1. e4 {{{words}}} *', encoding="cp1251")
    source = open_source(database)
    game = next(source.readings()).game
    assert (game.tags["White"], game.end.notes.text, source.guessed_encoding) == ("Иванов", words, True)
    assert readings(database, "cp1252")[1].game.tags["White"] == "Èâàíîâ"


def test_any_file_opens_the_database_in_any_letter_case(tmp_path):
    write_database(tmp_path / "base")
    for old, new in ("base.si4", "Base.SI4"), ("base.sg4", "BASE.Sg4"):
        (tmp_path / old).rename(tmp_path / new)
    for name in "Base.SI4", "BASE.Sg4", "base.sn4":
        assert len(readings(tmp_path / name)) == 4
        assert open_source(tmp_path / name).path.samefile(tmp_path / "Base.SI4")


@pytest.mark.parametrize(
    ("name", "data", "opened", "words"),
    [
        ("base.sn4", None, "base.si4", "without base.sn4"),
        ("base.si4", None, "base.sg4", "without base.si4"),
        ("base.si4", None, "base.si4", "no such file"),
        ("base.si4", b"Scid.si\0\1", "base.si4", "cut off"),
        ("base.si4", b"[Event", "base.si4", "not a Scid database"),
        ("base.si4", b"Scid.si\0\2\0".ljust(300, b"\0"), "base.si4", "version of Scid"),
        ("a.si5", b"x", "a.si5", "Scid 5.*export them as PGN"),
        ("a.sg3", b"x", "a.sg3", "Scid 3.*Scid 4"),
        ("a.2cbh", b"x", "a.2cbh", "In ChessBase, copy"),
        ("a.CBONE", b"x", "a.CBONE", "In ChessBase, copy"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, name, data, opened, words):
    write_database(tmp_path / "base")
    (tmp_path / name).write_bytes(data) if data else (tmp_path / name).unlink()
    with pytest.raises(PotezaError, match=words):
        open_source(tmp_path / opened)


@pytest.mark.parametrize(("suffix", "whole"), [(".si4", 3), (".sg4", 3), (".sn4", 4)])
def test_a_file_that_is_cut_off_costs_only_its_end(tmp_path, suffix, whole):
    file = write_database(tmp_path / "base").with_suffix(suffix)
    file.write_bytes(file.read_bytes()[:-3])
    source = open_source(file)
    found = list(source.readings())
    assert sum(not one.damage for one in found) == whole
    (problem,) = source.problems()
    assert f"base{suffix}" in str(problem) and "cut off" in str(problem)


def test_a_damaged_game_keeps_its_first_moves_and_costs_no_other(tmp_path):
    games = write_database(tmp_path / "base").with_suffix(".sg4")
    games.write_bytes(games.read_bytes().replace(b"\x09\x09\x0f", b"\x09\x20\x0f"))
    found = readings(games)
    assert [number for number, one in found.items() if one.damage] == [2]
    assert found[2].game.end.ply == 9 and "game 2: its moves are damaged" in str(found[2].damage[0][1])


def test_one_game_is_found_and_read_without_the_others(tmp_path, monkeypatch):
    from frontend.document.origin import Origin

    source, asked, read = open_source(write_database(tmp_path / "base")), set(), ScidDatabase._entry
    monkeypatch.setattr(ScidDatabase, "_entry", lambda self, record: asked.add(record) or read(self, record))
    entry = Origin.of(source, source.entry_numbered(3)).locate(source.reopened())
    assert (source.read(entry).game.tags["Event"], asked) == ("Ending", {2, 3})  # The last shows a cut.


def test_damaged_files_give_messages_within_the_caps(tmp_path):
    fuzz(write_database(tmp_path / "base", GAMES + SHUFFLED), tmp_path / "damaged")


def test_older_names_and_cut_off_games_are_named_at_once(tmp_path):
    database = write_database(tmp_path / "base")
    older = write_database(tmp_path / "older", f"{games_in(GAMES)[0]}\n\n")
    for suffix in (".sn4", ".sg4"):
        shutil.copy(older.with_suffix(suffix), database.with_suffix(suffix))
    games, names = map(str, open_source(database).problems())
    assert "base.sg4 is cut off" in games and "base.sn4 is older than the games" in names
