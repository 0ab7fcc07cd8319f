"""Handouts: their blocks, the web page and the printed page."""

import base64
import re
import subprocess
import xml.etree.ElementTree as ET
from html.parser import HTMLParser
from itertools import islice

import pytest
from PyQt6.QtCore import QByteArray, QRectF, QSizeF
from PyQt6.QtGui import QColor, QImage, QPageRanges, QPageSize, QPainter, QPdfWriter
from PyQt6.QtSvg import QSvgRenderer

from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.drawing.scene import Shape
from frontend.message import PotezaError
from frontend.study.handout.blocks import Diagram, Paragraph, Style, Variation, blocks_of
from frontend.study.handout.board import DiagramBoard
from frontend.study.handout.choices import Bottom, Choices
from frontend.study.handout.export import write_blocks
from frontend.study.handout.heading import Heading
from frontend.study.handout.pages import print_blocks
from frontend.study.handout.web import web_page_of
from tests.helpers import CHESS, program
from tests.study.test_verdict import games_in

LESSON = """[Event "Lesson"] [Site "?"] [Date "2024.05.??"] [Round "3"] [Result "1-0"]
[White "Beli"] [Black "Črni"] [WhiteElo "1850"] [BlackElo "0"]

1. e4 e5 2. Qh5 $5 {Early. [%clk 0:05:00]} Nc6 3. Bc4 $201 {[%cal Gh5f7] [%csl Rf7] The first threat.}
Nf6 $4 {[%review blunder best=g7g6 mate=h5f7,1]} (3... g6 {holds} 4. Qf3 (4. Qd1) Nf6 $10) 4. Qxf7# 1-0
"""
SHOGI = "手合割：平手\n1 ７六歩(77)\n2 ３四歩(33)\n3 ２二角成(88)\n*[#]\n4 投了\n"
MARKUP = "<img src=x onerror=alert(1)></p><script>&amp;<b>"
WITH_MARKUP = f'[Event "{MARKUP}"]\n[White "{MARKUP}"]\n\n1. e4 {{{MARKUP}}} (1. d4 {{{MARKUP}}}) *'


def pdf_text(path, *options):
    command = [program("pdftotext"), "-enc", "UTF-8", *(options or ["-raw"]), str(path), "-"]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def pdf_pages(path):
    """Each page's text as one line."""
    return [" ".join(page.split()) for page in pdf_text(path).split("\f")[:-1]]


def blocks(text, **choices):
    return list(blocks_of(games_in(text), Settings(), Choices(**choices)))


def outline(text, **choices):
    """A line for each block, with the main line's moves between asterisks."""

    def line(block):
        match block:
            case Heading():
                return f"# {block.title} | {block.details}"
            case Paragraph(spans):
                words = " ".join(span.text for span in spans)
                return f"*{words}*" if spans[0].style is Style.MAIN_MOVE else words
            case Diagram():
                return f"[{block.caption}]"
        return "{" if block is Variation.BEGIN else "}"

    return [line(block) for block in blocks(text, **choices)]


