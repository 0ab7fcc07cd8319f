"""Winning chances, mistakes and accuracy, by the formulas that Lichess publishes."""

import math
from collections.abc import Container
from dataclasses import dataclass, field
from enum import Enum

from frontend.game.notes import NO_NOTES
from frontend.game.outcome import Outcome, Side
from frontend.game.rules import Rules
from frontend.game.score import BLUNDER_LOSS, DECIDED_LOGIT, Score
from frontend.game.tree import Game, Node

_WINDOW_SIZES = (2, 8)
_WEIGHTS = (0.5, 12)


class Judgement(Enum):
    """How bad a move is. Each value is the number of the move's glyph."""

    BLUNDER = 4
    MISTAKE = 2
    INACCURACY = 6


LOSSES = {Judgement.BLUNDER: BLUNDER_LOSS, Judgement.MISTAKE: 10, Judgement.INACCURACY: 5}
"""The least loss, in points of winning percentage, that earns each judgement."""


def winning_percent(score: Score, rules: Rules) -> float:
    logit = max(-DECIDED_LOGIT, min(DECIDED_LOGIT, rules.winning_slope * score.centipawns))
    return 100 / (1 + math.exp(-logit))


def score_of(node: Node) -> Score | None:
    """Returns the score that the latest review gave the position or, without one, its `%eval`."""
    judged = node.notes.command("judged")
    return (judged and NO_NOTES.with_command("eval", judged.partition(" ")[0]).score) or node.notes.score


def chances(node: Node) -> float | None:
    """The first side's winning percentage, from the end of the game or else from the node's score."""
    rules, score = node.position.rules, score_of(node)
    outcome = None if node.children else node.position.outcome()
    if outcome is None:
        return winning_percent(score, rules) if score else None
    return outcome_percent(outcome, rules)


def outcome_percent(outcome: Outcome, rules: Rules) -> float:
    """Returns the first side's winning percentage at the end of a game, on the scale of the scores."""
    return 50 if outcome.winner is None else winning_percent(Score(1, mate=True).seen_by(outcome.winner), rules)


def loss(before: float, after: float, mover: Side) -> float:
    return max(0, after - before if mover else before - after)


def judgement_for(lost: float) -> Judgement | None:
    return next((judgement for judgement, least in LOSSES.items() if lost >= least), None)


def move_accuracy(lost: float) -> float:
    """Lichess's code adds one point to its published formula, for the uncertainty of the analysis."""
    return max(0, min(100, 103.1668 * math.exp(-0.04354 * lost) - 3.1669 + 1))


@dataclass(slots=True)
class SideSummary:
    accuracy: float | None = None
    mistakes: list[tuple[Node, Judgement]] = field(default_factory=list)


def judgement_of(node: Node) -> Judgement | None:
    """Returns a review's judgement of the move, whatever glyph the user has put there."""
    name = (node.notes.command("review") or "").partition(" ")[0].upper()
    return Judgement.__members__.get(name)


def summarise(game: Game, only: Container[Node] | None = None) -> tuple[SideSummary, SideSummary]:
    """Sums up each side's play from the notes alone, so that a reviewed game has its summary when opened again.

    With `only`, just those moves count.
    """
    import statistics  # It is slow to import, and the notation needs only `judgement_of` from this module.

    nodes = [game.root, *game.root.continuation()]
    percents = [chances(node) for node in nodes]
    size = max(_WINDOW_SIZES[0], min(_WINDOW_SIZES[1], (len(nodes) - 1) // 10))
    summaries = SideSummary(), SideSummary()
    weighted: tuple[list[tuple[float, float]], ...] = ([], [])
    for ply, node in enumerate(nodes[1:], 1):
        if only is not None and node not in only:
            continue
        mover, before, after = node.position.side.other, percents[ply - 1], percents[ply]
        if judgement := judgement_of(node):
            summaries[mover].mistakes.append((node, judgement))
        if before is not None and after is not None:
            # Moves count for more where the game swings.
            first = max(0, ply + 1 - size)
            window = [percent for percent in percents[first : first + size] if percent is not None]
            mean = sum(window) / len(window)
            spread = math.sqrt(sum((percent - mean) ** 2 for percent in window) / len(window))
            weighted[mover].append(
                (move_accuracy(loss(before, after, mover)), max(_WEIGHTS[0], min(_WEIGHTS[1], spread)))
            )
    for summary, moves in zip(summaries, weighted, strict=True):
        if moves:
            values, weights = zip(*moves, strict=True)
            harmonic = statistics.harmonic_mean([max(1, value) for value in values])
            summary.accuracy = (statistics.fmean(values, weights) + harmonic) / 2
    return summaries
