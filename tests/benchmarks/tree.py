"""A tree of 20,000 moves beside one of 200, in the real window: editing, saving and opening."""

import gc
import io
import os
import random
import statistics
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

import chess
import chess.pgn
from PyQt6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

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


def long_line(moves):
    """One line of random moves, in which nothing is captured."""
    rng, board, words = random.Random(1), chess.Board(), []
    while len(words) < moves:
        quiet = [move for move in board.legal_moves if not board.is_capture(move) and not board.gives_check(move)]
        pieces = [move for move in quiet if board.piece_type_at(move.from_square) != chess.PAWN]
        words.append(board.san_and_push(rng.choice(quiet if len(words) < 8 or not pieces else pieces)))
    return f"1. {' '.join(words)} *\n"


def seconds_for(act):
    """Until the window has drawn the result."""
    start = time.perf_counter()
    act()
    QApplication.processEvents()
    return time.perf_counter() - start


def until_saved(window, act):
    """The seconds from `act` until the game is on disk, and the event loop's longest hold after it, in ms."""
    start = time.perf_counter()
    seconds_for(act)
    storage, loop, ticks = window.tabs.current.model.document.storage, QEventLoop(), [time.perf_counter()]
    ticker = QTimer(timerType=Qt.TimerType.PreciseTimer, timeout=lambda: ticks.append(time.perf_counter()))
    ticker.timeout.connect(lambda: storage.state is SaveState.SAVED and loop.quit())
    ticker.start(1)
    loop.exec()
    return ticks[-1] - start, max(later - earlier for earlier, later in pairwise(ticks)) * 1000


def opening_times(window, path):
    ours, theirs = [], []
    for number in range(5):
        if number:
            window.tabs.close_tab(window.tabs.current)
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        theirs.append(seconds_for(lambda: chess.pgn.read_game(io.StringIO(path.read_text()))))
        gc.collect()
        ours.append(seconds_for(lambda: window.frame.features["files"].open(path)))
    return statistics.median(ours), statistics.median(theirs)


def edit_once(window, tab, node):
    window.tabs.show_tab(tab)
    model, editor = tab.model, tab.side.panels.panel("comment").text
    seconds_for(lambda: model.document.go_to(node))
    move = next(one.move for one in node.position.gestures() if not node.child(one.move))
    times = {"move": seconds_for(lambda: model.driver.submit_move(move))}
    times["undo"] = seconds_for(window.commands.action("editing.undo").trigger)
    times["keystroke"] = seconds_for(lambda: QTest.keyClick(editor, "a"))
    model.document.storage.flush()  # Otherwise this save would fall into the other tab's turn.
    return times


def editing_times(window, tabs):
    """For each tab, the median of each kind of edit at random places. The tabs take turns."""
    rng, places = random.Random(2), []
    for tab in tabs:
        nodes = rng.sample(list(tab.model.game.root.descendants()), 4 * ROUNDS)
        places.append([node for node in nodes if len(node.position.gestures()) > len(node.children) + 4][:ROUNDS])
    rounds = [
        [edit_once(window, *pair) for pair in zip(tabs, nodes, strict=True)] for nodes in zip(*places, strict=True)
    ]
    return [{name: statistics.median(one[name] for one in own) for name in own[0]} for own in zip(*rounds, strict=True)]


def saving_times(window):
    """For each kind of save, the worst of five rounds."""
    model, saves = window.tabs.current.model, {"An edit": [], "Ctrl+S": [], "A played move": []}
    editor = window.tabs.current.side.panels.panel("comment").text
    for _ in range(5):
        saves["An edit"].append(until_saved(window, lambda: QTest.keyClick(editor, "a")))
        saves["Ctrl+S"].append(until_saved(window, window.commands.action("saving.save").trigger))
    model.document.go_to(model.game.main_line[8])
    until_saved(window, lambda: window.frame.features["play"].begin_here(model, Setup()))
    for _ in range(5):
        move = partial(model.driver.submit_move, model.cursor.position.gestures()[0].move)
        saves["A played move"].append(until_saved(window, move))
    return {name: tuple(map(max, zip(*rounds, strict=True))) for name, rounds in saves.items()}


def measure(window, home, make):
    print(f"\n{make.__doc__}")
    tabs = []
    for size in (200, 20_000):
        (path := home / f"{make.__name__}{size}.pgn").write_text(make(size))
        ours, theirs = opening_times(window, path)
        tabs.append(window.tabs.current)
    report("Opening 20,000 moves", ours / theirs, f"{ours:.2f} s against python-chess's {theirs:.2f} s", at_most=2)
    small, large = editing_times(window, tabs)
    for name, seconds in large.items():
        detail = f"{seconds * 1000:.1f} ms against {small[name] * 1000:.1f} ms"
        report(f"Cost of one {name}", seconds / small[name], detail, at_most=2)
    for name, (seconds, held) in saving_times(window).items():
        report(f"{name}, seconds to the disk", seconds, "the worst of 5", at_most=2)
        report(f"{name}, longest hold in ms", held, "the worst of 5", at_most=FRAME_MS)
    for tab in tabs:
        window.tabs.close_tab(tab)


def main():
    home = Path(tempfile.mkdtemp())
    os.environ["POTEZA_HOME"] = str(home)
    (home / "settings.yaml").write_text("sound: false\nboard: {animation: false}")
    application = QApplication(["poteza", "-style", "fusion"])
    window = Window(AppContext(Settings()), Launch(CHESS.start()))
    window.show()
    QTest.qWaitForWindowExposed(window)
    gc.freeze()  # As the `poteza` command does.
    window.complete()
    for make in (repertoire, long_line):
        measure(window, home, make)
    window.close()
    application.processEvents()
    finish()


if __name__ == "__main__":
    main()
