"""A tree of 20,000 moves beside one of 200, in the real window: editing, saving and opening."""

import gc
import io
import os
import random
import statistics
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import chess
import chess.pgn
from PyQt6.QtCore import QEventLoop, Qt, QTimer
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from frontend.config.engine_list import EngineList
from frontend.config.settings import Settings
from frontend.document.storage import SaveState
from frontend.play.setup import Setup
from frontend.ui.context import AppContext
from frontend.ui.window import Launch, Window
from tests.benchmarks.report import finish, report
from tests.helpers import CHESS

ROUNDS = 40
FRAME_MS = 16.7


def repertoire(moves):
    """Lines of up to 40 random moves that branch from one another. One move in ten has a comment."""
    rng, game = random.Random(1), chess.pgn.Game()
    places = [(game, chess.Board())]
    while len(places) <= moves:
        node, board = rng.choice(places)
        for _ in range(min(rng.randint(1, 20) if game.variations else 40, moves + 1 - len(places))):
            unplayed = [move for move in board.legal_moves if not node.has_variation(move)]
            if not unplayed:
                break
            node, board = node.add_variation(move := rng.choice(unplayed)), board.copy(stack=False)
            board.push(move)
            node.comment = "A plan to remember." * (rng.random() < 0.1)
            places.append((node, board))
    return f"{game}\n"


def seconds_for(act):
    """Until the window has drawn the result."""
    start = time.perf_counter()
    act()
    QApplication.processEvents()
    return time.perf_counter() - start


def until_saved(window):
    """The seconds until the game is on disk, and the longest that the event loop was held meanwhile, in ms."""
    storage, loop, ticks = window.tabs.current.model.document.storage, QEventLoop(), [time.perf_counter()]
    ticker = QTimer(timerType=Qt.TimerType.PreciseTimer, timeout=lambda: ticks.append(time.perf_counter()))
    ticker.timeout.connect(lambda: storage.state is SaveState.SAVED and loop.quit())
    ticker.start(1)
    loop.exec()
    return ticks[-1] - ticks[0], max(later - earlier for earlier, later in pairwise(ticks)) * 1000


def opening_times(window, path):
    ours, theirs = [], []
    for _ in range(5):
        window.tabs.close_tab(window.tabs.current)
        QApplication.processEvents()
        gc.collect()
        theirs.append(seconds_for(lambda: chess.pgn.read_game(io.StringIO(path.read_text()))))
        gc.collect()
        ours.append(seconds_for(lambda: window.commands.files.open(path)))
    return statistics.median(ours), statistics.median(theirs)


def editing_times(window):
    """The median of each kind of edit, at random places in the tree."""
    tab, rng, times = window.tabs.current, random.Random(2), {"move": [], "undo": [], "keystroke": []}
    model, editor = tab.model, tab.side.panels.panel("comment").text
    nodes = [node for node in model.game.root.descendants() if len(node.position.gestures()) > 10]
    for node in rng.sample(nodes, ROUNDS):
        seconds_for(lambda node=node: model.document.go_to(node))
        move = next(one.move for one in node.position.gestures() if not node.child(one.move))
        times["move"].append(seconds_for(lambda move=move: model.driver.submit_move(move)))
        times["undo"].append(seconds_for(window.menus.action("Undo").trigger))
        times["keystroke"].append(seconds_for(lambda: QTest.keyClick(editor, "a")))
    until_saved(window)
    return {name: statistics.median(values) for name, values in times.items()}


def saving_times(window):
    """For each kind of save, the worst of five rounds."""
    model, saves = window.tabs.current.model, {"An edit": [], "Ctrl+S": [], "A played move": []}
    for number in range(5):
        seconds_for(lambda number=number: model.document.type_comment(f"Round {number}"))
        saves["An edit"].append(until_saved(window))
        window.menus.action("Save").trigger()
        saves["Ctrl+S"].append(until_saved(window))
    model.document.go_to(model.game.end)
    window.commands.play.begin_here(model, Setup())
    until_saved(window)
    for _ in range(5):
        seconds_for(lambda: model.driver.submit_move(model.cursor.position.gestures()[0].move))
        saves["A played move"].append(until_saved(window))
    return {name: tuple(map(max, zip(*rounds, strict=True))) for name, rounds in saves.items()}


def main():
    home = Path(tempfile.mkdtemp())
    os.environ["POTEZA_HOME"] = str(home)
    (home / "settings.yaml").write_text("sound: false\nboard: {animation: false}")
    application = QApplication(["poteza", "-style", "fusion"])
    window = Window(AppContext(Settings(), EngineList()), Launch(CHESS.start()))
    window.show()
    QTest.qWaitForWindowExposed(window)
    gc.freeze()  # As the `poteza` command does.
    window.complete()
    edits, saves = {}, {}
    for size in (200, 20_000):
        (path := home / f"{size}.pgn").write_text(repertoire(size))
        ours, theirs = opening_times(window, path)
        edits[size], saves[size] = editing_times(window), saving_times(window)
    report("Opening 20,000 moves", ours / theirs, f"{ours:.2f} s against python-chess's {theirs:.2f} s", at_most=2)
    for name, large in edits[20_000].items():
        small = edits[200][name]
        report(f"Cost of one {name}", large / small, f"{large * 1000:.1f} ms against {small * 1000:.1f} ms", at_most=2)
    for name, (seconds, held) in saves[20_000].items():
        small = f"with 200 moves {saves[200][name][0]:.3f} s"
        report(f"{name}, seconds to the disk", seconds, small, at_most=2)
        report(f"{name}, longest hold in ms", held, f"with 200 moves {saves[200][name][1]:.1f}", at_most=FRAME_MS)
    window.close()
    application.processEvents()
    finish()


if __name__ == "__main__":
    main()
