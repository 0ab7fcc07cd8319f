"""Verdicts and their reasons: from files of each release, and from real engines."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from frontend.config import i18n
from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.rules.files import open_source
from frontend.study.verdict import verdict_text
from tests.coach.helpers import notation
from tests.helpers import poteza, program


def games_in(text):
    return [reading.game for reading in open_source(Path("-"), contents=text.encode()).readings()]


def verdicts(text):
    return [words for node in games_in(text)[0].root.continuation() if (words := verdict_text(node, notation()))]


@pytest.mark.parametrize(
    ("moves", "words", "text"),
    [
        ("1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6", "best=g7g6 mate=h5f7,1", "Now Qxf7# is mate. g6 was best."),
        ("1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. d3", "best=h5f7 missed=1", "Instead, Qxf7# is mate."),
        (
            "1. e4 e6 2. d4 d5 3. e5 c5 4. Bg5",
            "best=c2c3 hanging=d8g5,g5",
            "Now Qxg5 takes the bishop on g5, which has no defender. c3 was best.",
        ),
        (
            '[FEN "r3k3/p6p/8/1N6/8/8/P6P/6K1 b - - 0 1"]\n\n1... h6',
            "best=e8d7 fork=b5c7,e8,a8",
            "Now Nc7+ forks the king on e8 and the rook on a8. Kd7 was best.",
        ),
    ],
)
def test_the_reasons_of_the_second_release_are_still_told(moves, words, text):
    assert verdicts(f"{moves} {{[%review blunder {words} glyph]}} *") == [f"Blunder. {text}"]


def test_a_review_of_the_first_release_names_the_best_move():
    old = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 $4 {[%review blunder glyph]} (3... d6) (3... g6 {[%review line 2]} 4. Qf3) *"
    assert verdicts(old) == ["Blunder. g6 was best."]
    assert verdicts(old.replace("[%review line 2]", "mine")) == ["Blunder."]
    assert verdicts(old.replace("[%review blunder glyph]", "mine")) == []


def test_verdicts_follow_the_language_and_notation():
    text = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 {[%review blunder best=d8e7 mate=h5f7,1]} *"
    Settings()[keys.NOTATION] = "figurines"
    assert verdicts(text) == ["Blunder. Now ♕xf7# is mate. ♕e7 was best."]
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


@pytest.mark.parametrize(
    ("engine", "game", "verdict"),
    [
        ("stockfish", "1. e4 {mine} e5 2. Qh5 Nc6 3. Bc4 Nf6 {mine} 4. Qxf7# 1-0", "Now Qxf7# is mate."),
        (
            "stockfish",
            "1. e4 e6 2. d4 d5 3. e5 c5 4. Bg5 $6 {mine} *",
            "Now Qxg5 takes the bishop on g5, which has no defender.",
        ),
        (
            "fairy-stockfish",
            "手合割：平手\n1 ７六歩(77)\n2 ３四歩(33)\n3 ６八銀(79)\n*mine\n",
            "Now Bx8h+ takes the bishop on 8h, which has no defender.",
        ),
    ],
)
def test_a_review_stores_its_reason_and_the_next_replaces_it(engine, game, verdict):
    def review(text):
        done = poteza("review", "-", "--engine", program(engine), "--depth", 10, input=text)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    once = review(game)
    told = rf"Blunder\. .*{re.escape(verdict)} .*[\w ]+ players rated 1000 finds? this[\w ]*\."
    assert re.fullmatch(told, [one for one in verdicts(once) if one.startswith("Blunder")][-1])
    assert review(once) == once and review(once.replace("best=", "best=x missed=3 ")) == once
    assert [node.notes.text for node in games_in(once)[0].root.descendants()].count("mine") == game.count("mine")


def test_verdicts_are_imported_without_the_engine_modules():
    code = "import sys, frontend.study.verdict; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True
    ).stdout.split()
    assert not [name for name in loaded if name.startswith(("frontend.engines", "frontend.protocols", "PyQt6"))]
