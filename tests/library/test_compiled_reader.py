"""The compiled reader is held to the ordinary one."""

import os
import random
import re
from pathlib import Path

import chess.pgn
import pytest

from frontend.library.compiled import loader
from frontend.library.importing import scanning
from frontend.library.importing.reading import Reader
from frontend.library.importing.sameness import Compared
from frontend.library.indexing.index import build_index
from frontend.library.mending import salvage
from frontend.library.storing.games import DAMAGED, ORIGINAL, TAGS_ONLY
from frontend.library.storing.lines import Starts
from frontend.library.storing.store import Library
from frontend.library.storing.stored_game import StoredGame
from frontend.rules import limits
from frontend.rules.chess.pgn import splitter
from frontend.rules.chess.pgn.source import PgnSource
from frontend.rules.text_file import TextFile
from tests.helpers import shared
from tests.library.helpers import add, pgn, random_board, random_games

SCRAPS = [
    *'(){}[]"\\;%$.*-=+#!?xO0 \n\r\t1248abehKQRBNé\u00a0\u2028\x00',
    *("1-0", "1/2-1/2", "$1", "...", "1. ", "\n\n", "\n1. e4 ", "{}", "()", " -- ", " e.p.", "=Q", "```", "\n%"),
    *('\n[Event "x"]\n', '[White "Other"]\n', '[white "Low"]\n', '[Variant "Standard"]\n', '[Variant "Atomic"]\n'),
    '[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"]\n',
]


VARIANTS = [None, None, "Chess960", "Chess960", "Chess 960", "Fischerandom", "From Position", "Standard", "Normal"]


def random_start(rng):
    """Thinning the first ranks out brings castling near, and a rook that is added may stand outside a castling one."""
    is_shuffled = rng.random() < 0.6
    board = chess.Board.from_chess960_pos(rng.randrange(960)) if is_shuffled else chess.Board()
    for square in chess.SquareSet(chess.BB_BACKRANKS & ~board.kings & ~board.rooks) if rng.random() < 0.7 else ():
        board.set_piece_at(square, chess.Piece(chess.ROOK, square < 8) if rng.random() < 0.05 else None)
        board.remove_piece_at(square ^ 8) if rng.random() < 0.4 else None
    board = random_board(rng, rng.choice((0, 0, 1, 4, 15, 60)), board if board.is_valid() else chess.Board())
    for _ in range(rng.choice((0, 20))):
        if not board.has_pseudo_legal_en_passant():
            random_board(rng, len(board.move_stack) + 1, board, breadth=8)
    return board.copy(stack=False)


def random_fen(rng, board):
    """Some are damaged: by a changed letter, a moved field, or rights that the position does not have."""
    fen = board.fen(shredder=rng.random() < 0.4, en_passant=rng.choice(("legal", "fen")))
    fields, at = fen.split(), rng.randrange(len(fen))
    if rng.random() < 0.15:
        return fen[:at] + rng.choice([*"KQRBNPkqrbnp1238/ -wah", ""]) + fen[at + 1 :]
    if rng.random() < 0.3:
        place = rng.randrange(1, 6)
        rights = ["KQkq", "-", "Kq", "qK", "KK", "HAha", "Bg", "KH", fields[2][::-1]]
        others = [["w", "b"], rights, ["e3", "d6", "-", "a6"], ["007", "150", "12345"], ["0", "1", "01", "24", ""]]
        fields[place] = rng.choice(others[place - 1])
    return " ".join(fields)


def random_game(rng, start=None):
    plies = rng.choice((0, 2, 10, 30, 60 if start else 200))
    game = chess.pgn.Game.from_board(random_board(rng, plies, start and start.copy()))
    game.headers.update(White=rng.choice(("Ana", "Belič, Črt", "[x] {y}")), Result=rng.choice(("1-0", "0-1", "*")))
    nodes = [game, *game.mainline()]
    for _ in range(rng.choice((0, 0, 5))):
        node = rng.choice(nodes)
        for move in random_board(rng, 3, node.board().copy(stack=False)).move_stack:
            nodes.append(node := node.add_variation(move))
        node.comment, node.nags = rng.choice(("", "Nice (1. e4)", "[%clk 0:01:00]")), {rng.randint(1, 20)}
    text = game.accept(chess.pgn.StringExporter(columns=rng.choice((None, 30)))) + rng.choice(("\n", "\n\n"))
    if start:
        tags = {"Variant": rng.choice(VARIANTS), "SetUp": rng.choice(("1", "1", "0", None))}
        tags["FEN"] = random_fen(rng, start) if rng.random() < 0.97 else rng.choice(("", "?", None))
        lines = "".join(f'[{name} "{value}"]\n' for name, value in tags.items() if value is not None)
        text = re.sub(r"\[(Variant|SetUp|FEN) .*\n", "", text).replace("[Site", lines + "[Site")
        castles = rng.choice(("O-O",) * 9 + ("0-0", "o-o", "Kg1", "Kxh1", "e1h1", "e1g1"))
        text = text.replace("O-O", castles, 1)
    text = text.replace(" $1 ", "! ").replace(" $6 ", "?! ").replace(". ", rng.choice((". ", ".")))
    for _ in range(rng.choice((0, 0, 0, 1) if start else (0, 1, 1, 2))):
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
            stored = StoredGame(line, text, flags, game)
            said = None if flags & DAMAGED else Compared(stored).tags
            games.append((values, game, line, stored.text(), said, flags & DAMAGED, entry.tolist()))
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


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "3"))))
def test_random_games_from_random_positions(kernels, seed):
    rng = random.Random(seed)
    data = "".join(random_game(rng, random_start(rng)) for _ in range(100)).encode()
    assert 20 < assert_read_alike(data, kernels) < 100


