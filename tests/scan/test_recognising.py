import random
from dataclasses import replace

import numpy as np
import pytest
from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QColor, QFont, QImage, QPainter

from frontend.drawing.look import Look, Surface
from frontend.drawing.painting import paint_static_board
from frontend.drawing.scene import Scene
from frontend.game.outcome import Side
from frontend.scan.diagram import Clue, Diagram
from tests.helpers import CHESS, position_after

cv2 = pytest.importorskip("cv2")

from frontend.scan.recognising import Recogniser  # noqa: E402
from frontend.scan.training import draw  # noqa: E402
from frontend.scan.training.canvas import Supplies  # noqa: E402
from frontend.scan.training.piece_sets import from_drawings  # noqa: E402
from frontend.scan.vision.network import WEIGHTS  # noqa: E402
from frontend.scan.vision.settling import Memory, settle  # noqa: E402
from frontend.scan.vision.squares import KINDS, Squares  # noqa: E402

pytestmark = pytest.mark.usefixtures("qapp")

OPERA = "3rkb1r/p2nqppp/5n2/1B2p1B1/4P3/1Q6/PPP2PPP/2KR3R"
ENDING = "8/1P6/8/2K5/8/5k2/6p1/8"
CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1))


def scene_of(placement):
    return Scene(CHESS.read_position(f"{placement} w - - 0 1").pieces())


def picture(*boards, size=(640, 640), flipped=False, coordinates=False, is_print=False, texts=()):
    """Each board is a scene, with its left, top and width."""
    image = QImage(*size, QImage.Format.Format_RGB888)
    image.fill(QColor("white"))
    painter, look = QPainter(image), Look(CHESS, coordinates)
    if is_print:
        look.light, look.dark = Surface(QColor("white")), Surface(QColor("#bbbbbb"))
    for scene, left, top, width in boards:
        paint_static_board(painter, QRectF(left, top, width, width), look, scene, flipped)
    font = QFont("DejaVu Sans")
    font.setStyleStrategy(QFont.StyleStrategy.PreferAntialias)
    font.setPixelSize(22)
    painter.setFont(font)
    painter.setPen(QColor("black"))
    for x, y, text in texts:
        painter.drawText(x, y, text)
    painter.end()
    return np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint8).reshape(*size[::-1], 3).copy()


def placements(pixels):
    return [diagram.fen.split()[0] for diagram in Recogniser().read(pixels)]


def shown_of(placement):
    return "".join("." * int(one) if one.isdigit() else one for one in placement.replace("/", ""))


@pytest.mark.parametrize(("left", "top", "width"), [(0, 0, 640), (330, 70, 200)])
def test_a_board_is_found_wherever_it_is(left, top, width):
    [diagram] = Recogniser().read(picture((scene_of(OPERA), left, top, width)))
    assert (diagram.fen, diagram.doubtful) == (f"{OPERA} w k - 0 1", [])
    assert np.abs(np.array(diagram.corners) - np.array(CORNERS) * width - (left, top)).max() < 3


@pytest.mark.parametrize("turns", range(4))
def test_a_slanting_photograph_is_read_whichever_way_it_lies(turns):
    flat = picture((scene_of(OPERA), 100, 100, 440), is_print=True)
    moved = np.float32([(70, 20), (600, 90), (630, 600), (10, 560)])
    slanting = cv2.warpPerspective(flat, cv2.getPerspectiveTransform(np.float32(CORNERS) * 640, moved), (640, 640))
    shaded = cv2.GaussianBlur(slanting, (0, 0), 1.2) * np.linspace(0.5, 0.9, 640)[:, None]
    assert placements(np.ascontiguousarray(np.rot90(shaded.astype(np.uint8), turns))) == [OPERA]


def test_a_board_whose_dark_squares_are_washed_out_is_found_by_its_frame():
    pixels = picture((scene_of(OPERA), 100, 100, 440), is_print=True)
    pixels[pixels > 150] = 255
    cv2.rectangle(pixels, (98, 98), (541, 541), (0, 0, 0), 3)
    assert placements(pixels) == [OPERA]


@pytest.mark.parametrize(
    "places", [[(20, 20), (340, 20), (20, 340), (340, 340)], [(20, 20), (20, 340), (340, 160)]], ids=["rows", "columns"]
)
def test_diagrams_come_in_reading_order(places):
    wanted = [f"7k/8/8/{file or ''}Q{7 - file}/8/8/PPP5/4K3" for file in range(len(places))]
    boards = [(scene_of(one), *place, 260) for one, place in zip(wanted, places, strict=True)]
    assert placements(picture(*boards, is_print=True)) == wanted


def chequered(squares):
    grey = (np.indices((squares, squares)).sum(0) % 2 * 90 + 140).astype(np.uint8).repeat(48, 0).repeat(48, 1)
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)


def draughts():
    pixels = chequered(8)
    for row, column in np.argwhere(np.indices((8, 8)).sum(0) % 2 == 0):
        if row not in (3, 4):
            cv2.circle(pixels, (column * 48 + 24, row * 48 + 24), 20, (255 * int(row > 4),) * 3, cv2.FILLED)
    return pixels


