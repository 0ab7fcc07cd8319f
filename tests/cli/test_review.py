"""`poteza review --json`, with real engines and the real model of people."""

import json

import pytest

from frontend.study.figures import estimates_of, risk_of
from tests.helpers import list_engines, poteza, program, unruly
from tests.study.test_verdict import games_in

MATE = '[WhiteElo "1900"]\n[BlackElo "800"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n'
OPERA = """1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 9. Bg5 b5
10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0\n\n"""
KEYS = {"move", "judgement", "best", "reasons", "likeliest", "likelihood", "blunder_risk"}


def review(text, *flags, engine="stockfish"):
    done = poteza("review", "-", "--engine", program(engine), "--depth", 8, *flags, input=text)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout) if "--json" in flags else done.stdout


def test_every_move_has_its_figures_at_its_players_rating():
    missed = MATE.replace("Qxf7# 1-0", "d3 *")
    mate, miss, empty = review(f'{MATE}{missed}[White "Nobody"]\n\n*', "--json")
    assert [move["rating"] for move in mate["moves"]] == [1900, 800] * 3 + [1900] and empty["moves"] == []
    for move in mate["moves"]:
        assert move.keys() >= KEYS and move["best"] and move["likeliest"]
        assert 0 < move["likelihood"] <= 1 and 0 <= move["blunder_risk"] <= 1
    blunder = mate["moves"][5]
    assert (blunder["move"], blunder["judgement"]) == ("g8f6", "blunder") and 0 < blunder["found_by"] < 1
    assert blunder["reasons"] == [
        {"motif": "mate", "missed": False, "line": ["h5f7"], "text": "Now Qxf7# is mate."},
        {"motif": "ignoredThreat", "missed": False, "line": ["h5f7"], "text": "Nf6 ignores the threat of Qxf7#."},
    ]
    assert (mate["moves"][6]["judgement"], mate["moves"][6]["merits"][0]["text"]) == ("chance", "Here Qxf7# is mate.")
    assert (True, ["h5f7"]) in [(one["missed"], one["line"]) for one in miss["moves"][6]["reasons"]]
    assert (mate["model"], mate["played_at"]) == ("Own", {"first": None, "second": None})
    (strong,) = review(MATE, "--json", "--rating", 2400)
    assert {move["rating"] for move in strong["moves"]} == {2400}
    assert strong["moves"][5]["blunder_risk"] < blunder["blunder_risk"]
    assert poteza("review", "-", "--rating", "strong").returncode == 2


def test_the_printed_game_keeps_the_same_figures_and_the_next_review_replaces_them():
    (report,), printed = review(OPERA, "--json", "--rating", 1200), review(OPERA, "--rating", 1200)
    (game,) = games_in(printed)
    assert report["moves"][22]["move"] == "e1c1" and report["moves"][22]["likelihood"] > 0
    assert [one and one._asdict() for one in estimates_of(game)] == list(report["played_at"].values())
    assert estimates_of(game)[0].margin > 0 and not any(node.notes.text for node in game.main_line)
    risks = [risk_of(node).chance for node in game.main_line[:-1]]
    assert risks == pytest.approx([move["blunder_risk"] for move in report["moves"]], abs=0.006)
    assert review(printed, "--rating", 2000) == review(OPERA, "--rating", 2000) != printed


def test_in_chess960_the_king_takes_its_rook():
    text = '[Variant "Chess960"]\n[FEN "1r2k2r/pppppppp/8/8/8/8/PPPPPPPP/1R2K2R w HBhb - 0 1"]\n\n1. O-O O-O-O *'
    moves = review(text, "--json")[0]["moves"]
    assert [move["move"] for move in moves] == ["e1h1", "e8b8"] and all(move["likelihood"] for move in moves)


def test_a_null_move_and_play_after_a_dead_position_are_reviewed():
    dead = '[FEN "4k3/8/8/8/8/8/8/4KN2 w - - 0 1"]\n\n1. Ne3 Ke7 *'
    passed, drawn = review(f'[White "A"]\n\n1. e4 -- 2. d4 *\n\n{dead}', "--json")
    assert [bool(move["likelihood"]) for move in passed["moves"] + drawn["moves"]] == [True, False, True, True, True]


def test_shogi():
    pytest.importorskip("rsshogi", reason="needs the shogi extra")
    text = "手合割：平手\n1 ７六歩(77)\n2 ３四歩(33)\n3 ６八銀(79)\n"
    last = review(text, "--json", engine="fairy-stockfish")[0]["moves"][-1]
    assert (last["move"], last["judgement"], last["reasons"][0]["motif"]) == ("7i6h", "blunder", "hangingPiece")
    assert last["reasons"][0]["line"][0] == "2b8h+" and last["likelihood"] > 0 and last["found_by"] > 0


def test_an_engine_that_fails_leaves_a_whole_list(home):
    list_engines(home, unruly("crash"))
    done = poteza("review", "-", "--json", "--engine", "crash", input=MATE * 2)
    moves = [move for game in json.loads(done.stdout) for move in game["moves"]]
    assert done.returncode == 1 and len(moves) == 14 and all(move.keys() >= KEYS for move in moves)
