"""The repertoire's tree, its check, its gaps and its proposals in the window, and transpositions in the notation."""

import random

import pytest
from PyQt6.QtCore import QPoint
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QLabel

from frontend.document.document import GameDocument
from frontend.game.tree import Game
from frontend.rules.chess.position import ChessPosition
from frontend.training import drill
from frontend.ui.notation.transpositions import Transpositions
from tests.helpers import CHESS, program
from tests.library.helpers import command, pgn
from tests.ui.test_training import add_repertoire, answer
from tests.ui.user import LEFT

QUEENS_GAMBIT = "1. d4 d5 (1... e6 2. c4 d5) 2. c4 e6 (2... e5 3. Qd3 e4 4. Qxe4+) 3. Nc3 *"
KIF = """手合割：平手
手数----指手---------消費時間--
1 ７六歩(77)
2 ３四歩(33)
3 ２六歩(27)
4 ８四歩(83)
5 ２五歩(26)

変化：2手
2 ８四歩(83)
3 ２六歩(27)
4 ３四歩(33)
"""


def section(app):
    app.command("Repertoire and gaps")
    app.wait_for_library()
    shown = app.tabs.page.shown
    app.wait(lambda: shown.card.tree and shown.card.tree.branches)
    return shown


def test_a_transposition_is_marked_and_followed_in_the_notation(open_window, tmp_path):
    (file := tmp_path / "game.pgn").write_text(QUEENS_GAMBIT, "utf-8")
    app = open_window(file=file)
    assert app.notation[1:3] == ["1… e6 2. c4 d5 ↪\xa0transposes", "2 c4 e6 ↪"]
    view, end = app.side.notation, app.model.game.main_line[1].children[1].end()
    QTest.mouseClick(view.viewport(), LEFT, pos=view.rect_of(end).center() + QPoint(view.rect_of(end).width(), 0))
    assert app.moves == ["d4", "d5", "c4", "e6"]
    app.shortcut("Shift+Right")
    assert app.model.cursor is end
    app.keys("Right")
    assert app.moves == ["d4", "d5", "c4", "e6", "Nc3"]
    with app.model.document.edit() as game:
        game.remove(end.parent)
    assert "↪" not in " ".join(app.notation)
    app.model.document.undo()
    assert " ".join(app.notation).count("↪") == 2


def test_the_marks_after_edits_are_those_of_a_fresh_index_and_an_edit_reads_one_position(qtbot, monkeypatch):
    rng, document = random.Random(1), GameDocument(Game(CHESS.start()))
    game, kept = document.game, Transpositions(None, document.game)
    document.tree_changed.connect(kept.apply)
    with document.previewing():
        for _ in range(150):
            document.go_to(rng.choice([game.root, *game.root.descendants()]))
            if rng.random() < 0.1 and document.cursor.ply > 2:
                with document.edit():
                    game.remove(document.cursor)
            elif rng.random() < 0.1:
                document.undo()
            else:
                words = "a2a3 b2b3 c2c3 a7a6 b7b6 c7c6".split()
                document.add_line([one.move for one in document.cursor.position.line(rng.sample(words, 1))])
                document.add_line([move for move in words if document.cursor.position.legal_move(move)][-1:])
            fresh, nodes = Transpositions(None, game), list(game.root.descendants())
            assert [bool(kept.twin(one)) for one in nodes] == [bool(fresh.twin(one)) for one in nodes]
        assert any(map(kept.twin, nodes))
        read = []
        monkeypatch.setattr(ChessPosition, "signature", lambda position: read.append(position))
        document.go_to(game.root)
        document.add_line(["h2h4"])
    assert len(read) == 1


def test_checking_training_and_finding_the_transposition(app, tmp_path, monkeypatch):
    program("stockfish")
    monkeypatch.setattr(drill, "QUICK_MS", 0)
    monkeypatch.setattr(drill, "REPLY_MS", 0)
    add_repertoire(tmp_path, "1. d4 d5 (1... e6 2. c4 d5) 2. c4 e6 (2... Bf5 3. Qd3) 3. Nc3 *")
    shown = section(app)
    app.press("Check with the engine")
    app.wait(lambda: shown.card.faults)
    said = " ".join(one.text() for one in shown.faults.findChildren(QLabel))
    assert "3. Qd3??" in said and "Bxd3" in said and "Moves checked: 5. Unsound: 1." in app.notices
    app.press("↪ 1 transposition")
    assert shown.card.view.currentItem().text(0) == "↪ 1… e6 2. c4 d5"
    assert shown.card.caption.text() == "The same position arises after 1. d4 d5 2. c4 e6."
    app.press("Open", shown.faults)
    assert app.moves[-2:] == ["Bf5", "Qd3"]
    section(app)
    app.press("Train", shown)
    answer(app, "c4 Nc3")
    assert app.moves == ["d4", "e6", "c4", "d5", "Nc3"]


def test_dismissing_a_gap_and_accepting_proposals(app, tmp_path):
    program("stockfish")
    lines = "1. e4 c5 2. c3 d5 3. exd5 Qxd5", "1. e4 c5 2. Nc3 Nc6", "1. d4 d5"
    (games := tmp_path / "games.pgn").write_text("".join(pgn(one, White=at) for one in lines for at in range(10)))
    command("import", games)
    file = add_repertoire(tmp_path, "1. e4 c5 *", "second")
    gaps = section(app).gaps.list
    assert [line.cells[1] for line in gaps.lines[1:]] == ["2. c3", "2. Nc3", "Other openings", "1. d4"]
    area = gaps.visualRect(gaps.model().index(2, 0))
    QTest.mouseClick(gaps.viewport(), LEFT, pos=QPoint(gaps.viewport().width() - 20, area.center().y()))
    assert [line.cells[1] for line in gaps.lines[1:]] == ["2. c3", "Other openings", "1. d4", "Dismissed", "2. Nc3"]
    app.press("Extend…")
    dialog = app.dialog
    for headline in ("2. c3 comes in 50.0 %", "3. exd5 comes in 50.0 %"):
        app.wait(lambda: dialog.proposal)
        assert dialog.headline.text().startswith(headline)
        app.press("Accept", dialog)
    dialog.reject()
    assert "1. e4 c5 2. c3 d5 3. exd5 Qxd5 *" in file.read_text("utf-8")


def test_a_shogi_line_is_opened_in_the_order_that_its_file_has(app, tmp_path):
    pytest.importorskip("rsshogi")
    add_repertoire(tmp_path, KIF, name="sente.kifu")
    card = section(app).card
    assert (card.tree.lines, len(card.tree.transpositions), card.tree.root.cards) == (2, 1, 4)
    last = card.tree.ways_in(card.tree.transpositions[0])[-1]
    card.open_move(card.tree.file_of(last.edge), last.position)
    assert app.model.cursor is app.model.game.end and not app.model.game.journal.can_undo
    assert " ".join(app.notation).count("↪") == 2