def test_an_annotated_game():
    assert outline(LESSON) == [
        "# Beli (1850) – Črni | Lesson · 2024.05 · round 3 · 1–0",
        "*1. e4 e5 2. Qh5!?*", "Early.", "*2… Nc6 3. Bc4*", "[After 3. Bc4. Black to move.]", "The first threat.",
        "*3… Nf6??*", "[After 3… Nf6. White to move.]", "Blunder. Now Qxf7# is mate. g6 was best.",
        "{", "3… g6 holds 4. Qf3", "{", "4. Qd1", "}", "4… Nf6 =", "}", "*4. Qxf7# 1–0*",
    ]  # fmt: skip
    diagram, decisive = (block for block in blocks(LESSON) if isinstance(block, Diagram))
    h5, f7 = CHESS.grid.square("h5"), CHESS.grid.square("f7")
    assert diagram.shapes == [Shape(h5, f7, "G"), Shape(f7, f7, "R")]
    g7, g6, f6 = map(CHESS.grid.square, ("g7", "g6", "f6"))
    assert decisive.shapes == [Shape(g7, g6, "G"), Shape(h5, f7, "R"), Shape(f6, f6, "R", sign="??")]
    assert diagram.position.fen() == "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. e4 {One. [#] two} *", ["*1. e4*", "One.", "[After 1. e4. Black to move.]", "two"]),
        (
            "1. e4 {One. [#] Two. [#]} *",
            ["*1. e4*", "One.", *(after := ["[After 1. e4. Black to move.]"]), "Two.", *after],
        ),
        ("1. e4 {Plans:\n\na) d4\n\nb) f4} *", ["*1. e4*", "Plans:", "a) d4", "b) f4"]),
        ("1. e4 {Plans:\na) d4\nb) f4\nBoth are\ngood} *", ["*1. e4*", "Plans:", "a) d4", "b) f4", "Both are good"]),
        (f"1. e4 {{{'So. ' * 16}End.\nWrapped.}} *", ["*1. e4*", f"{'So. ' * 16}End. Wrapped."]),
        (f"1. e4 {{{'So. ' * 30}End.\nTyped.}} *", ["*1. e4*", f"{'So. ' * 30}End.", "Typed."]),
        ("1. e4 {[%cal Gd2d4,\nGf2f4]} *", ["*1. e4*"]),
        ("1. e4 $201 {[#]} e5 *", ["*1. e4*", "[After 1. e4. Black to move.]", "*1… e5*"]),
        ("1. e4 {[%cal Gd2d4]} e5 *", ["*1. e4 e5*"]),
        ("{[#]} 1. e4 *", ["[White to move.]", "*1. e4*"]),
        ("1. e4 ({Or [#]} 1. d4) *", ["*1. e4*", "{", "Or", "[White to move.]", "1. d4", "}"]),
        ('[FEN "4k3/8/8/8/8/8/8/R3K3 b - - 0 9"]\n\n9... Kd7 *', ["[Black to move.]", "*9… Kd7*"]),
        ("1. f3 e5 2. g4 Qh4# $201 0-1", ["*1. f3 e5 2. g4 Qh4#*", "[After 2… Qh4#. Checkmate. Black wins.]", "*0–1*"]),
    ],
)
def test_where_diagrams_stand(text, expected):
    assert outline(text)[1:] == expected


@pytest.mark.parametrize(
    ("part", "gone"), [("comments", "Early"), ("variations", "Qf3"), ("verdicts", "Blunder"), ("diagrams", "After")]
)
def test_each_part_can_be_left_out(part, gone):
    text = " ".join(outline(LESSON, **{part: False}))
    assert {word for word in ("Early", "Qf3", "Blunder", "After", "Qxf7# 1–0") if word not in text} == {gone}


def test_arrows_can_be_left_out_and_boards_turned():
    def diagrams(**choices):
        return [block for block in blocks(LESSON, **choices) if isinstance(block, Diagram)]

    assert [one.shapes for one in diagrams(arrows=False)] == [[], []]
    turned = [[one.is_flipped for one in diagrams(bottom=bottom)] for bottom in Bottom]
    assert turned == [[False, False], [True, True], [True, False]]


def test_the_annotator_is_named(pdf):
    text = '[Event "E"]\n[Annotator "Tartakower"]\n\n1. e4 *'
    assert "E Notes by Tartakower 1. e4" in pdf_pages(pdf(text))[0] and "Notes by Tartakower" in Page(text).texts


def test_a_short_comment_that_is_no_sentence_stays_in_the_main_line():
    text = "1. e4 {book} e5 {-0.17/15 0.30s} 2. f4 {Bold!} d5 {declines the gambit with a gambit} *"
    assert outline(text)[1:] == [
        "*1. e4 book 1… e5 -0.17/15 0.30s 2. f4*", "Bold!", "*2… d5*", "declines the gambit with a gambit",
    ]  # fmt: skip


def test_deep_variations_stand_in_parentheses():
    text = "1. e4 (1. d4 d5 (1... e6 2. c4 (2. e4 d5 (2... c5 3. d5 (3. c3)) 3. e5))) *"
    assert outline(text)[7] == "2. e4 d5 (2… c5 3. d5 (3. c3)) 3. e5"


