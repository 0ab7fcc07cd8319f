"""A pupil's mistakes stay out of the user's own queue and statistics."""

import contextlib
import json

from frontend.training.cards import Grade
from frontend.training.deck import Deck
from frontend.training.people import Decks, people
from frontend.training.progress import figures
from tests.helpers import program, shared
from tests.library.helpers import pgn
from tests.stores import add_mistake, copy_home, run
from tests.training.helpers import train


def listed(capsys, *options):
    return [(one["player"], one["played"]) for one in json.loads(run(capsys, "train", "cards", "--json", *options).out)]


def own_games():
    with contextlib.closing(Deck()) as deck:
        return figures(deck).games


def test_each_game_goes_to_its_own_player(tmp_path, capsys):
    program("stockfish")
    games = pgn("1. e4 e5 2. Nf3 Qg5 3. d3", White="Novak, Bor", Black="Eva")
    games += pgn("1. e4 e5 2. Nf3 Qg5 3. a3", White="Novak, Ana", Black="Eva")
    (tmp_path / "games.pgn").write_text(games, "utf-8")
    run(capsys, "library", "import", tmp_path / "games.pgn", "--into", "Club")
    run(capsys, "library", "alias", "me", "Bor Novak")
    said = train("mistakes", "--player", "Novak", "--engine", "stockfish", "--depth", 6)
    mine, hers = ("me", "d2d3"), ("Novak, Ana", "a2a3")
    assert "Novak, Ana are kept apart" in said.stderr and listed(capsys) == [mine, hers]
    assert listed(capsys, "--due") == listed(capsys, "--player", "Bor Novak") == [mine] and own_games() == 1
    assert listed(capsys, "--due", "--player", "ana") == [hers]
    assert "Choose from: me; Novak, Ana" in run(capsys, "train", "remove", "Eva", status=1).err
    assert "That is you" in run(capsys, "train", "remove", "me", status=1).err
    run(capsys, "train", "remove", "ana novak")
    assert listed(capsys) == [mine] and not people()


def test_a_player_who_is_the_user_brings_the_progress_along(capsys):
    with contextlib.closing(Decks()) as decks:
        deck = decks.of('../A/B: "C".')
        deck.answer(key := add_mistake(deck, "e4 e5", "game"), Grade.GOOD)
        card = deck.card(key)
    assert people() == ['../A/B: "C".']
    run(capsys, "train", "adopt", "a b c")
    with contextlib.closing(Decks()) as decks:
        assert list(decks.own.cards()) == [card] and decks.of("C B A") is decks.own
    assert own_games() == 1 and not people()


def test_what_version_1_mixed_is_sorted_by_player(tmp_path, monkeypatch, capsys):
    copy_home(shared("released/e2dc21b"), tmp_path / "old", monkeypatch)
    run(capsys, "library", "alias", "me")  # The club player of this folder is now somebody else.
    said = run(capsys, "train", "players")
    assert [line.split() for line in said.out.splitlines()[1:]] == [["1", "0", "me"], ["12", "10", "Beli", "Č"]]
    assert "kept apart from your own: Beli Č" in said.err and not run(capsys, "train", "players").err
    run(capsys, "train", "adopt", "beli")
    assert own_games() == 13 and run(capsys, "train", "cards").out.count("My mistakes") == 10
