"""Positions and games for the shogi tests."""

from pathlib import Path

from frontend.game.tree import Game
from frontend.rules import rules_for
from frontend.rules.files import open_source
from tests.helpers import TESTS, position_after

SHOGI = rules_for("shogi")
DATA = TESTS / "data/shogi"
CROWDED = "l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w RGgsn5p 1"
MOST_MOVES = "R8/2K1S1SSk/4B4/9/9/9/9/9/1L1L1L3 b RBGSNLP3g3n17p 1"
PAWN_DROP_MATE = "R6gk/9/7G1/9/9/9/9/9/K8 b P 1"
ENTERED = "K+R+B+RGGGG1/SSS6/9/9/9/9/9/9/4k4 b 6P 1"
"""Sente has exactly ten pieces and 28 points."""
PERFTS = [("startpos", [30, 900, 25470, 719731]), (CROWDED, [207, 28684, 4809015]), (MOST_MOVES, [593, 105677])]


def after(moves, sfen=None):
    return position_after(moves, sfen, SHOGI)


def random_game(rng, plies, start=None):
    """Captures are favoured, so that there are drops and promotions."""
    game = Game(start or SHOGI.start())
    for _ in range(plies):
        if game.head.position.outcome():
            break
        gestures = game.head.position.gestures()
        game.head = game.add(game.head, rng.choices(gestures, [1 + 9 * one.captures for one in gestures])[0].move)
    return game


def read(contents, name="test.txt"):
    data = contents.encode() if isinstance(contents, str) else contents
    readings = list(open_source(Path(name), contents=data).readings())
    return [one.game for one in readings if one.game], [str(problem) for one in readings for _, problem in one.damage]


def main_line(game):
    return " ".join(node.position.move for node in game.root.continuation())


def outline(game):
    nodes = (game.root, *game.root.descendants())
    return [(one.position.fen(), len(one.children), one.notes.text, one.notes.glyphs) for one in nodes]


def is_mate_by_checks(start, moves):
    line = start.line(moves)
    ends = len(line) == len(moves) and line[-1].outcome()
    return bool(ends and ends.winner is start.side and all(position.checked() for position in line[::2]))
