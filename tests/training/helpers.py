import json
import random

import chess.pgn

from frontend.game.outcome import Side
from frontend.library.listener import Listener
from frontend.training import building
from frontend.training.puzzles import Puzzles
from frontend.training.repertoires import add_repertoire
from tests.helpers import poteza

START = 1_800_000_000
"""15 January 2027, at 9 in Ljubljana."""


class Clock:
    def __init__(self):
        self.time = START

    def __call__(self):
        return self.time


def train(*arguments, status=0):
    done = poteza("train", *arguments)
    assert done.returncode == status, done.stderr
    return done


def as_before_packs(patch):
    patch.setattr(Puzzles, "added_tables", "")
    patch.setattr(Puzzles, "lookups", {})


def store_singly(store, puzzles):
    """Stores puzzles as the versions without packs did."""
    store.for_all("INSERT INTO puzzles VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [one[:-1] for one in puzzles])
    store.rows("INSERT INTO themes VALUES ('', ?)", len(puzzles))


def cards(*options):
    return json.loads(train("cards", "--json", *options).stdout)


def use(deck, library, path, text, side=Side.FIRST):
    """Writes a repertoire and adds it. Returns all that was said."""
    path.write_text(text, encoding="utf-8")
    add_repertoire(deck, path, side)
    return refresh(deck, library)


def refresh(deck, library):
    said = []
    building.refresh(deck, library, Listener(problem=said.append, remark=said.append))
    return " ".join(map(str, said))


def answers(cards):
    return [" ".join(card.position.after(move).notation for move in card.answers) for card in cards]


def random_lines(seed, count, plies=8):
    """Lines of a repertoire for White: one move in each position, and up to three replies."""
    rng, lines = random.Random(seed), []
    for _ in range(count):
        board = chess.Board()
        for _ in range(plies + 1):
            board.push(rng.choice(list(board.legal_moves)[-1 if board.turn else -6 :]))
        lines.append(f'[Event "Line"]\n\n{chess.Board().variation_san(board.move_stack)} *\n\n')
    return lines
