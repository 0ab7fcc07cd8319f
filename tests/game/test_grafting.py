"""Merging games loses no move and no note, and undo restores all."""

import gzip
import os
import random

import pytest

from frontend.document.document import GameDocument
from frontend.game.glyphs import glyph_text
from frontend.game.grafting import graft
from frontend.game.notes import Notes, commands_in, prose
from frontend.game.tree import Game
from frontend.rules import rules_for
from frontend.rules.files import open_source
from frontend.rules.formats import write_game
from frontend.study.merged_games import merged_games, reference_to
from tests.helpers import poteza
from tests.library.helpers import SHOGI_KIF, pgn

COMMENTS = (
    "good",
    "not good",
    "[%clk 0:01:00]",
    "[%clk 0:02:00] slow",
    "[%eval 0.30]",
    "[%cal Ge2e4]",
    "[%cal Re2e4,Ga1a2]",
)


def random_game(rng, rules, number):
    """Only a few moves are chosen from, so that the games share lines and disagree about them."""
    game = Game(
        rules.start(), dict.fromkeys(rules.side_names, f"Player{number}") | {"Result": rng.choice(("*", "1-0"))}
    )
    nodes = [game.root]
    for _ in range(rng.randint(0, 25)):
        parent = nodes[-1] if rng.random() < 0.7 else rng.choice(nodes)
        moves = sorted({gesture.move for gesture in parent.position.gestures()})[:2]
        nodes.append(game.add(parent, rng.choice(moves), again=rng.random() < 0.1))
    for node in rng.sample(nodes, len(nodes) // 2):
        glyphs = tuple(rng.sample((1, 2, 14, 17, 146), rng.randint(0, 2))) if node.parent else ()
        lead = tuple(rng.sample(("or", "also"), rng.randint(0, 1))) if node.parent else ()
        game.annotate(node, Notes(tuple(rng.sample(COMMENTS, rng.randint(0, 2))), glyphs, lead))
    return game


def facts(game, plies=99):
    """Returns each line of moves, and each note with its line."""
    found = set()
    for node in (node for node in (game.root, *game.root.descendants()) if node.ply <= plies):
        line, (comments, glyphs, lead) = tuple(one.position.move for one in node.path()), node.notes
        commands = [one.strip("[]").split(" ", 1) for one in commands_in(comments)]
        notes = [(name, value) for name, values in commands for value in values.split(",")]
        notes += [*glyphs, *(("lead", one) for one in lead), *(prose((one,)) for one in comments)]
        found |= {(line, note) for note in ("", *notes)}
    return found


@pytest.mark.parametrize("name", ["chess", "shogi"])
@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "12"))))
def test_no_move_or_note_is_lost_and_undo_restores_all(name, seed):
    rng = random.Random(seed)
    own, *others = (random_game(rng, rules_for(name), number) for number in range(5))
    plies = rng.choice((None, None, 3))
    tree = merged_games(enumerate(others), plies, pytest.fail)
    names = {(tuple(one.position.move for one in game.end.path()[:plies]), reference_to(game)) for game in others}
    assert facts(tree) == names.union(*(facts(game, plies or 99) for game in others))
    document, before, text, end = GameDocument(own), facts(own), write_game(own), own.end
    added, size = facts(tree), len(list(own.root.descendants()))
    with document.previewing():
        with document.edit() as game:
            count = graft(game, game.root, tree, open_end=document.open_end, uses_up=bool(seed % 2)).new_moves
        assert len(list(own.root.descendants())) - size - count in (0, 1)  # A finished game repeats its last move.
        assert all(child.parent is node for node in own.root.descendants() for child in node.children)
        merged = write_game(own)
        assert facts(own) == before | added
        assert own.end is end or not own.outcome or end is own.root
        document.undo()
        assert write_game(own) == text and facts(own) == before
        document.redo()
        assert write_game(own) == merged


def test_two_verdicts_on_a_move_do_not_read_as_a_third():
    assert glyph_text((14, 1, 2)) == "!/? +="


def test_the_command_names_each_game_and_joins_one_that_was_set_up(tmp_path):
    after_e4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"
    (one := tmp_path / "one.pgn").write_text(
        pgn("1... c5 {Sharp}", White="Cene [%x 1]", FEN=after_e4) + pgn("1. e4! e5 2. Nf3", "1-0", WhiteElo=2100),
        "utf-8",
    )
    (two := tmp_path / "two.pgn").write_text(pgn("1. Kb1", FEN="7k/8/8/8/8/8/P7/K7 w - - 0 1"), "utf-8")
    done = poteza("merge", one, "--plies", "2", two)
    assert done.returncode == 1 and f"Game 1 of {two} is left out" in done.stderr
    assert " ".join(done.stdout.partition("\n\n")[2].split()) == (
        "1. e4 $1 e5 {Ana (2100) – Bor, Test 2020, 1-0.} ( 1... c5 {Sharp} {Cene %x 1 – Bor, Test 2020.} ) *"
    )


def test_a_compressed_file_is_named_as_such(tmp_path):
    (packed := tmp_path / "one.pgn.gz").write_bytes(gzip.compress(pgn("1. e4").encode()))
    done = poteza("merge", packed)
    assert done.returncode == 1 and "is compressed" in done.stderr


def test_shogi_is_merged_as_kif(tmp_path):
    other = SHOGI_KIF.partition("2 ３四歩")[0].replace("藤井聡太", "渡辺明") + "2 ８四歩(83)\n"
    for name, text in (("one.kifu", SHOGI_KIF), ("two.kifu", other)):
        (tmp_path / name).write_text(text, "utf-8")
    done = poteza("merge", tmp_path / "one.kifu", tmp_path / "two.kifu")
    (reading,) = open_source(tmp_path / "tree.kifu", contents=done.stdout.encode()).readings()
    first = reading.game.main_line[1]
    assert done.returncode == 0 and first.notes.text == "初手" and "藤井聡太" in reading.game.end.notes.text
    assert "渡辺明" in first.child("8c8d").notes.text
