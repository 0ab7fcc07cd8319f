"""Replacing and inserting moves: no move or note is lost, and undo restores all."""

import os
import random
from collections import Counter
from pathlib import Path

import pytest

from frontend.game import mending
from frontend.game.drafts import Draft, draft_of, rest_of
from frontend.game.notes import Notes, prose
from frontend.game.slips import Kind, correct, find_corrections
from frontend.game.tree import Game
from frontend.game.typed_moves import read_moves
from frontend.message import PotezaError
from frontend.rules import rules_for
from frontend.rules.files import open_source
from frontend.rules.formats import usual_format, write_game

LETTERS = dict(zip("KQRBN", "KQRBN", strict=True))
# Kasparov against Topalov, Wijk aan Zee 1999, with three more plies to make it 45 moves.
SCORESHEET = """
1. e4 d6 2. d4 Nf6 3. Nc3 g6 4. Be3 Bg7 5. Qd2 c6 6. f3 b5 7. Nge2 Nbd7 8. Bh6 Bxh6 9. Qxh6 Bb7 10. a3 e5
11. O-O-O Qe7 12. Kb1 a6 13. Nc1 O-O-O 14. Nb3 exd4 15. Rxd4 c5 16. Rd1 Nb6 17. g3 Kb8 18. Na5 Ba8 19. Bh3 d5
20. Qf4+ Ka7 21. Rhe1 d4 22. Nd5 Nbxd5 23. exd5 Qd6 24. Rxd4 cxd4 25. Re7+ Kb6 26. Qxd4+ Kxa5 27. b4+ Ka4 28. Qc3 Qxd5
29. Ra7 Bb7 30. Rxb7 Qc4 31. Qxf6 Kxa3 32. Qxa6+ Kxb4 33. c3+ Kxc3 34. Qa1+ Kd2 35. Qb2+ Kd1 36. Bf1 Rd2 37. Rd7 Rxd7
38. Bxc4 bxc4 39. Qxh8 Rd3 40. Qa8 c3 41. Qa4+ Ke1 42. f4 f5 43. Kc1 Rd2 44. Qa7 Rd3
45. Qb8 Rd2"""


def entered(text, name="chess"):
    game = Game(rules_for(name).start())
    mending.add_drafts(game, game.root, read_moves(text, game.rules).drafts)
    return game


def corrections(game):
    search = find_corrections(game.end, LETTERS)
    try:
        while True:
            next(search)
    except StopIteration as done:
        return done.value


def any_move(rng, node):
    return rng.choice(sorted(gesture.move for gesture in node.position.gestures()))


def random_game(rng, name):
    """Each move has a comment of its own, by which it is known wherever it goes."""
    game = Game(rules_for(name).start())
    nodes = [game.root]
    for number in range(40):
        parent = nodes[-1] if rng.random() < 0.8 else rng.choice(nodes)
        if parent.position.gestures():
            node = game.add(parent, any_move(rng, parent), again=True)
            odd = rng.choice(["", " [%clk 0:01:02]", " 100% (č), 歩 [#]"])
            game.annotate(node, Notes((f"note{number}{odd}",), rng.choice([(), (1,), (2, 14)])))
            nodes.append(node)
    game.set_head(game.end)
    return game


def contents(game):
    """Each move's notes, with those of the noted move before it."""
    found, waiting = Counter(), [(draft_of(child), "") for child in game.root.children]
    while waiting:
        draft, before = waiting.pop()
        if text := prose(draft.notes.comments):
            found[text, draft.notes.glyphs, draft.notes.clock, before] += 1
        waiting += [(child, text or before) for child in draft.children]
    return found


def squares_reached(game):
    return {node.notes.text: node.position.last_span()[1] for node in game.root.descendants() if node.notes.text}


