"""What the model of people adds to the training. No test depends on its exact shares."""

import contextlib
import random

import numpy as np
import pytest

from frontend.config.settings import Settings
from frontend.evaluation.forecast import MAIA, OWN, Choice, Forecast
from frontend.game.score import Score
from frontend.training import estimating, fit_difficulty, puzzles
from frontend.training.cards import Card, Grade, Kind
from frontend.training.difficulty import Description
from frontend.training.gaps import gaps
from frontend.training.puzzles import Puzzle, Puzzles, note_result, puzzle_rating
from tests.helpers import position_after, shared
from tests.library.helpers import add, pgn
from tests.stores import copy_home
from tests.training.helpers import answers, cards, refresh, train, use

BACK_RANK = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
EASY = f"{BACK_RANK} bm Ra8#;\n"
# Kasparov's rook sacrifice against Topalov, in 1999.
HARD = "b2r3r/k4p1p/p2q1np1/NppP4/3p1Q2/P4PPB/1PP4P/1K1RR3 w - - pv Rxd4 cxd4 Re7+ Kb6 Qxd4+ Kxa5 b4+ Ka4 Qc3;\n"


@pytest.fixture
def store():
    with contextlib.closing(Puzzles()) as store:
        yield store


def unrated(count, themes=""):
    return [Puzzle(f"p{number}", "chess", BACK_RANK, "", "a1a8", themes=themes) for number in range(count)]


def work(pieces, shares=lambda position, rating: {}):
    """Does the pieces with a stand-in for the model. Moves that `shares` does not name share the rest equally."""

    def foresee(position, rating):
        moves, named = dict.fromkeys(one.move for one in position.gestures()), shares(position, rating)
        rest = (1 - sum(named.values())) / max(1, len(moves) - len(named))
        return Forecast(position, rating, OWN, tuple(Choice(one, named.get(one, rest), Score(0)) for one in moves), 0)

    count = 0
    for piece in pieces:
        steps, sent, count = piece.steps(), None, count + piece.asks_the_model
        with contextlib.suppress(StopIteration):
            while True:
                sent = [[foresee(one.position, rating) for rating in one.ratings] for one in steps.send(sent)]
    return count


def mistake(deck, moves, answer, loss, elo="?"):
    details = {"played": "a2a3", "refutation": [], "game": moves, "ply": 3, "players": ["A", "B"], "lead_in": []}
    deck.rows(
        "INSERT INTO mined_games VALUES (?, 0, '', 80, ?, NULL)", moves, pgn("1. e4", WhiteElo=elo, BlackElo=2400)
    )
    deck.put([(Card.of(Kind.MISTAKE, position_after(moves), [answer], details), loss)])


def test_avoidable_mistakes_come_first_and_none_is_lost(deck, home):
    mistake(deck, "e4 e5", "g1f3", 60, elo=1850)
    mistake(deck, "d4 d5", "c2c4", 12)
    mistake(deck, "c4 c5", "b1c3", 30)
    assert answers(deck.queue()) == ["Nf3", "Nc3", "c4"]

    def shares(position, rating):
        return {"g1f3": 0.1, "c2c4": 0.7} if "3P4" in position.fen() else {"g1f3": 0.1, "b1c3": 0.45}

    assert work(estimating.mistakes_to_rate(deck, Settings()), shares) == 3
    mistake(deck, "f4 f5", "e2e4", 11)
    assert answers(deck.queue()) == ["c4", "e4", "Nc3", "Nf3"]
    assert [card.details.get("player_rating") for card in deck.queue()] == [1000, None, 1000, 1850]
    assert work(estimating.mistakes_to_rate(deck, Settings()), shares) == 1
    order = answers(deck.queue())
    (home / "add-ons/maia").mkdir(parents=True)
    assert work(estimating.mistakes_to_rate(deck, Settings()), shares) == 4 and answers(deck.queue()) == order
    assert {card.details["model"] for card in deck.cards()} == {MAIA}


