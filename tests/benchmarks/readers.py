"""Importing games other than chess from the usual start. The arguments name the parts: `chess` and `shogi`.

The games are random ones. An import includes indexing and storing, and may use all cores. Its time by the clock is
compared with the CPU time of a peer. The ratio of CPU times alone is given too, since other work hardly changes that.
"""

import io
import os
import random
import sys
import tempfile
import time
from array import array
from itertools import cycle, islice
from pathlib import Path

import chess
import chess.pgn
from rsshogi.core import Board

from frontend.library.compiled import loader
from frontend.library.importing.importer import Importer
from frontend.library.listener import Listener
from frontend.library.storing.lines import encoded_line, positions
from frontend.library.storing.shogi_coding import ShogiCoding
from frontend.library.storing.store import Library
from frontend.rules.files import open_source
from frontend.rules.formats import write_game
from frontend.rules.shogi import spelling
from tests.benchmarks.report import finish, report
from tests.library.helpers import pgn, random_board

CHESS_GAMES, SHOGI_GAMES = 30_000, 1500
CHESS_PEER_GAMES, SHOGI_PEER_GAMES = 400, 100


def cpu_seconds():
    """Worker processes count once they have ended."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def seconds_to_import(path, count):
    """Returns the time by the clock and the CPU time, for each game."""
    library = Library(Path(tempfile.mkdtemp(dir=path.parent)) / "library")
    began, cpu_before = time.perf_counter(), cpu_seconds()
    done = Importer(library, "Test", Listener()).run([path])
    assert (done.added, done.has_problems) == (count, False), done
    return (time.perf_counter() - began) / count, (cpu_seconds() - cpu_before) / count


def compare(name, ours, peer, target):
    clock, cpu = ours
    detail = f"{1 / clock:.0f} games a second against {1 / peer:.0f}; by CPU time {peer / cpu:.1f} times"
    report(name, peer / clock, detail, at_least=target)


def chess_words(board, moves):
    """Returns each move's text, and the FEN before it."""
    words = []
    for move in moves:
        number, fen = f"{board.fullmove_number}. " * board.turn, board.fen()
        words.append((number + board.san_and_push(move), fen))
    return words


def chess960_games(rng):
    starts = [chess.Board.from_chess960_pos(number) for number in rng.sample(range(960), 120)]
    lines = [chess_words(start, random_board(rng, 80, start.copy()).move_stack) for start in starts]
    for line in cycle(lines):
        yield " ".join(word for word, _ in line), {"Variant": "Chess960", "SetUp": "1", "FEN": line[0][1]}


