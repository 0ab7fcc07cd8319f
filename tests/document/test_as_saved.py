"""A typed comment is already what a file gives back."""

import random

import pytest

from frontend.document.document import GameDocument
from frontend.game.tree import Game
from frontend.rules import rules_for
from frontend.rules.formats import formats_of
from tests.study.test_verdict import games_in

PIECES = [*"{}()[]%;*#&'\"\\\t\n\r \u00a0\u00ad\u200b\u200d\u2028\u3000\x07\x85", "\n\n", "word", "歩", "Č", "❤️", "😀"]
PIECES += ["[Event ", "1. e4", "1-0", "** ", "#KIF", "[#]", "long" * 25, "[/pgn]", "変化：1手"]


@pytest.mark.parametrize(("name", "written_as"), [("chess", 0), ("shogi", 0), ("shogi", 1)])
def test_random_comments_come_back_as_they_were_shown(name, written_as):
    rules, rng = rules_for(name), random.Random(1)
    for _ in range(150):
        document = GameDocument(Game(rules.start()))
        document.add_line([rules.start().gestures()[0].move])
        document.type_comment("".join(["kept ", *rng.choices(PIECES, k=rng.randint(1, 12))]))
        (game,) = games_in(formats_of(rules)[written_as].write(document.game))
        assert game.end.notes.text == document.cursor.notes.text and game.end.notes.text.startswith("kept")


def test_a_brace_in_an_opened_comment_is_shown_as_it_will_be_saved():
    (game,) = games_in('[Event "E"]\n; x {y}\n[Site "S"]\n\n1. e4 {a {b} c} e5 ; d}\n*')
    assert [node.notes.text for node in game.main_line] == ["x (y)", "a (b) c", "d)"]
