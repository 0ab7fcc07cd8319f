"""The endgames' goals, the exact knowledge of king and pawn, and the day's ration."""

import contextlib
import random

import chess
import pytest

from frontend.evaluation.evaluation import Evaluation, Line
from frontend.game.score import Score
from frontend.message import PotezaError
from frontend.protocols.messages import Limit
from frontend.training import ration
from frontend.training.cards import Card, Grade, Kind
from frontend.training.daily import DailyExercises
from frontend.training.endgame_goals import Slip, best_move, is_reached, slip_in
from frontend.training.endgames import ENDGAME_OF, ENDGAMES, Goal
from frontend.training.exercises import Step, todays_exercises
from frontend.training.king_and_pawn import is_king_and_pawn, moves_to_promote
from frontend.training.puzzles import Puzzles
from frontend.training.schedule import DAY
from tests.helpers import CHESS, public
from tests.training.helpers import cards


def at(fen):
    return CHESS.read_position(f"{fen} - - 0 1")


def test_king_and_pawn_and_the_goals_agree_with_the_tablebase():
    tablebase, rng, results = CHESS.open_tablebase(str(public("syzygy"))), random.Random(1), []
    while len(results) < 1000:
        board = chess.Board(None)
        board.turn = rng.random() < 0.5
        pieces = map(chess.Piece.from_symbol, "Kk" + rng.choice("Pp"))
        board.set_piece_map(dict(zip(rng.sample(range(64), 3), pieces, strict=True)))
        if not board.status():
            position = CHESS.read_position(board.fen())
            results.append(moves_to_promote(position) is not None)
            assert results[-1] == bool(tablebase.result(position)), board.fen()
    known = [(one, result) for one in ENDGAMES if (result := tablebase.result(one.start)) is not None]
    assert len(known) > 20 and all(result == (0 if one.goal is Goal.DRAW else 2) for one, result in known)


@pytest.mark.parametrize("endgame", [one for one in ENDGAMES if is_king_and_pawn(one.start)], ids=lambda one: one.name)
def test_exact_play_reaches_the_goal_in_time(endgame):
    position, side = endgame.start, endgame.start.side
    while is_king_and_pawn(position) and not position.outcome() and position.turns < endgame.moves:
        position = position.after(best_move(Evaluation(position)))
    if endgame.goal is Goal.DRAW:
        assert position.material_lead(side) >= -1 and not (is_king_and_pawn(position) and moves_to_promote(position))
    else:
        assert position.material_lead(side) >= 5 and not position.outcome()


@pytest.mark.parametrize(
    ("name", "fen", "expected"),
    [
        ("lucena", "1Q6/4k3/8/1K6/1R6/8/8/r7 w", True),
        ("lucena", "1Q6/4k3/8/1K6/7R/8/8/1r6 w", False),  # The new queen is skewered.
        ("lucena", "8/4k3/8/1K6/1R6/8/8/8 w", True),
        ("breakthrough", "Q7/8/7k/8/8/8/p7/7K w", False),  # Black is about to promote too.
        ("centre pawn", "8/K5Q1/8/8/8/8/3pk3/8 w", False),
        ("rook cuts off", "K7/8/8/8/8/8/5k2/1R4n1 w", False),
        ("queen", "7k/5Q2/6K1/8/8/8/8/8 b", False),
        ("bishop's pawn", "8/8/8/6K1/8/8/2Q5/k7 b", True),
    ],
)
def test_a_goal_is_judged_on_the_board(name, fen, expected):
    assert is_reached(ENDGAME_OF[name], at(fen), ENDGAME_OF[name].start.side) is expected


def slip(name, moves, scores, tablebase=None):
    """The scores are White's, by the number of plies."""

    def found(position):
        score = Score(scores[len(position.history()[1])]).seen_by(position.side)
        return Evaluation(position, lines=(Line(score, ()),))

    tried = ENDGAME_OF[name].start.line(moves.split())[-1]
    steps, answers = slip_in(ENDGAME_OF[name], tried, found(tried), Limit(depth=1), tablebase), None
    try:
        while True:
            answers = [found(one.position) for one in steps.send(answers)]
    except StopIteration as stop:
        return stop.value


@pytest.mark.parametrize("place", [0, 6, 57], ids=["magic number", "list of pieces", "tree of symbols"])
def test_a_damaged_table_is_named_and_an_endgame_goes_on_without_it(tmp_path, place):
    table = bytearray((public("syzygy") / "KRvK.rtbw").read_bytes())
    table[place] ^= 0xFF
    (tmp_path / "KRvK.rtbw").write_bytes(table)
    with pytest.raises(PotezaError, match=r"KRvK .* is damaged"):
        CHESS.open_tablebase(str(tmp_path)).result(at("6k1/8/8/8/8/8/8/R3K3 w"))
    move = next(one.move for one in ENDGAME_OF["rook"].start.gestures())
    assert slip("rook", move, [500, 500], CHESS.open_tablebase(str(tmp_path))) is None


def test_a_slip_is_certain_only_where_the_result_is_known():
    assert slip("opposition", "d4d5", [900, 900]) == Slip(True) and not slip("opposition", "d4e5", [0, 0])
    assert slip("lucena", "c1c8", [400, 0]) == Slip(False) and not slip("lucena", "c1d1", [400, 150])
    assert slip("lucena", "c1c3 a2a1 c3c1", [400, 0, 0, 0]) == Slip(False, is_by_last_move=False)
    # An engine that misjudges a fortress from the start proves nothing by its high score.
    assert not slip("bishop's pawn", "b1a1", [900, 1000]) and slip("bishop's pawn", "b1c1", [900, 1500])


def sitting(deck, grade=lambda exercise: Grade.GOOD, game="chess"):
    """Returns the initials of the kinds that today's queue asks."""
    kinds = ""
    with contextlib.closing(Puzzles()) as store:
        for exercise in DailyExercises(deck, lambda: store, game).among(todays_exercises(deck)):
            exercise.grade(Step(""), grade(exercise))
            kinds += exercise.kind.value[0]
    return kinds


def test_a_first_day_mixes_puzzles_and_endgames_which_come_back_like_other_cards(deck):
    assert ration.ration_of(deck, "chess").size == 10
    assert sitting(deck) == "pppepppepp" and sitting(deck) == ""
    assert [card.details["name"] for card in deck.cards()] == ["two rooks", "outrun"]
    assert {card["kind"] for card in cards()} == {"endgame"}
    deck.now.time += 9 * DAY
    failed = iter([Grade.AGAIN])
    assert sitting(deck, lambda exercise: next(failed, Grade.GOOD)) == "eepppepppeppe" and deck.count(Kind.ENDGAME) == 4


def test_the_ration_is_not_forced_on_one_who_has_a_repertoire(deck):
    deck.put([(Card.of(Kind.REPERTOIRE, CHESS.start(), ["e2e4"]), 1)])
    assert ration.ration_of(deck, "chess").size == 0
    ration.set_wanted(deck, True)
    assert ration.ration_of(deck, "chess").size == 10 and ration.ration_of(deck, "shogi") == (8, [])
