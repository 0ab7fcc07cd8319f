"""The compiled reader is held to the ordinary one."""

import os
import random
from pathlib import Path

import chess.pgn
import pytest

from frontend.library.importing import scanning
from frontend.library.importing.reading import Reader
from frontend.library.storing.games import DAMAGED, ORIGINAL, TAGS_ONLY
from frontend.library.storing.stored_game import StoredGame
from frontend.rules import limits
from frontend.rules.chess.pgn import splitter
from frontend.rules.chess.pgn.source import PgnSource
from frontend.rules.text_file import TextFile
from tests.helpers import shared
from tests.library.helpers import pgn, random_board, random_games

SCRAPS = [
    *'(){}[]"\\;%$.*-=+#!?xO0 \n\r\t1248abehKQRBNé\u00a0\u2028\x00',
    *("1-0", "1/2-1/2", "$1", "...", "1. ", "\n\n", "\n1. e4 ", "{}", "()", " -- ", " e.p.", "=Q", "```", "\n%"),
    *('\n[Event "x"]\n', '[White "Other"]\n', '[white "Low"]\n', '[Variant "Standard"]\n', '[Variant "Atomic"]\n'),
    '[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"]\n',
]


def random_game(rng):
    game = chess.pgn.Game.from_board(random_board(rng, rng.choice((0, 2, 10, 30, 200))))
    game.headers.update(White=rng.choice(("Ana", "Belič, Črt", "[x] {y}")), Result=rng.choice(("1-0", "0-1", "*")))
    nodes = [game, *game.mainline()]
    for _ in range(rng.choice((0, 0, 5))):
        node = rng.choice(nodes)
        for move in random_board(rng, 3, node.board().copy(stack=False)).move_stack:
            nodes.append(node := node.add_variation(move))
        node.comment, node.nags = rng.choice(("", "Nice (1. e4)", "[%clk 0:01:00]")), {rng.randint(1, 20)}
    text = game.accept(chess.pgn.StringExporter(columns=rng.choice((None, 30)))) + rng.choice(("\n", "\n\n"))
    text = text.replace(" $1 ", "! ").replace(" $6 ", "?! ").replace(". ", rng.choice((". ", ".")))
    for _ in range(rng.choice((0, 1, 1, 2))):
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice([*SCRAPS, "", "", ""]) + text[at + rng.choice((0, 0, 1, 1, 4)) :]
    return text.replace("\n", rng.choice(("\n", "\r\n")))


def read(data, kernels, skipped=0):
    """All that the library would know of each game, what it would report, and how many games were read compiled."""
    games, reports, compiled = [], [], 0
    source = PgnSource(TextFile(Path("test.pgn"), contents=data))
    reader = Reader(source, lambda entry, reading: reports.append((entry, str(reading.damage), reading.skipped)))
    for chunk in scanning.scan(reader, kernels, skipped):
        for tags, line, text, flags, game, entry in zip(*chunk[1:], strict=True):
            values = [chunk.values[place].strip() for place in tags]
            games.append((values, line, StoredGame(line, text, flags, game).text(), flags & DAMAGED, entry.tolist()))
            compiled += bool(flags & (TAGS_ONLY | ORIGINAL))
    return games, reports, compiled


def assert_read_alike(data, kernels, skipped=0):
    ordinary, ours = read(data, None, skipped), read(data, kernels, skipped)
    for expected, game in zip(ordinary[0], ours[0], strict=True):
        assert game == expected, data[slice(*expected[-1][1:3])]
    assert ours[1] == ordinary[1]
    return ours[2]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "6"))))
def test_random_games_with_random_mistakes(kernels, seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(scanning, "_BLOCK_BYTES", rng.choice((6000, 20_000, 2**21)))
    data = "".join(random_game(rng) for _ in range(120)).encode(rng.choice(("utf-8", "cp1250")), "replace")
    assert 0 < assert_read_alike(data, kernels, skipped=seed % 3 * 7) < 120


def test_tidy_games_all_take_the_compiled_path(kernels):
    annotated = pgn("{Start} 1. e4! {[%clk 0:01:00]} 1... e5 $2 (1... c5 2. Nf3 (2. c3?!) 2... d6) 2. Nf3", White="Črt")
    assert assert_read_alike((random_games(1, 60, plies=300) + annotated).encode(), kernels) == 61


def test_the_shared_files(kernels):
    files = sorted([*shared("pgn").glob("*.pgn"), *shared("faults").rglob("*.pgn")])
    assert sum(assert_read_alike(file.read_bytes(), kernels) for file in files if file.stat().st_size < 200_000) > 10


@pytest.mark.parametrize(("words", "left"), [(7000, 404), (20_000, 403)])
def test_a_long_game_is_read_or_passed(kernels, monkeypatch, words, left):
    monkeypatch.setattr(scanning, "_BLOCK_BYTES", 6000)
    for module in (scanning, splitter, limits):
        monkeypatch.setattr(module, "MAX_GAME_BYTES", 40_000)
    data = (pgn() * 3 + pgn("1. e4 {" + "long\n" * words + "}") + pgn() * 400).encode()
    assert assert_read_alike(data, kernels) > 100 and len(read(data, kernels)[0]) == left
