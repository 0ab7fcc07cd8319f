"""How many whole boards are read right, and how long a page takes.

python -m tests.benchmarks.scan real                 # the pictures in ../shared/public/diagrams
python -m tests.benchmarks.scan drawn ROOT [COUNT]   # drawn pictures, with pieces that training has not seen
python -m tests.benchmarks.scan pages                # a handout and a worksheet of ours, as PDF files
"""

import itertools
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import chess.pgn
import cv2
import numpy as np
from PyQt6.QtGui import QGuiApplication

from frontend.game.outcome import Side
from frontend.scan.books.pdf import Pdf
from frontend.scan.books.scanning import scan_page
from frontend.scan.diagram import Clue
from frontend.scan.recognising import Recogniser
from frontend.scan.training import piece_sets, wear
from frontend.scan.training.canvas import load_supplies
from frontend.scan.training.scenes import draw_scene

PUBLIC = Path(__file__).parents[3] / "shared/public"
KINDS = {"1001": "books", "b-and-w-pdf": "books", "imagination": "books", "lichess": "screenshots", "mixed": "mixed"}


def tally(counts, diagrams, truths):
    """Counts one picture, and returns its diagram and the squares that are wrong."""
    counts["boards"] += 1
    if not diagrams:
        counts["not found"] += 1
        return None, []
    wrong, diagram = min(
        (
            ([place for place in range(64) if one.shown[place] != truth[place]], one)
            for one in diagrams
            for truth in truths
        ),
        key=lambda pair: len(pair[0]),
    )
    counts["right"] += not wrong
    counts["right, with doubts"] += not wrong and bool(diagram.doubts)
    counts["wrong, with no doubt"] += bool(wrong) and not diagram.doubts
    counts["a wrong square unmarked"] += bool(set(wrong) - set(diagram.doubts))
    return diagram, wrong


def real():
    counts = {kind: Counter() for kind in KINDS.values()}
    for path in sorted(PUBLIC.glob("diagrams/*/*")):
        truth = re.sub(r"\d", lambda digit: "." * int(digit[0]), path.stem.replace("-", "").replace("_", ""))[:64]
        picture = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
        diagram, wrong = tally(counts[KINDS[path.parent.name]], Recogniser().read(picture), (truth, truth[::-1]))
        if diagram is None or wrong:
            print(path.parent.name, path.name, diagram and f"wrong {wrong}, doubtful {list(diagram.doubts)}")
    return counts


def positions(rng):
    with (PUBLIC / "lichess/games.pgn").open(encoding="utf-8") as file:
        while game := chess.pgn.read_game(file):
            if nodes := list(game.mainline())[10:]:
                yield rng.choice(nodes).board()


def photographed(rng, canvas):
    """Tilts, turns and curves the picture."""
    size = len(canvas)
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32)
    angle = rng.gauss(0, 0.12)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    moved = (corners @ turn + [[rng.gauss(0, 0.07) for _ in range(2)] for _ in range(4)]) * 1.2
    places = np.dstack(np.meshgrid(*[np.linspace(-1, 1, size * 5 // 4, dtype=np.float32)] * 2))
    x, y = cv2.split(cv2.perspectiveTransform(places, cv2.getPerspectiveTransform(corners, moved.astype(np.float32))))
    y += rng.gauss(0, 0.025) * x * x
    return cv2.remap(canvas, (x + 1) * size / 2, (y + 1) * size / 2, cv2.INTER_LINEAR, borderValue=0.9)


def unseen_sets(root):
    fonts = (
        next(root.glob(f"usr/share/fonts/**/{name}")) for name in ("FreeSerif.ttf", "NotoSansSymbols2-Regular.ttf")
    )
    sets = {path.stem: piece_sets.from_font(path, piece_sets.UNICODE_KEYS) for path in fonts}
    return sets | {name: piece_sets.from_drawings(PUBLIC / "pieces/chess" / name) for name in ("chessnut", "mpchess")}


def drawn_pictures(root, count):
    rng, supplies, sets = random.Random(1), load_supplies(root), unseen_sets(root)
    for board, kind in zip(itertools.islice(positions(rng), count), itertools.cycle(("books", "screenshots", "mixed"))):
        is_flipped, side, name = rng.random() < 0.3, Side(not board.turn), rng.choice(list(sets))
        truth = str(board).replace(" ", "").replace("\n", "")[:: -1 if is_flipped else 1]
        own = supplies._replace(sets={name: sets[name]})
        scene = draw_scene(rng, own, truth, kind != "screenshots", is_flipped, side, variety=0)
        canvas = photographed(rng, scene.canvas) if kind == "mixed" else scene.canvas
        picture = wear.captured(rng, canvas, rng.uniform(0.55, 1), kind == "mixed")
        yield kind, name, cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB), truth, is_flipped, side, scene


def drawn(root, count="600"):
    _application = QGuiApplication(["scan", "-platform", "offscreen"])
    counts = {kind: Counter() for kind in (*KINDS.values(), "clues")}
    for kind, _, picture, truth, is_flipped, side, scene in drawn_pictures(Path(root), int(count)):
        if diagram := tally(counts[kind], Recogniser().read(picture), [truth])[0]:
            clues = counts["clues"]
            clues["turned wrongly"] += diagram.is_flipped != is_flipped
            clues["with coordinates"] += scene.has_coordinates
            clues["with a mark"] += scene.has_mark
            if diagram.orientation_clue is Clue.COORDINATES:
                clues[f"coordinates {'read' if diagram.is_flipped == is_flipped else 'misread'}"] += 1
            if diagram.side_clue is Clue.MARK:
                clues[f"marks {'read' if scene.has_mark and diagram.side is side else 'misread'}"] += 1
    return counts


def pages():
    """Times drawing each page, finding and reading its diagrams, and reading its text, in processor seconds."""
    rng, counts = random.Random(1), {}
    exercises = [board for board in itertools.islice(positions(rng), 60) if not board.is_game_over()]
    with tempfile.TemporaryDirectory() as folder:
        games, book = Path(folder, "games.pgn"), Path(folder, "book.pdf")
        games.write_text(
            "".join(f'[FEN "{one.fen()}"]\n\n{one.san(next(iter(one.legal_moves)))} *\n\n' for one in exercises)
        )
        for name, source, *flags in (
            ("worksheet", games, "--worksheet"),
            ("handout", PUBLIC / "pgn/kasparov-deep-blue-1997.pgn"),
        ):
            subprocess.run([sys.executable, "-m", "frontend", "export", source, "--out", book, *flags], check=True)
            pdf, recogniser, seconds, found = Pdf(book), Recogniser(), [], []
            for number in range(1, pdf.pages + 1):
                start = time.process_time()
                found += scan_page(pdf, number, recogniser.read).figures
                seconds.append(time.process_time() - start)
            pdf.close()
            counts[name] = {
                "pages": len(seconds),
                "diagrams": len(found),
                "median s": round(np.median(seconds), 2),
                "slowest s": round(max(seconds), 2),
            }
            if flags:
                read = [figure.diagram.fen.split()[:2] for figure in found]
                counts[name]["right"] = sum(
                    board.fen().split()[:2] == one for board, one in zip(exercises, read, strict=False)
                )
    return counts


if __name__ == "__main__":
    cv2.setNumThreads(1)
    start = time.process_time()
    for kind, counted in {"real": real, "drawn": drawn, "pages": pages}[sys.argv[1]](*sys.argv[2:]).items():
        print(f"{kind}: " + "; ".join(f"{name} {number}" for name, number in counted.items()))
    print(f"{time.process_time() - start:.0f} s")
