"""The text of a handout is the game's own, whatever the installed fonts make of it."""

import subprocess

import pytest
from PyQt6.QtGui import QFontDatabase

from frontend.config.settings import Settings
from frontend.game.notes import Notes
from frontend.study.handout.blocks import blocks_of
from frontend.study.handout.export import write_blocks
from tests.helpers import IS_WINDOWS, OTHER_PLATFORM, missing, program
from tests.study.test_handout import SHOGI, pdf_pages
from tests.study.test_verdict import games_in
from tests.ui.test_handouts import print_to_file, qt_print_dialog

INVISIBLE = "\ufe0f\ufe0e\ufe00\u200d\u200c\u2060\u034f\u00ad\u200e\u2066\U000e0100\U000e0067\U000e007f"
# Each is also a radical in Noto's fonts. The radicals of the last two follow each other, and so form a range in a PDF.
KANJI = "二角金玉竜西長香大人日曰月"


def handout(path, text, comment):
    """Writes a handout with the comment on the first move and as the first player's name, and returns the warnings."""
    (game,), warnings = games_in(text), []
    game.root.children[0].notes = Notes((comment,))
    game.tags[game.rules.side_names[0]] = comment
    list(write_blocks(blocks_of([game], Settings()), path, Settings(), warnings.append))
    return warnings


@pytest.fixture
def _noto(qapp):
    if "Noto Serif CJK JP" not in QFontDatabase.families():
        missing(f"{OTHER_PLATFORM}: it needs Debian's fonts" if IS_WINDOWS else "needs fonts-noto-cjk to be installed")


def test_selectors_and_joiners_print_as_nothing(qapp, tmp_path):
    assert not handout(tmp_path / "out.pdf", "1. e4 *", f"Thanks ♥\ufe0f a{'a'.join(INVISIBLE)}a.")
    assert pdf_pages(tmp_path / "out.pdf")[0].count(f"Thanks ♥ {'a' * (len(INVISIBLE) + 1)}.") == 2


def test_a_web_page_keeps_an_emoji_whole(qapp, tmp_path):
    emoji = "👩\u200d❤\ufe0f\u200d👨 🏴\U000e0067\U000e0062\U000e007f"
    handout(tmp_path / "out.html", "1. e4 *", f"{emoji}\u202e.")
    assert (tmp_path / "out.html").read_text("utf-8").count(f"{emoji}.") == 2


@pytest.mark.usefixtures("_noto")
@pytest.mark.parametrize("text", ["1. e4 *", SHOGI])
def test_kanji_are_not_copied_as_radicals(tmp_path, text):
    assert not handout(path := tmp_path / "out.pdf", text, KANJI)
    assert pdf_pages(path)[0].count(KANJI) == 2
    assert not subprocess.run([program("pdfinfo"), path], capture_output=True, check=True).stderr


@pytest.mark.usefixtures("_noto")
@qt_print_dialog
def test_nor_are_they_when_printed_to_a_file(app, tmp_path):
    app.commands.files.paste(f"1. e4 {{{KANJI}}} *")
    print_to_file(app, "The game…", path := tmp_path / "out.pdf")
    app.wait(path.exists)
    assert KANJI in pdf_pages(path)[0]
