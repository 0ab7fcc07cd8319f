"""Settles on one position for a board, from what the network saw on its squares and from what a board can hold."""

import heapq
from collections import Counter

import numpy as np

from frontend.scan.vision.arrays import Array
from frontend.scan.vision.squares import KINDS, OTHER, Squares

_ALIKE = 0.85
_MOST_REMEMBERED = 1500
_SURE = 0.9
# The costs below are in the unit of the squares' shares: a cost of 1 makes a position e times less likely.
_ILLEGAL, _PROMOTED, _NO_KING = 4.0, 1.5, 2.0
_ANYTHING = 6.0
"""No position costs more than this, so a board that plainly shows an impossible one is read as it is."""
_BEAM = 24
_LEAST_LEAD = 2.2
"""A square is doubtful unless every position that has something else on it costs at least this much more."""
_MANY_DOUBTS, _WARY_LEAD = 3, 4.0
"""So many doubts show pieces of an unknown style, or a poor picture. Then every square needs a greater lead."""
_USUAL = {"q": 1, "r": 2, "n": 2}


class Memory:
    """How the pieces have looked on earlier boards of one book or picture, where the network was sure of them."""

    def __init__(self) -> None:
        self._known: list[Squares] = []

    def add(self, squares: Squares) -> None:
        is_kept = (squares.shares[:, 1:-1].max(1) > np.log(_SURE)).nonzero()[0]
        self._known.append(Squares(squares.shares[is_kept], squares.looks[is_kept]))
        while sum(len(one.shares) for one in self._known) > _MOST_REMEMBERED:
            del self._known[0]

    def pooled(self, squares: Squares) -> Array:
        """Returns the squares' shares, each mixed with those of the squares that look the same."""
        shares, looks = (np.concatenate(part) for part in zip(squares, *self._known, strict=True))
        weights = np.maximum(squares.looks @ looks.T - _ALIKE, 0) / (1 - _ALIKE)
        mixed: Array = (weights @ shares + squares.shares) / (weights.sum(1, keepdims=True) + 1)
        return mixed


def settle(shares: Array) -> tuple[str, tuple[int, ...]]:
    """Returns the likeliest position, as the picture shows it, and the places of its doubtful squares."""
    shown, doubts = _settled(shares, _LEAST_LEAD)
    return (shown, doubts) if len(doubts) < _MANY_DOUBTS else _settled(shares, _WARY_LEAD)


def _settled(shares: Array, lead: float) -> tuple[str, tuple[int, ...]]:
    costs = shares.max(1, keepdims=True) - shares
    is_hidden = costs[:, KINDS.index(OTHER)] < lead
    costs = costs[:, :-1] - costs[:, :-1].min(1, keepdims=True)
    first = "".join(KINDS[kind] for kind in costs.argmin(1))
    # A beam search tries other pieces on the squares, the least certain of them first.
    beam, totals = {first: 0.0}, {first: oddity(first)}
    for place in np.argsort(np.sort(costs)[:, 1]):
        limit = min(totals.values()) + lead
        others = [(KINDS[kind], float(costs[place, kind])) for kind in (costs[place] < limit).nonzero()[0]]
        for shown, paid in list(beam.items()):
            for kind, cost in others:
                if paid + cost < limit and (changed := shown[:place] + kind + shown[place + 1 :]) != shown:
                    beam[changed], totals[changed] = paid + cost, paid + cost + oddity(changed)
        beam = {shown: beam[shown] for shown in heapq.nsmallest(_BEAM, beam, key=totals.__getitem__)}
    best = min(totals, key=totals.__getitem__)
    rivals = [first, *(shown for shown, total in totals.items() if total < totals[best] + lead)]
    doubts = (place for place in range(64) if is_hidden[place] or any(one[place] != best[place] for one in rivals))
    return best, tuple(doubts)


def oddity(shown: str) -> float:
    """Returns the cost of all that is illegal or rare in a position, whichever way round its board is."""
    counts = Counter(shown)
    light = "".join(shown[row * 8 + row % 2 : row * 8 + 8 : 2] for row in range(8))
    cost = _ILLEGAL * sum(kind in "Pp" for kind in shown[:8] + shown[56:])
    for case in (str.upper, str.lower):
        kings, pawns, light_bishops = counts[case("k")], counts[case("p")], light.count(case("b"))
        promoted = sum(max(counts[case(kind)] - usual, 0) for kind, usual in _USUAL.items())
        promoted += max(light_bishops - 1, 0) + max(counts[case("b")] - light_bishops - 1, 0)
        cost += _PROMOTED * promoted + _ILLEGAL * (max(pawns + promoted - 8, 0) + max(kings - 1, 0))
        cost += _NO_KING * (not kings)
    return min(cost, _ANYTHING)
