"""Praise, the answer to "Why?", and the idea of a hint, with Stockfish."""

import pytest

from frontend.coach.answering import answer
from frontend.coach.hints import idea_of
from frontend.coach.praise import praise
from frontend.coach.reasons import Merit
from frontend.coach.wording import reasons_text
from frontend.evaluation.judging import judge_move
from tests.benchmarks.pogon import open_engine
from tests.coach.helpers import LIMIT, asking, notation, position, run
from tests.helpers import position_after

OPERA = "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5+ Nbd7 O-O-O Rd8 Rxd7 Rxd7"
OPERA += " Rd1 Qe6 Bxd7+ Nxd7 Qb8+"
ENGLUND = "d4 e5 dxe5 Nc6 Nf3 Qe7 Bf4 Qb4+ Bd2 Qxb2 Nc3"


@pytest.fixture(scope="module")
def search():
    with open_engine("stockfish") as engine:
        yield asking(engine)


@pytest.mark.parametrize(
    ("moves", "share", "merit", "words"),
    [
        (OPERA, 0.5, Merit.SACRIFICE, "Qb8+ gives up the queen on b8"),
        ("e4 e6 d4 d5 e5 c5 Bg5 Qxg5", 0.9, Merit.CHANCE, "Here Qxg5 takes the bishop on g5"),
        (ENGLUND, 0.3, Merit.ONLY_MOVE, "Every move but Nc3"),
        (ENGLUND, 0.9, None, ""),
        ("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6", 0.1, None, ""),
        ("e4 e5 Nf3 Nc6 Bc4 Bc5 Bxf7+", 0.1, None, ""),
        ("e4 e5 Nf3", 0.1, None, ""),
    ],
    ids=["sacrifice", "chance", "only move", "one that all find", "recapture", "unsound sacrifice", "ordinary"],
)
def test_praise_is_earned(search, moves, share, merit, words):
    tried = position_after(moves)
    judged, earlier = (run(judge_move(one, LIMIT), search) for one in (tried, tried.parent))
    found = run(praise(judged, earlier, share, LIMIT), search)
    assert (found and found.merit) == merit and words in reasons_text(found.reasons if found else [], notation())


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        ("e4 e5 Qh5 Nc6 Bc4", "Bc4 threatens mate, beginning on f7."),
        ("e4 e5 Qh5 Nc6 Bc4 g6", "g6 stops the threat of mate. g6 threatens to win the queen on h5."),
        ("e4 d5 exd5 Qxd5", "Here Qxd5 takes back the pawn on d5."),
        ("d4", "There is no tactic behind it."),
    ],
)
def test_why_says_what_a_good_move_does(search, moves, words):
    found = run(answer(position_after(moves), LIMIT), search)
    assert found.judgement is None and words in reasons_text(found.reasons, notation())


@pytest.mark.parametrize(
    ("fen", "line", "idea"),
    [
        ("r3k3/p7/8/1N6/8/8/P7/6K1 w - - 0 1", "b5c7 e8d7 c7a8", "Look for a fork"),
        ("6k1/5ppp/8/8/8/8/8/4R1K1 w - - 0 1", "e1e8", "mate on the back rank"),
        ("4k3/8/8/8/1b6/2N5/8/6K1 w - - 0 1", "c3d5", "in danger"),
    ],
)
def test_a_hint_begins_with_the_idea(fen, line, idea):
    assert idea in str(idea_of(position(fen).line(line.split())))