@pytest.mark.parametrize(
    "make",
    [
        lambda: picture(texts=[(20, y, "1. e4 e5 2. Nf3 Nc6 3. Bb5 and White is better") for y in range(30, 640, 26)]),
        lambda: np.random.default_rng(1).integers(0, 256, (300, 400, 3), np.uint8),
        lambda: np.zeros((1, 900, 3), np.uint8),
        lambda: chequered(8),
        lambda: chequered(13),
        draughts,
        lambda: np.pad((np.indices((90, 90)).sum(0) % 22 < 11) * np.uint8(255), 60, constant_values=255)[
            ..., None
        ].repeat(3, 2),
    ],
    ids=["text", "noise", "a line", "an empty board", "a tablecloth", "draughts", "hatching"],
)
def test_a_picture_without_a_position_gives_none(make):
    assert placements(make()) == []


def test_a_square_that_is_hidden_or_cut_off_is_doubtful():
    pixels = picture((scene_of(OPERA), 0, 0, 640))
    cv2.circle(pixels, (120, 280), 36, (40, 40, 40), cv2.FILLED)
    [diagram] = Recogniser().read(np.ascontiguousarray(pixels[:, :600]))
    assert diagram.doubtful == ["b5", *(f"h{rank}" for rank in range(1, 9))]


def test_the_squares_under_a_dialog_are_doubtful():
    pixels = picture((scene_of(OPERA), 0, 0, 640))
    pixels[:160, 160:400] = 240
    [diagram] = Recogniser().read(pixels)
    assert diagram.doubtful == ["c7", "c8", "d7", "d8", "e7", "e8"]


def test_the_position_tells_which_way_round_the_board_is():
    [diagram] = Recogniser().read(picture((scene_of(OPERA), 0, 0, 640), flipped=True))
    assert (diagram.fen, diagram.orientation_clue) == (f"{OPERA} b k - 0 1", Clue.POSITION)


@pytest.mark.parametrize("flipped", [False, True])
def test_coordinates_overrule_the_position(flipped):
    [diagram] = Recogniser().read(picture((scene_of(ENDING), 0, 0, 640), flipped=flipped, coordinates=True))
    assert (diagram.fen.split()[0], diagram.orientation_clue) == (ENDING, Clue.COORDINATES)


def test_a_highlighted_move_tells_who_moves():
    [diagram] = Recogniser().read(picture((Scene.of(position_after("e4 e5 Nf3")), 0, 0, 640)))
    assert (diagram.side, diagram.side_clue) == (Side.SECOND, Clue.LAST_MOVE)


@pytest.mark.parametrize(("caption", "side"), [("White to move", Side.FIRST), ("Black to play", Side.SECOND)])
def test_a_caption_in_the_picture_tells_who_moves(caption, side):
    [diagram] = Recogniser().read(picture((scene_of(OPERA), 100, 100, 400), is_print=True, texts=[(200, 535, caption)]))
    assert (diagram.side, diagram.side_clue) == (side, Clue.MARK)


def test_a_caption_speaks_only_for_the_nearer_board():
    boards = [(scene_of(OPERA), 100, top, 280) for top in (10, 345)]
    diagrams = Recogniser().read(picture(*boards, is_print=True, texts=[(150, 310, "Black to play")]))
    assert [one.side for one in diagrams] == [Side.SECOND, Side.FIRST]


def test_a_check_overrules_every_clue_but_the_user():
    diagram = Diagram(CORNERS, shown_of("4k3/8/8/8/8/8/8/K3R3"))
    assert diagram.with_side(Side.FIRST, Clue.CAPTION).side is Side.SECOND
    assert diagram.with_side(Side.FIRST, Clue.USER).with_orientation(True, Clue.USER).side is Side.FIRST
    assert replace(diagram, doubts=(0,)).with_orientation(True, Clue.USER).doubtful == ["h1"]


def shares_of(shown, **changes):
    """Every square is plain but those named, such as `at4={"q": 0.6, "k": 0.4}`."""
    shares = np.full((64, len(KINDS)), 1e-4)
    for place, kind in enumerate(shown):
        for one, share in changes.get(f"at{place}", {kind: 1}).items():
            shares[place, KINDS.index(one)] = share
    return np.log(shares)


def test_a_legal_position_is_preferred_and_the_square_is_marked():
    shown = shown_of(OPERA)
    assert settle(shares_of(shown, at4={"q": 0.7, "k": 0.3})) == (shown, (4,))


def test_an_impossible_position_that_is_plain_to_see_is_kept():
    shown = "k" * 32 + "K" * 32
    assert settle(shares_of(shown)) == (shown, ())


def test_a_piece_is_read_as_those_that_look_the_same():
    shown = shown_of(OPERA)
    looks = np.eye(len(KINDS))[[KINDS.index(kind) for kind in shown]]
    memory, unsure = Memory(), shares_of(shown, at41={"R": 0.55, "Q": 0.45})
    assert settle(memory.pooled(Squares(unsure, looks)))[1] == (41,)
    memory.add(Squares(shares_of(shown), looks))
    assert settle(memory.pooled(Squares(unsure, looks))) == (shown, ())


def test_the_networks_are_small_and_read_what_training_draws():
    from frontend.config.themes import piece_sets
    from frontend.scan.vision.squares import read_squares

    assert WEIGHTS.stat().st_size < 3_000_000
    supplies = Supplies({"geometric": from_drawings(piece_sets("chess")["geometric"])}, [], [QFont().family()])
    examples = [draw.draw_example(random.Random(seed), supplies) for seed in range(8)]
    right = [read_squares(one["squares"][0]).shares.argmax(1) == one["squares_answers"].ravel() for one in examples]
    assert np.mean(right) > 0.95
