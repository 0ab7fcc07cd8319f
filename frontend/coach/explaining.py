"""Explains a bad move. The engine is asked again only to lengthen a line that is too short, or to test a claim."""

from itertools import islice
from typing import NamedTuple

from frontend.coach import tactics
from frontend.coach.causes import cause_of, threat_in, trade_into_a_pawn_ending
from frontend.coach.comparing import SHORTEST_LINE, lasting_differences, lost_time
from frontend.coach.endings import exact_verdict
from frontend.coach.plies import PIECE, Ply, Proof, last_ply
from frontend.coach.reasons import Motif, Reason, Start
from frontend.coach.tactics import plies_in, reasons_of, sees_mate, tested_reasons
from frontend.evaluation.accuracy import Judgement
from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.judging import JudgedMove
from frontend.evaluation.steps import Steps, evaluate, shortened
from frontend.game.rules import NULL_MOVE, Tablebase
from frontend.game.score import DECIDED_LOGIT
from frontend.protocols.messages import Limit, Request
from frontend.required import required

# These are in centipawns. A move that gives up material and loses less than this has compensation for it.
_LEAST_FOR_A_PIECE, _LEAST_FOR_A_PAWN = 90, 70
_FOR_A_LONGER_PROOF, _FOR_A_QUIET_MOVE = 40, 25
# A pawn cannot account for a larger loss than this, unless nothing else does.
_MOST_FOR_A_PAWN = 450
_LEAST_FOR_A_THREAT, _MOST_COMPENSATION = 200, 400
# In a decided game, the winning chances hardly move. A piece or a mate that is lost within so many plies still counts.
_PLAIN_PLIES, _PLAIN_MATE_PLIES, _WHOLE_PIECE = 3, 5, 3
_SHOWN_PLIES, _LONGEST_THREAT, _ROOK = 6, 7, 5


class Explanation(NamedTuple):
    judgement: Judgement | None
    best: str | None
    reasons: list[Reason]
    """They are in the order of telling: the cause, the punishment, and then what was missed."""


def _drop(judged: JudgedMove) -> float:
    """Returns the score that the move has lost, on the scale of chess."""
    if judged.best.score is None:
        return 0
    mover, slope = judged.best.position.side, judged.tried.rules.winning_slope
    after = judged.reply.score.seen_by(mover).centipawns if judged.reply and judged.reply.score else 0
    return (judged.best.score.seen_by(mover).centipawns - after) * slope * 1000 / DECIDED_LOGIT


def lengthened(evaluation: Evaluation, limit: Limit) -> Steps[Evaluation]:
    """An engine cuts its line short where it has the rest in its table. This searches on from the line's end."""
    line = evaluation.best_line()
    if not line or line[-1].outcome():
        return evaluation
    is_mate = evaluation.lines[0].score.mate
    if not is_mate and len(line) > SHORTEST_LINE:
        return evaluation
    rest = yield from evaluate(Request(line[-1], limit, lines=1))
    moves = tuple(one.move for one in (*line, *rest.best_line()))
    return evaluation._replace(lines=(evaluation.lines[0]._replace(moves=moves),))


def _largest(plies: list[Ply]) -> int:
    return max((ply.gain for ply in plies), default=0)


