"""Verdicts and their reasons: from set lines, from files, and from real engines."""

import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from frontend.study.reasons import reason_text
from frontend.study.tactics import proven_reason

from frontend.config import i18n
from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.evaluation.accuracy import Judgement
from frontend.evaluation.evaluation import Evaluation, Line
from frontend.game.notes import Notes
from frontend.game.score import Bound, Score
from frontend.game.tree import Game
from frontend.rules import rules_for
from frontend.rules.files import open_source
from frontend.study.verdict import best_move, verdict_text, verdict_value
from frontend.text.notation import Notation
from tests.helpers import position_after, poteza, program

SCHOLAR = "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3"
FRENCH = "rnbqkbnr/pp3ppp/4p3/2ppP3/3P4/8/PPP2PPP/RNBQKBNR w KQkq - 0 4"
BACK_RANK = "2r3k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 1"
ROYAL_FORK = "r3k3/p6p/8/1N6/8/8/P6P/6K1 b - - 0 1"
OPEN_BISHOPS = "lnsgkgsnl/1r5b1/ppppppppp/9/9/2P6/PP1PPPPPP/1B5R1/LNSGKGSNL w - 2"
LEVEL, WORSE = Score(0), Score(-400)


def mate(moves, bound=Bound.EXACT):
    return Score(moves, True, bound)


def searched(position, line, score):
    moves = position_after(line, position.fen(), position.rules).history()[1]
    return Evaluation(position, lines=(Line(score, tuple(moves)),), move=moves[0])


def refutation_text(tried, best, reply, notation):
    reason = proven_reason(tried, best, reply)
    return reason_text(reason, tried, notation) if reason else ""


def searches(fen, best, played, best_score=LEVEL, played_score=WORSE):
    """Both scores are from the mover's view. `played` is the bad move and the answer to it."""
    fen, _, earlier = fen.partition(", ")
    before = position_after(earlier, fen, rules_for("shogi" if fen.count("/") == 8 else "chess"))
    move, _, answer = played.partition(" ")
    tried = before.after(before.read_move(move))
    reply = searched(tried, answer, played_score.seen_by(1)) if answer else None
    return tried, searched(before, best, best_score), reply


def notation():
    return Notation(Settings())


def games_in(text):
    return [reading.game for reading in open_source(Path("-"), contents=text.encode()).readings()]


def verdicts(text):
    return [words for node in games_in(text)[0].root.continuation() if (words := verdict_text(node, notation()))]


PROVEN = {
    "Nf6 allows mate with Qxf7#.": (SCHOLAR, "g6 Qf3", "Nf6 Qxf7#", LEVEL, mate(-1)),
    "Kh8 allows mate with Re8#.": ("6k1/5ppp/8/8/8/8/r4PPP/4R1K1 b - - 0 1", "h6 h3", "Kh8 Re8#", LEVEL, mate(-1)),
    "Rb8 allows mate in 2 moves, starting with Re8+.": (
        BACK_RANK.replace(" w ", " b "), "h6 h3", "Rb8 Re8+ Rxe8 Rxe8#", WORSE, mate(-2)),
    "h3 misses mate in 2 moves.": (BACK_RANK, "Re8+ Rxe8 Rxe8#", "h3 h6", mate(2), Score(500)),
    "Qf7 misses mate in 1 move.": ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "Qf8#", "Qf7", mate(1)),
    "Bg5 leaves the bishop hanging to Qxg5.": (FRENCH, "c3 Nc6 Nf3", "Bg5 Qxg5 Nf3 Qd8"),
    "Qxd5 leaves the queen hanging to exd5.": ("4k3/8/4p3/3p4/8/8/8/3QK3 w - - 0 1", "Qd4 Ke7", "Qxd5 exd5 Kd2 Kd7"),
    "h3 leaves the knight hanging to Nxc3.": (
        "4k3/p7/8/8/1b2n3/2N5/3B3P/6K1 w - - 0 1", "Nxe4 Bxd2 Nxd2", "h3 Nxc3 Bxc3 Bxc3 Kf2 a5"),
    "Kxd1 leaves the knight hanging to Kxh7.": (
        "3q2k1/p6N/8/8/8/8/P7/R2QK3 b - - 0 1, Qxd1+", "Rxd1 Kg7 Ng5", "Kxd1 Kxh7 a4 a5"),
    "h6 allows Nc7+, which forks the king and the rook.": (ROYAL_FORK, "Kd7 Nc3", "h6 Nc7+ Kd7 Nxa8 Kc6"),
    "h6 allows the fork Nc7, which costs a rook.": (
        "r3r1k1/p6p/8/1N6/8/8/P6P/6K1 b - - 0 1", "Re7 Nc3", "h6 Nc7 Rac8 Nxe8 Rxe8"),
    "P-3d leaves the bishop hanging to Bx2b+.": (
        OPEN_BISHOPS.replace("lnsgkgsnl/1r5b1", "lnsgkg1nl/1r3s1b1"),
        "G-3b P-2f", "P-3d Bx2b+ P-8d +Bx1a"),
    "P-9d allows N*5e, which forks the rook and the gold.": (
        "4k4/9/p2r1g3/9/9/9/9/9/4K4 w N 1", "R-6d K-4h", "P-9d N*5e R-6d Nx4c+ K-6b"),
    "P-9d allows mate in 3 moves, starting with G*5c.": (
        "9/4k4/p8/4P4/9/9/9/9/4K4 w 2G 1", "K-4b G*5c", "P-9d G*5c K-5a G*5b", WORSE, mate(-2)),
}  # fmt: skip