def set_up_games(rng, plies):
    """No two games have the same FEN, as in a collection of studies."""
    lines = [chess_words(chess.Board(), random_board(rng, 100).move_stack) for _ in range(100)]
    parts = [line[first : first + plies] for line in lines for first in range(10, min(60, len(line) - plies))]
    for count, part in enumerate(cycle(parts)):
        *position, _, number = part[0][1].split()
        fen = " ".join([*position, str(count // len(parts)), number])
        yield f"{number}... " * (position[1] == "b") + " ".join(word for word, _ in part), {"SetUp": "1", "FEN": fen}


def compare_chess(folder):
    assert loader.kernels(loader.WORTH_COMPILING, may_compile=True), "The benchmark needs the fast extra."
    rng, path = random.Random(1), folder / "games.pgn"
    for name, games, target in (
        ("Chess960, 80 plies", chess960_games(rng), 20),
        ("Set-up positions, 40 plies", set_up_games(rng, 40), 20),
        ("Set-up positions, 6 plies", set_up_games(rng, 6), None),
    ):
        texts = [
            pgn(moves, "1-0", White=f"White {number % 499}", Black=f"Black {number % 503}", **tags)
            for number, (moves, tags) in enumerate(islice(games, CHESS_GAMES))
        ]
        path.write_text("".join(texts[:CHESS_PEER_GAMES]))
        seconds_to_import(path, len(texts[:CHESS_PEER_GAMES]))  # This loads the names of the openings.
        path.write_text("".join(texts))
        sample = rng.choices(texts, k=CHESS_PEER_GAMES)
        file, began = io.StringIO("".join(sample)), cpu_seconds()
        assert not any(chess.pgn.read_game(file).errors for _ in sample)
        peer = (cpu_seconds() - began) / len(sample)
        compare(f"{name}, times python-chess's reading", seconds_to_import(path, len(texts)), peer, target)


def shogi_moves(rng):
    """Returns 110 moves, each in KIF, in CSA and in USI."""
    board, moves = Board(), []
    while len(moves) < 110 and (legal := board.legal_moves()):
        move = rng.choice(legal).to_usi()
        moves.append((spelling.kif(board, move, moves[-1][2][2:4] if moves else None), spelling.csa(board, move), move))
        board.apply_usi(move)
    return moves


def kif(number, moves):
    lines = [f"{ply:4} {move[0]}   ( 0:{ply % 50:02}/00:00:00)\n" for ply, move in enumerate(moves, 1)]
    head = f"開始日時：2020/05/01\n手合割：平手\n先手：棋士{number}\n後手：名人\n手数----指手---------消費時間--\n"
    return f"{head}{''.join(lines)}{len(moves) + 1:4} 投了\n"


def csa(number, moves, comment=""):
    lines = [f"{move[1]}\nT{ply % 50}\n{comment}" for ply, move in enumerate(moves, 1)]
    return f"V2.2\nN+Engine {number}\nN-Other\n$START_TIME:2020/05/01 10:00:00\nPI\n+\n{''.join(lines)}%TORYO\n/\n"


def usi(number, moves):
    return f"position startpos moves {' '.join(move[2] for move in moves)}\n"


def write_shogi(path, texts, encoding, is_apart):
    """Returns the file, or the folder that has a file for each game."""
    if not is_apart:
        path.write_text("".join(texts).removesuffix("/\n"), encoding)
        return path
    folder = Path(tempfile.mkdtemp(dir=path.parent))
    for number, text in enumerate(texts):
        (folder / f"{number}{path.suffix}").write_text(text.removesuffix("/\n"), encoding)
    return folder


def seconds_to_read_ordinarily(path):
    """Returns the CPU time for each game. It is read, written and indexed by way of its tree, but not stored."""
    began, count, coding = cpu_seconds(), 0, ShogiCoding()
    for file in path.iterdir() if path.is_dir() else [path]:
        for reading in open_source(file).readings():
            game, count = reading.game, count + 1
            line = positions(game.root.position, array("H", encoded_line(game)))
            assert write_game(game) and set(map(coding.index_key, line))
    return (cpu_seconds() - began) / count


def compare_shogi(folder):
    rng = random.Random(1)
    games = [shogi_moves(rng) for _ in range(SHOGI_GAMES)]
    for name, suffix, write, is_apart, target in (
        ("KIF in Shift-JIS", ".kif", kif, False, 5),
        ("KIF in Shift-JIS, a file for each game", ".kif", kif, True, None),
        ("CSA", ".csa", csa, False, 5),
        ("CSA with a score at each move", ".csa", lambda *game: csa(*game, "'** 30 -3334FU +2726FU\n"), False, 5),
        ("USI", ".usi", usi, False, 5),
    ):
        texts, path = [write(*game) for game in enumerate(games)], folder / f"games{suffix}"
        sample = write_shogi(path, texts[:SHOGI_PEER_GAMES], "cp932", is_apart)
        seconds_to_import(sample, SHOGI_PEER_GAMES)  # This loads the modules.
        peer = seconds_to_read_ordinarily(sample)
        ours = seconds_to_import(write_shogi(path, texts, "cp932", is_apart), len(texts))
        compare(f"{name}, times the ordinary reader", ours, peer, target)


def main():
    with tempfile.TemporaryDirectory() as name:
        os.environ["POTEZA_HOME"] = name
        for part, run in (("chess", compare_chess), ("shogi", compare_shogi)):
            if part in sys.argv or not sys.argv[1:]:
                run(Path(name))
    finish()


if __name__ == "__main__":
    main()
