"""A review's figures on people, in the window."""

import pytest

from frontend.game.outcome import Side
from frontend.jobs.worker import Worker
from tests.cli.test_review import OPERA
from tests.helpers import program

MATE = '[White "Pogon (1400)"]\n[Black "Human"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n'


@pytest.fixture
def opened(open_window, home, tmp_path):
    program("stockfish")
    (home / "settings.yaml").write_text("engines: {review_seconds: 0.03}")

    def open_(text):
        (file := tmp_path / "game.pgn").write_text(text, "utf-8")
        return open_window(file=file)

    return open_


def judge(app):
    """Starts a review, and holds the model's first question back. Returns the panel, and what lets the question go."""
    worker, held = app.context.evaluator.forecaster._worker, []
    worker.send = held.append
    app.command("Review")
    app.press("Moves and graphs")
    app.wait(lambda: "Nf6 $4" in app.movetext)
    del worker.send
    return app.panel("review"), lambda: Worker.send(worker, *held)


def test_the_judgements_come_first_and_one_undo_takes_back_all(opened):
    app = opened(MATE)
    before, (panel, let_go) = app.movetext, judge(app)
    assert panel.runner.review and panel.cells[Side.SECOND][4].isVisible() and not panel.risks.isVisible()
    let_go()
    app.wait(lambda: panel.runner.review is None)
    assert any(row.startswith("Blunder.") and "players of your rating" in row for row in app.notation)
    assert panel.risks.isVisible() and [one and one.rating for one in panel.risks.risks] == [1400, 1000] * 3 + [
        1400,
        None,
    ]
    assert not panel.estimates.isVisible()
    app.command("Undo")
    assert app.movetext == before and not panel.risks.isVisible()


def test_a_review_that_is_undone_early_adds_no_figures(opened):
    app = opened(MATE)
    before, (panel, _) = app.movetext, judge(app)
    app.command("Undo")
    assert panel.runner.review is None and app.movetext == before and app.action("Redo").isEnabled()


def test_a_review_whose_model_fails_has_its_judgements_and_says_what_it_lacks(opened, problems):
    problems.expect("The review lacks the risks")
    app = opened(MATE)
    app.context.evaluator.forecaster._worker._module = "frontend.no_such_module"
    app.command("Review")
    app.wait(lambda: app.panel("review").runner.review is None)
    assert "Nf6 $4" in app.movetext and "%risk" not in app.movetext and "model of people has stopped" in app.notices


def test_the_figures_are_there_after_reopening_and_a_second_review_asks_nothing(opened, open_window, tmp_path):
    app = opened(OPERA)
    app.command("Review")
    app.press("Moves and graphs")
    app.wait(lambda: (app.panel("review")).runner.review is None)
    app.save()
    again = open_window(file=tmp_path / "game.pgn")
    first, second = app.panel("review"), again.panel("review")
    assert second.risks.risks == first.risks.risks and second.risks.accessibleDescription().endswith("%")
    assert "±" in second.estimates.text() == first.estimates.text() and second.estimates.isVisible()
    again.context.evaluator.forecaster._worker._module = "frontend.no_such_module"
    again.command("Review")
    again.wait(lambda: second.runner.review is None)
    assert again.movetext == app.movetext and not again.context.evaluator.has_searched