def test_the_real_model_puts_a_missed_recapture_before_an_odd_move(deck):
    mistake(deck, "e4 e5 Nf3 Nc6", "h1g1", 50)
    mistake(deck, "e4 d5 exd5 Qxd5 Qf3 Qxf3", "g1f3", 20)
    easy, hard = cards("--due")
    assert easy["answers"] == ["g1f3"] and easy["found_by"] > 0.5 > hard["found_by"]
    assert easy["rating"] < hard["rating"] and easy["rated_by"] == "model"


def test_unrated_puzzles_are_rated_and_a_file_has_the_last_word(tmp_path):
    (epd := tmp_path / "a.epd").write_text(EASY + HARD)
    row = "6k1/p4ppp/8/8/8/8/8/R3R1K1 b - - 0 1,a7a6 e1e8"
    (table := tmp_path / "a.csv").write_text(f"PuzzleId,FEN,Moves,Rating\na,{row},\nb,{row},1500\n")
    for file in (epd, table):
        train("add", file, "--as", "puzzles")
    easy, hard, blank, real = cards()
    assert easy["rating"] < 1200 and hard["rating"] > 1700 and blank["rating"] < 1300 and real["rating"] == 1500
    assert [one["rated_by"] for one in (easy, hard, blank, real)] == ["model", "model", "model", "file"]
    table.write_text(f"PuzzleId,FEN,Moves,Rating\na,{row},1500\nb,{row},\n")
    assert "added: 0" in train("add", table, "--as", "puzzles").stdout
    assert [(one["rating"], one["rated_by"]) for one in cards()[2:]] == [(1500, "file")] * 2


def test_a_tsume_without_the_attackers_king_is_rated(store):
    pytest.importorskip("rsshogi")
    store.add([Puzzle("tsume", "shogi", "4k4/9/4P4/9/9/9/9/9/9 b G2r2b3g4s4n4l17p 1", "", "G*5b")])
    assert "Puzzles rated: 1" in train("rate").stdout
    assert store.named("tsume").is_estimate and store.named("tsume").rating < 1500


def test_a_huge_file_is_rated_only_as_far_as_it_is_needed(deck, store, monkeypatch):
    ratings = random.Random(1)

    def estimate(solution):
        yield []
        return ratings.randrange(1000, 1400)

    monkeypatch.setattr(estimating, "estimate_rating", estimate)
    monkeypatch.setattr(estimating, "PUZZLES_AT_ONCE", 50)
    store.add(unrated(1000, "fork"))
    assert store.choose(deck, "", ratings).rating is None
    assert work(estimating.puzzles_to_stock(store, deck, "pin")) == 0
    assert 10 <= work(estimating.puzzles_to_stock(store, deck, "fork")) < estimating.PUZZLES_AT_ONCE
    assert work(estimating.puzzles_to_stock(store, deck, "")) == 0
    assert max(int(one.name[1:]) for one in store.imported() if one.is_estimate) > 500
    chosen = store.choose(deck, "fork", ratings)
    assert chosen.is_estimate and abs(chosen.rating - puzzle_rating(deck)) < 150 and chosen.themes == "fork"
    store.rows("UPDATE puzzles SET rating = 2900 WHERE rating IS NOT NULL")
    monkeypatch.setattr(ratings, "randrange", lambda low, high: 2900)
    assert work(estimating.puzzles_to_stock(store, deck, "")) == estimating.PUZZLES_AT_ONCE


def test_all_are_rated_once_on_request(store, monkeypatch):
    monkeypatch.setattr(puzzles, "_DRAWN", 5)
    store.add(unrated(17))
    assert work(estimating.puzzles_to_rate(store)) == 17 and store.count_unrated() == 0
    store.rows("INSERT INTO themes VALUES ('#estimate', 17)")  # A recovery counts the marks among the themes.
    assert store.themes() == {"": 17}


