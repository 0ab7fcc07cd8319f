"""The model of people: its forecasts, how it is calibrated, and how Pogon chooses a model and keeps a person's pace."""

import json
import random
import statistics
import threading

import chess
import numpy as np
import pytest

from frontend.evaluation.forecast import MAIA, OWN
from frontend.evaluation.forecast_records import Asked
from frontend.game.score import Score
from frontend.pogon.go import Go
from frontend.pogon.pace import thinking_share
from frontend.pogon.people.forecasting import Forecasting
from frontend.pogon.timing import SearchControl
from frontend.pogon.training.calibrate import fit_choices
from tests.helpers import LONG, program
from tests.pogon.test_pogon import talk
from tests.pogon.test_policy import board_after, install_maia, run_module

AT_1500 = "setoption name UCI_LimitStrength value true\nsetoption name UCI_Elo value 1500\n"
SCHOLARS_MATE_THREAT = "e4 e5 Bc4 Nc6 Qh5"


@pytest.fixture(params=[MAIA, OWN])
def model(request, home, compiled):
    if request.param == MAIA:
        install_maia(home)
    return request.param


def answer(moves, ratings=(1500,), fen=chess.STARTING_FEN, game="chess", forecasting=None):
    played = tuple(move.uci() for move in board_after(moves, fen).move_stack) if moves else ()
    return (forecasting or Forecasting(print)).answer(Asked(game, fen, played, ratings))


def test_the_installed_model_answers_for_chess_but_not_for_chess960(model):
    assert answer("e4").model == model
    assert answer("", fen="bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w KQkq - 0 1", game="chess960").model == OWN


def test_stronger_people_allow_a_mate_less_often(model):
    found = answer(SCHOLARS_MATE_THREAT, (400, 1000, 1600, 2500))
    knight = found.moves.index("g8f6")
    assert found.scores[knight] == Score(-1, mate=True)
    shares = [one[knight] for one in found.shares]
    assert shares == sorted(shares, reverse=True) and found.risks == sorted(found.risks, reverse=True)
    assert shares[0] > 3 * shares[-1]


def test_a_threat_is_riskier_than_a_recapture_and_a_forced_move_has_no_risk(model):
    assert answer(SCHOLARS_MATE_THREAT, (800,)).risks[0] > 3 * answer("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6", (800,)).risks[0]
    forced = answer("e4 f5 Qh5")
    assert (forced.moves, forced.shares, forced.risks) == (["g7g6"], [[1]], [0])
    assert answer(SCHOLARS_MATE_THREAT + " Nf6 Qxf7").shares == [[]]


def test_a_forecast_depends_on_neither_earlier_questions_nor_the_other_ratings(model):
    alone, forecasting = answer("d4 d5 c4 e6 Nc3"), Forecasting(print)
    answer("d4 d5 c4 e6", forecasting=forecasting)
    together = answer("d4 d5 c4 e6 Nc3", (900, 1500), forecasting=forecasting)
    assert (together.scores, together.shares[1], together.risks[1]) == (alone.scores, alone.shares[0], alone.risks[0])


def test_a_wild_position_still_gives_every_move_a_share(compiled):
    fen = "qqq1k1qq/1qq3qq/8/3rr3/3RR3/8/1QQ3QQ/QQQ1K1QQ w - - 0 1"
    found = answer("", fen=fen)
    assert len(found.moves) == chess.Board(fen).legal_moves.count() and sum(found.shares[0]) == pytest.approx(1)


def test_a_declined_promotion_has_a_share_in_a_mating_problem(compiled):
    pytest.importorskip("rsshogi")
    found = answer("", fen="4k4/9/4P4/9/9/9/9/9/9 b G2r2b3g4s4n4l17p 1", game="shogi")
    assert found.shares[0][found.moves.index("5c5b+")] > found.shares[0][found.moves.index("5c5b")] > 0


def test_the_fit_finds_the_weights_that_made_the_choices():
    rng, weights = np.random.default_rng(1), np.array([1.5, -0.5])
    options = list(rng.normal(size=(3000, 5, 2)))
    chosen = [int(np.argmax(one @ weights + rng.gumbel(size=5))) for one in options]
    assert fit_choices(options, chosen) == pytest.approx(weights, abs=0.1)


def test_calibrating_writes_weights_for_both_models(compiled, home, tmp_path):
    install_maia(home)
    moves = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. c3 Nf6 5. d4 exd4 6. cxd4 Bb4+ 7. Nc3 Nxe4 8. O-O Bxc3 9. d5 Bf6 *"
    (tmp_path / "games.pgn").write_text(f'[WhiteElo "1500"]\n[BlackElo "1700"]\n\n{moves}\n', "utf-8")
    run_module("calibrate", "games.pgn", "--engine", program("stockfish"), "--out=weights.json", cwd=tmp_path)
    weights = json.loads((tmp_path / "weights.json").read_text("utf-8"))
    assert weights[MAIA]["of_moves"][0] > 0 and weights[OWN]["of_moves"][0] > 0 and weights[MAIA] != weights[OWN]


def test_maia_that_is_asked_for_but_missing_is_named():
    said = talk(f"uci\n{AT_1500}setoption name Model value Maia\nposition startpos\ngo depth 9\n")
    assert "the add-on Maia is not installed" in said and "bestmove (none)" in said


def test_the_own_model_plays_without_reading_maia(home):
    (home / "add-ons/maia").mkdir(parents=True)
    assert "is missing or damaged" in talk(f"uci\n{AT_1500}position startpos\ngo depth 9\n")
    said = talk(f"uci\n{AT_1500}setoption name Model value Own\nposition startpos\ngo depth 9\n")
    assert "ERROR" not in said and "bestmove (none)" not in said


def test_a_hard_choice_takes_longer_than_an_obvious_one_or_an_opening_move():
    random.seed(1)

    def usual(logits, turns):
        return statistics.median(thinking_share(logits, turns) for _ in range(200))

    assert usual([0] * 8, 20) > 3 * max(usual([9, 0, 0], 20), usual([0] * 8, 1))


@pytest.mark.parametrize(
    ("go", "longest"),
    [(Go(wtime=2000), 0.3), (Go(wtime=600_000), 40), (Go(movetime=1000), 1), (Go(byoyomi=20_000, movetime=20_000), 9)],
)
def test_a_persons_pace_keeps_within_the_time(go, longest, monkeypatch):
    control, waits = SearchControl(go, False), []
    monkeypatch.setattr(control._stopping, "wait", waits.append)
    control.linger(3)
    assert longest / 3 - control.elapsed < waits[0] <= longest


def test_stop_ends_a_persons_pace():
    control = SearchControl(Go(depth=9), False)
    lingering = threading.Thread(target=control.linger, args=(1000,), daemon=True)
    lingering.start()
    control.stop()
    lingering.join(LONG / 1000)
    assert not lingering.is_alive()