@pytest.mark.parametrize("name", ["chess", "shogi"])
@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "12"))))
def test_no_move_or_note_is_lost_and_undo_restores_all(seed, name):
    rng = random.Random(seed)
    game = random_game(rng, name)
    whole, targets, states = contents(game), squares_reached(game), []
    for _ in range(5):
        states.append((write_game(game), game.head))
        nodes = list(game.root.descendants())
        stops = [node for node in nodes if rest_of(node) and node.position.gestures()]
        node = rng.choice(nodes)
        if stops and rng.random() < 0.5:
            new = mending.mend_rest(game, node := rng.choice(stops), any_move(rng, node), rng.random() < 0.5)
        else:
            new = rng.choice([mending.replace_move, mending.insert_move])(game, node, any_move(rng, node.parent))
        targets.pop(new.notes.text, None)
        assert contents(game) == whole and game.nearest_in_tree(game.head) is game.head
        assert all(targets.get(text, square) == square for text, square in squares_reached(game).items())
        path = Path("game" + usual_format(game.rules).suffixes[0])
        reading = next(open_source(path, contents=write_game(game).encode()).readings())
        assert not reading.damage and contents(reading.game) == whole
    last = write_game(game)
    for state in reversed(states):
        game.undo()
        assert (write_game(game), game.head) == state
    for _ in states:
        game.redo()
    assert write_game(game) == last


@pytest.mark.parametrize("name", ["chess", "shogi"])
@pytest.mark.parametrize("seed", range(6))
def test_putting_the_old_move_back_brings_back_every_move(seed, name):
    rng = random.Random(seed)
    game = random_game(rng, name)
    node, whole = rng.choice(game.main_line[1:]), contents(game)
    mending.replace_move(game, mending.replace_move(game, node, any_move(rng, node.parent)), node.position.move)
    assert contents(game) == whole and not any(map(rest_of, game.root.descendants()))


def test_a_move_never_becomes_that_of_another_piece_or_side():
    game = entered("1. e4 d5 2. Bc4 dxc4")
    assert Draft("bxc4", "b3c4").played_in(entered("1. e4 c5 2. a3 c4").end.position) is None
    mending.insert_move(game, game.main_line[2], "e7e6")
    assert game.end.ply == 2 and [one.text for one in rest_of(game.end)[0].line()] == ["d5", "Bc4", "dxc4"]


@pytest.mark.parametrize(
    ("right", "wrong", "kind"),
    [
        ("10. a3", "10. h3", Kind.MISWRITTEN),
        ("21. Rhe1", "21. Rde1", Kind.MISWRITTEN),
        ("Nbxd5", "Nxd5", Kind.MISWRITTEN),
        ("Qe7 12", "Qe2 12", Kind.MISWRITTEN),
        ("16. Rd1 Nb6", "16. Rd1", Kind.MISSING),
        ("Kb8", "Kb8 Kb8", Kind.WRITTEN_TWICE),
    ],
)
def test_the_slip_is_the_first_correction(right, wrong, kind):
    game = entered(SCORESHEET.replace(right, wrong))
    best = corrections(game)[0]
    assert best.kind is kind and not best.still_waiting
    correct(game, game.end, best, LETTERS)
    assert write_game(game) == write_game(entered(SCORESHEET))


def test_a_slip_in_shogi():
    game = entered("▲７六歩△３四歩▲１六歩△８四歩▲２五歩△８五歩▲２四歩△同　歩▲同飛(28)", "shogi")
    assert game.end.ply == 4
    correct(game, game.end, corrections(game)[0], {})
    assert game.main_line[3].position.move == "2g2f" and game.end.ply == 9


def test_typed_moves_keep_their_notes_and_variations():
    game = entered("1.e4! {Best} (1. d4 $14 d5) 1...e5 += 2 Nf3 -- 3.Bc4 ↑ Nf6 ↑ 4. 0-0 1-0")
    moves = "1. e4 $1 {Best} ( 1. d4 $14 d5 ) 1... e5 $14 2. Nf3 -- 3. Bc4 $36 Nf6 $37 4. O-O *"
    assert " ".join(write_game(game).split()).endswith(moves)


@pytest.mark.parametrize("text", ["", "10.", "e4 {open", "e4 ) e5", "( e4 )", "e4 1-0 d4", "! e4"])
def test_text_that_has_no_place_is_refused(text):
    with pytest.raises(PotezaError):
        read_moves(text, rules_for("chess"))


@pytest.mark.parametrize("value", ["2 e4,,", "1 ) e4,,", "1 e4", "1 e4,,7", "1 e4,,0,5"])
def test_a_damaged_remainder_is_no_remainder(value):
    game = entered("e4")
    game.end.notes = Notes().with_command("rest", value)
    assert rest_of(game.end) == []
