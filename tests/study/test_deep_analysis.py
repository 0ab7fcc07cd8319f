"""Deep analysis grows a tree, backs its scores up, and keeps it in the game."""

from pathlib import Path

import pytest

from frontend.document.document import GameDocument
from frontend.evaluation.steps import evaluate
from frontend.game.mending import replace_move
from frontend.game.notes import NO_NOTES
from frontend.game.score import Score
from frontend.game.tree import Game
from frontend.protocols.messages import Limit, Request
from frontend.rules import rules_for
from frontend.rules.files import open_source
from frontend.rules.formats import write_game
from frontend.study.deep_analysis import DeepAnalysis, Plan
from frontend.study.deep_notes import is_start, read_tree, write_tree
from frontend.study.deep_tree import Branch, Value
from frontend.study.stripping import strip_engine_notes
from tests.evaluation.test_evaluator import session  # noqa: F401
from tests.helpers import CHESS, LONG, installed
from tests.study.test_verdict import games_in

OWN = "1. e4 e5 {Mine [%eval 7.77]} 2. Ba6 $4 {Oops [%cal Ga6b7]} (2. h4 {Wild} h5) 2... bxa6 1-0"


@pytest.fixture
def deepen(session, qtbot):  # noqa: F811
    one = session()

    def run(game, node, positions, engine=None, depth=5, stop_at=None):
        job = DeepAnalysis(one.evaluator, read_tree(node), Plan(Limit(depth), 3, positions), engine or one.stockfish)
        job.progressed.connect(lambda: job.cancel() if job.searched == stop_at else None)
        qtbot.waitSignal(job.ended, timeout=LONG).wait()
        assert not job.problems
        with game.edit(node):
            write_tree(game, node, job.root, GameDocument(game).open_end)
        return job

    return run


def shape(root):
    return [(one.ply, one.position.key(), one.value.score, one.is_searched) for one in root.walk()]


def test_scores_are_backed_up_and_the_users_notes_stay(deepen):
    game = games_in(OWN)[0]
    before, own = write_game(game), {node: node.notes for node in game.root.descendants()}
    root = deepen(game, start := game.main_line[2], 8).root
    assert root.count_searched() == 8 and max(one.ply for one in root.walk()) >= 3
    for one in root.walk():
        if one.children:
            best = (min if one.position.side else max)(child.value.score.value for child in one.children)
            assert one.value.score.value == best
    assert root.children[-1].position.notation == "Ba6" and root.children[-1].value.score.value < -150
    assert [node.position.notation for node in start.children[:2]] == ["Ba6", "h4"] and len(game.main_line) == 5
    assert [node.position.move for node in start.children[2:]] == [one.position.move for one in root.children[:3]]
    assert all((node.notes.text, node.notes.glyphs) == (old.text, old.glyphs) for node, old in own.items())
    assert start.notes.score == Score(777) and not start.notes.score_engine and start.children[0].notes.command("cal")
    best = start.children[2].notes
    assert (best.score, best.score_depth) == (root.value.score, 5) and best.score_engine.startswith("Stockfish")
    game.undo()
    assert write_game(game) == before


def test_a_stopped_analysis_is_taken_up_from_the_saved_game(deepen):
    game = games_in("1. d4 d5 *")[0]
    stopped = deepen(game, game.end, 50, stop_at=3).root
    again = games_in(write_game(game))[0]
    assert stopped.count_searched() == 3 and shape(read_tree(again.end)) == shape(stopped)
    job = deepen(again, again.end, 4)
    assert job.root.count_searched() == 7 and shape(read_tree(again.end)) == shape(job.root)
    assert len(again.main_line) == 3 and [is_start(node) for node in again.end.siblings] == [False, True]
    copy, written = again.end.siblings[1], write_game(again)
    assert [node.position.move for node in copy.children] == [one.position.move for one in job.root.children]
    deepen(again, copy, 0)
    assert write_game(again) == written
    again.remove(dropped := copy.children[0])
    assert dropped.position.move not in [one.position.move for one in deepen(again, copy, 1).root.children]


def test_the_best_line_comes_first_when_it_goes_on_after_the_last_move(deepen):
    game = games_in("1. e4 d5 2. Qg4 Bxg4 0-1")[0]
    deepen(game, start := game.end.parent, 2)
    assert [node.position.notation for node in start.children[:2]] == ["Bxg4"] * 2 and len(start.children) == 4
    assert start.children[1].children and not game.end.children