def test_a_game_without_players_is_named_after_its_event_or_number():
    headings = [line for line in outline('[Event "Study"]\n\n1. e4 *\n\n[Event "?"]\n\n1. d4 *') if line[0] == "#"]
    assert headings == ["# Study | ", "# Game 2 | "]


def test_shogi_numbers_each_move_and_tells_the_ending():
    assert outline(SHOGI)[1:] == [
        "*1. P-7f 2. P-3d 3. Bx2b+*", "[After 3. Bx2b+. Gote to move.]", "*1–0*", "Gote resigned. Sente wins.",
    ]  # fmt: skip


def test_a_long_comment_is_cut_into_paragraphs_and_loses_no_word():
    words = [f"word{number}" for number in range(3000)]
    paragraphs = outline(f"1. e4 {{{' '.join(words)}}} *")[2:]
    assert " ".join(paragraphs).split() == words and max(map(len, paragraphs)) < 2100


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.source = "\n".join(web_page_of(blocks(text), MARKUP, Settings()))
        self.elements, self.texts = [], []
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)

    def all(self, name):
        return [attributes for tag, attributes in self.elements if tag == name]


def test_markup_stays_text_in_a_web_page(qapp):
    page = Page(WITH_MARKUP)
    assert page.texts.count(MARKUP) == 5 and not page.all("img") and len(page.all("script")) == 2


@pytest.mark.parametrize(("text", "pieces"), [(LESSON.replace("$201", ""), 32), (SHOGI, 40)])
def test_a_web_page_holds_all_that_it_shows(qapp, text, pieces):
    page = Page(text)
    targets = [one[key] for _, one in page.elements for key in ("href", "src") if key in one]
    names = {f"#{one['id']}" for one in page.all("g") if "id" in one}
    assert all(one in names or one.startswith("data:") for one in targets + re.findall(r"url\((.*?)\)", page.source))
    assert len(page.all("use")) == 1 + pieces
    assert page.all("meta")[1]["content"].startswith("default-src 'none'")


@pytest.mark.parametrize(("moves", "is_black"), [("1. e4", True), ("1. e4 e5", False)])
def test_a_web_diagram_shows_the_arrow_and_the_side_to_move(qapp, moves, is_black):
    marks = Page(f"{moves} {{[#] [%cal Ra2a5]}} *").source
    marks = re.search(r'href="([^"]*)"/></g></svg><figcaption>', marks)[1]
    board = DiagramBoard(Settings(), CHESS)
    image = QImage(board.size.toSize(), QImage.Format.Format_RGB32)
    image.fill(QColor("#808080"))
    with QPainter(image) as painter:
        QSvgRenderer(QByteArray(base64.b64decode(marks.partition(",")[2]))).render(painter, QRectF(image.rect()))
    on_a4, on_b4 = (
        image.pixelColor(board.geometry.rect(CHESS.grid.square(at)).center().toPoint()) for at in ("a4", "b4")
    )
    assert on_a4.red() > 2 * on_a4.green() and on_b4.name() == "#808080"
    area = board.geometry.area.toRect()
    discs = [image.pixelColor(area.right() + 36, y).name() for y in (area.top() + 24, area.bottom() - 24)]
    assert discs == (["#1d1b19", "#808080"] if is_black else ["#808080", "#ffffff"])


@pytest.fixture
def pdf(qapp, tmp_path):
    path = tmp_path / "handout.pdf"

    def print_(text, millimetres=(210, 297), pages="", warn=None):
        writer = QPdfWriter(str(path))
        writer.setPageSize(QPageSize(QSizeF(*millimetres), QPageSize.Unit.Millimeter))
        writer.setPageRanges(QPageRanges.fromString(pages))
        list(print_blocks(blocks(text), writer, Settings(), warn))
        return path

    return print_


