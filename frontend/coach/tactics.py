"""What an engine's lines prove: a mate, a win of material, or a draw by force. What they leave in doubt is not told."""

from frontend.coach.patterns import patterns_in
from frontend.coach.plies import PIECE, Ply, Proof, gain_in, last_ply, plies_of, settled_levels
from frontend.coach.reasons import Motif, Pattern, Reason, Start
from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.steps import Steps, evaluate
from frontend.game.outcome import Ending, Outcome, Side
from frontend.game.rules import Position
from frontend.game.score import Bound
from frontend.protocols.messages import Limit, Request

_LONGEST_PROOF, _LONGEST_FOR_A_PAWN = 11, 7
# An engine's quiet moves are often one choice among many, so a proof may have only a few.
_MOST_QUIET_MOVES, _LATER_PLIES = 2, 4
_HORIZON = 20
# Of a longer mate only the fact is told, for its many patterns would hide the point.
_LONGEST_MATE_WITH_PATTERNS = 9
_DRAWN, _LEAST_CHECKS = 5, 3


def sees_mate(evaluation: Evaluation | None, winner: Side) -> bool:
    score = evaluation.score.seen_by(winner) if evaluation and evaluation.score else None
    return score is not None and score.mate and score.value > 0 and score.bound is not Bound.UPPER


def plies_in(evaluation: Evaluation | None) -> list[Ply]:
    """Returns the best line: all of it if it mates, and otherwise as far as it can bear on the position."""
    if evaluation is None:
        return []
    line = evaluation.best_line()
    return plies_of(line if evaluation.score and evaluation.score.mate else line[:_HORIZON])


def mate_in(evaluation: Evaluation, plies: list[Ply]) -> Proof | None:
    """The score says that the side to move forces mate, and the line shows it on the board.

    A line that mates sooner than the score says has a poor defence in it, so its length proves nothing.
    """
    winner = evaluation.position.side
    if not plies or not sees_mate(evaluation, winner) or plies[-1].position.outcome() != Outcome(winner, Ending.MATE):
        return None
    is_as_long = len(plies) == 1 or (len(plies) + 1) // 2 >= abs(evaluation.lines[0].score.value)
    return Proof(plies, 0) if is_as_long and plies[-1].is_mate else None


def _is_offered(proof: Proof) -> bool:
    """Whether the only thing won is a pawn or two that the loser puts in the way of its own accord."""
    plies = proof.plies
    if any(ply.promotes or (ply.victim and not ply.victim.is_pawn and proof.gain >= PIECE) for ply in plies[::2]):
        return False
    triples = zip(plies[::2], plies[1::2], plies[2::2], strict=False)
    return any(not (ply.gain or before.is_check) and after.takes(ply.target) for before, ply, after in triples)


def material_in(plies: list[Ply], owed: int = 0, counts_pawns: bool = True) -> Proof | None:
    """Returns the proof that the line wins more than what is `owed`. A piece goes before a pawn that falls sooner."""
    counts_pawns = counts_pawns and bool(plies) and not plies[0].after.has_drops
    for least, longest in ((PIECE, _LONGEST_PROOF), (1, _LONGEST_FOR_A_PAWN))[: 1 + counts_pawns]:
        proof = gain_in(plies, owed + least, longest)
        if proof and proof.quiet_moves <= min(least, _MOST_QUIET_MOVES) and not _is_offered(proof):
            return proof
    return None


def searched_on(plies: list[Ply], limit: Limit) -> Steps[list[Ply]]:
    """Returns these plies with the line that the engine finds after them, which sees that much further."""
    if not plies or plies[-1].position.outcome():
        return plies
    return [*plies, *plies_in((yield from evaluate(Request(plies[-1].position, limit, lines=1))))]


def confirmed(proof: Proof, owed: int, limit: Limit) -> Steps[Proof | None]:
    """Searches again after the proof's first move. The defence that is found there must lose material too."""
    first = proof.plies[0]
    if not proof.plies[1:] and proof.gain - owed > PIECE and first.gain - first.after.winnings(first.piece) > PIECE:
        return proof
    plies = yield from searched_on(proof.plies[:1], limit)
    is_mated = len(plies) % 2 and plies[-1].is_mate
    # The gain must come about as soon, or the second line has won something else.
    if is_mated or gain_in(plies, owed + min(proof.gain - owed, PIECE), len(proof.plies) + _LATER_PLIES):
        return proof
    other = material_in(plies, owed)
    return other if other and other.gain - owed >= PIECE and other.quiet_moves < _MOST_QUIET_MOVES else None


