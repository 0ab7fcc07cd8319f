"""Which part of a game with a set-up position is the exercise."""

from frontend.game.rules import NULL_MOVE
from frontend.game.tree import Game, Node
from frontend.training.puzzles import is_mate

_GOOD_GLYPHS = {1, 3}
_BAD_GLYPHS = {2, 4, 6}
_WINNING_GLYPHS = ({16, 18, 20}, {17, 19, 21})
"""For each side, the symbols that say it stands clearly better."""


def is_good(node: Node) -> bool:
    return node.position.move != NULL_MOVE and not _GOOD_GLYPHS.isdisjoint(node.notes.glyphs)


def is_bad(node: Node) -> bool:
    return not _BAD_GLYPHS.isdisjoint(node.notes.glyphs)


def _begins_with_the_loser(game: Game) -> bool:
    """A mate decides, then the first two moves' symbols, and then the result.

    The result alone is not enough, since an exercise may come from a game in which the win was missed. The line must
    also end with the winner's move, or have cost the other side material.
    """
    start, (_, first, *rest), end = game.root.position, game.main_line, game.end
    other = start.side.other
    if is_mate(end.position):
        return end.position.side is start.side
    if is_good(first) or is_bad(first):
        return is_bad(first)
    outcome = game.outcome
    has_other_won = (outcome and outcome.winner is other) or not _WINNING_GLYPHS[other].isdisjoint(end.notes.glyphs)
    fits = end.position.side is start.side or end.position.material_lead(other) > start.material_lead(other)
    return bool(rest) and (is_good(rest[0]) or bool(has_other_won and fits))


def exercise_of(game: Game) -> tuple[str, list[str], list[str]]:
    """Returns the opponent's move that leads in, or else "", the solution, and the other first moves that are right.

    The solution is the main line. Where that begins with a mistake and has a good move beside it, it is the good line.
    """
    root, lead_in = game.root, ""
    if not root.children:
        return "", [], []
    better = [node for node in root.children[1:] if is_good(node)] if is_bad(root.children[0]) else []
    if not better and root.children[0].position.move != NULL_MOVE and _begins_with_the_loser(game):
        root, lead_in = root.children[0], root.children[0].position.move
    firsts = better or [*root.children[:1], *filter(is_good, root.children[1:])]
    moves = [node.position.move for first in firsts[:1] for node in (first, *first.continuation())]
    return lead_in, moves[: [*moves, NULL_MOVE].index(NULL_MOVE)], [node.position.move for node in firsts[1:]]
