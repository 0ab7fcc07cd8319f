import random

import pytest

from frontend.game.glyphs import split_glyphs
from frontend.game.journal import Snapshot
from frontend.game.notes import Notes
from frontend.game.score import Score
from tests.rules.chess.test_pgn import random_game, shape


@pytest.mark.parametrize("seed", range(20))
def test_any_sequence_of_edits_undoes_to_the_start_and_redoes_to_the_end(seed):
    rng = random.Random(seed)
    game = random_game(rng, 15)
    game.journal._done.clear()
    states = [(shape(game), game.tags)]
    for _ in range(40):
        node = rng.choice([game.root, *game.root.descendants()])
        moves = [gesture.move for gesture in node.position.gestures()]
        edits = [
            (game.remove, node),
            (game.promote, node),
            (game.make_main_line, node),
            (game.annotate, node, node.notes.with_text(str(rng.random()))),
            (game.set_tags, game.tags | {"Round": str(rng.random())}),
            *[(game.add, node, move) for move in rng.sample(moves, min(3, len(moves)))],
        ]
        edit, *arguments = rng.choice(edits)
        revision = game.journal.revision
        edit(*arguments)
        assert list(game.main_line) == [game.root, *game.root.continuation()]
        if game.journal.revision != revision:
            states.append((shape(game), game.tags))
    for state in states[-2::-1]:
        game.journal.undo()
        assert (shape(game), game.tags) == state
    assert not game.journal.can_undo
    for state in states[1:]:
        game.journal.redo()
        assert (shape(game), game.tags) == state


def test_text_and_commands_leave_each_other_alone():
    notes = Notes(("Good [%clk 1:02:03.5] idea",)).with_command("eval", "#-3").with_text("Bad")
    assert (notes.text, notes.clock, notes.score) == ("Bad", 3723.5, Score(-3, mate=True))


@pytest.mark.parametrize("seed", range(5))
def test_a_snapshot_shows_the_game_as_it_was_and_addresses_lead_to_their_nodes(seed):
    rng = random.Random(seed)
    game = random_game(rng)
    nodes = [game.root, *game.root.descendants()]
    assert [game.node_at(game.address(node)) for node in nodes] == nodes
    assert all(game.ancestor(node, ply) is [game.root, *node.path()][ply] for node in nodes for ply in range(node.ply))
    before, snapshot = shape(game), Snapshot(game.journal)
    for node in rng.sample(nodes, 9):
        game.annotate(node, node.notes.with_text("changed"))
        game.promote(node)
    game.remove(nodes[9])
    after = shape(game)
    with snapshot.restored():
        assert shape(game) == before
    assert shape(game) == after != before


@pytest.mark.parametrize(
    ("typed", "move", "glyphs"),
    [
        ("d6!", "d6", [1]),
        ("Qxf7+!!", "Qxf7+", [3]),
        ("Nf3?! += N", "Nf3", [6, 14, 146]),
        ("e4!+-", "e4", [18, 1]),
        ("±", "", [16]),
        ("$201", "", [201]),
        ("e8=Q", "e8=Q", []),
        ("Bx2b=", "Bx2b=", []),
        ("Bx2b+?", "Bx2b+", [2]),
    ],
)
def test_typed_symbols_are_parted_from_their_move(typed, move, glyphs):
    assert split_glyphs(typed) == (move, glyphs)
