import random

import pytest

from frontend.game.notes import Notes
from frontend.game.score import Score
from tests.rules.chess.test_pgn import random_game, shape


@pytest.mark.parametrize("seed", range(20))
def test_any_sequence_of_edits_undoes_to_the_start_and_redoes_to_the_end(seed):
    dice = random.Random(seed)
    game = random_game(dice, 15)
    game.journal.__init__()
    states = [(shape(game), game.tags)]
    for _ in range(40):
        node = dice.choice([game.root, *game.root.descendants()])
        moves = [gesture.move for gesture in node.position.gestures()]
        edits = [
            (game.remove, node),
            (game.promote, node),
            (game.make_main_line, node),
            (game.annotate, node, node.notes.with_text(str(dice.random()))),
            (game.set_tags, game.tags | {"Round": str(dice.random())}),
            *[(game.add, node, move) for move in dice.sample(moves, min(3, len(moves)))],
        ]
        edit, *arguments = dice.choice(edits)
        revision = game.journal.revision
        edit(*arguments)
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