class _Case:
    """A move with its two lines: the best one in its place, and the best answer to it."""

    def __init__(self, judged: JudgedMove, limit: Limit) -> None:
        self.limit = limit
        self.judged, self.tried, self.drop = judged, judged.tried, _drop(judged)
        self.mover = judged.best.position.side
        self.move = required(last_ply(judged.tried))
        self.best, self.answer = plies_in(judged.best), plies_in(judged.reply)
        self.searches = [(self.best, self.answer)]

    def _tested(self, proof: Proof | None, owed: int) -> Steps[Proof | None]:
        """The score must bear out the difference between the two lines, and the more so the longer the proof is."""
        if proof is None:
            return None
        least = _LEAST_FOR_A_PIECE if proof.gain - owed >= PIECE else _LEAST_FOR_A_PAWN
        if proof.plies[1:]:
            least += _FOR_A_LONGER_PROOF + _FOR_A_QUIET_MOVE * proof.quiet_moves
        if self.drop < least or (proof.plies[1:] and self._is_doubted(proof)):
            return None
        return (yield from tactics.confirmed(proof, owed, self.limit))

    def _is_doubted(self, proof: Proof) -> bool:
        """Whether the winner's score is so far below its material that the engine must expect to lose that again."""
        winner, end = proof.plies[0].piece.side, proof.plies[-1].position
        evaluation = self.judged.best if winner is self.mover else self.judged.reply
        score = evaluation.score.seen_by(winner).centipawns if evaluation and evaluation.score else 0
        return not end.rules.grid.hands and score < min(0, 100 * end.material_lead(winner) - _MOST_COMPENSATION)

    def allowed(self) -> Steps[Proof | None]:
        reply = self.judged.reply
        if reply is None or sees_mate(self.judged.best, self.mover.other) or not self.best:
            return None
        if mate := tactics.mate_in(reply, self.answer):
            return mate
        if sees_mate(reply, self.mover):
            return None
        # What the move itself took, and what is lost in the best line too, is not the move's fault.
        kept = tactics.kept_material(self.best)
        proof = tactics.material_in(self.answer, owed := max(0, self.move.gain - kept))
        # A lesser loss in the best line does not excuse a piece in this one.
        whole = tactics.material_in(self.answer, self.move.gain, counts_pawns=False) if kept < 0 else None
        if whole and _largest(whole.plies[::2]) > _largest(self.best[1:_SHOWN_PLIES:2]) and whole.gain > owed - PIECE:
            proof, owed = whole, self.move.gain
        if proof and all(ply.takes(self.move.target) for ply in proof.plies):
            proof = tactics.material_in(self.answer, owed := max(owed, self.move.gain))
        if proof and proof.gain < PIECE + owed and not tactics.recapture_due(self.move.before.position):
            proof = proof if proof.gain > self.move.gain else None  # It only takes back the pawn that the move took.
        proof = yield from self._tested(proof or self._left_hanging(kept), owed)
        return proof._replace(gain=proof.gain - min(owed, self.move.gain)) if proof else None

    def _left_hanging(self, kept: int) -> Proof | None:
        """A weak engine's line may give back what it wins. The board and the score alone prove a rook or a queen."""
        if kept < 0 or not self.answer or not (first := self.answer[0]).victim or first.after.winnings(first.piece):
            return None
        is_borne_out = first.gain - self.move.gain >= _ROOK and self.drop >= _LEAST_FOR_A_PAWN * first.gain
        return Proof([first], first.gain) if is_borne_out else None

    def missed(self) -> Steps[Proof | None]:
        best, reply = self.judged.best, self.judged.reply
        if sees_mate(reply, self.mover) or ((outcome := self.tried.outcome()) and outcome.winner is self.mover):
            return None
        if mate := tactics.mate_in(best, self.best):
            return mate
        proof = tactics.material_in(self.best, got := self._got())
        return (yield from self._tested(proof, got))

    def look_further(self) -> Steps[None]:
        """Searches both lines again from their third move, where a gain that was just out of sight may show."""
        self.answer = yield from tactics.searched_on(self.answer[:2], self.limit)
        self.best = yield from tactics.searched_on(self.best[:2], self.limit)
        self.searches.append((self.best, self.answer))

    def _got(self) -> int:
        """Returns the most that the move's own line wins, for what is only won later has not been missed."""
        proof = tactics.material_in([self.move, *self.answer])
        return proof.gain if proof else 0

    def drawn(self) -> list[Reason]:
        judged = self.judged
        if (outcome := self.tried.outcome()) and outcome.winner is None:
            return [Reason(Motif.DRAW, Start.AFTER, self.tried, [])]
        allowed = tactics.forced_draw(judged.reply, self.answer, Start.AFTER, self.tried) if judged.reply else []
        return allowed or tactics.forced_draw(judged.best, self.best, Start.INSTEAD, self.tried)


def _is_plain(proof: Proof | None) -> bool:
    if proof is None or proof.is_mate:
        return bool(proof and len(proof.plies) <= _PLAIN_MATE_PLIES)
    return len(proof.plies) <= _PLAIN_PLIES and proof.gain >= _WHOLE_PIECE


def _is_a_pawn(proof: Proof | None) -> bool:
    return proof is not None and not proof.is_mate and proof.gain < PIECE


def _mate_threat(plies: list[Ply], start: Start, case: _Case, limit: Limit) -> Steps[list[Reason]]:
    """Passing after the line's first move shows whether it threatens mate."""
    if not plies or case.drop < _LEAST_FOR_A_THREAT:
        return []
    threat = yield from threat_in(plies[0].position, limit)
    if threat is None or not threat.is_mate or not all(ply.is_check for ply in threat.plies[::2]):
        return []
    if len(threat.plies) > _LONGEST_THREAT:
        return []
    line, first = [ply.position for ply in plies[:_SHOWN_PLIES]], threat.plies[0]
    return [Reason(Motif.MATE_THREAT, start, case.tried, line, 0, (first.origin, first.target), len(threat.plies))]


