"""`poteza insights`, with a real engine and the model of people."""

import json

import pytest

from frontend.cli.library import open_library
from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.insights.gathering import gather
from frontend.library.filters import Filter
from frontend.training.people import people
from tests.helpers import list_engines, poteza, program, unruly
from tests.library.helpers import command, pgn
from tests.training.helpers import cards, train
from tests.training.test_mistakes import BLUNDER, MISSED

QUICK = "--engine", "stockfish", "--depth", 6, "--concurrency", 1


def insights(*arguments, status=0):
    done = poteza("insights", "--player", *arguments)
    assert done.returncode == status, done.stderr
    return done


def bring_in(tmp_path, text, name="games.pgn"):
    (file := tmp_path / name).write_text(text, "utf-8")
    command("import", file)


def test_games_are_analysed_once_and_any_filter_applies(tmp_path, home, compiled):
    program("stockfish")
    bring_in(tmp_path, BLUNDER + MISSED)
    train("mistakes", "--player", "bor", *QUICK)
    before = cards()
    done = insights("bor", "--json", *QUICK)
    found = json.loads(done.stdout)
    assert "2 of 2. New cards: 0" in done.stderr and cards() == before
    assert (found["games"], found["waiting"], found["is_early"], found["weaknesses"]) == (2, 0, True, [])
    motifs = {(one["motif"], one["missed"]): one for one in found["motifs"]}
    mate, queen = motifs["mate", False], motifs["hangingPiece", True]
    assert mate["positions"][0]["played"] == "g8f6" and queen["positions"][0]["best"] == "f3g5"
    assert 0 < mate["expected"] < mate["points"] / 2 and 0 < queen["expected"] < queen["points"] / 2
    assert {one["id"] for one in found["suggestions"][:2]} == {mate["id"], queen["id"]}
    assert [one["least_percent_left"] for one in found["clock"] if one["mistakes"]] == [0]

    list_engines(home, unruly("crash"))  # No engine is asked again.
    said = insights("bor", "--result", "1-0", "--engine", "crash")
    assert "1 game " in said.stdout and "too early" in said.stdout and "Mate, allowed (Early sign)" in said.stdout
    assert not said.stderr and not insights("bor", "--out", tmp_path / "bor.html").stdout
    assert "Hanging piece, missed" in (tmp_path / "bor.html").read_text("utf-8")

    bring_in(tmp_path, pgn("1. d4 d5 2. c4"), "more.pgn")
    failed = insights("bor", "--json", "--engine", "crash", status=1)
    assert "crash" in failed.stderr and json.loads(failed.stdout)["waiting"] == 1


def test_my_games_count_under_the_name_that_the_user_plays_with(tmp_path, home):
    Settings()[keys.NEW_PLAYER.name] = "Bor"
    (home / "games").mkdir(exist_ok=True)
    for number, name in enumerate(("Bor", "Human", "Bor Novak")):
        (home / f"games/{number}.pgn").write_text(pgn(f"1. {'abc'[number]}4 e5", Black=name), "utf-8")
    bring_in(tmp_path, MISSED)
    with open_library(Settings(), True) as library:
        report = gather(library, Filter(player="me"))
    assert [game.person for game in report.waiting] == ["", ""] and report.recent == 2


def test_bad_requests(tmp_path):
    bring_in(tmp_path, MISSED)
    assert "Nobody" in insights("Nobody", status=1).stderr and not people()
    assert ".pdf or .html" in insights("bor", "--out", "report.txt", status=2).stderr
    insights("bor", "--json", "--out", "report.pdf", status=2)
    assert poteza("insights").returncode == 2


def test_shogi_is_counted_apart(tmp_path, compiled):
    pytest.importorskip("rsshogi")
    moves = "1 ７六歩(77)\n2 ３四歩(33)\n3 ２六歩(27)\n4 ８八角成(22)\n5 １六歩(17)\n"
    bring_in(tmp_path, f"手合割：平手\n先手：Bor\n{moves}", "a.kif")
    bring_in(tmp_path, BLUNDER + MISSED)
    found = json.loads(insights("bor", "--game", "shogi", "--json", "--engine", "pogon", "--depth", 3).stdout)
    worst = found["suggestions"][0]
    assert (found["game"], found["games"], worst["positions"][0]["played"]) == ("shogi", 1, "1g1f")
    assert worst["expected"] < worst["points"]
