"""A reviewed game's story and proofs, from notes alone."""

import pytest

from frontend.coach.reasons import Motif, Reason, Start
from frontend.coach.stored import with_reasons
from frontend.evaluation.accuracy import summarise
from frontend.game.outcome import Side
from frontend.study.habits import habit_text
from frontend.study.proofs import proofs_of
from frontend.study.story import Focus, Moment, is_reviewed, story_of
from frontend.study.verdict_shapes import badge_of, verdict_shapes
from tests.study.test_verdict import games_in

MOVES = """1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 9. Bg5 b5
10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 """


def reviewed(verdicts, result="1-0"):
    """Each verdict, by its ply, comes with the score in pawns from then on."""
    [game], score = games_in(MOVES + result), 0
    for node in game.main_line:
        verdict, score = verdicts.get(node.ply, (None, score))
        node.notes = node.notes.with_command("judged", f"{score:.2f}").with_command("review", verdict)
    return game


def plies(moments):
    return [one.node.ply for one in moments]


def because(node, motif, start=Start.AFTER):
    origin = node.position if start is Start.AFTER else node.parent.position
    line = [origin.after(origin.gestures()[0].move)]
    node.notes = with_reasons(node.notes, [Reason(motif, start, node.position, line)])


SEESAW = {
    4: ("inaccuracy", 0.6), 6: ("mistake", 2), 7: ("blunder", 0), 10: ("blunder", 3), 13: ("blunder", -0.5),
    14: ("only", -0.5), 16: ("mistake", 0.7), 18: ("blunder", 4), 19: ("sacrifice", 4), 28: ("blunder", 9),
}  # fmt: skip


def test_the_moments_are_a_sides_worst_mistakes_and_its_praise():
    game = reviewed(SEESAW)
    story = story_of(game, Side.SECOND)
    assert plies(story.moments) == [10, 14, 18, 28] and story.turn.node.ply == 18
    assert plies(story_of(game, Side.FIRST).moments) == [7, 13, 19]
    assert plies(story_of(game, None).moments) == [10, 13, 18, 19]
    assert [badge_of(game.main_line[ply]).sign for ply in (4, 6, 7, 14, 19)] == ["?!", "?", "??", "!", "!!"]


def test_a_game_that_was_saved_has_no_turn():
    assert story_of(reviewed(SEESAW, "1/2-1/2"), None).turn is None
    assert story_of(reviewed({10: ("blunder", 3), 13: ("blunder", 0)}), None).turn is None


def test_a_short_story_is_filled_up_and_a_clean_one_is_empty():
    game = reviewed({5: ("inaccuracy", -0.6), 18: ("blunder", 4)})
    assert plies(story_of(game, Side.FIRST).moments) == [5, 18]
    clean = story_of(reviewed({}), Side.FIRST)
    assert (clean.moments, clean.focus, clean.turn) == ([], None, None)
    assert is_reviewed(game) and not is_reviewed(games_in(MOVES + "{[%eval 1]} *")[0])


def test_a_move_that_is_missed_again_and_again_is_one_moment():
    game = reviewed({10: ("blunder best=a7a6", 2), 11: (None, 0), 12: ("blunder best=a7a6", 2.5), 13: (None, 0)})
    assert plies(story_of(game, Side.SECOND).moments) == [12]


def test_accuracy_by_phase():
    game = reviewed({28: ("blunder", 9)})
    assert list(story_of(game, None).accuracies) == ["", "opening", "middlegame"]
    accuracies = story_of(game, None).accuracies
    assert accuracies[""] == [one.accuracy for one in summarise(game)]
    assert accuracies["opening"] == pytest.approx([100, 100])
    assert accuracies["middlegame"][Side.FIRST] == pytest.approx(100) and accuracies["middlegame"][Side.SECOND] < 50
    game.remove(game.main_line[27])
    assert list(story_of(game, None).accuracies) == ["", "opening"]


def test_a_badge_makes_way_for_the_head_of_an_arrow():
    [game] = games_in("1. e3 d5 2. Bc4 {[%review blunder best=d2d4 hanging=d5c4,c4]} *")
    badge = verdict_shapes(game.end)[-1]
    assert badge.sign == "??" and badge.origin != badge.target == badge_of(game.end).origin


def test_the_focus_is_the_motif_that_cost_most_or_else_the_phase():
    game = reviewed(SEESAW)
    focus = story_of(game, None).focus
    assert (focus.side, focus.motif, focus.phase) == (Side.SECOND, None, "opening")
    for ply, motif in ((10, Motif.MATERIAL), (6, Motif.PERPETUAL_CHECK), (18, Motif.MATERIAL), (28, Motif.DEEP)):
        because(game.main_line[ply], motif)
    focus = story_of(game, Side.SECOND).focus
    assert (focus.motif, plies(focus.mistakes)) == (Motif.MATERIAL, [10, 18])


def test_the_habit_tells_what_was_allowed_from_what_was_missed():
    node, texts = reviewed(SEESAW).main_line[10], []
    for start in (Start.AFTER, Start.INSTEAD):
        because(node, Motif.MATERIAL, start)
        texts.append(habit_text(Focus(Side.SECOND, Motif.HANGING_PIECE, "", [Moment.of(node)])))
    assert "what your opponent can then take" in texts[0] and "left unguarded" in texts[1]


@pytest.mark.parametrize(
    ("variation", "better"),
    [("(3... g6 {[%review line 2]} 4. Qf3 {[%review end]})", ["g7g6", "h5f3"]), ("(3... g6 4. Qxe5+)", ["g7g6"])],
)
def test_the_proofs_are_the_punishment_and_the_reviews_own_better_line(variation, better):
    [game] = games_in(f"1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 {{[%review blunder best=g7g6 mate=h5f7,1]}} {variation} *")
    lines = [(proof.start, [one.move for one in proof.line]) for proof in proofs_of(game.end)]
    assert lines == [(Start.AFTER, ["h5f7"]), (Start.INSTEAD, better)]
