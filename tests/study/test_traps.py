"""The steps that find traps, driven with given shares and scores."""

import pytest

from frontend.evaluation.accuracy import Judgement
from frontend.evaluation.evaluation import Evaluation, Line
from frontend.evaluation.forecast import OWN, Choice, Forecast, Question
from frontend.game.score import Score
from frontend.message import PotezaError
from frontend.study.popular_moves import popular_moves
from frontend.study.trap_search import TrapFinder
from frontend.study.traps import CLOSE_LOOK, PROOF
from tests.helpers import CHESS


def name_of(position):
    return f"{name_of(position.parent)} {position.notation}".strip() if position.parent else ""


class World:
    """Positions go by their moves. A score is White's, and holds for all that follows unless another is given.

    `proofs` overrule `scores` in the longer searches. People play the engine's move wherever `shares` are silent.
    """

    def __init__(self, scores, shares, proofs=None, depth=20):
        self.scores, self.shares, self.proofs, self.depth = scores, shares, proofs or {}, depth
        self.requests = []

    def value(self, name, scores):
        return scores[name] if name in scores else self.value(name.rpartition(" ")[0], scores) if name else 0

    def ranked(self, position, scores):
        """The legal moves, the best first. Of equals, those that lead to a named position come first."""
        named, sign = " | ".join([*self.scores, *self.shares]), -1 if position.side else 1
        names = {one.move: name_of(position.after(one.move)) for one in position.gestures()}
        return sorted(names, key=lambda move: (-sign * self.value(names[move], scores), names[move] not in named, move))

    def answer(self, asked):
        position, name = asked.position, name_of(asked.position)
        if isinstance(asked, Question):
            shares = {position.read_move(move): share for move, share in self.shares.get(name, {}).items()}
            shares = shares or {self.ranked(position, self.scores)[0]: 1}
            choices = tuple(Choice(move, share, Score(0)) for move, share in shares.items())
            return [Forecast(position, asked.ratings[0], OWN, choices, 0)]
        self.requests.append(asked)
        scores = self.scores | (self.proofs if asked.limit.seconds >= PROOF.seconds and asked.lines == 1 else {})
        best, score = self.ranked(position, scores)[0], Score(self.value(name, scores)).seen_by(position.side)
        return Evaluation(position, "Given", (Line(score, (best,), self.depth),), best)

    def run(self, steps):
        answers = None
        try:
            while True:
                answers = [self.answer(asked) for asked in steps.send(answers)]
        except StopIteration as stop:
            return stop.value

    def traps(self, deeper_seconds=600):
        found = self.run(TrapFinder(CHESS.start(), 1200, lambda progress: None).steps(deeper_seconds))
        return [(name_of(trap.falls[0].after.position), round(trap.overall_share, 2)) for trap in found]


SHARES = {"": {"e4": 0.7, "d4": 0.3}, "e4": {"f5": 0.4, "e5": 0.35, "g5": 0.25}}
SCORES = {"e4 f5": 300, "e4 g5": 200}


def test_a_trap_has_its_wrong_replies_their_punishment_and_the_defence():
    world = World(SCORES | {"e4 f5 exf5": 301}, SHARES | {"e4 e5": {}})
    (trap,) = world.run(TrapFinder(CHESS.start(), 1200, lambda progress: None).steps())
    assert [name_of(one) for one in trap.path] == ["e4"] and trap.share == pytest.approx(0.65)
    assert [(share, after.position.notation) for share, after in trap.falls] == [(0.4, "f5"), (0.25, "g5")]
    assert name_of(trap.falls[0].after.line[0]) == "e4 f5 exf5" and name_of(trap.defended.line[0]) == "e4 e5"
    assert len(trap.falls[0].after.line) == len(trap.defended.line) == 3  # The engine gave one move at a time.


@pytest.mark.parametrize(
    ("scores", "proofs", "found"),
    [
        ({"e4": -80}, {}, []),
        ({}, {"e4": -80}, []),
        ({}, {"e4 f5": 60}, []),
        ({}, {"e4 g5": 60}, [("e4 f5", 0.4)]),
        ({"": -900, "e4 f5": -200, "e4 g5": -200}, {}, []),
        ({"": -900, "e4 f5": 0, "e4 g5": 0}, {}, [("e4 f5", 0.65)]),
    ],
    ids=["unsound", "unsound on a closer look", "too few left", "one reply cleared", "still lost", "a swindle"],
)
def test_only_what_the_engine_confirms_is_claimed(scores, proofs, found):
    assert World(SCORES | scores, SHARES, proofs).traps() == found


@pytest.mark.parametrize(("before", "after", "is_trap"), [(20, 120, True), (20, 90, False), (-60, 40, False)])
def test_a_bad_inaccuracy_counts_if_it_leaves_its_player_clearly_worse(before, after, is_trap):
    world, shown = World({"": before, "e4 f5": after}, SHARES), []
    assert world.traps() == [("e4 f5", 0.4)] * is_trap
    world.run(popular_moves(CHESS.start().after("e2e4"), 1200, True, lambda _, moves: shown.append(moves)))
    assert (shown[-1][0].judgement, shown[-1][0].is_fall) == (Judgement.INACCURACY, is_trap)


