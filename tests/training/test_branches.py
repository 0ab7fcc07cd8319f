"""A repertoire as a tree: its figures, its parts, its gaps, and training, checking and extending a branch."""

import pytest

from frontend.evaluation.accuracy import Judgement
from frontend.evaluation.evaluation import Evaluation, Line
from frontend.game.outcome import Side
from frontend.game.score import Score
from frontend.library.filters import Filter
from frontend.library.querying.explorer import explore
from frontend.message import Message, PotezaError
from frontend.training.branch_drills import branch_exercises
from frontend.training.branches import Tree, line_to, parts
from frontend.training.cards import Grade
from frontend.training.exercises import Mode
from frontend.training.extending import Extension
from frontend.training.gaps import Standing, gaps, set_dismissed
from frontend.training.soundness import check, faults
from tests.library.helpers import add, pgn
from tests.training.helpers import refresh, use

SICILIAN = (
    '[Event "Open"]\n\n1. e4 c5 2. Nf3 d6 3. d4 (3. Nc3 Nf6 4. d4 cxd4) (3. Bb5+ Bd7) 3... cxd4 4. Nxd4 Nf6 *\n\n'
    '[Event "Closed"]\n\n1. e4 c5 2. Nc3 d6 3. Nf3 *\n\n'
)


def tree_of(deck, place=0):
    list((tree := Tree(deck, parts(deck)[place])).build())
    return tree


def text(branch):
    return " ".join(way.position.notation for way in branch.ways)


def branch_of(tree, moves):
    return next(one for one in tree.branches if text(one) == moves)


def play(library, tmp_path, counts):
    games = (pgn(line, White=at, Result=result) for (line, result), count in counts.items() for at in range(count))
    add(library, tmp_path, "".join(games))


def run(steps, best=lambda position: None, score=lambda position: 0):
    """Stands in for an engine. `score` is from the mover's view, and without `best` the first legal move is played."""

    def evaluation(position):
        move, value = best(position) or position.gestures()[0].move, score(position)
        return Evaluation(position, "Toy", () if value is None else (Line(Score(value), (move,)),), move)

    sent = None
    try:
        while True:
            sent = [evaluation(one.position) for one in steps.send(sent)]
    except StopIteration as stop:
        return stop.value


def test_the_tree_has_shares_scores_progress_and_transpositions(deck, library, tmp_path):
    counts = {("1. e4 c5 2. Nf3 d6", "0-1"): 9, ("1. e4 c5 2. Nf3 d6", "1-0"): 3, ("1. e4 c5 2. Nc3 d6", "1-0"): 4}
    play(library, tmp_path, counts | {("1. d4 d5", "1-0"): 16})
    use(deck, library, tmp_path / "black.pgn", SICILIAN, Side.SECOND)
    tree = tree_of(deck)
    assert [text(one) for one in tree.root.children[0].children] == ["Nf3 d6", "Nc3 d6 Nf3"]
    assert tree.figures(branch_of(tree, "Nf3 d6"))[-5:-1] == (0.375, False, 12, 0.75)
    assert [(text(one), text(one.joins)) for one in tree.transpositions] == [("Nc3 d6 Nf3", "Nc3")]
    assert (tree.lines, tree.root.known, tree.root.cards) == (4, 0, len(list(deck.cards())))
    for _ in range(2):
        deck.answer(f"repertoire {branch_of(tree, 'Bb5+ Bd7').ways[1].vertex.key}", Grade.GOOD)
    tree = tree_of(deck)
    assert [text(one) for one in tree.branches if one.known] == ["e4 c5", "Nf3 d6", "Bb5+ Bd7"]


def test_a_repetition_and_a_choice_of_moves_count_each_position_once(deck, library, tmp_path):
    use(deck, library, tmp_path / "white.pgn", "1. Nf3 (1. d4 d5 2. c4) 1... Nf6 2. Ng1 Ng8 3. Nf3 *")
    tree = tree_of(deck)
    assert tree.root.cards == len(list(deck.cards())) == 3 and tree.transpositions[0].joins is tree.root
    assert len(tree.ways_in(tree.root)) == 7 and len(tree.ways_in(tree.transpositions[0])) == 4


