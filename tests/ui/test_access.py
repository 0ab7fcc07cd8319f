"""What a user hears who plays and studies without the screen."""

from PyQt6.QtWidgets import QApplication

from frontend.config import settings as keys
from frontend.game.clock import TimeControl
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from tests.helpers import IS_WINDOWS, LONG
from tests.ui.test_training import add_repertoire, start

AGAINST_POGON = Setup((Seat(), Seat("Pogon")), Limit(depth=1))


class Ear:
    """Stands in the place of the screen reader, whose real bus has a test of its own."""

    def __init__(self, app):
        self.app, self.heard = app, ""
        app.commands.access.speaker.reader = self

    def say(self, text):
        self.heard += f" {text}"

    def expect(self, text):
        """Waits for a text, and returns what was heard before it."""

        def is_heard():
            assert text in self.heard

        self.app.qtbot.waitUntil(is_heard, timeout=LONG)
        before, _, self.heard = self.heard.partition(text)
        return before.strip()


def test_nothing_listens_until_somebody_asks(app):
    app.type("e4")
    assert "speaker" not in vars(app.commands.access)
    app.shortcut("F8")
    assert app.commands.access.speaker.reader and "This game has no clocks." in app.notices
    app.type("e5")
    assert not app.notices


def test_a_page_is_named_when_the_user_turns_to_it(app):
    ear = Ear(app)
    ear.expect("White to move.")
    app.shortcut("Shift+F1")
    assert ear.expect(f"{app.tabs.page.title}.") == ""
    app.shortcut("Ctrl+W")
    ear.expect("White to move.")


def test_a_hint_a_take_back_and_a_resignation_are_announced(open_window):
    app = open_window(AGAINST_POGON, "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w")
    ear = Ear(app)
    ear.expect("You play White. White to move.")
    app.type("Re8")
    assert ear.expect("Black rook from a8 takes white rook on e8.") == "White rook from e2 to e8. Check."
    app.command("Hint")
    ear.expect("Buttons: Show the piece.")
    app.command("Hint")
    ear.expect("Move the piece on e1. Buttons: Show the move.")
    app.command("Hint")
    assert ear.expect("Hint: rook takes on e8 with mate.") == ""
    app.command("Take back")
    assert ear.expect("The move was taken back. White to move.") == ""
    app.keys("Right")
    ear.expect("Move 1: White rook from e2 to e8. Check. The move was taken back.")
    app.keys("Left")
    app.command("Resign")
    ear.expect("Buttons:")
    app.keys("F6", "Return")
    ear.expect("White resigned. Black wins.")


def test_the_keyboard_cursor_hears_why_nothing_moves(app):
    ear = Ear(app)
    app.shortcut("Ctrl+B")
    app.keys("Return")
    ear.expect("White pawn picked up. It can go to e3, e4.")
    app.keys("Escape")
    ear.expect("No piece is held.")
    app.keys("Return", "Up", "Right", "Return")
    ear.expect("That piece cannot go to f3. No piece is held.")
    app.shortcut("Shift+F7")
    ear.expect("F3, empty. White attacks it: pawn e2, pawn g2, knight g1.")
    app.keys("Return")
    ear.expect("None of your pieces is there.")
    app.keys("Down", "Down", "Return")
    ear.expect("That piece has no legal move.")


def test_the_notation_is_reached_and_read_with_its_notes(open_window, tmp_path):
    (file := tmp_path / "study.pgn").write_text(
        "1. e4! {Better than Nc3.} (1. d4 $14 {[%eval #-3]}) 1... e5 0-1", "utf-8"
    )
    app = open_window(file=file)
    app.wait(lambda: app.model.game.root.children)
    ear = Ear(app)
    ear.expect("Study.pgn. White to move.")
    app.keys("Home", "F6")
    assert QApplication.focusWidget() is app.side.notation
    app.keys("Right")
    ear.expect("Move 1: White pawn from e2 to e4. Good move. Better than knight to c3. It has 1 variation.")
    app.keys("Down")
    ear.expect(
        "d2 to d4. White is slightly better. Black mates in 3. Variation 1 of 1. That is the last move of the line."
    )
    app.keys("Up", "End")
    ear.expect("Move 1: Black pawn from e7 to e5. Black wins.")
    app.shortcut("Shift+F9")
    assert ear.expect("Move 1: White pawn from e2 to e4. Move 1: Black pawn from e7 to e5.") == ""
    app.keys("Escape")
    assert app.board.hasFocus() and app.side.notation.accessibleDescription() == "Black pawn from e7 to e5."


def test_shogi_is_heard_in_slovene_with_its_byoyomi(open_window):
    app = open_window(Setup(control=TimeControl(120, byoyomi=30)), game="shogi")
    app.context.settings[keys.LANGUAGE] = "sl"
    ear = Ear(app)
    app.shortcut("F8")
    ear.expect("Ura, Sente: 2 minuti, nato 30 sekund na potezo.")
    app.type("P-7f")
    ear.expect("Sentejev kmet z 7g na 7f.")


def test_a_move_in_a_hidden_tab_names_its_game(open_window):
    app = open_window(AGAINST_POGON)
    ear = Ear(app)
    app.type("e4")
    app.command("New tab")
    assert "In the tab " in ear.expect("Pogon: Black ")


def test_the_voice_says_the_moves_until_it_is_switched_off(app, monkeypatch, qtbot):
    from frontend.ui.access import voice

    monkeypatch.setattr(voice, "ENGINE", "mock")
    app.shortcut("Shift+F8")
    speaker, words = app.commands.access.speaker, []
    speaker.voice.speech.sayingWord.connect(lambda word: words.append(word))
    speaker.voice.speech.setRate(1)
    app.type("Nf3")
    app.wait(lambda: "knight" in words)
    app.shortcut("Shift+F8")
    assert speaker.voice is None and speaker.reader is None and not app.context.settings[keys.SPEAK]


def test_a_system_without_a_voice_says_so(app, monkeypatch, problems):
    from frontend.ui.access import voice

    problems.expect("no working voice", *["is not supported"] * (not IS_WINDOWS))  # Qt's warnings count only on Unix.
    monkeypatch.setattr(voice, "ENGINE", "absent")
    app.shortcut("Shift+F8")
    assert "no working voice" in app.notices and app.commands.access.speaker.voice is None


def test_the_palette_says_which_command_is_chosen(app):
    ear = Ear(app)
    app.shortcut("Ctrl+Shift+K")
    field = QApplication.activePopupWidget().field
    field.setText("list the pieces")
    ear.expect("List the pieces, F7.")
    field.setText("zzzz")
    ear.expect("No command or setting has such a name.")
    field.window().close()


def test_a_drill_is_heard_from_its_question_to_its_verdict(app, tmp_path):
    add_repertoire(tmp_path, "1. e4 Nf6 {Attacks e4.} *", "second")
    ear = Ear(app)
    start(app)
    ear.expect("White pawn from e2 to e4.")
    ear.expect("knight to f6")
    app.type("Nf6")
    ear.expect("Black knight from g8 to f6.")
    ear.expect("Knight to f6 is right.")
