"""`poteza export`."""

import re
import sys

import pytest

from tests.helpers import poteza
from tests.study.test_handout import LESSON, SHOGI, pdf_pages
from tests.training.test_worksheets import EXERCISES

NO_DISPLAY = {"DISPLAY": None, "WAYLAND_DISPLAY": None, "QT_QPA_PLATFORM": "xcb"}
if sys.platform != "linux":
    NO_DISPLAY = {"QT_QPA_PLATFORM": None}  # There is always one.


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "games.pgn"
    path.write_text(LESSON, encoding="utf-8")
    return path


def test_a_pdf_needs_no_display(file, tmp_path):
    done = poteza("export", file, "--out", tmp_path / "out.PDF", env=NO_DISPLAY)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert pdf_pages(tmp_path / "out.PDF")[0].startswith("Beli (1850) – Črni Lesson")


def test_shogi_from_standard_input(tmp_path):
    done = poteza("export", "-", "--out", tmp_path / "out.html", input=SHOGI, env=NO_DISPLAY)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert "<figcaption>After 3. Bx2b+. Gote to move.</figcaption>" in (tmp_path / "out.html").read_text("utf-8")


def test_encoding_and_language(file, tmp_path):
    file.write_text(LESSON, encoding="cp852")
    done = poteza("export", file, "--out", tmp_path / "out.html", "--encoding", "cp852", "--language", "sl")
    page = (tmp_path / "out.html").read_text("utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    assert '<html lang="sl">' in page and "Črni" in page and "<b>2. Dh5!?</b>" in page and "Spregled." in page


def test_damage_is_reported_as_convert_reports_it(file, tmp_path):
    file.write_text(f'[Event "Damaged"]\n\n1. e4 e5 2. Ke3 *\n\n{LESSON}', encoding="utf-8")
    done, converted = poteza("export", file, "--out", tmp_path / "out.pdf"), poteza("convert", file)
    assert (done.returncode, done.stderr) == (1, converted.stderr) and "Ke3" in done.stderr
    assert pdf_pages(tmp_path / "out.pdf")[0].startswith("Damaged 1. e4 e5 Beli (1850)")


@pytest.mark.parametrize("contents", [None, b"", b"<html>no games</html>", bytes(range(256))])
def test_a_file_without_games_leaves_an_old_handout_alone(tmp_path, contents):
    file, out = tmp_path / "games.pgn", tmp_path / "out.pdf"
    if contents is not None:
        file.write_bytes(contents)
    out.write_text("old")
    done = poteza("export", file, "--out", out)
    assert done.returncode == 1 and "games.pgn" in done.stderr and out.read_text("utf-8") == "old"


def test_the_input_is_never_overwritten(file, tmp_path):
    out = tmp_path / "games.html"
    out.hardlink_to(file)
    with file.open() as stream:
        for done in (poteza("export", file, "--out", out), poteza("export", "-", "--out", out, stdin=stream)):
            assert (done.returncode, done.stderr) == (1, f"{out} holds the games. Give the handout another name.\n")
    assert out.read_text("utf-8") == LESSON


def test_a_handout_that_cannot_be_written(file, tmp_path):
    (out := tmp_path / "folder.pdf").mkdir()
    done = poteza("export", file, "--out", out)
    assert (done.returncode, done.stderr) == (1, f"Cannot save {out}: it is a folder.\n")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ((), "required: --out"),
        (("--out", "a.doc"), "end in .pdf or .html"),
        (("--out", "a.pdf", "--side", "up"), "mover"),
    ],
)
def test_wrong_arguments(file, options, words):
    done = poteza("export", file, *options)
    assert done.returncode == 2 and words in done.stderr


def test_a_worksheet_has_six_to_a_page_and_its_solutions_apart(file, tmp_path):
    file.write_text(f"{EXERCISES}\n\n1. e4 *\n\n{LESSON}", encoding="utf-8")
    done = poteza("export", file, "--out", tmp_path / "out.pdf", "--worksheet")
    assert (done.returncode, done.stderr) == (0, "Games without an exercise, which were left out: 1\n")
    first, second, solutions = pdf_pages(tmp_path / "out.pdf")
    assert first.count("to move.") == 6 and "2. Black to move." in first and "Ra8" not in first
    assert second == "Worksheet Name: 7. Black to move. Find a better move than Nf6. 2"
    assert solutions.startswith("Solutions Worksheet Exercise 1 Back rank 1. Ra8#") and "Exercise 7" in solutions


def test_a_worksheet_without_exercises_is_refused(file, tmp_path):
    file.write_text("1. e4 e5 *")
    done = poteza("export", file, "--out", tmp_path / "out.html", "--worksheet")
    assert done.returncode == 1 and "no exercise here" in done.stderr and not (tmp_path / "out.html").exists()


@pytest.mark.parametrize(
    ("options", "is_flipped"),
    [((), False), (("--side", "mover"), True), (("--worksheet",), True), (("--worksheet", "--side", "first"), False)],
)
def test_the_side_at_the_bottom(file, tmp_path, options, is_flipped):
    file.write_text('[FEN "k7/8/8/8/8/8/8/7K b - - 0 1"]\n\n*')
    poteza("export", file, "--out", tmp_path / "out.html", *options)
    page = (tmp_path / "out.html").read_text("utf-8")
    heights = {name: float(y) for y, name in re.findall(r'<text x="[^"]*" y="([^"]*)">(\w)<', page)}
    assert (heights["8"] > heights["1"]) == is_flipped
