"""Pages as the reader gets them, set from plain text, and real PDF files."""

from PyQt6.QtCore import QMarginsF, QPointF, QRectF
from PyQt6.QtGui import QColor, QFont, QPageSize, QPainter, QPdfWriter

from frontend.config.settings import Settings
from frontend.drawing.look import load_look
from frontend.drawing.painting import paint_static_board
from frontend.drawing.scene import Scene
from frontend.rules.formats import write_game
from frontend.scan.books.lines import Line, LineReader
from frontend.scan.books.records import Box, Word
from frontend.scan.books.scanning import page_of
from frontend.scan.diagram import Diagram
from tests.helpers import CHESS

SIZE = 600, 800
BACK_RANK = "6k1/5ppp/8/8/8/8/r4PPP/3R2K1"
OPERA = "3rkb1r/p2nqppp/5n2/1B2p1B1/4P3/1Q6/PPP2PPP/2KR3R"
_FONTS = {"R": "Times-Roman", "B": "Times-Bold", "C": "Courier"}
_LETTER, _LINE, BOARD = 5, 12, 160


def diagram_at(left, top, placement, **more):
    shown = "".join("." * int(one) if one.isdigit() else one for one in placement.replace("/", ""))
    right, bottom = left + BOARD, top + BOARD
    return Diagram(((left, top), (right, top), (right, bottom), (left, bottom)), shown, **more)


def words_at(left, top, text):
    """Words between two stars are bold."""
    words, is_bold = [], False
    for written in text.split():
        is_bold |= written.startswith("*")
        plain = written.strip("*")
        boxes = tuple(Box(left + _LETTER * at, top, left + _LETTER * (at + 1), top + 10) for at in range(len(plain)))
        words.append(Word(plain, Box.around(boxes), boxes, is_bold))
        is_bold &= not written.endswith("*")
        left += _LETTER * (len(plain) + 1)
    return words


def page(number, *columns):
    """Each line of a column is text, or a diagram's placement. The file has the lines of all columns row by row."""
    words, diagrams = [], []
    for index, text in enumerate(columns):
        left, top = 40 + 280 * index, 100
        for line in text.strip().splitlines():
            if line.count("/") == 7:
                diagrams.append(diagram_at(left, top, line.strip()))
                top += BOARD
            else:
                words += words_at(left, top, line)
            top += _LINE
    return page_of(number, SIZE, sorted(words, key=lambda word: word.box.top), diagrams)


def read(*pages):
    """Takes pages, or the texts of pages with one column."""
    pages = [page(number, one) if isinstance(one, str) else one for number, one in enumerate(pages, 1)]
    reader = LineReader({one.number: one.figures for one in pages}, {one.number: one.tokens for one in pages}.get)
    for one in pages:
        list(reader.read(one.number))
    return reader


def lines_of(reader):
    return [move.line for moves in reader.moves.values() for move in moves]


def games_in(reader):
    passages = dict.fromkeys(line.passage for line in lines_of(reader) if isinstance(line, Line))
    texts = (write_game(passage.game).partition("\n\n")[2] for passage in passages)
    return [" ".join(text.split()[:-1]).replace("( ", "(").replace(" )", ")") for text in texts]


def problems_in(reader):
    return [str(line) for line in lines_of(reader) if not isinstance(line, Line)]


def write_pdf(path, *pages):
    """Each line of a page is text, or a diagram's placement. The file's units are points."""
    writer = QPdfWriter(str(path))
    writer.setResolution(72)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A5))
    writer.setPageMargins(QMarginsF())
    painter, font, look = QPainter(writer), QFont("DejaVu Sans"), load_look(Settings(), CHESS)
    font.setPixelSize(11)
    for number, text in enumerate(pages):
        if number:
            writer.newPage()
        top = 70
        for line in text.strip().splitlines():
            if line.count("/") == 7:
                scene = Scene.of(CHESS.read_position(line.strip()))
                paint_static_board(painter, QRectF(60, top, 192, 192), look, scene, False)
                top += 196
            else:
                painter.setFont(font)
                painter.setPen(QColor("black"))
                painter.drawText(QPointF(60, top + 11), line.strip())
                top += 15
    painter.end()
    return path


def bare_pdf(path, *pages, catalogue="", more=(), trailer=""):
    """Writes a PDF by hand. A page is its own entries and its contents, and the objects in `more` count from 50."""
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /{} >>"
    fonts = " ".join(f"/{key} {font.format(name)}" for key, name in _FONTS.items())
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = {
        1: f"<< /Type /Catalog /Pages 2 0 R {catalogue} >>",
        2: f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
    }
    for index, (entries, contents) in enumerate(pages):
        own = f"/Parent 2 0 R /Contents {4 + 2 * index} 0 R /Resources << /Font << {fonts} >> >>"
        objects[3 + 2 * index] = f"<< /Type /Page {own} {entries} >>"
        objects[4 + 2 * index] = f"<< /Length {len(contents)} >>\nstream\n{contents}\nendstream"
    objects |= dict(enumerate(more, 50))
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in objects.items())
    path.write_bytes(f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF\n".encode())
    return path
