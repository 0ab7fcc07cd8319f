"""The add-ons that are imported: strong games and puzzles."""

import contextlib
import re
import shutil

import pytest

from frontend.add_ons import archives, lichess_puzzles
from frontend.library.listener import Listener
from frontend.library.storing.zstd import zstd
from frontend.training.puzzles import FROM_ADD_ON, Puzzles
from frontend.training.tasks import ImportPuzzles
from tests.add_ons.helpers import install, laid, refusal, remove, state
from tests.library.helpers import pgn
from tests.stores import run

PUZZLES = "lichess_db_puzzle.csv.zst"
TITLES = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags,DailyDate\n"
STRONG = {"WhiteElo": 2500, "BlackElo": 2200}


class CancelledError(Exception):
    pass


def cancel():
    raise CancelledError


def rows(numbers):
    return "".join(
        f"p{one},6k1/5ppp/8/8/8/8/r7/4R1K1 b - - 0 1,a2a3 e1e8,{600 + one},1,1,1,mate,,,\n" for one in numbers
    )


def puzzle_file(numbers):
    """Lichess packs its file in several frames."""
    text = (TITLES + rows(numbers)).encode()
    return {PUZZLES: zstd.compress(text[:150]) + zstd.compress(text[150:])}


def themes():
    with contextlib.closing(Puzzles()) as store:
        return store.themes()


def month(number, *games):
    games = games or [pgn(White=f"Month {number}", **STRONG)]
    return {
        f"lichess_db_broadcast_{2020 + number // 12}-{number % 12 + 1:02}.pgn.zst": zstd.compress(
            "".join(games).encode()
        )
    }


def players(capsys):
    return sorted(re.findall(r'\[White "(.*)"', run(capsys, "library", "search").out))


def fetched(host):
    return [path.rpartition("_")[2] for path, _ in host.asked if path.endswith(".zst")]


def test_puzzles_can_be_used_as_they_come_and_an_import_goes_on_where_it_was(host, home, monkeypatch):
    monkeypatch.setattr(lichess_puzzles, "ROWS_AT_ONCE", 10)
    host.offer("puzzles", puzzle_file(range(25)))
    with pytest.raises(CancelledError):
        install("puzzles", committed=cancel)
    assert themes() == {"": 10, "mate": 10, FROM_ADD_ON: 10} and state("puzzles") == (False, "", False, True)
    counts = []
    assert "Puzzles added: 25" in install("puzzles", committed=lambda: counts.append(themes()[""]))
    assert counts == [20, 25] and state("puzzles") == (True, "", False, False) and not list(home.rglob("*.zst"))
    assert "up to date" in install("puzzles") and len(fetched(host)) == 1
    host.offer("puzzles", puzzle_file(range(20, 30)))
    assert "Puzzles added: 30" in install("puzzles")


def test_removing_puzzles_keeps_the_users_own_and_frees_the_disk(host, home, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(lichess_puzzles, "ROWS_AT_ONCE", 1100)  # The first part is packed, and the rest is not.
    (own := tmp_path / "own.csv").write_text(TITLES + rows([3, 5000]))
    ImportPuzzles(own).run(None, Listener())
    host.offer("puzzles", puzzle_file(range(2000)))
    assert "Puzzles added: 1999" in install("puzzles")
    size = (home / "training/puzzles.sqlite").stat().st_size
    with contextlib.closing(Puzzles()) as in_window:
        remove("puzzles")
        assert in_window.themes() == {"": 2, "mate": 2} and [one.name for one in in_window.imported()] == [
            "p3",
            "p5000",
        ]
    assert (home / "training/puzzles.sqlite").stat().st_size < size / 3 and not any(state("puzzles"))
    (home / "training/puzzles.sqlite").write_bytes(b"damaged")
    assert themes() == {"": 2, "mate": 2}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zstd.compress(b"<html>\nLog in\n"), "holds no puzzle"),
        (puzzle_file(range(9))[PUZZLES][:-9], "cannot be unpacked"),
        (zstd.compress(b"\n" * 10**6), "past the limit"),
    ],
    ids=range(3),
)
def test_a_file_that_is_not_the_puzzles_is_refused(tmp_path, monkeypatch, data, cause):
    monkeypatch.setattr(archives, "_SMALLEST_LIMIT", 10**5)
    assert cause in refusal("puzzles", laid(tmp_path / "in", {PUZZLES: data})) and not themes()


