"""Training a figure: the player's own mistakes first, and then puzzles of its motif."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from frontend.coach.reasons import Motif
from frontend.insights.figures import Case, Figure
from frontend.message import Message
from frontend.training.cards import Card, Kind, card_key
from frontend.training.deck import Deck
from frontend.training.exercises import Exercise, Mode, Progress, Step, mistake_exercise, mistake_title
from frontend.training.losses import LOST, MOTIF_GROUPS, WON, Group
from frontend.training.puzzles import TSUME

MOST_OWN = 8
_CLEAR_LOSS = 10
_NEAREST: dict[str, tuple[str, ...]] = {
    Motif.BACK_RANK_MATE: (Motif.MATE,),
    Motif.SMOTHERED_MATE: (Motif.MATE,),
    Motif.MATE_THREAT: (Motif.MATE,),
    Motif.DOUBLE_CHECK: (Motif.DISCOVERED_ATTACK,),
    Motif.SKEWER: (Motif.PIN,),
    Motif.ATTRACTION: (Motif.DEFLECTION,),
    Motif.INTERFERENCE: (Motif.CAPTURING_DEFENDER,),
    Motif.PROMOTION: ("advancedPawn", "endgame"),
    Motif.MATERIAL: ("advantage", Motif.HANGING_PIECE),
    Motif.PERPETUAL_CHECK: ("equality", "defensiveMove"),
    Motif.DRAW: ("equality", "endgame"),
    Motif.IGNORED_THREAT: ("defensiveMove", Motif.HANGING_PIECE),
    Motif.DEFENDER_MOVED: (Motif.DEFLECTION, Motif.CAPTURING_DEFENDER),
    Motif.BAD_TRADE: ("pawnEndgame", "endgame"),
    Motif.WON_ENDING: ("endgame",),
    Motif.DRAWN_ENDING: ("endgame",),
    Motif.KING_SHELTER: ("exposedKing", Motif.MATE),
    Motif.KING_ATTACK: ("kingsideAttack", Motif.MATE),
    Motif.CASTLING: ("exposedKing", "opening"),
    Motif.PASSED_PAWN: ("advancedPawn", Motif.PROMOTION),
    Motif.WEAK_PAWN: ("pawnEndgame", "endgame"),
    Motif.SHUT_IN: (Motif.TRAPPED_PIECE,),
    Motif.DEVELOPMENT: ("opening",),
    Motif.ACTIVITY: ("quietMove", "middlegame"),
    Motif.KING_ACTIVITY: ("pawnEndgame", "endgame"),
    Motif.SEVENTH_RANK: ("rookEndgame", Motif.BACK_RANK_MATE),
    Motif.BISHOP_PAIR: ("middlegame",),
    Motif.TEMPO: ("opening",),
    Motif.SPACE: ("middlegame",),
    Motif.DEEP: ("quietMove", "middlegame"),
    WON: ("crushing",),
    LOST: ("defensiveMove", "equality"),
}
"""The themes that stand in for one that has no puzzles, the nearest first."""
_OF_GROUP: dict[Group, tuple[str, ...]] = {
    Group.ALL: (),
    Group.CLOCK: (),
    Group.OPENING: ("opening",),
    Group.DEEP: (Motif.DEEP,),
}


def theme_for(figure: Figure, family: str, stock: Mapping[str, int]) -> str | None:
    """Returns the nearest theme that has puzzles. The empty theme stands for all, and `None` for no puzzles.

    A figure that is no motif and has no theme of its own takes the motif that has cost most in it.
    """
    if family != "chess":
        return TSUME if stock.get(TSUME) else None
    group, name = figure.topic
    costs = Counter[str]()
    for case in figure.cases if group not in MOTIF_GROUPS else ():
        costs[case.kind] += round(case.points)
    own = _OF_GROUP.get(group, (name,))
    wanted = (one for first in (*own, *dict(costs.most_common())) for one in (first, *_NEAREST.get(first, ())))
    return next((str(theme) for theme in wanted if stock.get(theme)), "")


def _card_of(deck: Deck, case: Case) -> Card | None:
    return deck.card(card_key(Kind.MISTAKE, case.moment.position.key()))


def _exercise(case: Case, deck: Deck) -> Exercise:
    """A mistake that is a card counts for its schedule. In any other, each move is right that a review would pass."""
    if (card := _card_of(deck, case)) and card.details["played"] == case.moment.played:
        return mistake_exercise(deck, card)
    moment, title = case.moment, mistake_title(deck, case.players)
    steps = [*map(Step, moment.lead_in), Step(moment.best, Mode.ASKED)]
    exercise = Exercise(Kind.MISTAKE, title, moment.start, moment.position.side, steps, takes_any_good_move=True)
    return exercise._replace(played=moment.played, refutation=moment.refutation)


def own_exercises(
    figure: Figure, deck_of: Callable[[str], Deck], open_game: Callable[[Case], object], rng: random.Random
) -> Iterator[Exercise]:
    """Yields some of a figure's mistakes, the costliest first.

    Where there are many, they are drawn from the clear ones whose cards are not resting, so that each sitting differs.
    """
    cases = {case.moment.position.key(): case for case in reversed(figure.cases)}
    ranked = []
    for case in cases.values():
        card = _card_of(deck := deck_of(case.person), case)
        if not (card and card.is_suspended):
            is_resting = bool(card and card.due is not None and not deck.is_due(card))
            ranked.append(((is_resting, case.points < _CLEAR_LOSS, rng.random()), case))
    chosen = sorted((case for _, case in sorted(ranked)[:MOST_OWN]), key=lambda case: -case.points)
    for place, case in enumerate(chosen):
        count = Message("Mistake {number} of {total}", number=place + 1, total=len(chosen))
        exercise = _exercise(case, deck_of(case.person))
        yield exercise._replace(progress=Progress(count, place, len(chosen)), open_game=partial(open_game, case))
