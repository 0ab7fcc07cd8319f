"""What a move did to allow a tactic: it ignored a threat, moved a defender away, or traded badly."""

from frontend.coach.plies import PIECE, Ply, Proof, levels_of, plies_of
from frontend.coach.reasons import Motif, Reason, Start
from frontend.coach.tactics import mate_in, material_in, plies_in, sees_mate
from frontend.evaluation.steps import Steps, evaluate
from frontend.game.rules import Position
from frontend.protocols.messages import Limit, Request

_LONGEST_TRADE = 4


def threat_in(position: Position, limit: Limit) -> Steps[Proof | None]:
    """Returns what the other side would mate or win if the side to move could pass."""
    passed = position.after_null_move()
    if passed is None or passed.outcome():
        return None
    found = yield from evaluate(Request(passed, limit, lines=1))
    plies = plies_in(found)
    return mate_in(found, plies) or (None if sees_mate(found, passed.side) else material_in(plies))


def _bad_trade(move: Ply, proof: Proof) -> bool:
    """The move begins captures on one square, which end in a loss."""
    is_on_one_square = all(ply.takes(move.target) for ply in proof.plies)
    return move.victim is not None and is_on_one_square and not proof.is_mate


def _abandoned(move: Ply, proof: Proof) -> Ply | None:
    """Returns the answer, if it lands on a square that the moved piece guarded, and would have been lost there."""
    answer = proof.plies[0]
    guarded = move.before.attacks.get(move.origin, [])
    if answer.target == move.target or answer.target not in guarded or answer.target in move.after.attacks[move.target]:
        return None
    passed = move.before.position.after_null_move()
    if passed is None or passed.legal_move(answer.position.move) is None:
        return None
    (earlier,) = plies_of([passed.after(answer.position.move)])
    if not any((one.origin, one.target) == (move.origin, answer.target) for one in earlier.position.gestures()):
        return None
    lost = earlier.after.winnings(earlier.piece)
    return answer if lost and lost >= earlier.gain and lost > answer.after.winnings(answer.piece) else None


def cause_of(move: Ply, proof: Proof, limit: Limit) -> Steps[list[Reason]]:
    """`proof` is the punishment of the move. Passing in its place shows whether that was threatened already."""
    tried, answer = move.position, proof.plies[0]
    if _bad_trade(move, proof):
        return [Reason(Motif.BAD_TRADE, Start.AFTER, tried, proof.line, number=proof.gain)]
    if _abandoned(move, proof):
        return [Reason(Motif.DEFENDER_MOVED, Start.AFTER, tried, proof.line, squares=(move.target, answer.target))]
    passed = move.before.position.after_null_move()
    is_same_move = passed and passed.legal_move(answer.position.move) and answer.target != move.target
    if is_same_move and (threat := (yield from threat_in(move.before.position, limit))):
        is_as_grave = threat.is_mate or (not proof.is_mate and threat.gain >= min(proof.gain, PIECE))
        if is_as_grave and threat.line[0].move == answer.position.move:
            return [Reason(Motif.IGNORED_THREAT, Start.AFTER, tried, proof.line)]
    return []


def trade_into_a_pawn_ending(move: Ply, answer: list[Ply]) -> list[Reason]:
    """Finds an even trade of the last pieces that begins with the move or its answer."""
    plies = [move, *answer][:_LONGEST_TRADE]
    for end, (ply, level) in enumerate(zip(plies, levels_of(plies), strict=True)):
        if end and not ply.victim:
            break
        is_even_trade = end and ply.victim and not ply.victim.is_pawn and not level and not ply.after.has_drops
        if is_even_trade and all(one.is_pawn or one.is_king for one in ply.after.pieces.values()):
            return [Reason(Motif.BAD_TRADE, Start.AFTER, move.position, [one.position for one in answer[:end]])]
    return []
