"""Checks an installed Poteza, far from the checkout: its engine, themes, translation, window and reader of pictures."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"

from PyQt6.QtWidgets import QApplication

import frontend
from frontend.config import settings as keys
from frontend.config.engine_list import EngineList
from frontend.rules import rules_for
from frontend.ui.board.export import picture
from frontend.ui.context import AppContext
from frontend.ui.shell.menus import GAME
from frontend.ui.window import Launch, Window

assert Path(frontend.__file__).is_relative_to(sys.prefix), frontend.__file__
poteza = Path(sys.executable).with_name("poteza")
checked = subprocess.run([poteza, "engines", "check", "pogon", "--language", "sl"], capture_output=True, check=True)
assert "Najboljša poteza" in checked.stdout.decode(), checked

application = QApplication([])
settings, engines = keys.Settings(), EngineList()
settings.update({keys.THEME: "walnut", keys.PIECES: "geometric"})
context = AppContext(settings, "sl")
window = Window(context, Launch(rules_for("chess").start()))
window.complete()
look = window.tabs.current.model.look
assert engines.named("Stockfish")
assert look.dark.picture and len(look.art) == 12 and not context.notices.current
assert window.menus.top[GAME].title() == "&Partija"
assert (Path(frontend.__file__).parent / "remote/lan/page/index.html").is_file()
assert (Path(frontend.__file__).parent / "training/starter_set.csv").is_file()
subprocess.run([poteza, "library", "import", "-"], input=b"1. e4 e5 *", capture_output=True, check=True)
assert subprocess.check_output([poteza, "library", "search", "--count"]).strip() == b"1"
assert (Path(frontend.__file__).parent / "scan/vision/network.npz").is_file()
screenshot = Path("board.png")
settings.update({keys.THEME: keys.THEME.default, keys.PIECES: keys.PIECES.default})
screenshot.write_bytes(picture(window.tabs.current.board, as_svg=False))
scanned = subprocess.run([poteza, "scan", screenshot, "--language", "en"], capture_output=True, encoding="utf-8")
if importlib.util.find_spec("cv2"):
    assert scanned.stdout.startswith("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w"), scanned
else:
    assert scanned.returncode == 1 and 'pip install ".[scan]"' in scanned.stderr, scanned
print("The installed copy works.")