def kept_material(plies: list[Ply]) -> int:
    """Returns what the line's first side has won once the first exchanges are over. It is negative for a loss."""
    return min(list(settled_levels(plies).values())[:2], default=0)


def recapture_due(position: Position) -> int:
    """Returns what the side to move only gets back, if it takes the piece that has just taken one of its own."""
    last = last_ply(position)
    return min(last.victim.value, last.after.winnings(last.piece)) if last and last.victim else 0


def reasons_of(proof: Proof, start: Start, tried: Position) -> list[Reason]:
    is_long_mate = proof.is_mate and len(proof.plies) > _LONGEST_MATE_WITH_PATTERNS
    patterns = [] if is_long_mate else patterns_in(proof.plies)
    if proof.is_mate:
        return [Reason.of(one, start, tried, proof.line, len(proof.plies)) for one in (Pattern(Motif.MATE), *patterns)]
    return [Reason.of(one, start, tried, proof.line, proof.gain) for one in patterns or [Pattern(Motif.MATERIAL)]]


def _declined_capture(plies: list[Ply]) -> tuple[int, Position] | None:
    """Finds where the defender could have taken a piece that has just moved, and what the board would then be."""
    for index, ply in list(enumerate(plies))[::2]:
        is_declined = not (plies[index + 1 :] and plies[index + 1].takes(ply.target))
        captures = [one for one in ply.position.gestures() if one.captures and one.target == ply.target]
        if is_declined and captures and ply.after.winnings(ply.piece):
            return index, ply.position.after(min(captures, key=lambda one: ply.after.pieces[one.origin].value).move)
    return None


def tested_reasons(proof: Proof, start: Start, tried: Position, limit: Limit) -> Steps[list[Reason]]:
    """An engine avoids the natural defence just because of the pattern. So a line without one has that searched."""
    reasons = reasons_of(proof, start, tried)
    if reasons[0].motif is not Motif.MATERIAL or (declined := _declined_capture(proof.plies)) is None:
        return reasons
    index, taken = declined
    if taken.outcome():
        return reasons
    found = yield from evaluate(Request(taken, limit, lines=1))
    rest = plies_in(found)
    plies = [*proof.plies[: index + 1], *plies_of([taken]), *rest]
    other = Proof(plies, 0) if mate_in(found, rest) else gain_in(plies, proof.gain, _LONGEST_PROOF)
    patterns = patterns_in(other.plies) if other and len(other.plies) <= _LONGEST_PROOF else []
    line = other.line if other else []
    return [Reason.of(one, start, tried, line, proof.gain) for one in patterns if one.ply < len(line)] or reasons


def forced_draw(evaluation: Evaluation, plies: list[Ply], start: Start, tried: Position) -> list[Reason]:
    """Finds the checks that never end, the repetition or the stalemate by which the side to move saves a draw."""
    if not plies or evaluation.score is None or abs(evaluation.score.centipawns) > _DRAWN or plies[0].after.has_drops:
        return []
    line = [ply.position for ply in plies]
    end = next((index for index, one in enumerate(line[:_LONGEST_PROOF]) if one.outcome()), None)
    if end is not None and (outcome := line[end].outcome()) and not (end and outcome.ending is Ending.REPETITION):
        return [] if outcome.winner else [Reason(Motif.DRAW, start, tried, line[: end + 1], end + 1)]
    keys = [one.key() for one in (evaluation.position, *line)]
    repeated = next((index for index, key in enumerate(keys) if key in keys[:index]), len(keys))
    checks = plies[:repeated:2]
    if all(ply.is_check for ply in checks) and (repeated < len(keys) or len(checks) >= _LEAST_CHECKS):
        return [Reason(Motif.PERPETUAL_CHECK, start, tried, line[:repeated])]
    is_repeated = start is Start.AFTER and repeated < min(len(keys), _LONGEST_FOR_A_PAWN)
    return [Reason(Motif.DRAW, start, tried, line[:repeated], repeated)] if is_repeated else []


def own_tactics(evaluation: Evaluation, start: Start = Start.WITH) -> list[Reason]:
    """Returns what the best line of a position mates or wins, and how. Hints, puzzles and praise need this."""
    plies = plies_in(evaluation)
    proof = mate_in(evaluation, plies) or material_in(plies, recapture_due(evaluation.position))
    return reasons_of(proof, start, plies[0].position) if proof else []
