"""With 100,000 cards and a full store of puzzles, the time from Continue to the frame that shows the next one.

It needs a display.
"""

import argparse
import gc
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections import deque
from pathlib import Path

import chess
from PyQt6.QtCore import QEventLoop
from PyQt6.QtWidgets import QApplication

from frontend.config.settings import Settings
from frontend.training import drill
from frontend.training.cards import Grade
from frontend.training.deck import Deck, has_deck
from frontend.training.puzzles import Puzzles, note_result
from frontend.training.schedule import DAY
from frontend.ui.context import AppContext
from frontend.ui.window import Launch, Window
from tests.benchmarks.puzzle_file import write_rows
from tests.benchmarks.report import finish, report
from tests.helpers import CHESS, POTEZA

CARDS = 100_000
ROUNDS = 300
TRIED = 5000


def write_repertoire(path):
    """One move for White in each position and three replies."""
    rng, waiting, seen = random.Random(1), deque([(chess.Board(), "")]), set()
    tree = {}
    while len(seen) < CARDS:
        board, way = waiting.popleft()
        if board.epd() in seen or not (moves := list(board.legal_moves)):
            continue
        seen.add(board.epd())
        tree[way] = own = board.san_and_push(rng.choice(moves))
        for reply in rng.sample(replies := list(board.legal_moves), min(3, len(replies))):
            after = board.copy(stack=False)
            waiting.append((after, f"{way} {own} {after.san_and_push(reply)}"))
    replies = {}
    for way in filter(None, tree):
        before, _, reply = way.rsplit(" ", 2)
        replies.setdefault(before, []).append(reply)

    def text(way):
        own, lines = tree[way], replies.get(way, [])
        rests = [text(f"{way} {own} {reply}") for reply in lines]
        others = "".join(f"({reply} {rest}) " for reply, rest in zip(lines[1:], rests[1:], strict=True))
        return f"{own} {lines[0]} {others}{rests[0]}" if lines else own

    path.write_text(f'[Event "Large"]\n\n1. {text("")} *\n')


def add_puzzles(folder, rows):
    subprocess.run([*POTEZA, "train", "add", write_rows(folder, rows), "--as", "puzzles"], check=True)
    deck, store = Deck(clock=lambda: time.time() - 30 * DAY), Puzzles()
    with deck.changing():
        for number, puzzle in enumerate(store.sample("", 1000, 1600, TRIED, random.Random(1))):
            query = "INSERT INTO puzzle_answers (puzzle, time, rating, grade) VALUES (?, ?, ?, ?)"
            deck.rows(query, puzzle.name, deck.now(), puzzle.rating, (Grade.GOOD, Grade.AGAIN)[number % 2].value)


def miss_puzzles():
    """These cards were due long ago, so they come first in the queue."""
    deck = Deck(clock=lambda: time.time() - 30 * DAY)
    with deck.changing():
        for puzzle in Puzzles().sample("", 1700, 2300, ROUNDS, random.Random()):
            note_result(deck, puzzle, Grade.AGAIN)


def add_cards(path):
    write_repertoire(path)
    began, rng = time.perf_counter(), random.Random(1)
    subprocess.run([*POTEZA, "train", "add", path, "--as", "repertoire", "--side", "first"], check=True)
    report("Adding the repertoire, seconds", time.perf_counter() - began, f"{CARDS} cards")
    deck = Deck(clock=lambda: time.time() - rng.uniform(0, 4) * DAY)
    with deck.changing():  # Nine in ten have been learnt, and about half of those are due.
        for card in list(deck.cards())[: CARDS * 9 // 10]:
            for _ in range(2):
                deck.answer(card.key, Grade.GOOD)


def drill_times(window, clock, rounds):
    """Answers each exercise rightly. Returns the times of going on to the next, and those of the answers."""
    nexts, answers = [], []

    def timed(act, times):
        QApplication.processEvents()
        began = clock()
        act()
        window.repaint()
        times.append(1000 * (clock() - began))

    while len(nexts) < rounds:
        driver = window.tabs.current.model.driver
        if driver.can_move:
            timed(lambda driver=driver: driver.submit_move(driver.exercise.steps[driver.head.ply].move), answers)
        elif driver.prompt.choices:
            timed(driver.prompt.choices[0][1], nexts if driver.is_done else [])
        else:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    return nexts, answers


def report_times(title, times, most=None):
    detail = f"median {statistics.median(times):.1f} ms, {len(times)} times"
    report(f"{title}, 99th percentile ms", statistics.quantiles(times, n=100)[-1], detail, at_most=most)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=5_000_000, help="the number of puzzles")
    parser.add_argument("--home", type=Path, help="keep the cards and the puzzles here, for the next run")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a busy machine")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        os.environ["POTEZA_HOME"] = str(home := options.home or Path(name))
        if not has_deck():
            home.mkdir(exist_ok=True)
            add_cards(home / "large.pgn")
            add_puzzles(Path(name) / "puzzles", options.rows)
        miss_puzzles()
        application = QApplication([])
        window = Window(AppContext(Settings()), Launch(CHESS.start()))
        window.show()
        gc.freeze()  # The program does the same at this point.
        window.complete()
        drill.QUICK_MS = drill.REPLY_MS = 0
        trainer, clock = (
            window.frame.features["training"].trainer,
            time.thread_time if options.cpu else time.perf_counter,
        )
        sittings = {
            "missed puzzle": trainer.train,
            "repertoire card": trainer.train,
            "puzzle": lambda: trainer.solve(""),
        }
        for title, begin in sittings.items():
            begin()
            nexts, answers = drill_times(window, clock, ROUNDS)
            report_times(f"The next {title}", nexts, 16.7)
            report_times(f"An answer to a {title}, with its commit", answers)
        window.close()
        application.processEvents()
    finish()


if __name__ == "__main__":
    main()
