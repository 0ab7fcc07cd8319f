"""An opponent's report, from the library to the files."""

import contextlib
import io
import json
import random

import chess
import chess.pgn
import pytest

from frontend.game.outcome import Side
from frontend.library.filters import Filter
from frontend.library.listener import Listener
from frontend.library.querying.recent import recent_games
from frontend.library.storing.store import Library
from frontend.preparing.gathering import gather
from frontend.preparing.report import Kind
from frontend.preparing.writing import require_replaceable
from frontend.training.deck import Deck
from frontend.training.gaps import set_dismissed
from frontend.training.repertoires import add_repertoire
from tests.helpers import position_after, program
from tests.library.helpers import SHOGI_KIF, add, command, pgn


def games(moves, results, year=2010):
    names = {"1": "1-0", "0": "0-1", "=": "1/2-1/2", "*": "*"}
    return "".join(
        pgn(
            moves,
            names[result],
            WhiteElo=2000,
            BlackElo=2000,
            Black=f"{moves} {place}",
            Date=f"{year}.01.{place + 1:02}",
        )
        for place, result in enumerate(results)
    )


CAREER = (
    games("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6", "1" * 16 + "==")
    + games("1. e4 c5 2. Nf3 d6", "000000==")
    + games("1. e4 c5 2. Qh5 Nf6 3. Qg4 Nxg4", "00")
    + games("1. d4 d5 2. c4 e6", "1" * 10 + "=" * 5, 2020)
    + pgn("1. c4", White="Bor", Black="Ana")
)


@pytest.fixture
def library(home):
    with contextlib.closing(Library(home / "library")) as library:
        yield library


def report_on(library, **more):
    (report,) = gather(library, Filter(player="Ana", side=Side.FIRST, **more), Listener())
    return report


def test_each_line_counts_the_games_that_reach_its_position_by_any_order(library, tmp_path):
    rng, text, reached = random.Random(1), "", []
    for number in range(60):
        board, result = chess.Board(), rng.choice(("1-0", "0-1", "1/2-1/2", "*"))
        keys = set()
        for _ in range(rng.randint(1, 10)):
            board.push(
                rng.choice([move for move in board.legal_moves if move.uci()[0] in "fg"][:3] or [*board.legal_moves])
            )
            keys.add(board.epd())
        text += pgn(chess.Board().variation_san(board.move_stack), result, White=f"Other {number}", Black="Ana")
        reached.append((keys, {"1-0": 0, "0-1": 1, "1/2-1/2": 0.5}.get(result)))
    add(library, tmp_path, text + pgn("1. Nf3"))
    found = json.loads(command("report", "Ana", "--side", "second", "--json").stdout)
    assert found["games"] == 60 and any(line["is_transposition"] for line in found["lines"])
    for line in found["lines"]:
        board = chess.Board()
        for move in line["moves"]:
            board.push_uci(move)
        if board.epd() != chess.Board().epd():
            points = [points for keys, points in reached if board.epd() in keys]
            finished = [one for one in points if one is not None]
            assert line["games"] == len(points) and line["is_small"] == (len(points) < 10)
            assert line["score"] == (pytest.approx(sum(finished) / len(finished), abs=1e-4) if finished else None)


def test_what_they_play_now_and_where_they_score_badly(library, tmp_path):
    add(library, tmp_path, CAREER)
    report = report_on(library)
    assert report.total == (43, pytest.approx(30.5 / 43), 0.5, 2020, 15) and report.meetings is None
    new, change = report.current
    assert (new.kind, new.line.moves[-1]) == (Kind.NEW, "e7e6") and "Queen's Gambit Declined" in new.line.opening
    assert (change.kind, change.line.moves, change.shares) == (Kind.RISING, ("d2d4",), (0, 1))
    assert [(one.line.moves, one.line.figures.score) for one in report.weak] == [(("e2e4", "c7c5"), 0.1)]
    assert report_on(library, to_date=2015_00_00).total.games == 28
    assert [one.total.games for one in gather(library, Filter(player="Ana"), Listener())] == [43, 1]


