"""Saved games, match files and themes are text that people edit, so a changed letter counts as an edit.

Whatever else happens to one is named, and nothing that it still holds is thrown away.
"""

import random

import pytest

from frontend.config.themes import load_theme
from frontend.document.opening import first_entry, open_game
from frontend.match.match_file import load_match
from frontend.message import PotezaError
from frontend.rules.files import open_source
from frontend.rules.formats import write_game
from tests.damage import DAMAGES
from tests.document.helpers import my_games

GAME = '[White "Ana"]\n[Black "Bor"]\n[Result "*"]\n\n1. e4 {Best by test} e5 (1... c5 2. Nf3) 2. Nf3 Nc6 3. Bb5 *\n'
MATCH = "version: 1\nengines:\n- engine: pogon\n- engine: pogon\n  nodes: 300\ngames: 2\nout: duel.pgn\n"
THEME = 'version: 1\nname: Marble\nlight_square: "#c9e7ad"\npieces: geometric\n'


def damaged(path, text):
    """Yields the file's bytes after each of many seeded kinds of damage."""
    rng = random.Random(1)
    path.parent.mkdir(exist_ok=True)
    for damage in DAMAGES[:2] * 15 + DAMAGES[2:]:
        path.write_bytes(text.encode())
        damage(path, rng, text.replace("3", "").encode())
        yield path.read_bytes() if path.exists() else None


def test_editing_a_damaged_saved_game_keeps_what_could_not_be_read(home):
    path, named = home / "games/game.pgn", 0
    for data in damaged(path, GAME):
        try:
            source = open_source(path)
            document, reading, _ = open_game(source, first_entry(source))
        except PotezaError as error:
            assert path.name in str(error)
            continue
        if document:
            document.type_comment("Later")
            document.storage.flush()
            assert document.storage.path.read_text("utf-8").endswith(write_game(document.game).partition("\n\n")[2])
        if reading.damage or reading.skipped:
            named += 1
            assert path.read_bytes() == data and all(path.name in str(problem) for _, problem in reading.damage)
        for other in my_games(home):
            other.unlink()
    assert named > 5


@pytest.mark.parametrize("name, text", [("matches/duel.yaml", MATCH), ("themes/marble.yaml", THEME)])
def test_a_damaged_match_file_or_theme_is_named_and_left_alone(home, name, text):
    path, named = home / name, 0
    for data in damaged(path, text):
        try:
            loaded = load_theme("marble") if text is THEME else load_match(path)
            problems = loaded.file.problems if text is THEME else []
        except PotezaError as error:
            problems = [error.message]
        named += bool(problems)
        assert all(path.stem in str(problem) for problem in problems), data
        assert data == (path.read_bytes() if path.exists() else None)
    assert named > 5
