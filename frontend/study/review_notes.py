"""Writes a review's findings into a game's notes.

Whatever a review adds is marked, so that the next one can take it out again and leave all other notes alone.
`[%judged 0.31,18 eval]` is its score, with `eval` if it wrote the `%eval` too. `[%review mistake best=d1d2 glyph]` is a
verdict on a move, which `verdict.py` describes. A variation of six moves has `[%review line 6]` on its first move and
`[%review end]` on its last. `[%review accuracy 91.2 -]`, before the first move, repeats the tags that it wrote.
`figures.py` describes the rest.
"""

from collections.abc import Mapping, Sequence

from frontend.coach.explaining import Explanation
from frontend.coach.praise import Praise
from frontend.coach.reasons import Merit
from frontend.coach.stored import with_reasons
from frontend.evaluation.accuracy import Judgement, judgement_of, summarise
from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.judging import JudgedMove, judged_moves
from frontend.game.glyphs import MOVE_GLYPHS
from frontend.game.notes import NO_NOTES, Notes, score_value
from frontend.game.score import Score
from frontend.game.tree import Game, Node
from frontend.required import required
from frontend.study.figures import Risk, with_estimates, with_risk
from frontend.study.finders import Finders
from frontend.study.outlook import Outlook
from frontend.study.rating_estimate import Estimate
from frontend.study.verdict import merit_of, verdict_value, with_finders

_LONGEST_LINE = 8
_NOT_OURS = "-"
_GLYPHS: dict[Judgement | Merit | None, int] = {Merit.ONLY_MOVE: 1, Merit.SACRIFICE: 3} | {
    judgement: judgement.value for judgement in Judgement
}


def write_judgements(
    game: Game, evaluations: Mapping[Node, Evaluation], explanations: Mapping[Node, Explanation], is_whole: bool
) -> None:
    """Only a whole review gets the tags of accuracy. A move that has not been explained yet gets no reasons."""
    _adopt_unmarked_review(game)
    for node, evaluation in evaluations.items():
        if score := evaluation.score:
            game.annotate(node, _with_score(node.notes, score, evaluation))
    for node, judged in judged_moves(game, evaluations).items():
        _forget_review(game, node)
        _write_verdict(
            game, node, judged, explanations.get(node) or Explanation(judged.judgement, judged.best.move, [])
        )
    if is_whole:
        _write_accuracies(game)


def write_praise(game: Game, praised: Mapping[Node, Praise]) -> None:
    for node, (merit, reasons) in praised.items():
        game.annotate(node, with_reasons(_with_verdict(node.notes, merit, merit), reasons))


def write_figures(game: Game, outlooks: Mapping[Node, Outlook], finders: Mapping[Node, Finders]) -> None:
    for node, found in finders.items():
        game.annotate(node, with_finders(node, found))
    for node, outlook in outlooks.items():
        before = required(node.parent)
        game.annotate(before, with_risk(before.notes, Risk(outlook.blunder_risk, outlook.rating)))


def write_estimates(game: Game, estimates: Sequence[Estimate | None], moves: Sequence[Node]) -> None:
    game.annotate(game.root, with_estimates(game.root.notes, estimates, moves))


def forget_reviews(game: Game) -> None:
    """Takes out the verdicts, symbols, lines and tags that reviews have added. The scores stay."""
    for node in list(game.root.descendants()):
        if judgement_of(node) or merit_of(node) or node.siblings[:1] == (node,):
            _forget_review(game, node)
    written = (game.root.notes.command("review") or "").split()[1:]
    ours = set(zip((f"{side}Accuracy" for side in game.rules.side_names), written, strict=False))
    game.set_tags(dict(tag for tag in game.tags.items() if tag not in ours))


def has_reviews_score(notes: Notes) -> bool:
    return notes.command("judged") == f"{notes.command('eval')} eval"


def _with_score(notes: Notes, score: Score, source: Evaluation) -> Notes:
    """Adds the review's score. It becomes the `%eval` too, unless someone else has written that."""
    value = score_value(score, source.depth)
    if notes.command("eval") is None or has_reviews_score(notes):
        return notes.with_score(score, source.depth, source.engine).with_command("judged", f"{value} eval")
    return notes.with_command("judged", value)