@pytest.mark.parametrize("text", PROVEN)
def test_a_proven_reason_is_told_and_survives_in_the_notes(text):
    tried, best, reply = searches(*PROVEN[text])
    assert refutation_text(tried, best, reply, notation()) == text
    game = Game(tried.parent)
    node = game.add(game.root, tried.move)
    value = verdict_value(Judgement.MISTAKE, best.move, proven_reason(tried, best, reply))
    node.notes = node.notes.with_command("review", value)
    better = tried.parent.after(best.move).notation
    assert verdict_text(node, notation()) == f"Mistake. {better} was best. {text}" and best_move(node) == best.move


UNPROVEN = {
    "a trade": ("4k3/1p6/2n5/1B6/8/8/P7/4K3 w - - 0 1", "Kd2 Kd7", "Bxc6+ bxc6 a4 Kd7"),
    "a defended piece": ("4k3/8/8/8/1b6/2N5/1P5P/6K1 w - - 0 1", "Nd5 Bd6", "h3 Bxc3 bxc3 Kd7"),
    "a defended piece that the line does not take back": (
        "4k3/p7/8/8/1b6/2N5/1P5P/6K1 w - - 0 1", "Nd5 Bd6", "h3 Bxc3 h4 Bd4+"),
    "a recapture": ("4k3/1p6/2n5/8/8/8/P7/2R1K3 w - - 0 1", "a3 Kd7", "Rxc6 bxc6 a4 Kd7"),
    "a trade of queens that costs the knight which takes back": (
        "5rk1/p4p1p/3Q2p1/7n/4P2K/2PP2PP/5q1R/8 b - - 0 32", "Qxh2 Kg4 Re8", "Qxg3+ Qxg3 Nxg3 Kxg3 f5 Kf3"),
    "a pawn": ("4k3/8/8/8/8/8/r5PP/6K1 w - - 0 1", "h3 Kd7", "Kf1 Rb2 Ke1 Rxg2 h4"),
    "won back after a check": ("4k3/p7/8/8/1b6/2N5/7P/3R2K1 w - - 0 1", "Nd5 Bd6", "h3 Bxc3 Rd8+ Ke7 Rc8 a6 Rxc3 a5"),
    "a piece for a piece": ("4k3/p6n/8/8/1b6/2N5/8/6KR w - - 0 1", "Nd5 Bd6", "Rxh7 Bxc3 Kf2 a5"),
    "lost in the best line too": ("N3k3/pb6/8/8/8/8/P6P/6K1 w - - 0 1", "h4 Bxa8 h5", "a3 Bxa8 a4 a5"),
    "lost at the end of the best line": ("N3k3/pb6/8/8/8/8/P6P/6K1 w - - 0 1", "h4 Bxa8", "a3 Bxa8 a4 a5"),
    "a sacrifice with compensation": (FRENCH, "c3 Nc6 Nf3", "Bg5 Qxg5 Nf3 Qd8", LEVEL, Score(-90)),
    "a line that ends at the capture": (FRENCH, "c3 Nc6 Nf3", "Bg5 Qxg5"),
    "a best line of one move": (FRENCH, "c3", "Bg5 Qxg5 Nf3 Qd8"),
    "a piece that the line does not take": (FRENCH, "c3 Nc6 Nf3", "Bg5 Be7 Bxe7 Qxe7"),
    "a fork that takes nothing": (ROYAL_FORK, "Kd7 Nc3", "h6 Nc7+ Kd7 Nd5 Kc6"),
    "a forking piece that is then trapped": (
        "4k3/1p5p/n7/3N4/8/8/P6P/6K1 b - - 0 1", "Kd7 Nc3", "b6 Nc7+ Kd7 Nxa6 Kc6 a3 Kb7 a4 Kxa6"),
    "a forking piece that is taken": (ROYAL_FORK.replace("1N6", "bN6"), "Kd7 Nc3", "h6 Nc7+ Bxc7 h3 h5"),
    "a skewer": ("r3k3/7p/8/8/8/8/7P/6RK b - - 0 1", "Ke7 h3", "h6 Rg8+ Ke7 Rxa8 h5"),
    "a mate score without the mate": (SCHOLAR, "g6 Qf3", "Nf6 Qf3 d6 d3", LEVEL, mate(-3)),
    "a line that mates sooner than the score says": (SCHOLAR, "g6 Qf3", "d6 d3 a6 Qxf7#", LEVEL, mate(-6)),
    "a mate that is not forced": (SCHOLAR, "g6 Qf3", "d6 d3 a6 Qxf7#", LEVEL, WORSE),
    "a mate score that is only a bound": (SCHOLAR, "g6 Qf3", "Nf6 Qxf7#", LEVEL, mate(-1, Bound.LOWER)),
    "mated anyway": (SCHOLAR, "g6 Qf3", "Nf6 Qxf7#", mate(-9), mate(-1)),
    "a slower mate": (BACK_RANK, "Re8+ Rxe8 Rxe8#", "h3 h6", mate(2), mate(12)),
    "another mate": ("7k/8/6K1/8/8/8/8/R4Q2 w - - 0 1", "Qf8#", "Ra8#", mate(1)),
    "the best move itself": (FRENCH, "Bg5 Be7", "Bg5 Qxg5 Nf3 Qd8"),
    "an exchange of bishops in shogi": (OPEN_BISHOPS, "P-8d P-2f", "P-3d Bx2b+ Sx2b P-2f P-8d"),
}  # fmt: skip


