"""With 100,000 cards, the time from Continue to the frame that shows the next one. It needs a display."""

import os
import random
import statistics
import subprocess
import tempfile
import time
from collections import deque
from pathlib import Path

import chess
from PyQt6.QtWidgets import QApplication

from frontend.config.settings import Settings
from frontend.training import drill
from frontend.training.cards import Grade
from frontend.training.deck import Deck
from frontend.training.schedule import DAY
from frontend.ui.context import AppContext
from frontend.ui.window import Launch, Window
from tests.benchmarks.report import finish, report
from tests.helpers import CHESS, POTEZA

CARDS = 100_000
ROUNDS = 100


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


def main():
    with tempfile.TemporaryDirectory() as name:
        os.environ["POTEZA_HOME"], path, rng = name, Path(name) / "large.pgn", random.Random(1)
        write_repertoire(path)
        began = time.perf_counter()
        subprocess.run([*POTEZA, "train", "add", path, "--as", "repertoire", "--side", "first"], check=True)
        report("Adding the repertoire, seconds", time.perf_counter() - began, f"{CARDS} cards")
        deck = Deck(clock=lambda: time.time() - rng.uniform(0, 4) * DAY)
        with deck.changing():  # Nine in ten have been learnt, and about half of those are due.
            for card in list(deck.cards())[: CARDS * 9 // 10]:
                for _ in range(2):
                    deck.answer(card.key, Grade.GOOD)
        application = QApplication([])
        window = Window(AppContext(Settings()), Launch(CHESS.start()))
        window.show()
        window.complete()
        drill.QUICK_MS = drill.REPLY_MS = 0
        window.frame.features["training"].trainer.train()
        nexts, answers = [], []

        def timed(act, times):
            application.processEvents()
            began = time.perf_counter()
            act()
            window.repaint()
            times.append(1000 * (time.perf_counter() - began))

        while len(nexts) < ROUNDS:
            driver = window.tabs.current.model.driver
            if driver.can_move:
                timed(lambda driver=driver: driver.submit_move(driver.exercise.steps[driver.head.ply].move), answers)
            elif driver.prompt.choices:
                timed(driver.prompt.choices[0][1], nexts if driver.is_done else [])
            application.processEvents()
        for title, times, most in (("The next card", nexts, 16.7), ("An answer, with its commit", answers, None)):
            worst = statistics.quantiles(times, n=20)[-1]
            report(f"{title}, median ms", statistics.median(times), f"95% within {worst:.1f} ms", at_most=most)
        window.close()
    finish()


if __name__ == "__main__":
    main()