TIDY_STARTS = [
    ("Chess960", "rk5r/8/8/8/8/8/8/RK5R w KQkq - 0 1", "1. O-O O-O-O"),
    ("Chess960", "1r4kr/7p/8/8/8/8/8/1R4KR w HBhb - 0 1", "1. O-O-O O-O (1... Kg7 2. Kc2)"),
    (None, "2rk1r2/2p2p2/8/8/8/8/2P2P2/2RK1R2 b KQkq - 3 9", "9... O-O-O+ 10. Ke2"),
    (None, "rr2k3/8/8/8/8/8/8/4K1RR w Gb - 0 1", "1. O-O O-O-O"),
    ("Chess960", None, "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. O-O"),
    ("From Position", "r3k2r/8/8/8/3pP3/8/8/R3K2R b HAha e3 0 20", "20... dxe3 21. O-O O-O-O"),
    (None, "8/8/8/8/k2pP2R/8/8/4K3 b - e3 0 0", "1... d3"),
    (None, "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq e6 0 2", "2. Nf3 Nc6 3. Bb5"),
    (None, "4k3/8/8/8/8/8/4P3/4K3 b - - 0 40", "1... Kd7 (1... Ke7 2. e3) 2. e4"),
    (None, chess.STARTING_FEN, "1. d4"),
]
ODD_STARTS = [
    "4k3/8/8/8/8/8/8/8 w - - 0 1",
    "4k3/8/8/8/8/8/8/3KK3 w - - 0 1",
    "P3k3/8/8/8/8/8/8/4K3 w - - 0 1",
    "4k3/8/8/8/8/8/4R3/4K3 w - - 0 1",
    "8/8/8/8/8/8/4k3/4K3 w - - 0 1",
    "4k3/8/8/8/8/8/PPPPPPPP/B1B1K3 w - - 0 1",
    "4k3/8/3N1N2/8/8/8/8/4K3 b - - 0 1",
    "4k3/8/3N4/8/8/8/4R3/4K3 b - - 0 1",
    "4k3/8/8/8/8/8/8/R4RK1 w KQ - 0 1",
    "4k3/8/8/8/8/8/8/R4RK1 w Q - 0 1",
    "4k3/8/8/8/8/8/44/4K3 w - - 0 1",
    "4k3/8/8/8/8/8/p8/4K3 w - - 0 1",
    "4k3/8/8/8/8/8/8/4K3 w - e6 0 1",
    "8/8/8/3k4/3pP3/8/8/4K3 b - e3 0 1",
    "4k3/8/8/8/8/8/8/4K3 w",
]


def from_start(variant, fen, moves=""):
    tags = {"White": f"{variant} {fen}", "Variant": variant, "FEN": fen}
    return pgn(moves, **{name: value for name, value in tags.items() if value})


def test_tidy_starts_take_the_compiled_path_and_odd_ones_do_not(kernels):
    for start in TIDY_STARTS:
        assert assert_read_alike(from_start(*start).encode(), kernels) == 1, start
    for fen in ODD_STARTS:
        assert assert_read_alike(from_start(None, fen).encode(), kernels) == 0, fen


def test_games_from_any_start_are_indexed_and_salvaged_alike(kernels, tmp_path, monkeypatch):
    rng, indexes = random.Random(1), []
    text = "".join([*(from_start(*one) for one in TIDY_STARTS), *(from_start(None, fen) for fen in ODD_STARTS)])
    text += "".join(random_game(rng, random_start(rng)) for _ in range(40))
    for name, chosen in (("plain", None), ("compiled", kernels)):
        monkeypatch.setattr(loader, "kernels", lambda games, may_compile=False, chosen=chosen: chosen)
        add(library := Library(tmp_path / name), tmp_path, text)
        (segment,) = library.segments
        index = build_index(segment.arrays, Starts(library.catalogue))
        indexes.append([one.tolist() for one in (*index.arrays.values(), index.openings)])
    assert indexes[0] == indexes[1] and any(indexes[0][-1])
    (file,) = (tmp_path / "compiled").glob("*.segment")
    with library.changing():
        rescued = salvage.games_from(salvage.read_segment(file).rescued, library.catalogue, keeps_rated=False)
    assert all((rescued.columns[name] == segment.arrays[name]).all() for name in ("game", "start"))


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
