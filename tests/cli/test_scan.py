"""`poteza scan`, on pictures and a handout that Poteza has drawn."""

import json

import pytest

from tests.helpers import poteza
from tests.scan.drawn import ENDING, SPANISH, saved

pytestmark = pytest.mark.usefixtures("qapp")


def test_a_fen_for_each_diagram_and_a_sentence_for_a_picture_without_one(tmp_path):
    done = poteza("scan", saved(tmp_path / "šah.png", SPANISH, ENDING), saved(tmp_path / "white.jpg"))
    assert (done.returncode, done.stdout.splitlines()) == (0, [SPANISH, ENDING])
    assert done.stderr == f"No chess board was found in {tmp_path / 'white.jpg'}.\n"


def test_json_has_pictures_and_pages_and_a_bad_file_costs_only_itself(tmp_path):
    (games := tmp_path / "one.pgn").write_text(f'[SetUp "1"]\n[FEN "{ENDING}"]\n\n1. Rd7 *')
    book = tmp_path / "book.pdf"
    assert poteza("export", games, "--out", book).returncode == 0
    picture = saved(tmp_path / "board.png", SPANISH)
    (cut := tmp_path / "cut.png").write_bytes(picture.read_bytes()[:900])
    done = poteza("scan", cut, picture, "--json", book)
    assert done.returncode == 1 and f"The picture in {cut} is damaged or cut off." in done.stderr
    assert json.loads(done.stdout)[:2] == [
        {"file": str(picture), "page": 1, "fen": SPANISH, "doubtful": []},
        {"file": str(book), "page": 1, "fen": ENDING, "doubtful": []},
    ]


def test_out_writes_pgn_and_never_replaces_a_file_with_nothing(tmp_path):
    picture, out = saved(tmp_path / "page.png", SPANISH, ENDING), tmp_path / "found.pgn"
    assert poteza("scan", picture, "--out", picture).returncode == 2
    assert poteza("scan", picture, "--out", out).returncode == 0
    done = poteza("scan", saved(tmp_path / "white.png"), "--out", out)
    assert done.returncode == 1 and "has not been written" in done.stderr
    printed = poteza("convert", out).stdout
    assert printed.count("[Event ") == 2 and f'[FEN "{SPANISH}"]' in printed and f'[FEN "{ENDING}"]' in printed