def _accuracies(game: Game) -> dict[str, str]:
    """Returns both sides' accuracy tags, as the game's scores give them. A side that has none gets a dash."""
    pairs = zip(game.rules.side_names, summarise(game), strict=True)
    return {f"{side}Accuracy": f"{one.accuracy:.1f}" if one.accuracy else _NOT_OURS for side, one in pairs}


def _write_accuracies(game: Game) -> None:
    words = (game.root.notes.command("review") or "").split()
    earlier = words[1:] if len(words) == 3 and words[0] == "accuracy" else [_NOT_OURS, _NOT_OURS]
    written = {
        tag: value if game.tags.get(tag, old) == old else _NOT_OURS
        for (tag, value), old in zip(_accuracies(game).items(), earlier, strict=True)
    }
    game.set_tags(game.tags | {tag: value for tag, value in written.items() if value != _NOT_OURS})
    game.annotate(game.root, game.root.notes.with_command("review", " ".join(["accuracy", *written.values()])))


def _adopt_unmarked_review(game: Game) -> None:
    """Marks the notes of a review by an earlier release, which marked neither its scores nor the ends of its lines.

    That review replaced every score. It is known by its accuracy tags, which are just what those scores give.
    """
    nodes = list(game.main_line)
    if any(node.notes.command("judged") for node in nodes):
        return
    for first in (first for node in nodes for first in node.children[1:]):
        last = first.end()
        if last is not first and first.notes.command("review") == f"line {last.ply - first.ply + 1}":
            game.annotate(last, last.notes.with_command("review", "end"))
    accuracies = {tag: value for tag, value in _accuracies(game).items() if value != _NOT_OURS}
    if accuracies and accuracies.items() <= game.tags.items():
        for node in nodes:
            if (score := node.notes.score) and node.notes.command("eval") == score_value(score):
                game.annotate(node, node.notes.with_command("judged", f"{score_value(score)} eval"))
        value = " ".join(["accuracy", *_accuracies(game).values()])
        game.annotate(game.root, game.root.notes.with_command("review", value))


def _forget_review(game: Game, node: Node) -> None:
    notes, verdict = node.notes, judgement_of(node) or merit_of(node)
    if verdict and (notes.command("review") or "").endswith("glyph"):
        notes = notes._replace(glyphs=tuple(glyph for glyph in notes.glyphs if glyph != _GLYPHS.get(verdict)))
    game.annotate(node, with_reasons(notes.with_command("review", None), []) if verdict else notes)
    for first in node.siblings[1:]:
        line = [first, *first.descendants()]
        is_untouched = all(one.notes.with_command("review", None) == NO_NOTES for one in line) and game.head not in line
        has_own_end = len(line) == 1 or line[-1].notes.command("review") == "end"
        if is_untouched and has_own_end and first.notes.command("review") == f"line {len(line)}":
            game.remove(first)


def _with_verdict(notes: Notes, verdict: Judgement | Merit, value: str) -> Notes:
    if verdict in _GLYPHS and not any(glyph in MOVE_GLYPHS for glyph in notes.glyphs):
        notes, value = notes._replace(glyphs=(_GLYPHS[verdict], *notes.glyphs)), f"{value} glyph"
    return notes.with_command("review", value)


def _write_verdict(game: Game, node: Node, judged: JudgedMove, explanation: Explanation) -> None:
    parent, (judgement, best, reasons) = node.parent, explanation
    if parent is None or best is None or judgement is None:
        return
    game.annotate(node, with_reasons(_with_verdict(node.notes, judgement, verdict_value(judgement, best)), reasons))
    if parent.child(best) is None:
        better = judged.best.best_line() if best == judged.best.move else reasons[0].line
        line = [one.move for one in better[:_LONGEST_LINE]] or [best]
        last = first = game.add(parent, line[0])
        for later in line[1:]:
            last = game.add(last, later)
        game.annotate(last, last.notes.with_command("review", "end"))
        game.annotate(first, first.notes.with_command("review", f"line {len(line)}"))