def test_a_file_a_chapter_or_a_branch_is_trained_alone(deck, library, tmp_path):
    def asked(tree, branch):
        exercises = branch_exercises(tree, branch, Message("Repertoire"))
        return sorted(step.move for one in exercises for step in one.steps if step.mode is not Mode.PLAYED)

    use(deck, library, tmp_path / "sicilian.pgn", SICILIAN, Side.SECOND)
    use(deck, library, tmp_path / "dutch.pgn", "1. d4 f5 *", Side.SECOND)
    assert [one.chapter and one.chapter.title for one in parts(deck)] == [None, None, "Open", "Closed", None]
    whole, sicilian, _, closed, dutch = (tree_of(deck, place) for place in range(5))
    assert len(asked(whole, whole.root)) == 9 and len(asked(sicilian, sicilian.root)) == 8
    assert asked(dutch, dutch.root) == ["f7f5"] and asked(closed, closed.root) == ["c7c5", "d7d6"]
    assert asked(whole, branch_of(whole, "Bb5+ Bd7")) == ["c8d7"]
    assert asked(whole, branch_of(whole, "Nc3 d6 Nf3")) == ["c5d4", "d7d6", "g8f6"]


def test_a_move_that_is_not_due_is_graded_only_if_it_is_missed(deck, library, tmp_path):
    use(deck, library, tmp_path / "dutch.pgn", "1. d4 f5 *", Side.SECOND)
    tree = tree_of(deck)
    for grade in (Grade.GOOD, Grade.GOOD, Grade.GOOD, Grade.AGAIN):
        exercise = next(branch_exercises(tree, tree.root, Message("Repertoire")))
        exercise.grade(exercise.steps[-1], grade)
    assert [grade for (grade,) in deck.rows("SELECT grade FROM answers ORDER BY id")] == [3, 3, 1]


def test_a_sicilian_is_not_told_of_other_openings_and_a_gap_can_be_dismissed(deck, library, tmp_path):
    def listed(standing=Standing.OPEN):
        return [gap.line[-1].notation for gap in gaps(deck, 9, standing) if gap.likelihood > 0.1]

    play(library, tmp_path, {("1. d4 d5", "*"): 12, ("1. e4 c5 2. c3", "*"): 7, ("1. e4 c5 2. f4", "*"): 5})
    use(deck, library, path := tmp_path / "black.pgn", SICILIAN, Side.SECOND)
    assert (listed(), listed(Standing.OUTSIDE)) == (["c3", "f4"], ["d4"])
    set_dismissed(deck, reply := gaps(deck, 1)[0].line[-1], True)
    path.write_text(f"{SICILIAN}1. c4 e5 *")
    refresh(deck, library)
    assert (listed(), listed(Standing.OUTSIDE), listed(Standing.DISMISSED)) == (["d4", "f4"], [], ["c3"])
    set_dismissed(deck, reply, False)
    assert listed() == ["d4", "c3", "f4"]


def test_the_check_reaches_every_line_and_forgets_what_is_mended(deck, library, tmp_path):
    def checked(score):
        return run(check(tree, tree.root, lambda rules: None, lambda done, total: None), score=score)

    use(deck, library, tmp_path / "black.pgn", SICILIAN, Side.SECOND)
    tree = tree_of(deck)
    assert checked(lambda position: 500 * (position.notation == "Bd7")) == (8, 1)
    assert [(one.way.position.notation, one.judgement) for one in faults(tree_of(deck))] == [("Bd7", Judgement.BLUNDER)]
    assert not faults(tree_of(deck, 2))
    with pytest.raises(PotezaError, match="no scores"):
        checked(lambda position: None)
    assert faults(tree) and checked(lambda position: 0) == (8, 0) and not faults(tree)


def test_extending_proposes_sound_answers_down_to_the_coverage(deck, library, tmp_path):
    def proposals(rarest):
        extension = Extension(tree, tree.root, rarest, 1500)
        while (position := extension.position) and position.number < 4:
            steps = extension.consider(explore(library, Filter(), position))
            if one := run(steps, lambda at: at.legal_move("g8f6"), lambda at: 300 * (at.notation == "g5")):
                yield line_to(one.position)[3].notation, one.share, [answer.position.notation for answer in one.answers]
                extension.accept(one, one.answers[0].position)

    lines = {"2. c3 g5": 20, "2. c3 d5 3. exd5 Qxd5": 10, "2. f4 d5": 10, "2. Nf3 d6 3. d4": 10}
    play(library, tmp_path, {(f"1. e4 c5 {line}", "*"): count for line, count in lines.items()} | {("1. d4", "*"): 60})
    use(deck, library, tmp_path / "black.pgn", "1. e4 c5 2. Nf3 d6 *", Side.SECOND)
    tree = tree_of(deck)
    assert list(proposals(0.5)) == [("c3", 0.6, ["d5", "Nf6"]), ("c3", 0.6, ["Qxd5", "Nf6"])]
    set_dismissed(deck, gaps(deck, 1)[0].line[-1], True)
    assert list(proposals(0.5)) == [] and next(proposals(0.1))[:2] == ("f4", 0.2)
