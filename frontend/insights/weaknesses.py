"""Which figures are weaknesses, and what is worth training while the games are too few to tell."""

from collections.abc import Sequence

from frontend.insights.figures import Figure
from frontend.training.losses import MOTIF_GROUPS, Group

MOST_NAMED = 3
LEAST_GAMES, LEAST_GAMES_WITH_MISTAKES = 10, 5
STANDARD_ERRORS = 2.5
"""About forty figures are looked at, so the usual two standard errors would too often be reached by chance."""
LEAST_RATIO = 1.25
"""Over very many games, even a small bias of the model would pass the other tests."""


def _can_be_worked_on(figure: Figure) -> bool:
    return figure.topic.group is not Group.ALL and bool(figure.cases)


def is_weakness(figure: Figure) -> bool:
    if figure.compared < LEAST_GAMES or figure.games_with_mistakes < LEAST_GAMES_WITH_MISTAKES:
        return False
    difference = figure.excess / figure.compared
    is_large = difference >= (LEAST_RATIO - 1) * (figure.expected or 0)
    return _can_be_worked_on(figure) and is_large and difference > STANDARD_ERRORS * (figure.error or 0)


def weaknesses(figures: Sequence[Figure]) -> list[Figure]:
    """Returns those that cost most beyond what people lose. Of the phases, or any such group, only one is named."""
    named = list[Figure]()
    for figure in sorted(filter(is_weakness, figures), key=lambda one: -one.excess):
        if figure.topic.group in MOTIF_GROUPS or all(one.topic.group is not figure.topic.group for one in named):
            named.append(figure)
    return named[:MOST_NAMED]


def costliest(figures: Sequence[Figure], named: Sequence[Figure]) -> list[Figure]:
    """Returns the motifs that have cost most, for the places that the weaknesses leave free.

    Those with deep reasons come last, because less can be learnt from them.
    """
    motifs = (one for one in figures if one.topic.group in MOTIF_GROUPS and one.cases and one not in named)
    return sorted(motifs, key=lambda one: (one.topic.group is Group.DEEP, -one.points))[: MOST_NAMED - len(named)]