def test_the_text_of_a_pdf(pdf):
    assert pdf_pages(pdf(LESSON)) == [
        "Beli (1850) – Črni Lesson · 2024.05 · round 3 · 1–0 1. e4 e5 2. Qh5!? Early. 2… Nc6 3. Bc4"
        " After 3. Bc4. Black to move. The first threat. 3… Nf6?? After 3… Nf6. White to move."
        " Blunder. Now Qxf7# is mate. g6 was best."
        " 3… g6 holds 4. Qf3 4. Qd1 4… Nf6 = 4. Qxf7# 1–0 1"
    ]


def test_markup_stays_text_in_a_pdf(pdf):
    assert pdf_pages(pdf(WITH_MARKUP))[0].replace(" ", "").count(MARKUP.replace(" ", "")) == 4


def test_japanese_moves_need_no_installed_font(pdf):
    Settings()[keys.OF_FAMILY["shogi"].notation] = "japanese"
    warnings = []
    text = pdf_pages(pdf(SHOGI, warn=warnings.append))[0].replace(" ", "")
    assert "1.▲７六歩2.△３四歩3.▲２二角成" in text and not warnings


def test_shogi_pieces_are_stored_once(pdf):
    one = pdf(SHOGI).stat().st_size
    assert pdf("\n".join([SHOGI] * 11)).stat().st_size < one + 10 * 15_000


def test_letters_that_no_font_has_are_reported(pdf):
    warnings = []
    assert "one ? two" in pdf_pages(pdf("1. e4 {one 𘬀 two} *", warn=warnings.append))[0]
    assert [warning.values for warning in warnings] == [{"letters": "𘬀"}]


@pytest.mark.parametrize("millimetres", [(210, 297), (297, 210), (105, 148)])
def test_each_caption_has_its_whole_board_above_it(pdf, tmp_path, millimetres):
    games = (f'[Event "E"]\n\n1. e4 {{{"word " * 23 * count}}} e5 $201 (1... c5 $201) *\n' for count in range(8))
    path = pdf("\n".join(games), millimetres)
    subprocess.run([program("pdftoppm"), "-r", "72", "-png", path, tmp_path / "page"], check=True)
    pages, heights = ET.fromstring(pdf_text(path, "-bbox")).findall(".//{*}page"), []
    for number, (page, file) in enumerate(zip(pages, sorted(tmp_path.glob("page*.png")), strict=True), 1):
        image, footer = QImage(str(file)), max(page, key=lambda word: float(word.get("yMin")))
        assert footer.text == str(number)
        for word in (word for word in page if word.text == "After"):
            x, y = round(float(word.get("xMin"))), round(float(word.get("yMin")))
            assert y < float(footer.get("yMin")) - 12
            # The board is all that has colour, and some of its rows are partly hidden by pieces.
            rows = ([image.pixelColor(x + dx, y - dy) for dx in range(40)] for dy in range(min(y, 178)))
            heights.append(sum(any(pixel.red() - pixel.blue() > 30 for pixel in row) for row in rows))
    assert heights and sorted(heights) == pytest.approx([144] * 8 + [160] * 8, abs=3)


def test_only_the_chosen_pages_are_printed(pdf):
    text = "\n".join([LESSON] * 12)
    pages = pdf_pages(pdf(text))
    assert pdf_pages(pdf(text, pages="2-3")) == pages[1:3]
    with pytest.raises(PotezaError, match=f"ends with page {len(pages)}"):
        pdf(text, pages="90-99")


def test_paper_that_is_too_small_is_refused(pdf):
    with pytest.raises(PotezaError, match="too small"):
        pdf(LESSON, (40, 40))


@pytest.mark.parametrize("name", ["handout.pdf", "handout.html"])
def test_games_are_taken_one_at_a_time_and_only_the_last_step_writes(qapp, tmp_path, name):
    path, games = tmp_path / name, iter(games_in("\n".join([LESSON] * 20)))
    path.write_text("old")
    steps = write_blocks(blocks_of(games, Settings()), path, Settings())
    assert len(list(islice(steps, 150))) == 150
    steps.close()
    assert len(list(games)) > 10 and path.read_text("utf-8") == "old"