@pytest.mark.parametrize("case", UNPROVEN)
def test_no_reason_is_given_without_proof(case):
    assert refutation_text(*searches(*UNPROVEN[case]), notation()) == ""


def test_a_line_that_the_engine_did_not_play_proves_nothing():
    tried, best, reply = searches(FRENCH, "c3 Nc6 Nf3", "Bg5 Qxg5 Nf3 Qd8")
    reply = reply._replace(move="f8e7")
    assert proven_reason(tried, best, reply) is None
    assert proven_reason(tried, Evaluation(tried.parent), Evaluation(tried)) is None


def test_a_review_of_the_first_release_names_the_best_move():
    old = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 $4 {[%review blunder glyph]} (3... d6) (3... g6 {[%review line 2]} 4. Qf3) *"
    assert verdicts(old) == ["Blunder. g6 was best."]
    assert verdicts(old.replace("[%review line 2]", "mine")) == ["Blunder."]
    assert verdicts(old.replace("[%review blunder glyph]", "mine")) == []


def test_verdicts_follow_the_language_and_notation():
    text = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 {[%review blunder best=d8e7 mate=h5f7,1]} *"
    Settings()[keys.NOTATION] = "figurines"
    assert verdicts(text) == ["Blunder. ♕e7 was best. ♘f6 allows mate with ♕xf7#."]
    Settings()[keys.NOTATION] = "letters"
    i18n.set_language("sl")
    assert "Najboljša poteza je bila De7." in verdicts(text)[0]


