"""Real PDF files: their text, their limits, and Poteza's own worksheets and handouts."""

import os

import pytest

from frontend.message import PotezaError
from frontend.scan.books import book_file, pdf
from frontend.scan.books.pdf import Pdf
from frontend.scan.books.records import Box, Chapter
from frontend.scan.books.scanning import diagrams_in, scan_page
from frontend.scan.recognising import Recogniser
from tests.helpers import poteza
from tests.scan.books.pages import BACK_RANK, OPERA, bare_pdf, games_in, read

A4 = "/MediaBox [0 0 595 842]"
FENS = [f"{OPERA} w k - 0 1", f"{BACK_RANK} b - - 0 1", f"{BACK_RANK} w - - 0 1"]


def test_bold_type_and_a_figurine_font_are_told_by_their_fonts(tmp_path):
    text = (
        "BT 50 700 Td /B 10 Tf (1.e4 e5) Tj /R 10 Tf ( or 1...c5, and now ) Tj /B 10 Tf (2.) Tj /C 10 Tf (b) Tj"
        " /B 10 Tf (c4 d6) Tj ET"
    )
    book = Pdf(bare_pdf(tmp_path / "a.pdf", (A4, text)))
    assert games_in(read(scan_page(book, 1, lambda picture: []))) == ["1. e4 e5 (1... c5) 2. Bc4 d6"]


def test_words_are_where_they_are_drawn_on_a_cut_and_turned_page(tmp_path):
    entries = f"{A4} /CropBox [100 100 400 500] /Rotate 90"
    book = Pdf(bare_pdf(tmp_path / "a.pdf", (entries, "BT /B 30 Tf 0 1 -1 0 200 150 Tm (Nf3) Tj ET")))
    (word,) = book.words(1)
    pixels = book.pixels(1, (400, 300))[::3]
    ink = [(at % 400, at // 400) for at, value in enumerate(pixels) if value < 100]
    assert book.size(1) == (400, 300) and word.text == "Nf3" and ink and all(map(word.box.grown(1).has, ink))
    assert word.box.width < 1.2 * Box.around(Box(x, y, x, y) for x, y in ink).width


def test_the_outline_has_levels_and_pages(tmp_path):
    marks = [
        "<< /First 51 0 R /Last 51 0 R >>",
        "<< /Title (<b>Pins</b>) /Dest [3 0 R /Fit] /First 52 0 R /Last 52 0 R /Next 51 0 R >>",
        "<< /Title (Tests) /A << /S /GoTo /D [5 0 R /Fit] >> >>",
    ]
    path = bare_pdf(tmp_path / "a.pdf", (A4, ""), (A4, ""), catalogue="/Outlines 50 0 R", more=marks)
    assert Pdf(path).facts().outline == [Chapter("<b>Pins</b>", 1, 0), Chapter("Tests", 2, 1)]


def test_each_file_that_cannot_be_read_names_its_cause(tmp_path, monkeypatch):
    lock = f"<< /Filter /Standard /V 1 /R 2 /P -1 /O <{'ab' * 32}> /U <{'cd' * 32}> >>"
    locked = bare_pdf(tmp_path / "locked.pdf", (A4, ""), more=[lock], trailer="/Encrypt 50 0 R /ID [<00> <00>]")
    (noise := tmp_path / "noise.pdf").write_bytes(b"%PDF-1.7\n" + os.urandom(300))
    monkeypatch.setattr(pdf, "MOST_PAGES", 2)
    monkeypatch.setattr(book_file, "MOST_BYTES", 2**20)
    (large := tmp_path / "large.pdf").write_bytes(bytes(2**20 + 1))
    causes = {
        locked: "protected by a password",
        bare_pdf(tmp_path / "sold.pdf", (A4, ""), trailer="/Encrypt << /Filter /EBX_HANDLER >>"): "copy-protected",
        noise: "is damaged",
        tmp_path: "is damaged",
        tmp_path / "gone.pdf": "no such file",
        large: "larger than 1 MB",
        bare_pdf(tmp_path / "long.pdf", *[(A4, "")] * 3): "more than 2 pages",
    }
    for path, cause in causes.items():
        with pytest.raises(PotezaError, match=cause):
            Pdf(path)


def test_a_page_beyond_the_limit_costs_only_itself(tmp_path):
    path, problems, sizes = bare_pdf(tmp_path / "a.pdf", ("/MediaBox [0 0 90000 90000]", ""), (A4, "")), [], []
    pages = list(diagrams_in(path, lambda picture: sizes.append(picture.shape) or [], problems.append))
    assert pages == [(1, []), (2, [])] and sizes == [(1754, 1240, 3)]
    assert list(map(str, problems)) == ["Page 1 of a.pdf is too large or too narrow to be read."]


@pytest.mark.parametrize(
    ("flags", "language", "turned"),
    [
        (["--worksheet"], "sl", [False, True, False]),
        (["--worksheet", "--side", "second"], "en", [True] * 3),
        (["--side", "first"], "en", [False] * 3),
    ],
)
def test_our_own_sheets_come_back_with_their_sides_and_orientations(tmp_path, flags, language, turned):
    games = zip(FENS, ["1. Rxd7", "1... Ra1", "1. Rd8#"], strict=True)
    (source := tmp_path / "a.pgn").write_text("".join(f'[FEN "{fen}"]\n\n{moves} *\n\n' for fen, moves in games))
    assert poteza("export", source, "--out", tmp_path / "a.pdf", *flags, env={"LANGUAGE": language}).returncode == 0
    found = [one for _, own in diagrams_in(tmp_path / "a.pdf", Recogniser().read, pytest.fail) for one in own]
    assert [(one.diagram.fen, one.diagram.is_flipped) for one in found] == list(zip(FENS, turned, strict=True))
