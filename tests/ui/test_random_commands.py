"""Random commands at several tabs: nothing raises, and what is on disk is what is on show."""

import copy
import os
import random

import pytest
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QAbstractButton

from frontend.document.my_games import OWN_TAGS
from frontend.document.opening import first_entry
from frontend.game.clock import TimeControl
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from frontend.rules import rules_for
from frontend.rules.files import open_source
from frontend.rules.formats import write_game
from tests.helpers import list_engines, unruly

COMMANDS = [
    *["Undo", "Redo", "Previous move", "Next move"] * 3,
    *("Start of the game", "End of the line", "Next variation", "Flip the board", "Diagram in handouts"),
    *("Promote the variation", "Make it the main line", "Delete the variation", "Delete from this move"),
    *("Fold or unfold this variation", "Fold all variations", "Evaluation graph", "Opening book"),
    *("Take back", "Pause", "Offer draw", "Resign", "Rematch", "Take over from the engine"),
    *("New tab", "Close the tab", "Reopen the closed tab", "Next tab", "Next tab", "Move the tab left"),
    *("Next game", "Previous game"),
]
FILES = {
    "three.pgn": '1. e4 e5 *\n\n[White "Ana"]\n\n1. f3 e5 (1... d5 {Calm}) 2. g4 Qh4# 0-1\n\n1. d4 {Solid} 1-0\n',
    "position.pgn": '[FEN "7k/8/5K2/6Q1/8/8/8/8 w - - 0 1"]\n\n*\n',
    "shogi.kifu": "手合割：平手\n1 ７六歩(77)\n2 ３四歩(33)\n",
}
STEPS = 100


class RandomUser:
    def __init__(self, open_window, folder, seed):
        self.open_window, self.folder, self.rng = open_window, folder, random.Random(seed)
        self.app = open_window(files=[folder / name for name in FILES])

    def step(self):
        acts = {self.command: 24, self.move: 12, self.comment: 3, self.answer: 4, self.save: 2, self.play_on: 2}
        acts |= dict.fromkeys((self.tag, self.click_a_move, self.new_game, self.open, self.restart), 1)
        act = self.rng.choices(list(acts), list(acts.values()))[0]
        print(act.__name__, act() or "")

    def command(self):
        text = self.rng.choice([text for text in COMMANDS if self.app.action(text).isEnabled()])
        self.app.command(text)
        return text

    def any_move(self):
        gestures = self.app.driver.position.gestures()
        return self.rng.choice(gestures[:4]).move if gestures and self.app.driver.can_move else ""

    def move(self):
        self.app.type(move := self.any_move())
        return move

    def click_a_move(self):
        if self.app.side.panels.current == "book" and (moves := self.app.panel("book").moves):
            self.app.panel("book").table.cellClicked.emit(self.rng.randrange(len(moves)), 0)

    def comment(self):
        self.app.command("Write a comment")
        QTest.keyClicks(self.app.panel("comment").text, self.rng.choice(("a", "b c", "{d}  ", "\b")))

    def tag(self):
        self.app.model.document.set_tags(self.app.model.game.tags | {"Event": f"Event {self.rng.random()}"})

    def answer(self):
        buttons = [one for one in self.app.side.notices.findChildren(QAbstractButton) if one.isVisible()]
        for button in self.rng.sample(buttons, min(1, len(buttons))):
            print(button.text())
            button.click()

    def save(self):
        origin, suffix = self.app.storage.origin, ".kifu" if self.app.model.rules.name == "shogi" else ".pgn"
        self.app.storage.save_to(origin.path if origin else self.folder / f"{self.rng.random()}{suffix}")

    def setup(self, rules):
        opponent = Seat("plain") if rules.name == "chess" and self.rng.random() < 0.3 else Seat()
        return Setup((Seat(), opponent), Limit(depth=1), self.rng.choice((None, TimeControl(3600))))

    def play_on(self):
        if self.app.action("Play on from here…").isEnabled():
            self.app.commands.play.begin_here(self.app.model, self.setup(self.app.model.rules))

    def new_game(self):
        rules = rules_for(self.rng.choice(("chess", "shogi")))
        self.app.tabs.new_game(rules.start(), self.setup(rules))

    def open(self):
        self.app.commands.files.open(self.folder / self.rng.choice(list(FILES)), offers_list=False)

    def restart(self):
        self.app.window.close()
        before = tabs_of(self.app)
        self.app = self.open_window()
        assert tabs_of(self.app) == before

    def settle(self):
        self.app.wait(lambda: not any(tab.model.driver.can("play.move_now") for tab in self.app.tabs.all))
        self.app.wait_for_disk()


def tabs_of(app):
    return [
        (tab.model.cursor.position.fen(), tab.model.flipped, tab.side.panels.current, notes_of(tab.model.game))
        for tab in app.tabs.all
    ]


def text_of(game):
    bare = copy.copy(game)
    bare.tags = {name: value for name, value in game.tags.items() if name not in OWN_TAGS}
    return write_game(bare)


def notes_of(game):
    """Returns each line of the tree, with the comment and the symbols of its last move."""
    nodes = (game.root, *game.root.descendants())
    return [([one.position.move for one in node.path()], node.notes.text, node.notes.glyphs) for node in nodes]


def on_disk(storage):
    if storage.path:
        source = open_source(storage.path)
        entry = first_entry(source)
    elif storage.origin:
        source = open_source(storage.origin.path)
        entry = storage.origin.locate(source)
    else:
        return None
    reading = source.read(entry)
    assert not reading.damage
    return reading.game


def check(tab):
    document, game = tab.model.document, tab.model.game
    assert document.storage.problem is None
    assert game.nearest_in_tree(document.cursor) is document.cursor and game.nearest_in_tree(game.head) is game.head
    stored = on_disk(document.storage)
    if stored:
        assert text_of(stored) == text_of(game)
    else:
        assert not game.root.children and not game.root.notes.comments


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 4))))
def test_what_is_on_disk_is_what_is_on_show(open_window, home, tmp_path, monkeypatch, seed):
    monkeypatch.setattr("frontend.document.storage._EDIT_DELAY_MS", 1)
    list_engines(home, unruly("plain"))
    (home / "settings.yaml").write_text("sound: false")
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    user = RandomUser(open_window, tmp_path, seed)
    for _ in range(STEPS):
        user.step()
        if user.rng.random() < 0.3:
            user.step()  # This one comes while storage is still busy.
        user.settle()
        for tab in user.app.tabs.all:
            check(tab)