def test_my_gaps_come_first(library, tmp_path):
    add(library, tmp_path, CAREER)
    (file := tmp_path / "black.pgn").write_text(pgn("1. e4 c5 (1... e5 2. Nf3 Nf6) 2. Nf3 d6 (2... e6)"), "utf-8")
    with contextlib.closing(Deck()) as deck:
        add_repertoire(deck, file, Side.SECOND)
    assert [(one.kind, one.line.moves[-1], one.move) for one in report_on(library).meetings] == [
        (Kind.GAP, "d2d4", ""),
        (Kind.GAP, "d1h5", ""),
        (Kind.UNMET, "g1f3", "g8f6"),
        (Kind.UNMET, "g1f3", "e7e6"),
    ]
    with contextlib.closing(Deck()) as deck:
        set_dismissed(deck, position_after("d2d4"), True)
    assert [one.line.moves[-1] for one in report_on(library).meetings if one.kind is Kind.GAP] == ["d1h5"]


def test_the_tree_has_the_figures_and_the_repeated_error(library, tmp_path):
    add(library, tmp_path, CAREER)
    engine = "--engine", program("stockfish"), "--depth", "8"
    command("report", "Ana", "--side", "first", "--out", tmp_path / "ana.pgn", *engine)
    game = chess.pgn.read_game(io.StringIO((tmp_path / "ana.pgn").read_text("utf-8")))
    sicilian = game.next().variation(chess.Move.from_uci("c7c5"))
    blunder = sicilian.variation(chess.Move.from_uci("d1h5")).next().next()
    assert not game.errors and "10 games · 10 % (50 %) · 2010" in " ".join(sicilian.comments[0].split())
    assert blunder.nags == {4} and "Nxg4" in blunder.comments[0] and "%*" in blunder.parent.parent.comments[0]


def test_a_web_page_keeps_names_as_text_and_says_which_games_count(library, tmp_path):
    add(library, tmp_path, CAREER.replace('"Ana"', '"Ana <b>"'))
    command("report", "Ana", "--side", "first", "--to", "2015", "--no-engine", "--out", tmp_path / "ana.html")
    page = (tmp_path / "ana.html").read_text("utf-8")
    assert "Ana &lt;b&gt; (White)" in page and "Only these games count: -2015" in page and "checked 0 of" in page


def test_shogi_and_what_is_refused(library, tmp_path):
    add(library, tmp_path, SHOGI_KIF.replace("先手：", "戦型：筋違い角\n先手："), name="game.kifu")
    report = "report", "藤井聡太", "--side", "second"
    line = json.loads(command(*report, "--json").stdout)["lines"][1]
    assert (line["moves"], line["games"], line["score"], line["opening"]) == (["7g7f", "3c3d"], 1, 0, "筋違い角")
    assert "ends in .kif" in command(*report, "--out", tmp_path / "x.pgn", status=1).stderr
    assert "must end in" in command(*report, "--out", tmp_path / "x.doc", status=2).stderr
    command(*report, "--out", tmp_path / "x.kifu")
    assert "４五角打" in (tmp_path / "x.kifu").read_text("utf-8")
    assert "No game of" in command("report", "Nobody", "--side", "first", status=1).stderr


@pytest.mark.parametrize(
    ("name", "text", "player"), [("a.pgn", CAREER, "Bor"), ("a.kifu", SHOGI_KIF, "羽生")], ids=["chess", "shogi"]
)
def test_a_report_replaces_an_earlier_one_but_no_games(library, tmp_path, name, text, player):
    add(library, tmp_path, text, name=name)
    report, own, out = (
        ("report", player, "--side", "first", "--no-engine", "--out"),
        tmp_path / name,
        tmp_path / f"b{name}",
    )
    assert "would be lost" in command(*report, own, status=1).stderr and own.read_text("utf-8") == text
    command(*report, out)
    require_replaceable(out)


def test_a_second_player_is_not_passed_over():
    assert "--opponent" in command("report", "Ana", "--side", "first", "--player", "Bor", status=1).stderr


def test_the_recent_games_are_found_behind_many_that_do_not_pass(library, tmp_path):
    newer = "".join(pgn("1. e4 c5", White=f"Other {number}", Date="2021.01.01") for number in range(200))
    add(library, tmp_path, newer + CAREER + pgn("1. e4 c5", Date="????.??.??", Black="Undated"))
    found = recent_games(library, Filter(player="Ana"), position_after("e4 c5"))
    assert [game.date % 100 for game in found] == [8, 7, 6, 5, 4, 3, 2, 2, 1, 1]
    assert {game.date for game in recent_games(library, Filter(), position_after("e4"))} == {2021_01_01}