def test_what_earlier_versions_stored_as_1500_is_rated_unless_a_file_said_so(deck, store):
    fen = "6k1/p4ppp/8/8/8/8/8/R3R1K1 b - - 0 1"
    rows = [(name, fen, "a7a6", "e1e8", rating, "mate") for name, rating in (("a", 900), ("real", 1500), ("b", 2000))]
    rows += [("blank", fen, "a7a6", "e1e8", 1500, ""), ("epd", BACK_RANK, "", "a1a8", 1500, "mate")]
    store.for_all("INSERT INTO puzzles VALUES (?, 'chess', ?, ?, ?, '', ?, ?)", rows)
    missed = store.named("epd").card()
    old_details = {name: value for name, value in missed.details.items() if name != "is_estimate"} | {"rating": 1500}
    deck.put([(missed._replace(details=old_details), 0)])
    assert work(estimating.missed_puzzles_to_rate(deck, lambda: store)) == 1
    assert work(estimating.puzzles_to_rate(store)) == 1 and store.count_unrated() == 0
    assert [one.name for one in store.imported() if one.is_estimate] == ["blank", "epd"]
    assert store.named("real").rating == 1500 and Puzzle(**deck.card(missed.key).details) == store.named("epd")


def test_the_released_folder_gets_its_estimates(tmp_path, monkeypatch):
    copy_home(shared("released/e2dc21b"), tmp_path / "old", monkeypatch)
    found = [card for card in cards() if card["kind"] != "repertoire"]
    assert {card["kind"] for card in found} == {"mistake", "puzzle"} and all(card["rated_by"] for card in found)


def test_an_unrated_puzzle_counts_as_an_even_match(deck):
    note_result(deck, unrated(1)[0], Grade.HARD)
    assert puzzle_rating(deck) == 1200


def test_the_model_ranks_gaps_where_the_library_is_silent(deck, library, tmp_path, home):
    def shares(position, rating):
        return {"c7c5": 0.5, "e7e5": 0.3, "e7e6": 0.2} if position.move == "e2e4" else {"b8c6": 0.9, "d7d6": 0.1}

    def ranked():
        asked = work(estimating.replies_to_foresee(deck, Settings()), shares)
        refresh(deck, library)
        return asked, [(gap.line[-1].notation, round(gap.likelihood, 2), gap.is_estimate) for gap in gaps(deck, 3)]

    use(deck, library, tmp_path / "white.pgn", "1. e4 e5 2. Nf3 *")
    assert gaps(deck, 3) == []
    assert ranked() == (2, [("c5", 0.5, True), ("Nc6", 0.27, True), ("e6", 0.2, True)])
    add(library, tmp_path, "".join(pgn("1. e4 e6", White=at) for at in range(5)))
    assert ranked() == (0, [("e6", 0.6, True), ("c5", 0.25, True), ("Nc6", 0.14, True)])
    add(library, tmp_path, "".join(pgn("1. e4 e5", White=at) for at in range(15)), into="More")
    assert ranked() == (0, [("Nc6", 0.68, True), ("e6", 0.25, False), ("d6", 0.08, True)])
    for rating, asked in ((1100, 0), (1900, 1)):
        (home / "settings.yaml").write_text(f"rating:\n  chess: {rating}")
        assert ranked()[0] == asked


def test_the_fit_finds_the_weights_although_the_hard_puzzles_are_cut_off():
    rng = np.random.default_rng(1)
    values = rng.uniform(0, 4, 600)
    ratings = 600 + 400 * values + rng.normal(0, 250, len(values))
    kept = (ratings > 400) & (ratings < 1600)
    descriptions = [Description(OWN, {"base": 1, "hard": value}) for value in values[kept]]
    assert np.polyfit(values[kept], ratings[kept], 1)[0] < 300
    assert 340 < fit_difficulty.fit(descriptions, ratings[kept].round().tolist())["hard"] < 460