def test_puzzles_need_a_digest_and_room(host, monkeypatch):
    host.offer("puzzles", {"other.zst": b""})
    assert "gives no digest" in refusal("puzzles")
    host.offer("puzzles", puzzle_file([1]))
    usage = shutil.disk_usage(".")._replace(free=8 * 10**8)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    assert "This needs 957 MB" in refusal("puzzles") and not fetched(host)


def test_only_games_of_strong_people_reach_the_explorer(host, capsys):
    games = [
        pgn("1. d4 { [%clk 1:30:00] }\n1... d5", "1-0", White="Žiga", WhiteTitle="GM", **STRONG),
        pgn(White="Amateur", **STRONG | {"BlackElo": 2199}),
        pgn(White="Unrated", WhiteElo="?", BlackElo=2500),
        pgn(White="Bot", BlackTitle="BOT", **STRONG),
        pgn(White="Engine", WhiteElo=3600, BlackElo=3550),
        pgn("", "1-0", White="Absent", **STRONG),
        pgn("1. d4 Nf6", White="Last", **STRONG).replace("\n", "\r\n").strip(),
    ]
    host.offer("games", month(0, *games))
    assert "Lichess broadcasts”: 2." in run(capsys, "add-ons", "install", "games").out
    assert players(capsys) == ["Last", "Žiga"] and re.search(r"d4 +2 ", run(capsys, "library", "explore").out)


def test_months_without_a_strong_game_do_not_count_as_installed(host):
    host.offer("games", month(0, pgn()))
    assert "hold nothing that Poteza can add" in refusal("games") and not any(state("games"))


def test_the_newest_months_come_first_and_each_is_fetched_once(host, capsys):
    host.offer("games", files := {name: data for number in range(26) for name, data in month(number).items()})
    host.files["/broadcast/lichess_db_broadcast_2021-12.pgn.zst"] = 503
    refusal("games")
    assert players(capsys) == ["Month 24", "Month 25"] and state("games").is_unfinished
    host.offer("games", files)
    install("games")
    assert len(players(capsys)) == 24 and len(fetched(host)) == 25 and state("games").release == "2022-02"
    host.offer("games", files | month(26))
    install("games")
    assert len(players(capsys)) == 25 and fetched(host)[25:] == ["2022-03.pgn.zst"]


def test_removing_the_games_leaves_other_collections_and_they_can_come_back(tmp_path, capsys):
    (own := tmp_path / "own.pgn").write_text(pgn(White="Own"))
    run(capsys, "library", "import", own, "--into", "Club")
    install("games", folder := laid(tmp_path / "in", month(1) | month(2)))
    remove("games")
    assert players(capsys) == ["Own"] and "is not installed" in remove("games")
    install("games", folder)
    assert players(capsys) == ["Month 1", "Month 2", "Own"]


def test_what_the_user_has_deleted_or_a_restore_has_replaced_is_fetched_again(host, tmp_path, capsys):
    host.offer("games", month(1))
    install("games")
    run(capsys, "library", "remove", "Lichess broadcasts")
    assert "has been installed" in install("games")
    run(capsys, "backup", tmp_path / "whole.zip")
    run(capsys, "backup", tmp_path / "small.zip", "--without-library")
    host.offer("games", month(1) | month(2))
    host.offer("puzzles", puzzle_file([1]))
    install("games"), install("puzzles")
    run(capsys, "restore", tmp_path / "small.zip")
    assert state("games").is_installed and not state("puzzles").is_installed
    run(capsys, "restore", tmp_path / "whole.zip")
    assert not state("games").is_installed and players(capsys) == ["Month 1"]
    install("games")
    assert players(capsys) == ["Month 1", "Month 2"]