@pytest.mark.parametrize(
    "rubbish",
    [
        "best=e2e4", "best=g8f6", "best=0000", "best=", "best=<b>", "best=- hanging=h5e5,f6", "best=- hanging=h5f7",
        "best=- fork=h5f7,e8,a8", "best=- fork=h5f7,e8,e8", "best=- mate=h5e5,1", "best=- mate=h5f7,0",
        "best=- mate=a1a8,3", "best=- missed=²", f"best=- missed={'9' * 5000}", "best=- missed=-1",
        "best=- pin=h5f7,f7",
    ],
    ids=lambda rubbish: rubbish[:30],
)  # fmt: skip
def test_what_does_not_fit_the_position_is_ignored(rubbish):
    assert verdicts(f"{{[%review blunder]}} 1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 {{[%review blunder {rubbish}]}} *") == [
        "Blunder."
    ]


@pytest.mark.parametrize("name", ["chess", "chess960", "shogi"])
def test_random_commands_and_lines_never_raise(name):
    rng, rules = random.Random(9), rules_for(name)
    start = (
        rules.read_position("1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R2K1R1 w GBgb - 0 1")
        if name == "chess960"
        else rules.start()
    )
    game, squares, told = Game(start), [rules.grid.name(place) for place in rules.grid.places()], 0

    def random_search(position, score):
        line = [position]
        while len(line) < 7 and (gestures := line[-1].gestures()):
            line.append(line[-1].after(rng.choice(gestures + [one for one in gestures if one.captures] * 9).move))
        return searched(position, " ".join(one.move for one in line[1:]), score)

    while game.end.ply < 80 and game.end.position.gestures():
        best = random_search(game.end.position, LEVEL)
        node = game.add(game.end, rng.choice(game.end.position.gestures()).move)
        answers = [gesture.move for gesture in node.position.gestures()]
        reply = random_search(node.position, Score(400)) if answers else None
        text = refutation_text(node.position, best, reply, notation())
        value = verdict_value(
            Judgement.BLUNDER,
            best.move,
            proven_reason(node.position, best, reply),
        )
        node.notes = Notes((f"[%review {value}]",))
        assert verdict_text(node, notation()).endswith(text)
        told += bool(text)
        for kind in ("hanging", "fork", "mate", "missed"):
            details = [rng.choice([*answers, "0000"]), *rng.choices([*squares, "3", ""], k=rng.randrange(3))]
            node.notes = Notes((f"[%review blunder best={rng.choice(squares) * 2} {kind}={','.join(details)}]",))
            assert verdict_text(node, notation()).startswith("Blunder.")
    assert told


@pytest.mark.parametrize(
    ("engine", "game", "verdict"),
    [
        ("stockfish", "1. e4 {mine} e5 2. Qh5 Nc6 3. Bc4 Nf6 {mine} 4. Qxf7# 1-0", "Nf6 allows mate with Qxf7#."),
        ("stockfish", "1. e4 e6 2. d4 d5 3. e5 c5 4. Bg5 $6 {mine} *", "Bg5 leaves the bishop hanging to Qxg5."),
        (
            "fairy-stockfish",
            "手合割：平手\n1 ７六歩(77)\n2 ３四歩(33)\n3 ６八銀(79)\n*mine\n",
            "S-6h leaves the bishop hanging to Bx8h+.",
        ),
    ],
)
def test_a_review_stores_its_reason_and_the_next_replaces_it(engine, game, verdict):
    def review(text):
        done = poteza("review", "-", "--engine", program(engine), "--depth", 10, input=text)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    once = review(game)
    told = rf"Blunder\. \S+ was best\. [\w ]+ players rated 1000 finds? this[\w ]*\. {re.escape(verdict)}"
    assert re.fullmatch(told, verdicts(once)[-1])
    assert review(once) == once and review(once.replace("best=", "best=x missed=3 ")) == once
    assert [node.notes.text for node in games_in(once)[0].root.descendants()].count("mine") == game.count("mine")


def test_verdicts_are_imported_without_the_engine_modules():
    code = "import sys, frontend.study.verdict; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True
    ).stdout.split()
    assert not [name for name in loaded if name.startswith(("frontend.engines", "frontend.protocols", "PyQt6"))]