def test_scores_from_before_a_move_was_replaced_are_not_taken_up(deepen):
    game = games_in("1. e4 e5 2. Nf3 Nc6 3. Bb5 *")[0]
    deepen(game, game.main_line[4], 4)
    replace_move(game, game.main_line[2], "g7g5")
    start = game.main_line[4]
    assert not read_tree(start).children
    job = deepen(game, start, 1)
    assert job.root.count_searched() == 1 and start.notes.score == job.root.value.score
    assert start.notes.score.value > 100 and shape(read_tree(start)) == shape(job.root)


@pytest.mark.parametrize("ply", [2, 4])
def test_removing_engine_notes_leaves_the_game_as_it_was(deepen, ply):
    game = games_in(OWN.replace(" [%eval 7.77]", ""))[0]
    before = write_game(game)
    deepen(game, game.main_line[ply], 4)
    with game.edit(game.root):
        strip_engine_notes(game)
    assert write_game(game) == before


def test_removing_engine_notes_keeps_a_line_that_was_made_the_main_one():
    mark = "{[%deep 1 added 0.5,9]}"
    game = games_in(f"1. e4 d5 {mark} (1... e5) 2. exd5 {mark} (2. e5 {mark}) Qxd5 {mark} *")[0]
    with game.edit(game.root):
        game.set_head(game.main_line[1].children[1])
        strip_engine_notes(game)
    assert write_game(game) == write_game(games_in("1. e4 d5 (1... e5) 2. exd5 Qxd5 *")[0])


def test_a_mate_is_counted_back_through_the_tree(deepen):
    game = Game(CHESS.read_position("7k/8/8/8/8/8/R7/1R2K3 w - - 0 1"))
    root = deepen(game, game.root, 6, depth=8).root
    assert root.value.score == game.root.notes.score == Score(2, mate=True)
    assert [node.notes.score for node in game.main_line[1:]] == [Score(1, mate=True), Score(1, mate=True), None]
    assert game.end.position.outcome() and shape(read_tree(game.root)) == shape(root)


def test_a_refuted_move_gives_way_and_bad_moves_wait():
    root = Branch(CHESS.start())

    def add(parent, **scores):
        parent.is_searched = True
        for move, score in scores.items():
            (child := parent.branch_for(move)).value = Value(Score(score))
            parent.adopt(child)
        parent.back_up()

    add(root, e2e4=40, d2d4=30, g2g4=-150)
    add(root.children[0], e7e5=35, c7c5=-20)
    assert (root.value.score, root.children[0].position.move) == (Score(30), "d2d4")
    assert [one.position.move for one in root.most_urgent(4)] == ["d2d4", "c7c5", "e7e5", "g2g4"]


def test_an_engine_with_one_line_tries_each_move(deepen):
    game = Game(CHESS.read_position("4k3/8/8/3q4/4P3/8/8/7K w - - 0 1"))
    job = deepen(game, game.root, 1, installed("hoichess", "cecp"), depth=3)
    assert job.tries_each_move and len(job.root.children) == 3 and game.main_line[1].position.notation == "exd5"


def test_shogi_is_analysed_and_kept_in_its_file(deepen):
    game = Game(rules_for("shogi").start())
    root = deepen(game, game.root, 3, installed("fairy-stockfish", "usi"), depth=3).root
    source = open_source(Path("deep.kifu"), contents=write_game(game).encode())
    again = source.read(next(one for one, _ in source.spans())).game
    assert root.count_searched() == 3 and shape(read_tree(again.root)) == shape(root)


@pytest.mark.parametrize("value", ["", "1", "1 searched", "1 searched nonsense", "2 searched 0.10"])
def test_a_mark_that_cannot_be_read_counts_as_none(value):
    game = games_in(f"{{[%deep {value}]}} 1. e4 {{[%deep 1 - 0.20,9]}} *")[0]
    assert not read_tree(game.root).children


def test_a_score_names_only_the_engine_that_gave_it():
    notes = NO_NOTES.with_score(Score(31), 22, "Odd] {one}\n1.0")
    assert (notes.score, notes.score_depth, notes.score_engine, notes.text) == (Score(31), 22, "Odd one 1.0", "")
    assert notes.with_command("eval", "0.50").score_engine == ""


def test_a_search_of_some_moves_is_neither_stored_nor_served(session):  # noqa: F811
    one, position = session(), CHESS.start()
    only = Request(position, Limit(4), lines=1, moves=("g2g4",))
    assert one.run(evaluate(only)).move == "g2g4" and one.evaluator.known([position], one.stockfish) == [None]
    whole = one.run(evaluate(Request(position, Limit(6), lines=1)))
    assert whole.move != "g2g4" and sum(whole.lines[0].odds) == 1000
    assert one.run(evaluate(only)).move == "g2g4" and one.evaluator.known([position], one.stockfish) == [whole]