@pytest.mark.parametrize(("closer", "found"), [(130, [("e4 f5", 0.7)]), (60, [])])
def test_a_longer_search_decides_a_close_call_about_the_reply_of_most_people(closer, found):
    world = World({"e4 f5": 80}, SHARES | {"e4": {"f5": 0.7, "e5": 0.3}})
    answer = world.answer

    def looking_closer(asked):
        world.proofs = {"e4 f5": closer} if getattr(asked, "limit", None) == CLOSE_LOOK else {}
        return answer(asked)

    world.answer = looking_closer
    assert world.traps() == found


def test_a_defence_that_fails_too_is_no_defence():
    position = CHESS.start().after("e2e4")
    lost = {name_of(position.after(one.move)): 300 for one in position.gestures()} | {"e4 e5": 290}
    assert World(SCORES, SHARES, lost).traps() == []


def test_a_trap_two_moves_on_counts_only_those_who_get_there():
    shares = {"": {"e4": 1}, "e4": {"e5": 0.8, "c5": 0.2}, "e4 e5 Nf3": {"Nc6": 0.75, "d6": 0.25}}
    shares["e4 e5 Nf3 Nc6 Bc4"] = {"f6": 0.5, "Bc5": 0.5}
    world = World({"e4 e5 Nf3 Nc6 Bc4 f6": 300}, shares)
    assert world.traps() == [("e4 e5 Nf3 Nc6 Bc4 f6", 0.3)]
    assert world.traps(deeper_seconds=1e-9) == []
    world.proofs = {"e4": -35, "e4 e5 Nf3": -70}  # Each move is sound, but not both together.
    assert world.traps() == []


def test_a_sacrifice_that_the_short_search_overlooks_is_tried():
    world = World({"e4 e5 Nf3 Nc6 Nxe5 f6": 300}, {"e4 e5 Nf3 Nc6 Nxe5": {"f6": 0.6, "Nxe5": 0.4}})
    position = CHESS.start().line(["e2e4", "e7e5", "g1f3", "b8c6"])[-1]
    world.shares["e4 e5 Nf3 Nc6"] = {"Bb5": 0.5, "Bc4": 0.2, "d4": 0.1, "Nc3": 0.1, "c3": 0.1, "Nxe5": 0}
    world.scores["e4 e5 Nf3 Nc6 Bb5"] = 10
    (trap,) = world.run(TrapFinder(position, 1200, lambda progress: None).steps(1e-9))
    assert trap.path[0].notation == "Nxe5"


def test_moves_that_leave_the_same_trap_give_one_result():
    shares = {"": {"a3": 0.5, "h3": 0.5}, "a3": {"f6": 0.6, "e5": 0.4}, "h3": {"f6": 0.7, "e5": 0.3}}
    scores = {"a3 f6": 300, "h3 f6": 300, "a3 f6 e4": 301, "h3 f6 e4": 301}
    assert World(scores, shares).traps() == [("h3 f6", 0.7)]


def test_a_shallow_search_is_given_more_time_before_it_proves_anything():
    for depth, longest in ((20, False), (3, True)):
        (world := World(SCORES, SHARES, depth=depth)).traps()
        assert any(request.limit.seconds > 1 for request in world.requests) == longest


def test_an_engine_without_scores_is_named():
    world = World({}, {})
    world.answer = lambda asked: Evaluation(asked.position, "Mute", (), "e2e4")
    with pytest.raises(PotezaError, match="Mute gives no scores"):
        world.traps()


def test_shares_come_before_any_search_and_both_kinds_of_trap_are_marked():
    shares = SHARES | {"": {"e4": 0.6, "g4": 0.33, "f3": 0.06, "h3": 0.01}}
    world, shown = World(SCORES | {"g4": -200, "f3": -200, "d4": 1}, shares), []
    world.run(popular_moves(CHESS.start(), 1200, True, lambda _, moves: shown.append((len(world.requests), moves))))
    assert shown[0][0] == 0 and [(one.share, one.assessed) for one in shown[0][1]][:2] == [(0.6, None), (0.33, None)]
    marks = [(one.reached.notation, one.judgement, one.is_fall, bool(one.trap), one.is_best) for one in shown[-1][1]]
    assert marks == [
        ("e4", None, False, True, False),
        ("g4", Judgement.BLUNDER, True, False, False),
        ("f3", Judgement.BLUNDER, False, False, False),
        ("d4", None, False, False, True),
    ]


def test_the_move_that_is_marked_as_best_has_the_best_score_on_show():
    world, shown = World({"a3": 20}, {"": {"e4": 0.5, "d4": 0.5}}), []
    answer = world.answer

    def changing_its_mind(asked):
        world.proofs = {"d4": 30} if asked.position.parent else {}
        return answer(asked)

    world.answer = changing_its_mind
    world.run(popular_moves(CHESS.start(), 1200, True, lambda _, moves: shown.append(moves)))
    assert [(one.reached.notation, one.is_best) for one in shown[-1]] == [("e4", False), ("d4", True)]


def test_no_move_is_faulted_against_a_score_that_no_move_reaches():
    first_moves = {name_of(CHESS.start().after(one.move)): 0 for one in CHESS.start().gestures()}
    world, shown = World(first_moves | {"": 300}, {"": {"e4": 0.5, "d4": 0.5}}), []
    world.run(popular_moves(CHESS.start(), 1200, True, lambda _, moves: shown.append(moves)))
    assert {(one.judgement, one.is_fall) for one in shown[-1]} == {(None, False)} and shown[-1][1].assessed