def _tactical(case: _Case, allowed: Proof | None, missed: Proof | None, limit: Limit) -> Steps[list[Reason]]:
    """A mate comes first, then a plain loss, then the punishment before what was missed. A pawn is told only alone."""

    def size(proof: Proof) -> tuple[bool, bool, bool]:
        return proof.is_mate, not _is_a_pawn(proof), _is_plain(proof)

    proofs = sorted(filter(None, (allowed, missed)), key=size, reverse=True)
    reasons = []
    for proof in proofs[: 1 if proofs and _is_a_pawn(proofs[-1]) else 2]:
        if proof is allowed:
            reasons += yield from cause_of(case.move, proof, limit)
        reasons += yield from tested_reasons(
            proof, Start.AFTER if proof is allowed else Start.INSTEAD, case.tried, case.limit
        )
    return reasons


def _reasons(case: _Case, allowed: Proof | None, missed: Proof | None, limit: Limit) -> Steps[list[Reason]]:
    tactical = yield from _tactical(case, allowed, missed, limit)
    is_only_a_pawn = all(map(_is_a_pawn, filter(None, (allowed, missed))))
    if tactical and not (is_only_a_pawn and case.drop > _MOST_FOR_A_PAWN):
        return (case.drawn() if case.tried.outcome() else []) + tactical
    others = (
        case.drawn()
        or (yield from _mate_threat(case.answer, Start.AFTER, case, limit))
        or (yield from _mate_threat(case.best, Start.INSTEAD, case, limit))
        or trade_into_a_pawn_ending(case.move, case.answer)
    )
    for best, answer in case.searches:
        if not others and best:
            differences = lasting_differences(case.tried, [case.move, *answer], best, case.drop)
            others = list(islice(differences, 1)) or lost_time(case.tried, answer, best)
    line = [ply.position for ply in case.answer[:_SHOWN_PLIES]]
    return others + tactical or ([Reason(Motif.DEEP, Start.AFTER, case.tried, line)] if line else [])


def explain(judged: JudgedMove, limit: Limit, tablebase: Tablebase | None = None) -> Steps[Explanation]:
    """Returns no reasons for a move without fault. `limit` is that of the searches which judged it.

    The judgement is by the winning chances, with two exceptions. The tablebases overrule the engine, and a piece or a
    mate that is plainly lost is a mistake even in a decided game.
    """
    judgement, best = judged.judgement, judged.best.move
    if judged.tried.move == NULL_MOVE:
        return Explanation(None, best, [])
    exact = exact_verdict(judged.tried, tablebase)
    if exact and exact.reason:
        case = _Case(judged, limit)
        allowed = None if judged.tried.move == best else (yield from case.allowed())
        also = reasons_of(allowed, Start.AFTER, judged.tried) if allowed else case.drawn()
        return Explanation(Judgement.BLUNDER, exact.best, [exact.reason, *(one for one in also if not one.is_missed)])
    # The tablebases do not know which positions have been on the board before.
    is_repeated = any(one.outcome() for one in judged.refutation[:1])
    if (exact and not is_repeated) or judged.loss is None or judged.tried.move == best:
        return Explanation(None, best, [])
    if judgement is None and _drop(judged) < _LEAST_FOR_A_THREAT:
        return Explanation(None, best, [])
    reply = (yield from lengthened(judged.reply, limit)) if judged.reply else None
    case = _Case(judged._replace(best=(yield from lengthened(judged.best, limit)), reply=reply), limit)
    allowed = yield from case.allowed()
    is_mate_missed = sees_mate(judged.best, case.mover)
    missed = (yield from case.missed()) if judgement or is_mate_missed or _is_plain(allowed) else None
    if judgement is Judgement.BLUNDER and not (allowed or missed or is_mate_missed):
        yield from case.look_further()
        allowed, missed = (yield from case.allowed()), (yield from case.missed())
    if judgement in (None, Judgement.INACCURACY) and (_is_plain(allowed) or (is_mate_missed and _is_plain(missed))):
        judgement = Judgement.MISTAKE
    return Explanation(
        judgement, best, (yield from _reasons(case, allowed, missed, shortened(limit))) if judgement else []
    )
