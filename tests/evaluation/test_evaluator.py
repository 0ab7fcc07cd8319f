"""The evaluator shares engines and answers between all who ask."""

import sys
import zipfile

import pytest

from frontend.config.engine_list import BUILT_IN, EngineList, EngineSpec
from frontend.config.settings import Settings
from frontend.evaluation.evaluator import Evaluator
from frontend.evaluation.inquiry import Priority
from frontend.evaluation.steps import evaluate
from frontend.game.outcome import Side
from frontend.message import Message, PotezaError
from frontend.play.engine_factory import EngineFactory
from frontend.play.engine_service import EngineService
from frontend.protocols.messages import Limit, Request
from frontend.rules.formats import write_game
from frontend.study.outlook import foresee
from frontend.study.review import Review
from frontend.training.mining import mine
from tests.helpers import CHESS, LONG, installed, only_on, poteza
from tests.study.test_verdict import games_in

GAME = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O *"
QUICK = Limit(depth=6)


class Session:
    """Stands for one run of Poteza."""

    def __init__(self, qtbot, concurrency):
        self.qtbot, self.stockfish = qtbot, installed("stockfish")
        self.service = EngineService(EngineFactory(Settings(), EngineList()))
        self.evaluator = Evaluator(self.service, concurrency)

    @property
    def searches(self):
        return [sum(" go " in line for line in engine.log) for engine in self.service.purposes]

    def run(self, steps, engine=None):
        ends = []
        self.evaluator.start(steps, "Test", ends.append, ends.append, engine=engine or self.stockfish)
        self.qtbot.waitUntil(lambda: bool(ends), timeout=LONG)
        return ends[0]

    def review(self):
        review = Review(self.evaluator, games_in(GAME)[0], QUICK, (1500, 1500), self.stockfish)
        self.qtbot.waitSignal(review.done, timeout=LONG).wait()
        review.annotate()
        self.evaluator.close()
        return write_game(review.game)


@pytest.fixture
def session(qtbot):
    made = []
    yield lambda concurrency=1: made.append(Session(qtbot, concurrency)) or made[-1]
    for one in made:
        one.evaluator.close()


def test_a_second_review_and_mining_search_nothing(session):
    first, second = session(), session()
    assert first.review() == second.review() and len(first.searches) == 1 and first.searches[0] >= 17
    findings = second.run(mine(games_in(GAME)[0], Side.FIRST, Limit(5, 1)))
    assert findings.accuracy > 50 and second.searches == []


def test_two_engines_share_a_review_and_find_what_one_finds(session, monkeypatch, tmp_path):
    alone = (one := session(1)).review()
    monkeypatch.setenv("POTEZA_HOME", str(tmp_path / "other"))
    both = session(2)
    assert both.review() == alone and len(both.searches) == 2 and sum(both.searches) == sum(one.searches)


def test_one_warm_engine_answers_question_after_question(session):
    one, pids = session(), set()
    for move in ("e2e4", "d2d4"):
        assert one.run(evaluate(Request(CHESS.start().after(move), QUICK))).depth == 6
        pids |= {engine.pid for engine in one.service.purposes}
    assert one.searches == [2] and len(pids) == 1 and not one.service.has_loans
    one.service.recall_all()
    assert not any(engine.pid for engine in one.service.purposes)


def test_what_the_user_waits_for_overtakes_work_in_the_background(session, qtbot):
    one, order = session(), []

    def batch(first):
        gestures = (position := CHESS.start().after(first)).gestures()[:6]
        yield [Request(position.after(gesture.move), Limit(seconds=0.02)) for gesture in gestures]

    for priority, move in ((Priority.LATER, "e2e4"), (Priority.SOON, "d2d4")):
        one.evaluator.start(
            batch(move), "Test", lambda _, p=priority: order.append(p), order.append, priority, one.stockfish
        )
    qtbot.waitUntil(lambda: len(order) == 2, timeout=LONG)
    assert order == [Priority.SOON, Priority.LATER] and one.searches == [12]

    slow = evaluate(Request(CHESS.start(), Limit(seconds=600)))
    one.evaluator.start(slow, "Test", order.append, lambda _: None, Priority.SOON, one.stockfish)
    assert one.run(evaluate(Request(CHESS.start().after("c2c4"), QUICK))).move and len(order) == 2


def test_the_ban_stops_work_and_covers_stored_scores(session):
    one, start, ends = session(), CHESS.start(), []
    one.run(evaluate(Request(start, QUICK)))
    one.evaluator.start(evaluate(Request(start, QUICK)), "Test", ends.append, ends.append, engine=one.stockfish)
    one.service.set_ban(Message("No help."))
    one.qtbot.wait(0)
    assert ends == [None] and one.evaluator.known([start], one.stockfish) == [None]
    with pytest.raises(PotezaError, match="No help"):
        one.run(evaluate(Request(start, QUICK)))
    one.service.set_ban(None)
    assert one.evaluator.known([start], one.stockfish)[0].depth == 6


@only_on(sys.platform == "linux", "the cache's folder is set by XDG_CACHE_HOME")
def test_what_pogon_finds_while_it_compiles_is_not_kept(session, compiled, monkeypatch, tmp_path):
    request = Request(CHESS.start(), Limit(depth=1), lines=1)
    for is_compiled in (False, True):
        with monkeypatch.context() as patch:
            if not is_compiled:
                patch.setenv("XDG_CACHE_HOME", str(tmp_path / "empty"))
            evaluator = (one := session()).evaluator
            assert one.run(evaluate(request), BUILT_IN).lines
            assert bool(evaluator.known([request.position], BUILT_IN)[0]) == is_compiled
            evaluator.close()


@only_on(sys.platform == "linux", "the cache's folder is set by XDG_CACHE_HOME")
def test_what_a_review_foresees_while_pogon_compiles_is_not_kept(session, compiled, monkeypatch, tmp_path):
    moves = games_in(GAME)[0].main_line[1:2]
    for is_compiled in (False, True):
        with monkeypatch.context() as patch:
            if not is_compiled:
                patch.setenv("XDG_CACHE_HOME", str(tmp_path / "empty"))
            store, found = (one := session()).evaluator.store, {}
            one.run(foresee(moves, (1500, 1500), store, found.__setitem__))
            is_asked_again = bool(next(foresee(moves, (1500, 1500), store, found.__setitem__), None))
            assert found and is_asked_again != is_compiled
            one.evaluator.close()


def test_an_engine_that_fails_is_named_and_started_once(session):
    one = session(4)
    problem = one.run(mine(games_in(GAME)[0], Side.FIRST, QUICK), EngineSpec("Gone", ("./gone",)))
    assert "Gone" in str(problem) and len(one.searches) == 1 and not one.service.has_loans


def test_the_command_takes_a_concurrency_and_a_backup_leaves_the_store_out(home, tmp_path):
    installed("stockfish")
    (file := tmp_path / "game.pgn").write_text(GAME)
    assert "%eval" in poteza("review", file, "--depth", 2, "--concurrency", 2).stdout
    assert poteza("review", file, "--concurrency", 0).returncode == 2
    assert poteza("backup", tmp_path / "backup.zip").returncode == 0 and list(home.glob("evaluations/*.sqlite"))
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        assert not [name for name in backup.namelist() if "evaluations" in name]
