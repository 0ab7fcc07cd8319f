"""The samples in `data/faults`: small files and engines, each of a kind that is easy to get wrong."""

import json
import sys

import pytest

from frontend.game.outcome import Ending
from frontend.rules.formats import write_game
from frontend.rules.shogi.files.csa import CSA
from tests.helpers import TESTS, only_on, poteza
from tests.rules.shogi.helpers import main_line, read

DATA = TESTS / "data/faults"
EXPECTED = json.loads((DATA / "expected.json").read_text(encoding="utf-8"))
needs_a_shell = only_on(sys.platform != "win32", "the engine is a shell script")


def assert_as_expected(games, name):
    assert len(games) == len(EXPECTED[name]["games"])
    for game, facts in zip(games, EXPECTED[name]["games"], strict=True):
        assert main_line(game).split()[: None if "run" not in EXPECTED[name] else len(facts["moves"])] == facts["moves"]
        assert facts.get("start", game.root.position.fen()) == game.root.position.fen()
        assert facts.get("result", game.tags.get("Result")) == game.tags.get("Result")
        assert facts.get("tags", {}).items() <= game.tags.items()
        nodes = list(game.root.descendants())
        assert facts.get("comment_has", "") in " ".join(node.notes.text for node in nodes)
        assert facts.get("move_nodes", len(nodes)) == len(nodes)


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if "run" not in case])
def test_files(name):
    case, done = EXPECTED[name], poteza("convert", DATA / name)
    assert done.returncode == 0 and case.get("output_has", "") in done.stdout
    assert done.stderr.count("\n") == done.stderr.count("pgn]”") == 2 * (name == "forum_markup.pgn")
    games, _ = read((DATA / name).read_bytes(), name)
    assert_as_expected(games, name)
    assert_as_expected(read(done.stdout)[0], name)
    if "kif_ending" in case:
        assert f"13 {case['kif_ending']}" in done.stdout and CSA.write(games[0]).endswith(f"{case['csa_ending']}\n")
        assert_as_expected(read(CSA.write(games[0]))[0], name)
    if "variation_ends" in case:
        assert games[0].root.children[0].children[1].end().notes.text == "先手の勝ち"


def play(tmp_path, *arguments):
    out = tmp_path / "games.txt"
    done = poteza("match", *arguments, "--out", out, cwd=DATA)
    assert done.returncode == 0, done.stderr
    games, damage = read(out.read_bytes())
    assert not damage
    return games


ONE_SHORT_GAME = ("--games", 1, "--depth", 1, "--max-moves", 1)


def test_the_counters_of_an_epd_opening(tmp_path):
    games = play(tmp_path, "pogon", "pogon", *ONE_SHORT_GAME, "--openings", "epd_counters.epd")
    assert_as_expected(games, "epd_counters.epd")


def test_a_flipped_book(tmp_path):
    games = play(tmp_path, "pogon", "pogon", "--game", "shogi", *ONE_SHORT_GAME, "--openings", "flipped_book.db")
    assert_as_expected(games, "flipped_book.db")
    assert [node.notes.text for node in games[0].root.continuation()][:2] == ["book", "book"]


def test_a_clock_of_increment_alone(tmp_path):
    [game] = play(tmp_path, "zero_base.yaml")
    assert game.tags["TimeControl"] == "0+1" and game.outcome.ending is Ending.LENGTH


@needs_a_shell
def test_resigning_in_words(tmp_path):
    (start := tmp_path / "start.epd").write_text("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -\n")
    games = play(tmp_path, "./resign_words.sh", "pogon", "--games", 1, "--tc", "2+0", "--openings", start)
    assert_as_expected(games, "resign_words.sh")
    assert games[0].outcome.ending is Ending.RESIGNATION


@needs_a_shell
def test_a_choice_that_is_named_default(tmp_path):
    arguments = ("./combo_keyword.sh", "pogon", "--game", "shogi", *ONE_SHORT_GAME, "--option")
    assert len(play(tmp_path, *arguments, "1:Style=default")) == 1
    refused = poteza("match", *arguments, "1:Style=calm", "--out", tmp_path / "other.kifu", cwd=DATA)
    assert "one of: default, sharp" in refused.stderr


@needs_a_shell
def test_a_mate_of_unknown_length(tmp_path):
    (start := tmp_path / "start.sfen").write_text("position startpos\n")
    games = play(tmp_path, "./mate_unknown.sh", "pogon", "--game", "shogi", *ONE_SHORT_GAME, "--openings", start)
    assert_as_expected(games, "mate_unknown.sh")
    assert games[0].root.children[0].notes.score.is_mate_of_unknown_length and "[%eval #+,1]" in write_game(games[0])
