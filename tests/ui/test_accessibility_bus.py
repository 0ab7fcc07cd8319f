"""The real program, played by keyboard, as a screen reader on Linux hears it."""

import contextlib
import sys

from tests.helpers import only_on

pytestmark = only_on(sys.platform == "linux", "AT-SPI is Linux's accessibility bus")

MATE_IN_TWO = "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 1"


def test_a_game_played_by_keyboard_is_announced_on_the_accessibility_bus(qtbot, home):
    from tests.ui.desktop_session import DesktopSession

    (home / "settings.yaml").write_text("sound: false\n", "utf-8")
    with contextlib.ExitStack() as stack:
        desktop = DesktopSession(qtbot, stack)
        desktop.open_poteza("--fen", MATE_IN_TWO, "--black", "pogon", "--movetime", "0.05")
        desktop.wait(lambda: desktop.has_loaded("QtDBus.abi3"))
        assert not desktop.has_loaded("Qml") and not desktop.has_loaded("TextToSpeech")
        desktop.start_screen_reader()
        desktop.expect("You play White. White to move.")

        desktop.xdotool("key", *"Qh5", "Return")
        desktop.expect("Queen to h5 is not legal in this position.")
        desktop.xdotool("key", "Escape", "F7")
        desktop.expect("White: king g1; rook e1, e2; pawn f2, g2, h2. Black: king g8; rook a8; pawn f7, g7, h7.")
        desktop.xdotool("key", "ctrl+b", "Return")
        desktop.expect("White rook picked up. It can go to a2, b2, c2, d2, e3, e4, e5, e6, e7, e8.")
        desktop.xdotool("key", *["Up"] * 6, "Return")
        desktop.expect("White rook from e2 to e8. Check.")
        desktop.expect("Black rook from a8 takes white rook on e8.")
        desktop.xdotool("key", *"Rxe8", "Return")
        desktop.expect("White rook from e1 takes black rook on e8. Checkmate. White wins.")
        desktop.xdotool("key", "Home")
        desktop.expect("Starting position.")
        desktop.xdotool("key", "Right")
        desktop.expect("Move 1: White rook from e2 to e8. Check.")
        assert [*map(desktop.role_of, desktop.sources)] == ["frame"]
