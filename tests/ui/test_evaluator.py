"""Stored lines and scores in the window, and engine lines by keyboard."""

from PyQt6.QtCore import Qt

from frontend.config import settings as keys
from frontend.message import Message
from frontend.ui import announcing
from tests.helpers import installed, poteza


def analyse(app, depth):
    installed("stockfish")
    app.command("Analyse")
    lines = app.side.engines.analysis.cards[0].lines
    app.wait(lambda: len(lines.texts()) == 3 and int(lines.texts()[-1][1]) >= depth)
    return lines


def test_lines_show_at_once_on_returning_and_after_a_restart(open_window):
    app = open_window()
    app.type("e4")
    lines = analyse(app, 8)
    app.keys("Left")
    assert not lines.texts()
    app.keys("Right")
    stored = lines.texts()
    assert len(stored) == 3 and int(stored[0][1]) >= 8 and lines.depth_text() == f"depth {stored[0][1]}"
    assert app.board.scene.shapes and app.tab.bar.text
    app.command("Analyse")
    app.window.close()
    again = open_window(fen=app.model.cursor.position.fen())
    again.command("Analyse")
    assert again.side.engines.analysis.cards[0].lines.texts() == stored
    again.context.engine_service.set_ban(Message("No help."))
    assert not again.side.engines.isVisible() and not again.board.scene.shapes and not again.tab.bar.text


def test_lines_are_read_and_taken_by_keyboard(app, monkeypatch):
    app.type("e4")
    lines, said = analyse(app, 5), []
    app.command("Analyse")
    monkeypatch.setattr(announcing, "listeners", [said.append])
    lines.setFocus(Qt.FocusReason.TabFocusReason)
    app.keys("Down", "Right")
    score, depth, moves = lines.texts()[1]
    assert said[0].startswith("Line 1.") and said[1].startswith(f"Line 2. Score {score}.")
    assert said[1].endswith(f"Depth {depth}.") and said[2] in said[1] and app.moves == ["e4"]
    app.keys("Return")
    assert app.moves[1:] == [moves.split()[1], moves.split()[3]]


def test_the_explorer_shows_the_scores_of_a_review_and_of_the_running_analysis(open_window, tmp_path):
    installed("stockfish")
    (reviewed := tmp_path / "one.pgn").write_text('[White "A"]\n\n1. a3 e5 1-0\n')
    (other := tmp_path / "two.pgn").write_text('[White "B"]\n\n1. h4 d5 0-1\n')
    poteza("library", "import", reviewed, other)
    assert "%eval" in poteza("review", reviewed, "--depth", 5).stdout
    app = open_window()
    app.command("Explorer")
    explorer = app.panel("explorer").list
    app.wait(lambda: explorer.lines)
    scores = {line.cells[0]: line.cells[-1] for line in explorer.lines[:3]}
    assert scores["Move"] == "Score" and "0." in scores["a3"] and scores["h4"] == ""
    assert not app.context.engine_service.purposes
    for last_column in ("Last", "Score"):
        app.command("Show lines and scores")
        app.wait_for_library()
        assert explorer.lines[0].cells[-1] == last_column
    app.context.settings[keys.LINES] = 20
    app.command("Analyse")
    app.wait(lambda: all(line.cells[-1] for line in explorer.lines[:3]))
