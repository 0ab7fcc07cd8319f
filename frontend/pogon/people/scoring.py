"""A quick search that scores every legal move, once at a glance and once with some thought."""

from typing import NamedTuple

from frontend.pogon.go import Go
from frontend.pogon.scores import INFINITE
from frontend.pogon.searcher import Searcher, SearchSettings
from frontend.pogon.timing import SearchControl

_MOST_CANDIDATES = 12
_WIDEST_LOGIT_GAP = 4.5  # A move that looks this much less natural than another is played a hundredth as often.
_DEPTHS = (2, 4, 5, 6, 7, 8, 9, 10, 12)
_OVERRUN = 12


class MoveScores(NamedTuple):
    """Scores from the mover's view."""

    at_a_glance: dict[str, int]
    """These come from the move alone, and the captures that follow it."""
    with_thought: dict[str, int]


def score_moves(searcher: Searcher, logits: dict[str, float], nodes: int) -> MoveScores:
    """Only the best move and the natural ones are searched in depth. No new depth is begun after `nodes`."""
    moves = sorted(searcher.root_moves(), key=lambda move: -logits[move])
    natural = [move for move in moves[:_MOST_CANDIDATES] if logits[move] > logits[moves[0]] - _WIDEST_LOGIT_GAP]

    def scores_at(depth: int, chosen: list[str]) -> dict[str, int]:
        lines = ((move, searcher.search_above(depth, move, -INFINITE)) for move in chosen if not searcher.aborted)
        return {move: line.score for move, line in lines if line}

    control = SearchControl(Go(), False)
    with searcher.running(SearchSettings(control, nodes * _OVERRUN)):
        glance = scores_at(1, moves)
        # A position can be so wild that even this is cut short, and in shogi the plain search never declines to promote
        # a pawn, a bishop or a rook. The moves that were not searched count as the worst.
        glance = dict.fromkeys((*moves, *logits), min(glance.values(), default=0)) | glance
        thought = dict(glance)
        for depth in _DEPTHS if moves else ():
            moves.sort(key=lambda move: -thought[move])
            best = None if searcher.nodes > nodes else searcher.search(depth, moves, thought[moves[0]])
            if best is None:
                break
            found = scores_at(depth, [move for move in natural if move != best.moves[0]])
            if searcher.aborted:
                break
            found[best.moves[0]] = best.score
            thought = {move: min(score, best.score) for move, score in thought.items()} | found
    return MoveScores(glance, thought)
